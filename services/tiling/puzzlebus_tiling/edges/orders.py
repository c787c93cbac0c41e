"""The order in which squares are filled. Each starts at the corner nearest the starter."""

import numpy as np

from puzzlebus.messages.edges import Order
from puzzlebus_tiling.edges.puzzle import Ints, Puzzle
from puzzlebus_tiling.spiral import spiral

NEAR, LAST_ROWS = 2, 5


def fill_order(puzzle: Puzzle, order: Order) -> list[int]:
    grid = _from_the_start(puzzle)
    if order == "rows":
        return list(grid.ravel().tolist())
    return spiral(grid.tolist()) if order == "spiral" else _checkpoints(puzzle, int(grid[0, 0]))


def for_scoring(puzzle: Puzzle) -> list[int]:
    """Rows, but the last few by columns, and their last corner by rows and columns in turn.

    Rim pieces are the hardest to match when few are left, and this ends with only a few of them.
    """
    grid = _from_the_start(puzzle)
    rows, columns = np.indices(grid.shape)[:, ::-1, ::-1]
    shell = np.where(rows < LAST_ROWS, np.maximum(rows, columns), 99 + rows)
    return list(grid.ravel()[np.argsort(-shell.ravel(), kind="stable")].tolist())


def _from_the_start(puzzle: Puzzle) -> Ints:
    """The squares, with the first corner at the top left, and rows along the shorter side."""
    grid = np.arange(puzzle.size).reshape(puzzle.height, puzzle.width)
    row, column = divmod(next(iter(puzzle.clues), 0), puzzle.width)
    if 2 * row >= puzzle.height:
        grid = grid[::-1]
    if 2 * column >= puzzle.width:
        grid = grid[:, ::-1]
    return grid.T if puzzle.width > puzzle.height else grid


def _checkpoints(puzzle: Puzzle, start: int) -> list[int]:
    """Always takes the square that would expose a mistake soonest. Ties go to the one with most
    known sides, and then the latest."""
    beside = [[n for n in around if n >= 0] for around in puzzle.neighbours.tolist()]
    rows, columns = np.divmod(np.arange(puzzle.size), puzzle.width)
    ring = np.minimum.reduce([rows, columns, rows[::-1], columns[::-1]])
    to_clue = np.full(puzzle.size, puzzle.size + NEAR)
    for clue in puzzle.clues:
        to_clue = np.minimum(to_clue, abs(rows - rows[clue]) + abs(columns - columns[clue]))
    ranks = [ring == 0, to_clue <= 1, ring == 1, to_clue <= NEAR, ring <= NEAR, ring >= 0]
    rank = np.argmax(ranks, axis=0).tolist()
    filled: dict[int, int] = {}

    def urgency(square: int) -> tuple[bool, int, int, int]:
        held = [filled[n] for n in beside[square] if n in filled]
        return len(held) >= 3, -rank[square], len(held), max(held, default=0)

    reachable = {start}
    while reachable:
        square = max(sorted(reachable), key=urgency)
        filled[square] = len(filled)
        reachable = reachable.union(beside[square]) - filled.keys()
    return list(filled)
