"""An upload, decoded once and kept small enough for sliders to be quick."""

import base64
import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from PIL import Image

from puzzlebus import pictures
from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.sentences import Message, message
from puzzlebus_image import wall
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import Bytes, Palette
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources import codes, decoding, saved_parts, saved_wall
from puzzlebus_image.sources.art import checkerboard, cube_colours, ground, recognising
from puzzlebus_image.sources.art.cube_colours import PixelArt
from puzzlebus_image.sources.art.recognising import Art
from puzzlebus_image.sources.decoding import frames
from puzzlebus_image.sources.layers import Layer
from puzzlebus_image.sources.saved_wall import PngNote, SavedCube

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
    faces_as_saved: Bytes | None = None
    """Of a saved wall's cubes, before any turn or paint. `wall.faces` gives their form."""
    touch_ups: Sequence[Layer] = ()
    """Of a saved wall."""
    notes: Sequence[Message] = ()
    words: str | None = None
    """For a wall of words, which has no picture."""
    given_code: Mask | None = None
    in_shape: Image.Image | None = None
    """Of a saved wall that has gaps: where its cubes are."""
    words_behind: Bytes | None = None
    """The back of a saved wall whose words have backs of their own."""

    @classmethod
    def made(cls, words: str | None, qr: str | None) -> Self:
        blank = Image.new("RGB", (3, 3), "white")
        return cls(blank, blank.size, words=words, given_code=codes.made_of(qr) if qr else None)

    @property
    def is_made(self) -> bool:
        return self.words is not None or self.given_code is not None

    @cached_property
    def code(self) -> Mask | None:
        """The QR code that it was made as, or is a picture of."""
        return self.given_code if self.is_made or self.saved else codes.in_picture(self.image)

    @property
    def outline(self) -> Image.Image | None:
        """In greys, from 0 where it has nothing."""
        return self.in_shape or self.opacity

    def behind(self, rotate: int = 0) -> "Source | None":
        """The back of a saved wall of two pictures."""
        if self.saved is None or self.saved_back is None:
            return None
        return _of_stickers(wall.turned_round(self.saved), self.saved_back, self.saved_back, rotate)

    @property
    def own_layout(self) -> Layout | None:
        """Of a saved wall or a sprite."""
        if self.sprite:
            return Layout.holding(*self.sprite.drawing.size)
        return Layout.holding(*self.size) if self.saved else None

    @property
    def was_paired(self) -> bool:
        """Whether it is one side of a saved wall of two pictures."""
        return self.saved is not None and self.saved.has_a_back_picture

    @cached_property
    def art(self) -> Art | None:
        """None for a photograph."""
        return self.sprite or recognising.traced(self.image, self.size[0])

    @cached_property
    def as_art(self) -> Art:
        """Even a photograph, in its commonest colours."""
        art = self.art or recognising.traced(self.image, self.size[0], surely_flat=True)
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


def read(
    content: bytes, background: str | None, own_colours: dict[str, str] | None, rotate: int
) -> Source:
    """With no `background`, transparency gets one that suits the picture."""
    if pictures.is_json(content):
        loaded = saved_wall.from_json(content)
        head, front = loaded.head, loaded.front
        was_searched = head.pictures == 2 or head.after_wall is not None
        return replace(
            _of_a_wall(PngNote(head, front, loaded.back), front, rotate),
            saved_cubes=loaded.cubes if was_searched else (),
            faces_as_saved=wall.faces(front, loaded.behind, head.sides, head.scheme),
        )
    image = decoding.decode(content)
    if note := saved_wall.in_png(image):
        return _of_stickers_png(image, note, background or ground.WHITE, rotate)
    shown = image.info.get(frames.CHOSEN)
    notes = [] if shown is None else [message("animation", frame=shown)]
    image = checkerboard.cleared(image)
    if rotate:
        image = image.rotate(-rotate, expand=True)
    factor = max(1, int((image.width * image.height / WORKING_PIXELS) ** 0.5))
    opacity = on_grey = None
    if image.mode == "RGBA":
        opacity, on_grey = image.getchannel("A").reduce(factor), _over(image.reduce(factor), "grey")
        image = _over(image, background or ground.behind(image))
    in_cube_colours = cube_colours.recognise(image, Palette(own_colours or CLASSIC))
    return Source(
        image.reduce(factor),
        image.size,
        in_cube_colours,
        recognising.sprite(image, in_cube_colours),
        opacity=opacity,
        on_grey=on_grey,
        notes=notes,
    )


def _over(overlay: Image.Image, colour: str) -> Image.Image:
    image = Image.new("RGB", overlay.size, colour)
    image.paste(overlay, mask=overlay if overlay.mode == "RGBA" else None)
    return image


def _of_stickers_png(image: Image.Image, note: PngNote, background: str, rotate: int) -> Source:
    # A shaped wall's gaps were saved as white.
    image = _over(image, note.head.palette["W"] if note.head.gaps else background)
    if (stickers := cube_colours.read_edited(image, Palette(note.head.palette))) is not None:
        return _of_a_wall(note, stickers, rotate)
    image = image.rotate(-rotate, expand=True)
    return Source(image, image.size, saved=note.head, saved_back=note.back)


def _of_a_wall(note: PngNote, stickers: Bytes, rotate: int) -> Source:
    head, as_saved = note.head, stickers if note.front is None else note.front
    return replace(
        _of_stickers(head, stickers, as_saved, rotate),
        saved_back=note.back if head.has_a_back_picture else None,
        words_behind=None if head.has_a_back_picture else note.back,
        faces_as_saved=wall.faces(as_saved, note.back, head.sides, head.scheme),
    )


def _of_stickers(head: MosaicHead, stickers: Bytes, as_saved: Bytes, rotate: int) -> Source:
    touched = Layer.from_mask(stickers, saved_parts.touched(head) | (stickers != as_saved))
    turned = np.rot90(stickers, -rotate // 90).copy()
    image = Palette(head.palette).paint(turned)
    has_a_cube = np.rot90(~Layout.of_wall(head).in_gaps, -rotate // 90)
    return Source(
        image,
        image.size,
        PixelArt(turned),
        saved=head,
        touch_ups=[touched.turned(rotate)],
        in_shape=Image.fromarray(has_a_cube.copy()).convert("L") if head.gaps else None,
    )
