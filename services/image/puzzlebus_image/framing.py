"""How large the wall is, and which part of the picture goes where on it."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.messages._mosaic import PictureOptions
from puzzlebus_image.palette import Bytes

DEFAULT_CUBES = 600
STRETCH = 0.045
"""Proportions that differ by less are met by scaling, which nobody sees, not by cropping."""


def wall_size(cubes: str | None, aspect: float) -> tuple[int, int]:
    """Columns and rows. A bare number is the cubes that the builder owns, and is never passed."""
    if cubes and "x" in cubes:
        columns, rows = map(int, cubes.split("x"))
        return columns, rows
    owned, shape_weight = (int(cubes), 0.9) if cubes else (DEFAULT_CUBES, 3.0)

    def cost(size: tuple[int, int]) -> float:
        unused = 1 - size[0] * size[1] / owned
        return unused + shape_weight * abs(math.log(size[0] / size[1] / aspect))

    sizes = [
        (short, min(owned // short, max(1, round(short * ratio) + extra)))[::order]
        for ratio, order in ((1 / aspect, 1), (aspect, -1))
        for short in range(1, math.isqrt(owned) + 1)
        for extra in (0, owned)
    ]
    return min(((columns, rows) for columns, rows in sizes), key=cost)


class Frame(NamedTuple):
    columns: int
    rows: int
    box: tuple[float, float, float, float]
    """The part of the picture that is used: left, top, right and bottom, as fractions."""
    inner: tuple[int, int]
    """The stickers that it covers, across and down. The rest is border."""

    def fit(self, image: Image.Image, resample: Image.Resampling) -> Image.Image:
        left, top, right, bottom = (float(x) for x in np.clip(self.box, 0, 1) * (image.size * 2))
        return image.resize(self.inner, resample, (left, top, right, bottom))

    def border(self, stickers: Bytes, colour: int) -> Bytes:
        spare = (3 * self.rows - self.inner[1], 3 * self.columns - self.inner[0])
        return np.pad(stickers, [(n // 2, n - n // 2) for n in spare], constant_values=colour)


def frame(size: tuple[int, int], options: PictureOptions) -> Frame:
    left, top, width, height = options.crop or (0, 0, 1, 1)
    aspect = size[0] * width / (size[1] * height)
    columns, rows = wall_size(options.cubes, aspect)
    too_wide = aspect * rows / columns
    if abs(math.log(too_wide)) < STRETCH:
        too_wide = 1
    across, down = min(1, 1 / too_wide), min(1, too_wide)
    if options.fit == "border":
        inner = max(1, round(3 * columns * down)), max(1, round(3 * rows * across))
        return Frame(columns, rows, (left, top, left + width, top + height), inner)
    left, top = left + width * (1 - across) / 2, top + height * (1 - down) / 2
    box = left, top, left + width * across, top + height * down
    return Frame(columns, rows, box, (3 * columns, 3 * rows))
