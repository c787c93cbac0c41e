"""Finds the grey checkerboard that stands for transparency, where it has been painted into a picture."""

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.palette import Floats
from puzzlebus_image.planes import Mask

GREYISH = 14
"""The most that a grey's channels differ."""
FAINTEST, BOLDEST = 10, 110
"""Between the two greys. A bolder pattern is a chessboard, or a flag."""
FEWEST_SQUARES = 8
MOST_PIXELS = 6_000_000


def cleared(image: Image.Image) -> Image.Image:
    """With an alpha channel, if it has such a ground."""
    if image.mode != "RGB" or min(image.size) < 48 or image.width * image.height > MOST_PIXELS:
        return image
    pixels = np.asarray(image)
    if (
        greys := _two_greys(np.concatenate([*pixels[[0, -1]], *pixels[:, [0, -1]].swapaxes(0, 1)]))
    ) is None:
        return image
    dark, light = greys
    shade, slack = pixels[..., 1].astype(np.float32), (light - dark) / 3
    is_grey = (
        (np.ptp(pixels, axis=-1) <= GREYISH) & (shade > dark - slack) & (shade < light + slack)
    )
    signs = is_grey * ((shade > light - slack).astype(np.float32) - (shade < dark + slack))

    # The squares' signs are those of their row times those of their column.
    across = max(signs[0], signs[-1], key=np.count_nonzero)
    down = np.sign(signs @ across)
    across = np.sign(down @ signs)
    sides = _side(across), _side(down)
    if not (sides[0] and sides[1] and abs(sides[0] - sides[1]) <= 1):
        return image
    is_against = signs * np.outer(down, across) < 0
    is_ground = is_grey & ~is_against & ~_among(is_against, sides[0])
    if planes.rim(is_ground).mean() < 0.5 or is_ground.mean() > 0.99:
        return image
    return Image.fromarray(np.dstack([pixels, np.where(is_ground, 0, 255).astype(np.uint8)]))


def _two_greys(rim: np.ndarray) -> tuple[float, float] | None:
    greys = rim[np.ptp(rim, axis=-1) <= GREYISH][:, 1]
    if len(greys) < 0.6 * len(rim):
        return None
    dark, light = np.percentile(greys, (25, 75)).tolist()
    is_either = np.minimum(abs(greys - dark), abs(greys - light)) < (light - dark) / 5
    return (dark, light) if FAINTEST <= light - dark <= BOLDEST and is_either.mean() > 0.7 else None


def _side(signs: Floats) -> int | None:
    """Of a square, if the signs change at even steps."""
    known = np.flatnonzero(signs)
    steps = np.diff(known[np.flatnonzero(np.diff(signs[known]))])
    if len(steps) < FEWEST_SQUARES or (side := int(np.median(steps))) < 3:
        return None
    return side if np.mean(abs(steps - side) <= 1) > 0.8 else None


def _among(is_against: Mask, side: int) -> Mask:
    """Inside a white shape, every other square agrees with the pattern by chance."""
    padded = np.pad(is_against, side).astype(np.uint8)
    middle, before, after = slice(side, -side), slice(None, -2 * side), slice(2 * side, None)
    beside = (
        padded[middle, before]
        + padded[middle, after]
        + padded[before, middle]
        + padded[after, middle]
    )
    return np.asarray(beside >= 2)
