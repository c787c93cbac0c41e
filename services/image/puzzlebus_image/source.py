"""An upload, decoded once and kept small enough for sliders to be quick."""

import base64
import io
from dataclasses import dataclass

from PIL import Image

from puzzlebus.messages._colours import CLASSIC
from puzzlebus_image import decoding, pixel_art, saved
from puzzlebus_image.palette import Palette
from puzzlebus_image.pixel_art import PixelArt
from puzzlebus_image.saved import Saved

WORKING_PIXELS = 1_500_000
"""A picture is reduced to no fewer. The largest wall has 900,000 stickers."""


@dataclass(frozen=True)
class Source:
    image: Image.Image
    size: tuple[int, int]
    """Of the upright picture, before it was reduced."""
    art: PixelArt | None
    saved: Saved | None

    def thumbnail(self) -> str:
        """A data URL, since a browser cannot show every format that we read."""
        small, file = self.image.copy(), io.BytesIO()
        small.thumbnail((640, 640))
        small.save(file, "JPEG", quality=85)
        return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def read(content: bytes, background: str, own_colours: dict[str, str] | None) -> Source:
    if saved.is_json(content):
        stickers, facts = saved.from_json(content)
        image = Palette(facts.palette).paint(stickers)
        return Source(image, image.size, PixelArt(stickers), facts)
    image = decoding.decode(content)
    note = saved.from_png(image)
    if image.mode == "RGBA":
        image, overlay = Image.new("RGB", image.size, background), image
        image.paste(overlay, mask=overlay)
    if note and (kept := pixel_art.read(image, Palette(note.palette))) is not None:
        return Source(image, image.size, PixelArt(kept), note)
    art = pixel_art.recognise(image, Palette(own_colours or CLASSIC))
    factor = int((image.width * image.height / WORKING_PIXELS) ** 0.5)
    return Source(image.reduce(factor) if factor > 1 else image, image.size, art, note)
