"""Sees whether flat art has lettering, which the back of a two-sided wall would show backwards."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources.art import grid

PIXELS = 300_000
MOST_SHAPES = 120


class _Glyph(NamedTuple):
    left: int
    top: int
    mask: Mask

    def outline(self) -> Mask:
        """At a standard size."""
        return np.asarray(Image.fromarray(self.mask).resize((16, 16)))

    def has_strokes(self) -> bool:
        """Unlike a dot or a block, some line crosses it twice, or it leaves most of its box empty."""
        padded = np.pad(self.mask, 1)
        edges = [np.count_nonzero(np.diff(padded, axis=axis), axis=axis).max() for axis in (0, 1)]
        return bool(max(edges) > 2 or self.mask.mean() < 0.6)

    def precedes(self, other: "_Glyph") -> bool:
        """Whether the two stand side by side on one line."""
        (height, width), other_height = self.mask.shape, len(other.mask)
        gap, drop = other.left - self.left - width, other.top + other_height - self.top - height
        alike = 0.6 < height / other_height < 1.6
        return bool(alike and abs(drop) <= 0.15 * height and -0.25 * height < gap < 0.7 * height)


def is_in(labels: Bytes) -> bool:
    """Two shapes of strokes in a row are taken for letters, unless they mirror each other."""
    step = max(1, round((labels.size / PIXELS) ** 0.5))
    labels = labels[::step, ::step]
    if grid.is_flag(labels):
        return False
    for first, second in permutations(_glyphs(labels), 2):
        if first.precedes(second) and (first.has_strokes() or second.has_strokes()):
            shape, mirrored = first.outline(), second.outline()[:, ::-1]
            if (shape != mirrored).sum() > 0.25 * (shape | mirrored).sum():
                return True
    return False


def _glyphs(labels: Bytes) -> list[_Glyph]:
    """The largest shapes that are five pixels high or more, and stand alone on a plain ground."""
    shapes = planes.regions(labels)
    ys, xs = np.indices(shapes.shape)
    count = shapes.max() + 1
    starts, ends = np.full((2, count), labels.size), np.zeros((2, count), np.intp)
    for axis, places in enumerate((ys, xs)):
        np.minimum.at(starts[axis], shapes.ravel(), places.ravel())
        np.maximum.at(ends[axis], shapes.ravel(), places.ravel() + 1)
    heights, widths = ends - starts
    candidates = np.flatnonzero((heights >= 5) & (widths < 3 * heights))
    glyphs = []
    for shape in candidates[np.argsort(-heights[candidates])][:MOST_SHAPES]:
        (top, left), (bottom, right) = starts[:, shape], ends[:, shape]
        mask = shapes[top:bottom, left:right] == shape
        around = labels[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1]
        if np.sort(np.bincount(around.ravel()))[-2:].sum() > 0.97 * around.size:
            glyphs.append(_Glyph(left, top, mask))
    return glyphs
