"""Two bitmap fonts. A glyph is a mask of `HEIGHT` rows.

The large one is the X Window System's misc-fixed 6x10, which is in the public domain. It has small
letters, and Greek and Cyrillic. The small one is our own, in `small.txt`.
"""

import gzip
import io
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from puzzlebus_image.planes import Mask

HEIGHT = 10
_FOLDER = Path(__file__).parent
_SMALL_TOP, _SMALL_CAPITALS = 3, 5
"""The rows above its capitals are for accents."""
_ABOVE = 230
"""Unicode's combining class for an accent that sits on top."""


class Font(NamedTuple):
    capitals: int
    """Their height."""
    space: int
    """Between words."""
    leading: int
    """The least between lines."""
    glyph: Callable[[str], Mask | None]


def trimmed(mask: Mask, axis: int) -> Mask:
    """Without the empty rows (0) or columns (1) at its ends."""
    inked = np.flatnonzero(mask.any(axis=1 - axis))
    return mask.take(range(inked[0], inked[-1] + 1), axis)


@cache
def _misc_fixed() -> ImageFont.FreeTypeFont:
    file = io.BytesIO(gzip.decompress((_FOLDER / "6x10.pcf.gz").read_bytes()))
    return ImageFont.truetype(file, HEIGHT, layout_engine=ImageFont.Layout.BASIC)


def _drawn(character: str) -> Mask:
    image = Image.new("1", (HEIGHT, HEIGHT))
    ImageDraw.Draw(image).text((0, 0), character, 1, _misc_fixed())
    return np.asarray(image)


def _large(character: str) -> Mask | None:
    glyph = _drawn(character.replace("❤", "♥"))
    is_missing = np.array_equal(glyph, _drawn("\U000effff")) or unicodedata.combining(character)
    if is_missing or not glyph.any():
        return None
    # With the gap after it, a glyph fills whole cubes. So the centres fall on the same column of
    # every letter, and the words can be placed where hardly any centre is ink.
    spare = -((glyph := trimmed(glyph, 1)).shape[1] + 1) % 3
    return np.pad(glyph, ((0, 0), (spare // 2, spare - spare // 2)))


@cache
def _small_shapes() -> dict[str, Mask]:
    shapes = {}
    for line in (_FOLDER / "small.txt").read_text("utf-8").partition("\n\n")[2].splitlines():
        names, *rows = line.split()
        for character in chr(int(names[2:], 16)) if names.startswith("U+") else names:
            shapes[character] = np.array([list(row) for row in rows]) == "#"
    return shapes


def _small(character: str) -> Mask | None:
    if len(capital := character.upper()) > 1:  # As for ß.
        return None
    letter, *accents = list(unicodedata.normalize("NFD", capital))
    shapes = _small_shapes()
    if unicodedata.combining(letter) or accents[1:] or not {letter, *accents} <= shapes.keys():
        return None
    parts = [(_SMALL_TOP, shapes[letter])]
    for accent in accents:
        is_above = unicodedata.combining(accent) == _ABOVE
        top = _SMALL_TOP - 1 - len(shapes[accent]) if is_above else _SMALL_TOP + _SMALL_CAPITALS
        parts.append((top, shapes[accent]))
    glyph = np.zeros((HEIGHT, max(shape.shape[1] for _, shape in parts)), np.bool_)
    for top, shape in parts:
        left = (glyph.shape[1] - shape.shape[1]) // 2
        glyph[top : top + len(shape), left : left + shape.shape[1]] = shape
    return glyph


LARGE = Font(capitals=7, space=4, leading=2, glyph=_large)
SMALL = Font(capitals=_SMALL_CAPITALS, space=3, leading=1, glyph=_small)
