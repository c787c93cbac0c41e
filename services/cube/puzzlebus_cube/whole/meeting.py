"""Breadth-first search from both ends. It needs no table and no Numba, so it starts at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import INVERSE, NO_TURN, Bytes
from puzzlebus.messages.cube import Metric
from puzzlebus_cube.whole.positions import DESTINATION, HOME, successors

REACH = 10
_MULTIPLIERS = np.array([pow(0x9E3779B1, power, 1 << 32) for power in range(1, 6)], np.uint32)


class Level(NamedTuple):
    """Every sequence of one length, but for those that plainly repeat another."""

    positions: Bytes
    turns: Bytes


def levels(start: Bytes, metric: Metric) -> Iterator[Level]:
    following = successors(metric)
    level, last = Level(start[None], np.empty((1, 0), np.uint8)), np.array([NO_TURN])
    while True:
        yield level
        parents = [np.flatnonzero(following[last, turn] != NO_TURN) for turn in range(18)]
        # `translate` looks bytes up faster than NumPy's indexing does.
        moved = b"".join(
            level.positions.take(rows, axis=0).tobytes().translate(table.tobytes().ljust(256))
            for rows, table in zip(parents, DESTINATION, strict=False)
        )
        rows = np.concatenate(parents)
        turns = np.repeat(np.arange(18, dtype=np.uint8), list(map(len, parents)))
        last = following[last[rows], turns]
        level = Level(
            np.frombuffer(moved, np.uint8).reshape(-1, 20),
            np.column_stack([level.turns.take(rows, axis=0), turns]),
        )


def solve(start: Bytes, metric: Metric, reach: int = REACH) -> list[int] | None:
    """A shortest solution, if there is one within `reach`."""
    ends = levels(start, metric), levels(HOME, metric)
    fronts = [next(end) for end in ends]
    for length in range(reach + 1):
        if length:
            fronts[length % 2] = next(ends[length % 2])
        ahead, behind = _candidates(*fronts)
        if shared := ahead.keys() & behind.keys():
            position = min(shared)
            way_back = INVERSE[fronts[1].turns[behind[position], ::-1]]
            return [*fronts[0].turns[ahead[position]].tolist(), *way_back.tolist()]
    return None


def _candidates(*fronts: Level) -> list[dict[bytes, int]]:
    """Each front's rows by position, for the few whose hash the other front has too."""
    hashes = [front.positions.view(np.uint32) @ _MULTIPLIERS for front in fronts]
    first, second = map(np.sort, hashes)
    shared = first[second.take(second.searchsorted(first), mode="clip") == first]
    return [
        {
            front.positions[row].tobytes(): row
            for row in np.flatnonzero(np.isin(keys, shared)).tolist()
        }
        for front, keys in zip(fronts, hashes, strict=True)
    ]
