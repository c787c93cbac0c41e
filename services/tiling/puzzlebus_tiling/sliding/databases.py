"""Additive pattern databases.

The tiles are divided into groups. A group's table has, for every way to place it, the fewest moves
*of its own tiles* that bring it home. No move is counted twice, so the groups' entries add up to a
lower bound. An entry's index has a digit for each tile's cell.

Boards of up to 16 cells have small tables. The 24-puzzle has Korf and Felner's four groups of six
tiles, and the 15-puzzle their groups of seven and eight: these *large* tables are built only on
request. On any other board each tile is a group by itself, which is the Manhattan distance.

Eight digits would make a table of 4 GB that is mostly unused. So the 15-puzzle's large tables are
*packed*: an entry's place is the rank of its index among those with no cell twice.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime import tables
from puzzlebus.runtime.kernels import inlined, kernel, lowest_bit, signed, unsigned
from puzzlebus.runtime.tables import Bytes
from puzzlebus.runtime.work import Context
from puzzlebus_tiling.sliding.puzzle import Puzzle, distances, neighbours

Ints = NDArray[np.int64]
Masks = NDArray[np.unsignedinteger]

VERSION, MAX_CELLS = 1, 16
UNSEEN = 255
MEMORY = 4 * 10**9
"""Building the large tables takes nearly so many bytes."""
STRETCH = 2**21
"""So many entries are spread between two looks at whether the job has stopped."""

_CORNER, _RECTANGLE = [1, 2, 5, 6, 7, 12], [3, 4, 8, 9, 13, 14]
"""The 24-puzzle's tables. The rectangle's also serves the two groups that are its images."""
_EIGHT, _SEVEN = list(range(8, 16)), list(range(1, 8))
_EIGHTS = math.perm(16, 8)
_OF_SEVEN = 16**8
"""The indexes of the second packed table begin here."""
_ONES = np.array([number.bit_count() for number in range(256)], np.int64)
_FIVE_BY_FIVE = np.arange(25).reshape(5, 5)
_IMAGES = [_FIVE_BY_FIVE, np.rot90(_FIVE_BY_FIVE), np.rot90(_FIVE_BY_FIVE, 2)]


class Databases(NamedTuple):
    """A *view* is the board, or its image in the diagonal, where that has the same goal."""

    entries: Bytes
    offsets: Ints
    """[group]"""
    group: NDArray[np.uint32]
    """[view, tile]"""
    term: Ints
    """[view, tile, cell]: what it adds to its group's index."""
    is_packed: bool


def upright(puzzle: Puzzle) -> tuple[Puzzle, list[int]]:
    """The reflection that shares its tables with most goals, and the cells that it is made of."""
    grid = np.arange(len(puzzle.board)).reshape(puzzle.height, -1)
    grids = [np.rot90(each, turns) for each in (grid, grid.T) for turns in range(4)]
    best = min(grids, key=lambda each: (len(each), np.argmax(each == puzzle.home)))
    cells = best.ravel().tolist()
    return puzzle.seen_as(cells, best.shape[1]), cells


class _Group(NamedTuple):
    table: int
    tiles: list[int]
    """Those of its table."""
    seen_as: Ints
    """[cell]: its place in that table."""


