"""An upload, decoded once and kept small enough for sliders to be quick."""

import base64
import io
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus_image import decoding
from puzzlebus_image.art import cube_colours, flat, ground
from puzzlebus_image.art.cube_colours import PixelArt
from puzzlebus_image.art.flat import Art
from puzzlebus_image.palette import Palette
from puzzlebus_image.wall import Wall

WORKING_PIXELS = 1_500_000
"""A picture is reduced to no fewer. The largest wall has 900,000 stickers."""


@dataclass(frozen=True)
class Source:
    image: Image.Image
    size: tuple[int, int]
    """Of the upright picture, before it was reduced."""
    in_cube_colours: PixelArt | None = None
    sprite: Art | None = None
    saved: MosaicHead | None = None
    opacity: Image.Image | None = None
    """If the picture has transparency. The image already lies over its background."""

    @cached_property
    def art(self) -> Art | None:
        """None for a photograph."""
        return self.sprite or flat.traced(self.image, self.size[0])

    @cached_property
    def as_art(self) -> Art:
        """Even a photograph, in its commonest colours."""
        art = self.art or flat.traced(self.image, self.size[0], surely_flat=True)
        assert art
        return art

    def thumbnail(self) -> str:
        """A data URL, since a browser cannot show every format that we read."""
        small, file = self.image.copy(), io.BytesIO()
        small.thumbnail((640, 640))
        small.save(file, "JPEG", quality=85)
        return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def read(
    content: bytes, background: str | None, own_colours: dict[str, str] | None, rotate: int
) -> Source:
    """With no `background`, transparency gets one that suits the picture."""
    saved: MosaicHead | None
    if decoding.is_text_opening_with(b"{", content):
        loaded = Wall.from_json(content)
        image, saved = loaded.palette.paint(loaded.front), loaded.head
    else:
        image = decoding.decode(content)
        saved = Wall.head_in_png(image)
    if rotate:
        image = image.rotate(-rotate, expand=True)
    factor = max(1, int((image.width * image.height / WORKING_PIXELS) ** 0.5))
    opacity = None
    if image.mode == "RGBA":
        behind = background or (ground.WHITE if saved else ground.behind(image))
        image, overlay = Image.new("RGB", image.size, behind), image
        image.paste(overlay, mask=overlay)
        opacity = overlay.getchannel("A").reduce(factor)
    if saved:
        stickers = cube_colours.read_edited(image, Palette(saved.palette))
        art = None if stickers is None else PixelArt(stickers)
        return Source(image, image.size, art, saved=saved)
    in_cube_colours = cube_colours.recognise(image, Palette(own_colours or CLASSIC))
    sprite = flat.sprite(image, in_cube_colours)
    return Source(image.reduce(factor), image.size, in_cube_colours, sprite, opacity=opacity)
