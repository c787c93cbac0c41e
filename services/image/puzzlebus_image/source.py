"""An upload, decoded once and kept small enough for sliders to be quick."""

import base64
import hashlib
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus_image import decoding, saved_wall
from puzzlebus_image.art import cube_colours, flat, ground
from puzzlebus_image.art.cube_colours import PixelArt
from puzzlebus_image.art.flat import Art
from puzzlebus_image.framing import Size
from puzzlebus_image.palette import Bytes, Palette
from puzzlebus_image.saved_wall import SavedCube
from puzzlebus_image.wall import turned_round

WORKING_PIXELS = 1_500_000
"""A picture is reduced to no fewer. The largest wall has 900,000 stickers."""
MOST_OPAQUE = 0.95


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
    saved_back: Bytes | None = None
    """Of a saved wall of two pictures."""
    saved_cubes: Sequence[SavedCube] = ()
    """Of a mosaic.json whose moves took a search."""
    on_grey: Image.Image | None = None
    """A picture with transparency, as it is analysed: the same whatever its background."""

    def behind(self, rotate: int = 0) -> "Source | None":
        """The back of a saved wall of two pictures."""
        if self.saved is None or self.saved_back is None:
            return None
        stickers = np.rot90(self.saved_back, -rotate // 90).copy()
        image = Palette(self.saved.palette).paint(stickers)
        return Source(image, image.size, PixelArt(stickers), saved=turned_round(self.saved))

    @property
    def own_size(self) -> Size | None:
        """Of a saved wall or a sprite, in cubes."""
        if not (self.saved or self.sprite):
            return None
        width, height = self.sprite.drawing.size if self.sprite else self.size
        return math.ceil(width / 3), math.ceil(height / 3)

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

    @cached_property
    def is_cut_out(self) -> bool:
        """Whether it came with a transparent background, which is more than rounded corners."""
        return bool(self.opacity and 0.01 < np.mean(np.asarray(self.opacity) > 127) < MOST_OPAQUE)

    @cached_property
    def digest(self) -> str:
        image = self.on_grey or self.image
        return hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()

    def thumbnail(self) -> str:
        """A data URL, since a browser cannot show every format that we read."""
        small, file = self.image.copy(), io.BytesIO()
        small.thumbnail((640, 640))
        small.save(file, "JPEG", quality=85)
        return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def is_json(content: bytes) -> bool:
    return decoding.is_text_opening_with(b"{", content)


def read(
    content: bytes, background: str | None, own_colours: dict[str, str] | None, rotate: int
) -> Source:
    """With no `background`, transparency gets one that suits the picture."""
    saved: MosaicHead | None
    cubes: list[SavedCube] = []
    if is_json(content):
        loaded = saved_wall.from_json(content)
        saved, back = loaded.head, loaded.back
        image = Palette(saved.palette).paint(loaded.front)
        if saved.pictures == 2 or saved.after_wall is not None:
            cubes = loaded.cubes
    else:
        image = decoding.decode(content)
        saved, back = saved_wall.in_png(image)
    if rotate:
        image = image.rotate(-rotate, expand=True)
    factor = max(1, int((image.width * image.height / WORKING_PIXELS) ** 0.5))
    opacity = on_grey = None
    if image.mode == "RGBA":
        behind = background or (ground.WHITE if saved else ground.behind(image))
        image, overlay = Image.new("RGB", image.size, behind), image
        image.paste(overlay, mask=overlay)
        opacity = overlay.getchannel("A").reduce(factor)
        on_grey = Image.new("RGB", opacity.size, "grey")
        on_grey.paste(overlay.reduce(factor), mask=opacity)
    if saved:
        stickers = cube_colours.read_edited(image, Palette(saved.palette))
        art = None if stickers is None else PixelArt(stickers)
        return Source(image, image.size, art, saved=saved, saved_back=back, saved_cubes=cubes)
    in_cube_colours = cube_colours.recognise(image, Palette(own_colours or CLASSIC))
    sprite = flat.sprite(image, in_cube_colours)
    return Source(
        image.reduce(factor), image.size, in_cube_colours, sprite, opacity=opacity, on_grey=on_grey
    )
