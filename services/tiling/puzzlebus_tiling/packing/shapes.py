"""Boards and pieces as sets of cells, and the ways to turn them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.packing import Cell, Shape
from puzzlebus.sentences import Message

Cells = tuple[Cell, ...]

MAX_CELLS, MAX_SHAPES, MAX_PIECE = 4096, 63, 512
COLOURS = {"yellow": "#ffd500", "blue": "#2f7fe0", "red": "#e0392f", "green": "#2fae57"}
COLOURS |= {"orange": "#ff8c1a", "purple": "#9b59d0", "pink": "#ff9ec7", "brown": "#9c6238"}
COLOURS |= {"cyan": "#45d6d6", "lime": "#b4e04a", "navy": "#27408b", "grey": "#9aa0a8"}
COLOURS |= {"white": "#f4f1e8", "black": "#3a3a3a"}

ISOMETRIES = np.array(
    [
        np.diag(signs)[list(axes)]
        for axes in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)
ROTATIONS = ISOMETRIES[np.linalg.det(ISOMETRIES) > 0]
SPINS = ROTATIONS[ROTATIONS[:, 2, 2] == 1]
"""On the table, with the same side up."""


class Board(NamedTuple):
    size: Cell
    cells: Cells
    optional: Cells = ()
    """Those of its cells that may stay empty, as *gaps*."""


class Puzzle(NamedTuple):
    board: Board
    shapes: Sequence[Shape]
    flips: bool = True
    """Whether a flat piece may be turned over."""
    most_gaps: int = MAX_CELLS
    notes: tuple[Message, ...] = ()

    @property
    def volumes(self) -> tuple[int, int]:
        """The least and the most cubes that its pieces can have."""
        return (
            sum(shape.needed * len(shape.cells) for shape in self.shapes),
            sum(shape.count * len(shape.cells) for shape in self.shapes),
        )


def nth_colour(number: int) -> str:
    return list(COLOURS.values())[number % len(COLOURS)]


def cornered(cells: Iterable[Cell]) -> Cells:
    xs, ys, zs = zip(*cells, strict=True)
    left, back, bottom = min(xs), min(ys), min(zs)
    return tuple((x - left, y - back, z - bottom) for x, y, z in zip(xs, ys, zs, strict=True))


def extent(cells: Iterable[Cell]) -> Cell:
    width, depth, height = (max(side) - min(side) + 1 for side in zip(*cells, strict=True))
    return width, depth, height


@lru_cache(256)
def orientations(cells: Cells, flips: bool = True) -> tuple[Cells, ...]:
    """A piece's different rotations, each pushed into the corner. Equal pieces give equal lists."""
    turned = np.array(cells) @ (ROTATIONS if flips else SPINS)
    pushed = turned - turned.min(axis=1, keepdims=True)
    return tuple(sorted({tuple(sorted(map(tuple, each))) for each in pushed.tolist()}))


def is_one_sided(cells: Cells) -> bool:
    """Whether it lies flat, and turning it over makes it another shape."""
    over = tuple((-x, y, z) for x, y, z in cells)
    return extent(cells)[2] == 1 and orientations(over, False) != orientations(cells, False)


def is_connected(cells: Cells) -> bool:
    unreached, frontier = set(cells[1:]), [cells[0]]
    for x, y, z in frontier:
        beside = {cell for d in (1, -1) for cell in ((x + d, y, z), (x, y + d, z), (x, y, z + d))}
        touching = unreached & beside
        frontier += touching
        unreached -= touching
    return not unreached
