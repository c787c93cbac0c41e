"""Mixing the few cube colours to stand for the rest."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.palette import Bytes, Floats, Palette, nearest, oklab

Range = tuple[float, float]

CHROMA_WEIGHT = 1.6
"""Oklab's colour axes are short beside a grey of 0 to 1. Unweighted, a blue sky turns yellow."""

_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16
_FLOYD_STEINBERG = ((0, 1, 7 / 16), (1, -1, 3 / 16), (1, 0, 5 / 16), (1, 1, 1 / 16))


def diffuse(points: Floats, choices: Floats, strength: float) -> NDArray[np.intp]:
    """Floyd-Steinberg. The pixels with one value of x + 2y do not depend on each other, so each
    such line is a few array operations.
    """
    if strength == 0:
        return nearest(points, choices)
    height, width, channels = points.shape
    # With a margin to take the errors that leave the picture, a line is every `width`th pixel.
    stride = width + 2
    padded = np.pad(points.astype(np.float32), ((0, 1), (1, 1), (0, 0)))
    wanted = padded.reshape(-1, channels)
    chosen = np.zeros(len(wanted), np.intp)
    # No mixture reaches beyond the choices, and an error that cannot be paid off only smears.
    reach = np.ptp(choices, axis=0) * 0.75
    shares = [
        (down * stride + across, strength * share) for down, across, share in _FLOYD_STEINBERG
    ]
    for line in range(width + 2 * height - 2):
        top, bottom = max(0, (line - width) // 2 + 1), min(height, line // 2 + 1)
        start, stop = 1 + line + top * width, 1 + line + bottom * width
        here = wanted[start:stop:width]
        chosen[start:stop:width] = picks = nearest(here, choices)
        error = np.minimum(np.maximum(here - choices[picks], -reach), reach)
        for offset, share in shares:
            wanted[start + offset : stop + offset : width] += share * error
    return chosen.reshape(-1, stride)[:-1, 1:-1]


def grey_range(picture: Image.Image) -> Range:
    darkest, lightest = np.percentile(planes.grey(picture), (1, 99))
    return (darkest, lightest) if lightest - darkest > 8 else (0, 255)


def _in_reach(picture: Image.Image, palette: Palette, greys: Range) -> tuple[Floats, Floats]:
    """The picture and the stickers in Oklab, with the picture's greys stretched over theirs."""
    weights = np.array([1, CHROMA_WEIGHT, CHROMA_WEIGHT], np.float32)
    points, choices = oklab(np.asarray(picture)) * weights, palette.lab[palette.allowed] * weights
    # Grey, not Oklab's lightness, which would spend a third of the range on the deepest shadows.
    choices[:, 0] = levels = palette.grey[palette.allowed] / 255
    points[..., 0] = np.interp(planes.grey(picture), greys, (levels.min(), levels.max()))
    return points, choices


def diffusion(picture: Image.Image, palette: Palette, strength: float, greys: Range) -> Bytes:
    return palette.allowed[diffuse(*_in_reach(picture, palette, greys), strength)]


def ordered(picture: Image.Image, palette: Palette, strength: float, greys: Range) -> Bytes:
    """Each pixel takes the two colours that mix closest to it, in a regular weave."""
    points, choices = _in_reach(picture, palette, greys)
    ys, xs = np.indices(points.shape[:2])
    weave = 0.5 + strength * (_BAYER[ys % 4, xs % 4] - 0.5)
    least, chosen = np.full(weave.shape, np.inf), np.zeros(weave.shape, np.intp)
    for first, second in combinations(range(len(choices)), 2):
        span = choices[second] - choices[first]
        share = ((points - choices[first]) @ span / (span @ span)).clip(0, 1)
        miss = ((choices[first] + share[..., None] * span - points) ** 2).sum(axis=-1)
        # A mixture of far-apart colours is right on average, and glaring from near by.
        cost = miss + 0.25 * share * (1 - share) * (span @ span)
        chosen = np.where(cost < least, np.where(share > weave, second, first), chosen)
        least = np.minimum(least, cost)
    return palette.allowed[chosen]
