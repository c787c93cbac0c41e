"""A ramp of colours by brightness, with the thresholds that make the wall most like the picture."""

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painters.styles.dithering import diffuse
from puzzlebus_image.palette import Bytes, Floats

SEARCH_PIXELS = 20_000
CANDIDATES, PASSES = 64, 6


def search(picture: Image.Image, levels: Floats) -> list[int]:
    """The grey at which each level after the first should start.

    A wall is a sum of steps, `rise * (grey >= threshold)`, and blurring is linear. So once the
    blurred steps' covariances are known, any thresholds are scored without painting a wall.
    """
    factor = 1 + int((picture.width * picture.height / SEARCH_PIXELS) ** 0.5)
    grey = planes.grey(picture.reduce(factor))
    darkest, lightest = np.percentile(grey, (0.2, 99.8))
    if lightest - darkest < 2:
        return [int(middle) for middle in (levels[1:] + levels[:-1]) / 2]
    starts = np.unique(np.linspace(darkest, lightest + 1, CANDIDATES).round())
    steps = np.concatenate([grey >= starts[:, None, None], grey[None]], dtype=np.float32)
    covariance = np.cov(planes.blur(steps).reshape(len(steps), -1))
    rises = np.diff(levels)

    def score(trials: np.ndarray) -> np.ndarray:
        spread = rises @ covariance[trials[:, :, None], trials[:, None, :]] @ rises
        return np.asarray(covariance[-1, trials] @ rises / np.sqrt(np.maximum(spread, 1e-9)))

    def climb(picks: np.ndarray) -> np.ndarray:
        for step in PASSES * list(range(len(picks))):
            trials = np.tile(picks, (len(starts), 1))
            trials[:, step] = np.arange(len(starts))
            trials.sort(axis=1)
            picks = trials[score(trials).argmax()]
        return picks

    evenly = np.linspace(0, 1, len(levels) + 1)[1:-1]
    guesses = (np.quantile(grey, evenly), darkest + evenly * (lightest - darkest))
    peaks = np.array([climb(np.searchsorted(starts[:-1], guess)) for guess in guesses])
    return [int(start) for start in starts[peaks[score(peaks).argmax()]]]


def paint(
    picture: Image.Image, ramp: Bytes, levels: Floats, thresholds: list[int], strength: float
) -> Bytes:
    grey = planes.grey(picture)
    if strength == 0:
        return ramp[np.searchsorted(thresholds, grey, side="right")]
    # Bend the greys so that each threshold falls half way between its two levels, then diffuse.
    darkest, lightest = min(grey.min(), thresholds[0] - 1), max(grey.max(), thresholds[-1]) + 1
    knots = np.array([darkest, *thresholds, lightest])
    bent = np.interp(grey + 0.5, knots, [levels[0], *(levels[1:] + levels[:-1]) / 2, levels[-1]])
    return ramp[diffuse(bent[..., None].astype(np.float32), levels[:, None], strength)]
