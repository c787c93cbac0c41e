"""The bit-board's search in plain Python, for a puzzle that is done before Numba would have loaded.

A set of placements is one long number, with a bit for each.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from puzzlebus_tiling.packing.cover import Cover

MAX_CELLS, MAX_NODES = 64, 60_000


class _TooLong(Exception):
    pass


def suits(cover: Cover) -> bool:
    return len(cover.cells) <= MAX_CELLS and bool((cover.least == cover.counts).all())


def tilings(cover: Cover, first: list[int], just_one: bool) -> list[list[int]] | None:
    """Those that begin with one of these placements. None if the search is too long."""
    found = _PlainSearch(cover).after([], sum(1 << p for p in first), (1 << len(cover.kind)) - 1, 0)
    try:
        return [next(found)] if just_one else list(found)
    except StopIteration:
        return []
    except _TooLong:
        return None


def _as_a_set(members: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")


class _PlainSearch:
    def __init__(self, cover: Cover) -> None:
        cells = range(len(cover.cells))
        self._covering = [_as_a_set(np.asarray((cover.covered == c).any(axis=1))) for c in cells]
        self._of_kind = [_as_a_set(cover.kind == kind) for kind in range(len(cover.kinds))]
        self._cover, self._left, self._nodes = cover, cover.counts.tolist(), 0
        self._facts = cache(self._find_facts)

    def _find_facts(self, placement: int) -> tuple[int, int, int]:
        """Its kind, a bit for each of its cells, and the placements that it leaves room for."""
        kind = int(self._cover.kind[placement])
        cells = clashes = 0
        for cell in self._cover.covered[placement, : self._cover.volumes[kind]].tolist():
            cells, clashes = cells | 1 << cell, clashes | self._covering[cell]
        return kind, cells, ~clashes

    def after(self, path: list[int], choices: int, live: int, filled: int) -> Iterator[list[int]]:
        while choices:
            placement = choices.bit_length() - 1
            choices ^= 1 << placement
            self._nodes += 1
            if self._nodes > MAX_NODES:
                raise _TooLong
            kind, cells, room = self._facts(placement)
            cells |= filled
            empty = (~cells & cells + 1).bit_length() - 1
            if empty == len(self._covering):
                yield [*path, placement]
                continue
            room &= live if self._left[kind] > 1 else live & ~self._of_kind[kind]
            if following := room & self._covering[empty]:
                self._left[kind] -= 1
                yield from self.after([*path, placement], following, room, cells)
                self._left[kind] += 1
