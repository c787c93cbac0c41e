"""Finds the grid of a sprite that was saved enlarged, by any factor.

cut  a place between two columns of pixels, or two rows, where the ink changes
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from puzzlebus_image import planes
from puzzlebus_image.palette import Bytes

MAX_CELLS = 256
"""Along a side."""
MAX_STRIPES = 20
SPRITE_PIXELS = 150 * 150
"""A larger picture is a logo, unless it was enlarged, or is busy art in cube colours."""

Changes = NDArray[np.intp]
"""For each place along a side, from 0 to its length: how many pixels change their ink there."""
Grid = tuple[int, int]
"""Columns and rows."""


def is_busy(labels: Bytes) -> bool:
    """A logo has fewer changes of ink, and nobody wants it pixel for pixel."""
    changes = sum(np.count_nonzero(np.diff(labels, axis=axis)) for axis in (0, 1))
    return bool(changes >= 0.03 * labels.size)


def cuts_in(labels: Bytes) -> list[NDArray[np.intp]]:
    """Those between rows, then those between columns."""
    return [1 + np.flatnonzero(np.diff(labels, axis=a).any(axis=1 - a)) for a in (0, 1)]


def is_flag(cells: Bytes) -> bool:
    """Stripes, or a broad cross from edge to edge. That fits a grid, but was not drawn on one."""
    fewest, most = sorted(map(len, cuts_in(cells)))
    if fewest == 0:
        return most < MAX_STRIPES
    is_simple = most <= 4 and all(np.unique(cells, axis=a).shape[a] <= 3 for a in (0, 1))
    return bool(is_simple and max(cells.shape) >= 10 and np.ptp(planes.rim(cells)))


def crisp_cells(labels: Bytes, inks: int) -> Bytes | None:
    """The ink of each of the sprite's own pixels, if it was enlarged with hard edges."""
    # A large box on a plain ground has two cuts a side, and fits a grid too.
    may_be_box = inks == 2 and labels.size > SPRITE_PIXELS
    return _cells(labels, 3 if may_be_box else 2, _exact)


def soft_cells(labels: Bytes) -> Bytes | None:
    return _cells(labels, 3, _rough)


def _cells(
    labels: Bytes, least_cuts: int, fit: Callable[[list[Grid], Changes, Changes], Grid | None]
) -> Bytes | None:
    height, width = labels.shape
    across = np.pad(np.count_nonzero(labels[:, 1:] != labels[:, :-1], axis=0), 1)
    down = np.pad(np.count_nonzero(labels[1:] != labels[:-1], axis=1), 1)
    if min(np.count_nonzero(across), np.count_nonzero(down)) < least_cuts:
        return None
    counts = range(least_cuts + 1, min(width, MAX_CELLS + 1))
    in_shape = ((columns, round(height * columns / width)) for columns in counts)
    grids = [(columns, rows) for columns, rows in in_shape if least_cuts < rows < height]
    if (found := fit(grids, across, down)) is None:
        return None
    columns, rows = found
    xs = ((np.arange(columns) + 0.5) * width / columns).astype(np.intp)
    ys = ((np.arange(rows) + 0.5) * height / rows).astype(np.intp)
    return np.asarray(labels[np.ix_(ys, xs)])


def _exact(grids: list[Grid], across: Changes, down: Changes) -> Grid | None:
    """The coarsest grid that every cut lies on, however the enlarging was rounded."""
    cuts = np.flatnonzero(across), np.flatnonzero(down)
    width, height = len(across) - 1, len(down) - 1
    for columns, rows in grids:
        if _lie_on(cuts[0], width, columns) and _lie_on(cuts[1], height, rows):
            is_whole = width % columns == 0 and width * rows == height * columns
            # A cut lies on a grid by chance once in so many times as a cell is wide.
            evidence = len(np.union1d(*cuts)) * math.log(width / columns)
            if is_whole or evidence > math.log(200 * columns):
                return columns, rows
    return None


def _lie_on(cuts: Changes, side: int, count: int) -> bool:
    """Whether each cut has a line of its own, within a pixel."""
    cuts = np.concatenate([[0], cuts, [side]])
    lines = np.round(cuts * count / side)
    # In parts of a pixel, `count` to the pixel, to stay in whole numbers.
    misses = cuts * count - side * lines
    return bool(np.diff(lines).all() and np.ptp(misses) <= count)


def _rough(grids: list[Grid], across: Changes, down: Changes) -> Grid | None:
    """After smooth scaling or a JPEG, cuts only gather around the grid's lines."""
    coarse = [(columns, rows) for columns, rows in grids if len(across) > 4 * columns]
    fits = [min(_gathering(across, columns), _gathering(down, rows)) for columns, rows in coarse]
    if (best := max(fits, default=0)) <= 0.75:
        return None
    # Sharp cuts fit a grid of half the size just as well.
    return next(found for found, fit in zip(coarse, fits, strict=True) if fit > best - 0.03)


def _gathering(changes: Changes, count: int) -> float:
    """1 if all changes are on the lines, and 0 if they are anywhere, or on only a few of them."""
    lines = np.linspace(0, count, len(changes))
    on_line = np.bincount(lines.round().astype(np.intp), changes)
    if np.count_nonzero(on_line > len(changes) / count / 2) < max(5, 0.4 * count):
        return 0
    return float(changes @ np.cos(2 * np.pi * lines) / changes.sum())
