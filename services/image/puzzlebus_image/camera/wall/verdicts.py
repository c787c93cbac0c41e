"""From what each sticker might be, to what each cube is."""

from enum import IntEnum, auto
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera import hues
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall import gaps, reading
from puzzlebus_image.camera.wall.counts import (
    ALL,
    FEW,
    MAJORITY,
    NEARLY_ALL,
    beside,
    count,
    joined_to,
)
from puzzlebus_image.camera.wall.reading import Stickers
from puzzlebus_image.camera.wall.sampling import Samples
from puzzlebus_image.layout import GAP, cells
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

LEAST_RIGHT_NEAR = 0.35


class State(IntEnum):
    NO_CUBE = 0
    RIGHT = auto()
    DIFFERENT = auto()
    MISSING = auto()
    NOT_BUILT = auto()
    NOT_SEEN = auto()


class Verdicts(NamedTuple):
    states: Whole
    """[cube down, cube across]"""
    stickers: Bytes
    """As they were seen. One that is not clear has the plan's colour."""
    is_clear: Mask

    def are(self, *states: State) -> Mask:
        return np.isin(self.states, states)

    @property
    def nearly_read(self) -> int:
        """How many cubes are not seen, though a few of their stickers are clear."""
        is_partly_clear = np.isin(count(self.is_clear), range(FEW + 1, ALL))
        return int((is_partly_clear & self.are(State.NOT_SEEN)).sum())

    def without_rows(self, rows: Mask) -> "Verdicts":
        is_dropped = rows[:, None] & ~self.are(State.NO_CUBE)
        return self._replace(states=np.where(is_dropped, State.NOT_SEEN, self.states))


def reached(samples: Samples, plan: Bytes, palette: Bytes) -> Verdicts:
    exists = plan[::3, ::3] != GAP
    states = np.where(exists, State.NOT_SEEN, State.NO_CUBE)
    seen = reading.read(samples, plan, palette)
    if not seen or not (is_right := _right(seen, samples.patches)).any():
        return Verdicts(states, plan, np.zeros(plan.shape, np.bool_))
    is_different = _different(seen, samples.patches, is_right, exists)
    is_different &= ~_slipped(seen.colours, plan, is_different)
    missing, not_built = gaps.found(seen, samples, plan, is_right, is_different)
    states[is_right], states[is_different] = State.RIGHT, State.DIFFERENT
    states[missing], states[not_built] = State.MISSING, State.NOT_BUILT
    stickers = np.where(seen.differs, seen.colours, plan).astype(np.uint8)
    return Verdicts(states, stickers, seen.agrees | seen.differs)


def _right(seen: Stickers, patches: Reals) -> Mask:
    """Something else may be of one colour, but hardly has a cube's pattern by chance."""
    agrees, is_patterned = count(seen.agrees) == ALL, np.ptp(cells(seen.colours), axis=(2, 3)) > 0
    is_white = ~is_patterned & (seen.colours[1::3, 1::3] == hues.WHITE)
    if not seen.has_seams:  # A white cube then looks just like the wall behind it.
        return np.asarray(agrees & ~is_white & (agrees & is_patterned).any())
    is_right = agrees & (is_patterned | (seen.sticker_count >= NEARLY_ALL) | (patches >= MAJORITY))
    # Grey scenery with lines in it can pass for white, and even a pattern may match once.
    is_convincing = is_right & (~is_white | (patches >= FEW))
    is_right = joined_to(is_convincing, is_convincing | is_right & (beside(is_right) >= 3))
    return np.asarray(is_right & ((beside(is_right) > 0) | (patches >= MAJORITY)))


def _different(seen: Stickers, patches: Reals, is_right: Mask, exists: Mask) -> Mask:
    wrong, clear = count(seen.differs & seen.is_a_sticker), count(seen.agrees | seen.differs)
    is_a_cube = (seen.sticker_count >= NEARLY_ALL) & (
        (count(seen.is_a_colour) == ALL) | (clear > NEARLY_ALL)
    )
    if not seen.has_seams:
        is_a_cube &= count(seen.colours == hues.WHITE) < ALL
    # Scenery may have all the colours, but seldom has patches in the right places.
    has_patches = patches >= min(FEW + 1, np.percentile(patches[is_right], 40))
    is_among_cubes = beside(is_right) >= np.maximum(2, beside(exists) - 1)
    is_different = is_a_cube & (wrong > 0) & (has_patches | is_among_cubes)
    # Where something hides the wall, its edge covers a sticker or two.
    is_hidden = exists & ~is_right & ~is_different & np.isin(count(seen.agrees), range(1, ALL))
    is_hidden &= count(seen.is_glared & seen.is_a_colour) < ALL  # Glare is no cover.
    may_be_covered = (wrong <= FEW) & (beside(is_hidden) >= 2) & (patches < ALL)
    # With hardly a patch, and few right cubes near it, the grid may have lost the cubes.
    right_near, near = (cv2.blur(each.astype(np.float64), (5, 5)) for each in (is_right, exists))
    may_be_astray = (patches <= FEW) & (right_near < LEAST_RIGHT_NEAR * near)
    return np.asarray(is_different & ~may_be_covered & ~may_be_astray)


def _slipped(colours: Whole, plan: Bytes, is_different: Mask) -> Mask:
    """Where several cubes together fit the plan one sticker up or down, their reading is what is off."""
    shifts = product((-1, 1), (-1, 0, 1))
    fits = np.max([count(colours == np.roll(plan, shift, (0, 1))) for shift in shifts], axis=0)
    is_off = is_different & (fits >= NEARLY_ALL) & (fits > count(colours == plan))
    is_amid = is_off & (beside(is_off) >= 3)  # One row alone may be built out of place.
    return np.asarray(is_amid | (beside(is_amid) > 0))
