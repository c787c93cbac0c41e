"""The positions near the solved cube, as one bit for each hash of a position and its distance.

The pruning tables are blind to the order of the corners and of most edges, so they let through
millions of nodes around a cube that only has pieces exchanged, as last-layer cases do. A node whose
bit is clear cannot be solved in the turns that it has left.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import Bytes
from puzzlebus.messages.cube import Metric
from puzzlebus.runtime import tables
from puzzlebus.runtime.kernels import inlined, kernel, signed
from puzzlebus.runtime.work import Context
from puzzlebus_cube.whole import meeting
from puzzlebus_cube.whole.positions import DESTINATION, HOME, single_turns

VERSION = 1
RADIUS = {"htm": 6, "qtm": 7}
BITS = 27
"""Room for fifteen times the positions, so one wrong node in fifteen gets through."""
BYTES = 2**BITS // 8
_ODD = 0x2545F4914F6CDD1D


class Perimeter(NamedTuple):
    bits: Bytes
    radius: int


def load(metric: Metric, context: Context) -> Perimeter | None:
    radius = RADIUS[metric]

    def fill(bits: Bytes) -> Iterator[float]:
        bits[:] = 0
        # Each level marks the next, a turn at a time, so the largest is never held whole.
        for depth, level in enumerate(islice(meeting.levels(HOME, metric), radius)):
            for turn in single_turns(metric):
                _mark(bits, DESTINATION[turn][level.positions], depth + 1)
                yield depth / radius

    bits = tables.cached(f"cube-{metric}-perimeter-{VERSION}", BYTES, fill, context)
    return None if bits is None else Perimeter(bits, radius)


@inlined
def _stirred(mixed: int) -> int:
    """The product's highest bits depend on all the others."""
    return (mixed ^ (mixed >> 29)) * _ODD


@inlined
def _bit(position: Bytes, turns: int) -> int:
    """The highest BITS of a hash, which takes in four cubies at a time."""
    mixed = signed(turns)
    for word in position[:20].view(np.int32):
        mixed = _stirred(mixed) + word
    return (_stirred(mixed) >> (64 - BITS)) & ((1 << BITS) - 1)


@kernel
def _mark(bits: Bytes, positions: Bytes, turns: int) -> None:
    for position in positions:
        bit = _bit(position, turns)
        bits[bit >> 3] |= 1 << (bit & 7)


@inlined
def allows(near: Perimeter, position: Bytes, turns: int) -> bool:
    """False only if the position cannot be solved in exactly so many turns."""
    if turns > near.radius:
        return True
    bit = _bit(position, turns)
    return bool(near.bits[bit >> 3] >> (bit & 7) & 1)
