"""A ramp of colours by brightness, with the thresholds that make the wall most like the picture."""

from itertools import product

import numpy as np
from PIL import Image

from puzzlebus_image import likeness
from puzzlebus_image.palette import LETTERS, Bytes, Floats, Palette, numbers
from puzzlebus_image.styles.dithering import diffuse

SEARCH_PIXELS = 20_000
CANDIDATES = 64


def default_ramp(palette: Palette) -> Bytes:
    """Dark to light. Green is no step between red and orange, so it serves only when needed."""
    ramp = palette.allowed
    if len(ramp) > 3:
        ramp = ramp[ramp != LETTERS.index("G")]
    # A red of about blue's grey still looks the lighter.
    return ramp[np.argsort(palette.grey[ramp] - 20.0 * (ramp == LETTERS.index("B")))]


def fixed_bands(picture: Image.Image) -> list[Bytes]:
    """The walls of the six tone presets that builders know, which ignore the histogram."""
    tone = np.asarray(picture).mean(axis=-1)
    spans = product((0.35 * 255, 0.45 * 255), (0.55, 0.65, 0.75))
    thresholds = (place * (255 - span) + np.linspace(0, span, 4) for span, place in spans)
    return [numbers("BROYW")[np.searchsorted(cuts, tone)] for cuts in thresholds]


def search(picture: Image.Image, levels: Floats) -> list[int]:
    """The grey at which each level after the first should start.

    A wall is a sum of steps, `rise * (grey >= threshold)`, and blurring is linear. So once the
    blurred steps' covariances are known, any thresholds are scored without painting a wall.
    """
    grey = likeness.grey(
        picture.reduce(1 + int((picture.width * picture.height / SEARCH_PIXELS) ** 0.5))
    )
    darkest, lightest = np.percentile(grey, (0.2, 99.8))
    if lightest - darkest < 2:
        return [int(middle) for middle in (levels[1:] + levels[:-1]) / 2]
    starts = np.unique(np.linspace(darkest, lightest + 1, CANDIDATES).round())
    planes = np.concatenate([grey >= starts[:, None, None], grey[None]], dtype=np.float32)
    covariance = np.cov(likeness.blur(planes).reshape(len(planes), -1))
    rises = np.diff(levels)

    def score(trials: np.ndarray) -> np.ndarray:
        spread = rises @ covariance[trials[:, :, None], trials[:, None, :]] @ rises
        return np.asarray(covariance[-1, trials] @ rises / np.sqrt(np.maximum(spread, 1e-9)))

    def climb(picks: np.ndarray) -> np.ndarray:
        for step in list(range(len(picks))) * 6:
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
    grey = likeness.grey(picture)
    if strength == 0:
        return ramp[np.searchsorted(thresholds, grey, side="right")]
    # Bend the greys so that each threshold falls half way between its two levels, then diffuse.
    knots = np.array(
        [min(grey.min(), thresholds[0] - 1), *thresholds, max(grey.max(), thresholds[-1]) + 1]
    )
    bent = np.interp(grey + 0.5, knots, [levels[0], *(levels[1:] + levels[:-1]) / 2, levels[-1]])
    return ramp[diffuse(bent[..., None].astype(np.float32), levels[:, None], strength)]
