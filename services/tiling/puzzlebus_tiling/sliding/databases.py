"""Additive pattern databases.

The tiles are divided into groups. A group's table has, for every way to place it, the fewest moves
*of its own tiles* that bring it home. No move is counted twice, so the groups' entries add up to a
lower bound. An entry's index has four bits for each tile's cell. Beyond 16 cells each tile is a
group by itself, which is the Manhattan distance.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime import tables
from puzzlebus.runtime.kernels import inlined, kernel, lowest_bit, signed
from puzzlebus.runtime.tables import Bytes
from puzzlebus.runtime.work import Context
from puzzlebus_tiling.sliding.puzzle import Puzzle, distances, neighbours

Ints = NDArray[np.int64]
Masks = NDArray[np.uint16]

VERSION, MAX_CELLS = 1, 16
UNSEEN = 255


class Databases(NamedTuple):
    """A *view* is the board, or its image in the diagonal, where that has the same goal."""

    entries: Bytes
    offsets: Ints
    """[group]"""
    group: NDArray[np.uint32]
    """[view, tile]"""
    term: Ints
    """[view, tile, cell]: what it adds to its group's index."""


def upright(puzzle: Puzzle) -> tuple[Puzzle, list[int]]:
    """The reflection that shares its tables with most goals, and the cells that it is made of."""
    grid = np.arange(len(puzzle.board)).reshape(puzzle.height, -1)
    grids = [np.rot90(each, turns) for each in (grid, grid.T) for turns in range(4)]
    best = min(grids, key=lambda each: (len(each), np.argmax(each == puzzle.home)))
    cells = best.ravel().tolist()
    return puzzle.seen_as(cells, best.shape[1]), cells


def _groups(width: int, height: int, home: int) -> list[list[int]]:
    grid = np.arange(width * height).reshape(height, width)
    if grid.size > MAX_CELLS:
        return [[tile] for tile in range(grid.size) if tile != home]
    if width == height == 4:
        # Of seven ways to cut it 6-6-3, this took the fewest nodes on Korf's boards.
        left = [tile for tile in (0, 1, 4, 5, 8, 9, 12) if tile != home]
        return [left, [2, 3, 6, 7, 10, 11], [13, 14, 15]]
    tiles = [tile for tile in grid.T.ravel().tolist()[::-1] if tile != home]
    size = min(6, grid.size // 2)
    return [tiles[first : first + size] for first in range(0, len(tiles), size)]


def load(puzzle: Puzzle, context: Context) -> Databases | None:
    """For an upright puzzle. None if the job is stopped before the tables are there."""
    width, height, _, home = puzzle
    groups, empty = _groups(width, height, home), _layout(width, height, home)
    if width * height > MAX_CELLS:
        entries = np.array(distances(width, height), np.uint8)[np.ravel(groups)].ravel()
        entries.flags.writeable = False  # as a mapped table is, so that one kernel serves both
        return empty._replace(entries=entries)

    def fill(table: Bytes) -> Iterator[float]:
        for tiles, start in zip(groups, empty.offsets, strict=True):
            for share in _fill(table[start : start + 16 ** len(tiles)], tiles, puzzle):
                yield (start + share * 16 ** len(tiles)) / len(table)

    size = sum(16 ** len(tiles) for tiles in groups)
    mapped = tables.cached(f"slide-{width}x{height}-{home}-{VERSION}", size, fill, context)
    return None if mapped is None else empty._replace(entries=mapped)


@lru_cache(8)
def _layout(width: int, height: int, home: int) -> Databases:
    groups, cells = _groups(width, height, home), np.arange(width * height)
    group, term = np.zeros(len(cells), np.uint32), np.zeros((len(cells), len(cells)), np.int64)
    for number, tiles in enumerate(groups):
        group[tiles], term[tiles] = number, np.outer(16 ** np.arange(len(tiles)), cells)
    image = cells.reshape(height, width).T.ravel()
    views = [cells, image] if width == height <= 4 and image[home] == home else [cells]
    sizes = [16 ** len(tiles) if len(cells) <= MAX_CELLS else len(cells) for tiles in groups]
    return Databases(
        np.empty(0, np.uint8),
        np.cumsum(sizes) - sizes,
        group[np.array(views)],
        np.array([term[np.ix_(view, view)] for view in views]),
    )


def _fill(table: Bytes, tiles: list[int], puzzle: Puzzle) -> Iterator[float]:
    """Breadth first, over the group's places and a mask of the cells where the blank may be."""
    beside = np.array([sum(1 << n for n in row) for row in neighbours(puzzle.width, puzzle.height)])
    seen, now, later = np.zeros((3, len(table)), np.uint16)
    table[:] = UNSEEN
    now[np.dot(tiles, 16 ** np.arange(len(tiles)))] = 1 << puzzle.home
    for depth in count():
        if not now.any():
            return
        _spread(table, seen, now, later, beside, len(tiles), depth)
        now, later = later, now
        yield depth / (depth + 8)


@kernel
def _spread(
    table: Bytes, seen: Masks, now: Masks, later: Masks, beside: Ints, tiles: int, depth: int
) -> None:
    for index in range(len(table)):
        if not now[index]:
            continue
        taken, blanks = 0, signed(now[index]) & ~signed(seen[index])
        for tile in range(tiles):
            taken |= 1 << (index >> 4 * tile & 15)
        blanks, now[index] = _flood(blanks, ~taken, beside), 0
        seen[index] |= blanks
        table[index] = min(table[index], depth)
        for tile in range(tiles):
            cell = index >> 4 * tile & 15
            targets = beside[cell] & blanks
            while targets:
                later[index + (lowest_bit(targets) - cell << 4 * tile)] |= 1 << cell
                targets &= targets - 1


@inlined
def _flood(cells: int, free: int, beside: Ints) -> int:
    """The cells that the blank can reach. Moving tiles of other groups costs nothing."""
    fresh = cells
    while fresh:
        found = beside[lowest_bit(fresh)] & free & ~cells
        cells, fresh = cells | found, fresh & fresh - 1 | found
    return cells
