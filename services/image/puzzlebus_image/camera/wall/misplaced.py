"""Of the cubes that differ from the plan, finds those that are well made but in the wrong place."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from puzzlebus_image.camera.wall.plans import white_centres
from puzzlebus_image.camera.wall.verdicts import State, Verdicts
from puzzlebus_image.layout import cells
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

FEWEST_MOVED = 3
"""In one stretch of a row. Fewer may look like their neighbours by chance."""

Cell = tuple[int, int]
"""A cube of the plan: so many down, and so many across."""


def moved(verdicts: Verdicts, planned: Bytes) -> dict[Cell, Cell]:
    """Where each belongs, in rows that are one place along, as when a builder has left a cube out."""
    is_different = verdicts.are(State.DIFFERENT)
    is_read = is_different | verdicts.are(State.RIGHT)
    found: list[tuple[list[Cell], int]] = []
    for step in (-1, 1):
        fits = _fits_along(verdicts, planned, step)
        # A plain cube fits in both places, and one that is not read says nothing. Neither ends a stretch.
        for down, goes_on in enumerate(fits | ~is_read):
            for _, columns in groupby(range(len(goes_on)), key=goes_on.__getitem__):
                stretch = [(down, x) for x in columns if fits[down, x] and is_different[down, x]]
                if len(stretch) >= FEWEST_MOVED:
                    found.append((stretch, step))
    found.sort(key=lambda each: len(each[0]))  # Where two overlap, the longer one wins.
    return {(y, x): (y, x + step) for stretch, step in found for y, x in stretch}


def _fits_along(verdicts: Verdicts, planned: Bytes, step: int) -> Mask:
    """Whether each cube looks like the one that is planned so many places to its right."""
    wanted = np.roll(planned, -step, axis=1)
    may_be_any = ~cells(verdicts.is_clear) | white_centres(wanted)
    is_like = (cells(verdicts.stickers) == wanted) | may_be_any
    fits = np.asarray(is_like.all(axis=(2, 3)))
    fits[:, -1 if step > 0 else 0] = False
    return fits


def swapped(
    different: list[Cell], verdicts: Verdicts, planned: Bytes
) -> Iterator[tuple[Cell, Cell]]:
    """Both ways round. One sticker of each may be unclear, and a logo may pass for any colour."""
    at = tuple(np.array(different, np.intp).reshape(-1, 2).T)
    seen, is_clear = cells(verdicts.stickers)[at], cells(verdicts.is_clear)[at]
    wanted, is_free = planned[at], (~is_clear).sum(axis=(1, 2)) <= 1
    may_be_any = white_centres(wanted)
    for one in range(len(different)):
        fits_there = (seen[one] == wanted) | ~is_clear[one] | may_be_any
        fits_here = (seen == wanted[one]) | ~is_clear | may_be_any[one]
        is_unlike = (wanted != wanted[one]).any(axis=(1, 2))
        others = np.flatnonzero((fits_there & fits_here).all(axis=(1, 2)) & is_unlike & is_free)
        if is_free[one] and others.size:
            other = others[0]
            is_free[[one, other]] = False
            yield from ((different[one], different[other]), (different[other], different[one]))
