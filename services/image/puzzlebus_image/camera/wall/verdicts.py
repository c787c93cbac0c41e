"""From what each sticker might be, to what each cube is."""

from enum import IntEnum, auto
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera import hues
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall import reading
from puzzlebus_image.camera.wall.reading import Stickers
from puzzlebus_image.camera.wall.sampling import Samples
from puzzlebus_image.layout import GAP, cells
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

MOST_MISSING = 3
"""More empty places than this, together and open to the top, are the part that is not built yet."""
ALL, NEARLY_ALL, MAJORITY, FEW = 9, 7, 5, 2
"""Of a cube's stickers."""
LEAST_RIGHT_NEAR = 0.35
SHARP_BY_THE_REST, SHARP_BY_ONE, SHARP_BY_SEVERAL = 0.6, 0.7, 0.9
"""The share of an empty area's neighbours that must be whole cubes: for the part that is not built
yet, for one missing cube, and for several."""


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

    @property
    def nearly_read(self) -> int:
        """How many cubes are not seen, though a few of their stickers are clear."""
        is_partly_clear = np.isin(_count(self.is_clear), range(FEW + 1, ALL))
        return int((is_partly_clear & (self.states == State.NOT_SEEN)).sum())

    def without_rows(self, rows: Mask) -> "Verdicts":
        is_dropped = rows[:, None] & (self.states != State.NO_CUBE)
        return self._replace(states=np.where(is_dropped, State.NOT_SEEN, self.states))


def _count(stickers: Mask) -> Whole:
    return np.asarray(cells(stickers).sum(axis=(2, 3)))


def _beside(cubes: Mask) -> Whole:
    """For each cube: how many of its four neighbours are among those."""
    padded = np.pad(cubes, 1).astype(np.intp)
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]


def _joined_to(some: Mask, cubes: Mask) -> Mask:
    """Those of the cubes from which a path through the others leads to one of `some`."""
    _, areas = cv2.connectedComponents(cubes.view(np.uint8), connectivity=4)
    return cubes & np.isin(areas, areas[some])


def reached(samples: Samples, plan: Bytes, palette: Bytes) -> Verdicts:
    exists = plan[::3, ::3] != GAP
    states = np.where(exists, State.NOT_SEEN, State.NO_CUBE)
    seen = reading.read(samples, plan, palette)
    if not seen or not (is_right := _right(seen, samples.patches)).any():
        return Verdicts(states, plan, np.zeros(plan.shape, np.bool_))
    states[is_right] = State.RIGHT
    is_different = _different(seen, samples.patches, is_right, exists)
    states[is_different & ~_slipped(seen.colours, plan, is_different)] = State.DIFFERENT
    _find_the_gaps(states, seen, samples, plan)
    states[_may_be_seamless(states, seen, samples.patches, plan)] = State.NOT_SEEN
    states[_pale_holes(states, seen, samples.patches)] = State.MISSING
    stickers = np.where(seen.differs, seen.colours, plan).astype(np.uint8)
    return Verdicts(states, stickers, seen.agrees | seen.differs)


def _sticker_count(seen: Stickers) -> Whole:
    """0 if the centre has no lines around it. They are inside the cube, so a gap has none."""
    return _count(seen.is_a_sticker) * seen.is_bordered[1::3, 1::3]


def _right(seen: Stickers, patches: Reals) -> Mask:
    """Something else may be of one colour, but hardly has a cube's pattern by chance."""
    agrees, is_patterned = _count(seen.agrees) == ALL, np.ptp(cells(seen.colours), axis=(2, 3)) > 0
    is_white = ~is_patterned & (seen.colours[1::3, 1::3] == hues.WHITE)
    if not seen.has_seams:  # A white cube then looks just like the wall behind it.
        return np.asarray(agrees & ~is_white & (agrees & is_patterned).any())
    is_right = agrees & (
        is_patterned | (_sticker_count(seen) >= NEARLY_ALL) | (patches >= MAJORITY)
    )
    # Grey scenery with lines in it can pass for white, and even a pattern may match once.
    is_convincing = is_right & (~is_white | (patches >= FEW))
    is_right = _joined_to(is_convincing, is_convincing | is_right & (_beside(is_right) >= 3))
    return np.asarray(is_right & ((_beside(is_right) > 0) | (patches >= MAJORITY)))


def _different(seen: Stickers, patches: Reals, is_right: Mask, exists: Mask) -> Mask:
    wrong, clear = _count(seen.differs & seen.is_a_sticker), _count(seen.agrees | seen.differs)
    is_a_cube = (_sticker_count(seen) >= NEARLY_ALL) & (
        (_count(seen.is_a_colour) == ALL) | (clear > NEARLY_ALL)
    )
    if not seen.has_seams:
        is_a_cube &= _count(seen.colours == hues.WHITE) < ALL
    # Scenery may have all the colours, but seldom has patches in the right places.
    has_patches = patches >= min(FEW + 1, np.percentile(patches[is_right], 40))
    is_among_cubes = _beside(is_right) >= np.maximum(2, _beside(exists) - 1)
    is_different = is_a_cube & (wrong > 0) & (has_patches | is_among_cubes)
    # Where something hides the wall, its edge covers a sticker or two.
    is_hidden = exists & ~is_right & ~is_different & np.isin(_count(seen.agrees), range(1, ALL))
    is_hidden &= _count(seen.is_glared & seen.is_a_colour) < ALL  # Glare is no cover.
    may_be_covered = (wrong <= FEW) & (_beside(is_hidden) >= 2) & (patches < ALL)
    # With hardly a patch, and few right cubes near it, the grid may have lost the cubes.
    right_near, near = (cv2.blur(each.astype(np.float64), (5, 5)) for each in (is_right, exists))
    may_be_astray = (patches <= FEW) & (right_near < LEAST_RIGHT_NEAR * near)
    return np.asarray(is_different & ~may_be_covered & ~may_be_astray)


