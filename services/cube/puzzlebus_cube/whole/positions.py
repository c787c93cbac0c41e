"""The cube as the searches hold it.

cubie      0..7 for the corners and 8..19 for the edges, of which 16..19 make the middle slice
position   20 facelets: where each cubie's reference sticker is

`inverted` and `conjugated` work on (cubie, facelet) pairs, each apart from the others. So whatever
is a sum over a position's pairs is as cheap for its inverse, or for it seen from another side.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlebus import cubies
from puzzlebus.cubies import AROUND, CORNERS, EDGES, SLOT, TWIST
from puzzlebus.geometry import IDENTITY, MAY_FOLLOW, NO_TURN, TURNS, Bytes, Symmetry
from puzzlebus.messages.cube import Metric

Pairs = tuple[Bytes, Bytes]

CUBIES = np.arange(20, dtype=np.uint8)
HOME = np.concatenate([CORNERS[:, 0], EDGES[:, 0]])
EVERY_PAIR = CUBIES[:, None], IDENTITY[None]
"""Broadcasts to [cubie, facelet]."""
DESTINATION = np.argsort(TURNS).astype(np.uint8)
"""[turn, facelet]"""


def inverted(cubie: Bytes, facelet: Bytes) -> Pairs:
    return SLOT[facelet], AROUND[HOME[cubie], (6 - TWIST[facelet]) % 6]


def conjugated(cubie: Bytes, facelet: Bytes, symmetry: Symmetry) -> Pairs:
    image = SLOT[symmetry.facelets[HOME[cubie]]]
    steps = TWIST[symmetry.permutation[HOME[image]]]
    return image, symmetry.facelets[AROUND[facelet, steps]]


def position(cube: Bytes) -> Bytes:
    where = np.empty(20, np.uint8)
    for slots, first in ((CORNERS, 0), (EDGES, 8)):
        for slot, cubie, twist in zip(slots, *cubies.read(cube, slots), strict=True):
            where[first + cubie] = slot[twist]
    return where


def successors(metric: Metric) -> Bytes:
    """[last, turn]: the `last` that a turn leads to, or NO_TURN where it need not be tried.

    `last` is the turn that the latest face has made in all. In `qtm` a half turn is two clockwise
    quarters.
    """
    turns = np.arange(18, dtype=np.uint8)
    following = np.where(MAY_FOLLOW[:, :18], turns, NO_TURN).astype(np.uint8)
    if metric == "qtm":
        following[:, 1::3] = NO_TURN
        following[turns[::3], turns[::3]] = turns[1::3]
    return following


def single_turns(metric: Metric) -> NDArray[np.int64]:
    """The turns that count as one."""
    return np.flatnonzero(successors(metric)[NO_TURN] != NO_TURN)


def in_metric(turns: list[int], metric: Metric) -> list[int]:
    """The same turns, so that their number is their length."""
    if metric == "htm":
        return turns
    return [part for turn in turns for part in ([turn - 1] * 2 if turn % 3 == 1 else [turn])]