def _tiles_of_tables(width: int, height: int, home: int, is_large: bool) -> list[list[int]]:
    grid = np.arange(width * height).reshape(height, width)
    if is_large:
        return [_CORNER, _RECTANGLE] if width == 5 else [_EIGHT, _SEVEN]
    if grid.size > MAX_CELLS:
        return [[tile] for tile in range(grid.size) if tile != home]
    if width == height == 4:
        # Of seven ways to cut it 6-6-3, this took the fewest nodes on Korf's boards.
        left = [tile for tile in (0, 1, 4, 5, 8, 9, 12) if tile != home]
        return [left, [2, 3, 6, 7, 10, 11], [13, 14, 15]]
    tiles = [tile for tile in grid.T.ravel().tolist()[::-1] if tile != home]
    size = min(6, grid.size // 2)
    return [tiles[first : first + size] for first in range(0, len(tiles), size)]


def _name(puzzle: Puzzle, is_large: bool) -> str:
    return f"slide-{puzzle.width}x{puzzle.height}-{puzzle.home}{'-large' * is_large}-{VERSION}"


def has_large_tables(puzzle: Puzzle, may_build: bool) -> bool:
    """For an upright puzzle. They need a goal with the blank in a corner."""
    is_suited = (puzzle.width, puzzle.height, puzzle.home) in ((4, 4, 0), (5, 5, 0))
    return is_suited and (may_build or tables.path_of(_name(puzzle, True)).exists())


def load(puzzle: Puzzle, is_large: bool, context: Context) -> Databases | None:
    """For an upright puzzle. None if the job is stopped before the tables are there."""
    width, height, _, home = puzzle
    groups, empty = (
        _tiles_of_tables(width, height, home, is_large),
        _layout(width, height, home, is_large),
    )
    if width * height > MAX_CELLS and not is_large:
        entries = np.array(distances(width, height), np.uint8)[np.ravel(groups)].ravel()
        entries.flags.writeable = False  # as a mapped table is, so that one kernel serves both
        return empty._replace(entries=entries)
    entries_for = math.perm if empty.is_packed else pow
    sizes = [entries_for(_base(width * height), len(tiles)) for tiles in groups]

    def fill(table: Bytes) -> Iterator[float]:
        for tiles, start, size in zip(groups, accumulate([0, *sizes]), sizes, strict=False):
            for share in _fill(table[start : start + size], tiles, puzzle, empty.is_packed):
                yield (start + share * size) / len(table)

    scratch = 3 * _mask_type(width * height).itemsize * max(sizes)
    mapped = tables.cached(_name(puzzle, is_large), sum(sizes), fill, context, scratch=scratch)
    return None if mapped is None else empty._replace(entries=mapped)


def _mask_type(cells: int) -> np.dtype[Any]:
    return np.dtype(np.uint16 if cells <= 16 else np.uint32)


def _base(cells: int) -> int:
    return max(cells, MAX_CELLS)


@lru_cache(8)
def _layout(width: int, height: int, home: int, is_large: bool) -> Databases:
    of_tables, cells = _tiles_of_tables(width, height, home, is_large), np.arange(width * height)
    groups = [_Group(number, tiles, cells) for number, tiles in enumerate(of_tables)]
    if is_large and width == 5:
        groups += [_Group(1, _RECTANGLE, np.argsort(image.ravel())) for image in _IMAGES[1:]]
    base = _base(len(cells))
    group, term = np.zeros(len(cells), np.uint32), np.zeros((len(cells), len(cells)), np.int64)
    for number, (_, tiles, seen_as) in enumerate(groups):
        own = np.argsort(seen_as)[tiles]
        group[own], term[own] = number, np.outer(base ** np.arange(len(tiles)), seen_as)
    image = cells.reshape(height, width).T.ravel()
    has_an_image = width == height and image[home] == home and (width <= 4 or is_large)
    views = [cells, image] if has_an_image else [cells]
    sizes = [base ** len(tiles) for tiles in of_tables]
    is_packed = is_large and width == 4
    return Databases(
        np.empty(0, np.uint8),
        (np.cumsum(sizes) - sizes)[[each.table for each in groups]],
        group[np.array(views)],
        np.array([term[np.ix_(view, view)] for view in views]),
        is_packed,
    )


def _fill(table: Bytes, tiles: list[int], puzzle: Puzzle, is_packed: bool) -> Iterator[float]:
    """Breadth first, over the group's places and a mask of the cells where the blank may be."""
    beside = np.array([sum(1 << n for n in row) for row in neighbours(puzzle.width, puzzle.height)])
    seen, now, later = np.zeros((3, len(table)), _mask_type(len(beside)))
    weights = _base(len(beside)) ** np.arange(len(tiles) + 1)
    table[:], cells = UNSEEN, np.empty(len(tiles), np.int64)
    at_home = int(np.dot(tiles, weights[:-1]))
    now[_rank(at_home, len(tiles)) if is_packed else at_home] = 1 << puzzle.home
    found, placings = 0, math.perm(len(beside), len(tiles))
    for depth in count():
        if not now.any():
            return
        for start in range(0, len(table), STRETCH):
            end = min(start + STRETCH, len(table))
            found += _spread(
                table, seen, now, later, beside, weights, cells, is_packed, depth, start, end
            )
            yield found / placings
        now, later = later, now


@kernel
def _spread(
    table: Bytes,
    seen: Masks,
    now: Masks,
    later: Masks,
    beside: Ints,
    weights: Ints,
    cells: Ints,
    is_packed: bool,
    depth: int,
    start: int,
    end: int,
) -> int:
    """Returns how many entries it has reached for the first time."""
    found = 0
    for place in range(start, end):
        if not now[unsigned(place)]:
            continue
        blanks, now[place] = signed(now[place]) & ~signed(seen[place]), 0
        if not blanks:
            continue
        _find_cells(place, cells, weights[1], is_packed)
        taken = index = 0
        for tile in range(len(cells)):
            taken, index = taken | 1 << cells[tile], index + cells[tile] * weights[tile]
        blanks = _flood(blanks, ~taken, beside)
        seen[place] |= blanks
        found += table[place] == UNSEEN
        table[place] = min(table[place], depth)
        for tile in range(len(cells)):
            cell = cells[tile]
            targets = beside[cell] & blanks
            while targets:
                after = index + (lowest_bit(targets) - cell) * weights[tile]
                later[unsigned(_rank(after, len(cells)) if is_packed else after)] |= 1 << cell
                targets &= targets - 1
    return found


@inlined
def _find_cells(place: int, cells: Ints, base: int, is_packed: bool) -> None:
    """Of each tile, from its entry's place in the table."""
    rest, count = np.uint32(place), len(cells)
    for tile in range(count):
        radix = np.uint32(base - count + 1 + tile if is_packed else base)
        cells[tile], rest = rest % radix, np.uint32(rest // radix)
    if is_packed:  # Each digit counts only the cells that later tiles have left free.
        for tile in range(1, count):
            for earlier in range(tile):
                cells[earlier] += cells[earlier] >= cells[tile]


@inlined
def _rank(index: int, tiles: int) -> int:
    rank = taken = 0
    for tile in range(tiles - 1, -1, -1):
        cell = index >> 4 * tile & 15
        below = taken & (1 << cell) - 1
        digit = cell - _ONES[unsigned(below & 255)] - _ONES[unsigned(below >> 8)]
        rank, taken = rank * (17 - tiles + tile) + digit, taken | 1 << cell
    return rank


@inlined
def entry(databases: Databases, index: int) -> int:
    if databases.is_packed:
        index = _EIGHTS + _rank(index, 7) if index >= _OF_SEVEN else _rank(index, 8)
    return signed(databases.entries[unsigned(index)])


@inlined
def _flood(cells: int, free: int, beside: Ints) -> int:
    """The cells that the blank can reach. Moving tiles of other groups costs nothing."""
    fresh = cells
    while fresh:
        found = beside[lowest_bit(fresh)] & free & ~cells
        cells, fresh = cells | found, fresh & fresh - 1 | found
    return cells
