"""Boards and pieces as sets of cells, and the ways to turn them."""

from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.packing import Cell

Cells = tuple[Cell, ...]

ISOMETRIES = np.array(
    [
        np.diag(signs)[list(axes)]
        for axes in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)
ROTATIONS = ISOMETRIES[np.linalg.det(ISOMETRIES) > 0]


class Board(NamedTuple):
    size: Cell
    cells: Cells


@lru_cache(256)
def orientations(cells: Cells) -> tuple[Cells, ...]:
    """A piece's different rotations, each pushed into the corner. Equal pieces give equal lists."""
    turned = np.array(cells) @ ROTATIONS
    cornered = turned - turned.min(axis=1, keepdims=True)
    return tuple(sorted({tuple(sorted(map(tuple, each))) for each in cornered.tolist()}))


def is_connected(cells: Cells) -> bool:
    unreached, frontier = set(cells[1:]), [cells[0]]
    for x, y, z in frontier:
        beside = {cell for d in (1, -1) for cell in ((x + d, y, z), (x, y + d, z), (x, y, z + d))}
        touching = unreached & beside
        frontier += touching
        unreached -= touching
    return not unreached
