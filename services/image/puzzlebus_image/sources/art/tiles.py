"""Finds a sprite whose pixels were enlarged unevenly, or were shaded like tiles."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from puzzlebus_image.palette import Bytes

EDGE = 14
"""A step in any channel that noise does not make."""
NARROWEST, FEWEST_LINES, UNEVEN = 6, 6, 0.25
"""In pixels; along each side; and how far a line may lie from its place, as a share of a tile."""
SPOTS = np.array([0.3, 0.5, 0.7])


def colours(pixels: Bytes) -> Bytes | None:
    """[row, column, channel]"""
    signed = pixels.astype(np.int16)
    across = _lines(np.abs(np.diff(signed, axis=1)).max(axis=-1) > EDGE)
    down = None if across is None else _lines(np.abs(np.diff(signed, axis=0)).max(axis=-1).T > EDGE)
    if (
        across is None
        or down is None
        or abs(np.diff(across).mean() / np.diff(down).mean() - 1) > 0.12
    ):
        return None
    xs, ys = (
        (at[:-1, None] + np.diff(at)[:, None] * SPOTS).astype(np.intp) for at in (across, down)
    )
    samples = pixels[ys[:, None, :, None], xs[None, :, None]].reshape(len(ys), len(xs), -1, 3)
    is_even = np.ptp(samples, axis=2).max(axis=-1) <= 2 * EDGE
    return np.median(samples, axis=2).astype(np.uint8) if is_even.mean() > 0.97 else None


def _lines(steps: NDArray[np.bool_]) -> NDArray[np.float64] | None:
    """Where the tiles meet, with both ends. `steps` marks each change from one column to the next."""
    counts = np.pad(steps.sum(axis=0), 1)
    is_line = counts > 0.03 * len(steps)
    runs = np.flatnonzero(np.diff(is_line)).reshape(-1, 2) + 1
    is_sharp = len(runs) >= FEWEST_LINES and np.diff(runs).max() <= NARROWEST
    if not is_sharp or counts[is_line].sum() < 0.85 * counts.sum():
        return None
    seen = np.array([0, *(runs.mean(axis=1) - 0.5), len(counts) - 1])
    gaps = np.diff(seen)
    tile = float(np.median(gaps[gaps < 1.5 * np.percentile(gaps, 25)]))
    tiles = np.rint(gaps / tile).astype(int)
    if (
        tile < NARROWEST
        or not tiles.all()
        or (abs(gaps / tile - tiles) > UNEVEN * tiles**0.5).any()
    ):
        return None
    if len(gaps) < 0.5 * tiles.sum():  # A few boxes fit some grid by chance.
        return None
    between = (
        np.linspace(*ends, count, endpoint=False)
        for ends, count in zip(pairwise(seen), tiles, strict=True)
    )
    return np.concatenate([*between, seen[-1:]])