def _slipped(colours: Whole, plan: Bytes, is_different: Mask) -> Mask:
    """Where several cubes together fit the plan one sticker up or down, their reading is what is off."""
    shifts = product((-1, 1), (-1, 0, 1))
    fits = np.max([_count(colours == np.roll(plan, shift, (0, 1))) for shift in shifts], axis=0)
    is_off = is_different & (fits >= NEARLY_ALL) & (fits > _count(colours == plan))
    is_amid = is_off & (_beside(is_off) >= 3)  # One row alone may be built out of place.
    return np.asarray(is_amid | (_beside(is_amid) > 0))


def _find_the_gaps(states: Whole, seen: Stickers, samples: Samples, plan: Bytes) -> None:
    """Of the places where no cube was seen, marks those that are in plain sight and have none."""
    agreeing, stickers, patches = _count(seen.agrees), _sticker_count(seen), samples.patches
    is_out_of_sight = _count(np.isnan(samples.colours[..., 0]) | seen.is_whited_out) > 0
    is_out_of_sight |= _count(samples.colours.min(axis=2) > hues.CLIPPED) >= NEARLY_ALL
    # A white wall agrees with a white cube, but has no patches.
    is_nearly_right = (agreeing >= NEARLY_ALL) & ((patches > FEW) | (not seen.has_seams))
    # Glare, a logo or a twist may leave a cube unsure, though it has its colours.
    is_nearly_right |= (
        _count((seen.colours == plan) & seen.is_bordered) > NEARLY_ALL
    ) & seen.has_seams
    is_nearly_right |= _count(seen.agrees & (plan != hues.WHITE)) > MAJORITY
    is_unknown = (states == State.NOT_SEEN) & ~is_out_of_sight & ~is_nearly_right

    is_partly_there = _count(seen.agrees & seen.is_a_sticker & (plan != hues.WHITE)) >= FEW
    has_no_cube = (stickers <= MAJORITY) | ((patches == 0) & (agreeing < NEARLY_ALL))
    is_whole = (states != State.NOT_SEEN) | ((stickers == ALL) & (patches > 0))
    _name_the_empty_places(states, is_unknown & has_no_cube & ~is_partly_there, is_whole)

    # Through a hole, the sides of its neighbours show, in any colours.
    is_alone = (_beside(states == State.NOT_SEEN) == 0) & (_beside(states == State.NOT_BUILT) == 0)
    is_a_hole = is_unknown & is_alone & (agreeing < MAJORITY) & (_count(seen.is_glared) == 0)
    states[is_a_hole & (states == State.NOT_SEEN)] = State.MISSING


def _may_be_seamless(states: Whole, seen: Stickers, patches: Reals, plan: Bytes) -> Mask:
    """Where a photograph loses many patches, a white stickerless cube may look like a hole."""
    is_soft = patches[states == State.RIGHT].mean() < NEARLY_ALL
    looks_right = (_count(seen.colours == plan) > NEARLY_ALL) & (_count(seen.is_bordered) > FEW)
    return np.asarray((states == State.MISSING) & looks_right & is_soft)


def _pale_holes(states: Whole, seen: Stickers, patches: Reals) -> Mask:
    """A pale room behind a hole may pass for a white cube. But it has no patches, where all near it do."""
    is_clear = (patches >= NEARLY_ALL) & (states == State.RIGHT)
    is_pale = (_count(seen.colours == hues.WHITE) >= NEARLY_ALL) & (_count(seen.is_glared) == 0)
    is_unsure = np.isin(states, (State.RIGHT, State.NOT_SEEN))
    return np.asarray(is_unsure & is_pale & (patches == 0) & (_beside(is_clear) >= 3))


def _name_the_empty_places(states: Whole, is_empty: Mask, is_whole: Mask) -> None:
    """A gap ends exactly where the next cubes begin. A hand or a glare covers parts of them."""
    count, areas = cv2.connectedComponents(is_empty.view(np.uint8), connectivity=4)
    exists = states != State.NO_CUBE
    has_none_above = np.cumsum(exists, axis=0) == 1
    # Scenery above the wall may look like a bit of a cube here and there.
    is_scenery = (np.cumsum(states == State.RIGHT, axis=0) == 0) & (_beside(is_empty) >= 2)
    for number in range(1, count):
        area = areas == number
        beside = (_beside(area) > 0) & exists & ~area
        is_the_rest = area.sum() > MOST_MISSING and (area & has_none_above).any()
        beside &= ~(is_scenery & is_the_rest & ~is_whole)
        whole = is_whole[beside].mean() if beside.any() else 0
        if is_the_rest and whole > SHARP_BY_THE_REST:
            states[area] = State.NOT_BUILT
        elif whole > (SHARP_BY_ONE if area.sum() == 1 else SHARP_BY_SEVERAL):
            states[area] = State.MISSING
