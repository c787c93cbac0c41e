"""Completes a board with the pieces left over, and mends it by local changes.

A step takes a square with a mismatch and exchanges its piece with another, each in its best turn.
A change that loses nothing is kept, so mismatches wander until two of them meet and cancel.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.kernels import inlined, kernel
from puzzlebus_tiling.edges.puzzle import Ints, Puzzle


class Table(NamedTuple):
    board: Ints
    """[square]: its tile."""
    is_flawed: NDArray[np.bool_]
    """[square]: it has a mismatch."""
    colours: Ints
    neighbours: Ints
    fits: NDArray[np.bool_]


def repaired(puzzle: Puzzle, order: list[int], tiles: Ints, rng: np.random.Generator) -> Ints:
    board, free = np.zeros(puzzle.size, np.int64), np.ones((puzzle.size, 4), np.bool_)
    board[order[: len(tiles)]], free[tiles // 4] = tiles, False
    for square in order[len(tiles) :]:
        board[square] = tile = np.argmax(puzzle.fits[square] & free.ravel())
        free[tile // 4] = False
    table = Table(
        board, np.zeros(puzzle.size, np.bool_), puzzle.colours, puzzle.neighbours, puzzle.fits
    )
    _mend(table, rng.integers(puzzle.size, size=(60 * puzzle.size, 2)))
    return board


@kernel
def _mend(table: Table, draws: Ints) -> None:
    board = table.board
    for square in range(len(board)):
        _mark(table, square)
    for start, other in draws:
        one = _next_flawed(table, start)
        if one < 0:
            return
        before, tiles = _both(table, one, other), (board[one], board[other])
        board[one], board[other] = tiles[1], tiles[0]
        if _turn(table, one) and _turn(table, other) and _both(table, one, other) <= before:
            _mark_around(table, one)
            _mark_around(table, other)
        else:
            board[one], board[other] = tiles


@inlined
def _next_flawed(table: Table, start: int) -> int:
    """From this square on, and round again. -1 if the board has no mismatch."""
    for square in range(start, len(table.board)):
        if table.is_flawed[square]:
            return square
    for square in range(start):
        if table.is_flawed[square]:
            return square
    return -1


@inlined
def _mark(table: Table, square: int) -> None:
    table.is_flawed[square] = _mismatches(table, square, -1) > 0


@inlined
def _mark_around(table: Table, square: int) -> None:
    _mark(table, square)
    for beside in table.neighbours[square]:
        if beside >= 0:
            _mark(table, beside)


@inlined
def _mismatches(table: Table, square: int, skipping: int) -> int:
    count = 0
    for side in range(4):
        beside = table.neighbours[square, side]
        if beside >= 0 and beside != skipping:
            theirs = table.colours[table.board[beside], side ^ 2]
            count += table.colours[table.board[square], side] != theirs
    return count


@inlined
def _both(table: Table, one: int, other: int) -> int:
    return _mismatches(table, one, -1) + _mismatches(table, other, one)


@inlined
def _turn(table: Table, square: int) -> bool:
    """Give a square's piece its best turn. False if it may not lie there."""
    first, best, least = table.board[square] // 4 * 4, table.board[square], 5
    for tile in range(first, first + 4):
        if table.fits[square, tile]:
            table.board[square] = tile
            count = _mismatches(table, square, -1)
            if count < least:
                best, least = tile, count
    table.board[square] = best
    return least < 5
