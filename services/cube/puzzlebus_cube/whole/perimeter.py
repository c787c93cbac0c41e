"""The positions near the solved cube, as one bit for each hash of a position and its distance.

The pruning tables are blind to the order of the corners and of most edges, so they let through
millions of nodes around a cube that only has pieces exchanged, as last-layer cases do. A node whose
bit is clear cannot be solved in the turns that it has left.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.cube import Metric
from puzzlebus.runtime import tables
from puzzlebus.runtime.kernels import inlined, kernel, signed
from puzzlebus.runtime.work import Context
from puzzlebus_cube.geometry import NO_TURN, Bytes
from puzzlebus_cube.whole import meeting
from puzzlebus_cube.whole.positions import DESTINATION, HOME, successors

VERSION = 1
RADIUS = {"htm": 6, "qtm": 7}
BITS = 27
"""Room for fifteen times the positions, so one wrong node in fifteen gets through."""
_ODD = 0x2545F4914F6CDD1D


class Perimeter(NamedTuple):
    bits: Bytes
    radius: int


def load(metric: Metric, context: Context) -> Perimeter | None:
    def fill(bits: Bytes) -> Iterator[float]:
        bits[:] = 0
        turns = DESTINATION[:NO_TURN][successors(metric)[NO_TURN] != NO_TURN]
        for depth, level in enumerate(islice(meeting.levels(HOME, metric), RADIUS[metric])):
            for turn in turns:
                _mark(bits, turn[level.positions], depth + 1)
                yield depth / RADIUS[metric]

    bits = tables.cached(f"cube-{metric}-perimeter-{VERSION}", 1 << BITS - 3, fill, context)
    return None if bits is None else Perimeter(bits, RADIUS[metric])


@inlined
def _bit(position: Bytes, turns: int) -> int:
    mixed = signed(turns)
    for word in position[:20].view(np.int32):
        mixed = (mixed ^ mixed >> 29) * _ODD + word
    return (mixed ^ mixed >> 29) * _ODD >> 64 - BITS & (1 << BITS) - 1


@kernel
def _mark(bits: Bytes, positions: Bytes, turns: int) -> None:
    for position in positions:
        bit = _bit(position, turns)
        bits[bit >> 3] |= 1 << (bit & 7)


@inlined
def allows(near: Perimeter, position: Bytes, turns: int) -> bool:
    if turns > near.radius:
        return True
    bit = _bit(position, turns)
    return bool(near.bits[bit >> 3] >> (bit & 7) & 1)
