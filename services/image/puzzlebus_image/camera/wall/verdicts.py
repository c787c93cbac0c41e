"""From what each sticker might be, to what each cube is."""

from enum import IntEnum, auto
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera import hues
from puzzlebus_image.camera.photo import Whole
from puzzlebus_image.camera.wall import reading
from puzzlebus_image.camera.wall.sampling import Samples
from puzzlebus_image.layout import GAP, cells
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

MOST_MISSING = 3
"""More empty places than this, together and open to the top, are the part that is not built yet."""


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


def _count(stickers: Mask) -> Whole:
    return np.asarray(cells(stickers).sum(axis=(2, 3)))


def reached(samples: Samples, plan: Bytes, palette: Bytes, is_anchored: Mask) -> Verdicts:
    """`is_anchored` marks some cubes that are surely on the wall."""
    exists = plan[::3, ::3] != GAP
    states = np.where(exists, State.NOT_SEEN, State.NO_CUBE)
    if not (seen := reading.read(samples, plan, palette, is_anchored)):
        return Verdicts(states, plan)

    # A centre sticker's corners are inside its cube, where a gap in the wall has no lines.
    stickers = _count(seen.is_a_sticker) * seen.is_bordered[1::3, 1::3]
    # Something else may be of one colour, but hardly has a cube's pattern by chance.
    is_patterned = np.ptp(cells(seen.colours), axis=(2, 3)) > 0
    is_right = (_count(seen.agrees) == 9) & (is_patterned | (stickers >= 7))
    has_a_wrong_one = _count(seen.differs & seen.is_a_sticker) > 0
    is_different = has_a_wrong_one & (_count(seen.is_a_colour) == 9) & (stickers >= 7)
    is_different |= (_count(seen.differs) > 2) & (stickers >= 8)
    states[is_right], states[is_different] = State.RIGHT, State.DIFFERENT
    if not seen.has_seams:  # A white cube would look just like the wall behind it.
        states[exists & (_count(seen.colours == hues.WHITE) == 9)] = State.NOT_SEEN

    is_partly_there = _count(seen.agrees & seen.is_a_sticker & (plan != hues.WHITE)) > 1
    is_empty = (states == State.NOT_SEEN) & (stickers <= 5) & ~is_partly_there
    is_empty &= _count(np.isnan(samples.colours[..., 0]) | seen.is_whited_out) == 0
    is_whole = (stickers == 9) | is_right | is_different
    _name_the_empty_places(states, is_empty, is_whole, _count(seen.is_glared) > 0)
    return Verdicts(states, np.where(seen.differs, seen.colours, plan).astype(np.uint8))


def _name_the_empty_places(states: Whole, is_empty: Mask, is_whole: Mask, is_glared: Mask) -> None:
    """A gap ends exactly where the next cubes begin. A hand or a glare covers parts of them."""
    count, areas = cv2.connectedComponents(is_empty.view(np.uint8), connectivity=4)
    exists = states != State.NO_CUBE
    has_none_above = np.cumsum(exists, axis=0) == 1
    for number in range(1, count):
        area = areas == number
        beside = cv2.dilate(area.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        beside = (beside > 0) & exists & ~area
        whole = is_whole[beside].mean() if beside.any() else 0
        if area.sum() > MOST_MISSING and (area & has_none_above).any() and whole > 0.6:
            states[area] = State.NOT_BUILT
        elif whole > (0.7 if area.sum() == 1 and not is_glared[area].any() else 0.9):
            states[area] = State.MISSING
