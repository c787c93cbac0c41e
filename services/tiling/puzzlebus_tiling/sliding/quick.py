"""A short solution of any board, with no proof.

A beam search brings all the tiles home together, which takes far fewer moves than one by one. On a
large board it stalls; the rest is then put right line by line, and that always ends.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from puzzlebus_tiling.sliding import astar, heuristics, ida
from puzzlebus_tiling.sliding.databases import Databases
from puzzlebus_tiling.sliding.puzzle import Puzzle, distances, neighbours

BEAM_WORK, PATIENCE = 1e6, 50
LAST_CELLS = 9
GUIDED_WIDTH, LONGEST_GUIDED = 20_000, 250


def solve(puzzle: Puzzle, hurry: Callable[[], bool]) -> list[int]:
    path = [puzzle.blank]
    near = _beam(puzzle, hurry)
    for cell in near + _line_by_line(puzzle.after(near), hurry):
        if path[-2:-1] == [cell]:  # There and back is no move.
            path.pop()
        else:
            path.append(cell)
    return path[1:]


def by_databases(
    puzzle: Puzzle, databases: Databases, hurry: Callable[[], bool]
) -> list[int] | None:
    """A beam search on the pattern databases of both views. None if it loses its way."""
    cells, views = len(puzzle.board), np.arange(len(databases.group))[:, None]
    marks = np.random.default_rng(0).integers(2**63, size=(cells, cells))
    beside = np.array([(n + [-1] * 2)[:4] for n in neighbours(puzzle.width, puzzle.height)])
    indexes, estimates = (each[:, None] for each in ida.estimates(puzzle, databases))
    boards, key = np.array([puzzle.board], np.uint8), np.zeros(1, np.int64)
    blank, before, history = np.array([puzzle.blank]), np.array([-1]), list[tuple[Any, Any]]()
    while estimates[0, 0] and len(history) < LONGEST_GUIDED:
        parent, side = np.nonzero((beside[blank] >= 0) & (beside[blank] != before[:, None]))
        hole, cell = blank[parent], beside[blank[parent], side]
        tile = boards[parent, cell]
        group = databases.group[:, tile]
        old = indexes[views, parent, group]
        new = old + databases.term[:, tile, hole] - databases.term[:, tile, cell]
        estimates = estimates[:, parent] + databases.entries[new] - databases.entries[old]
        key = key[parent] ^ marks[hole, tile] ^ marks[cell, tile]
        different = np.unique(key, return_index=True)[1]
        width = GUIDED_WIDTH // 20 if hurry() else GUIDED_WIDTH
        kept = different[np.argsort(estimates[:, different].sum(axis=0))[:width]]
        parent, before, blank, key = (a[kept] for a in (parent, hole, cell, key))
        boards, indexes, rows = (
            boards.take(parent, axis=0),
            indexes.take(parent, axis=1),
            np.arange(len(kept)),
        )
        boards[rows, before], indexes[views, rows, group[:, kept]] = tile[kept], new[:, kept]
        estimates = estimates[:, kept]
        history.append((parent.astype(np.int32), blank.astype(np.uint8)))
    return None if estimates[0, 0] else _traced(history)


def _traced(history: list[tuple[Any, Any]]) -> list[int]:
    """The path of the best board of the last beam."""
    path, row = [], 0
    for parents, blanks in reversed(history):
        path.append(int(blanks[row]))
        row = parents[row]
    return path[::-1]


def _beam(puzzle: Puzzle, hurry: Callable[[], bool]) -> list[int]:
    """On squared distances, so that no tile is left far behind."""
    cells, home = len(puzzle.board), puzzle.home
    far = np.array(distances(puzzle.width, puzzle.height))
    costs = far**2  # [cell, tile], as are the marks, which make a board's key
    marks = np.random.default_rng(0).integers(2**63, size=(cells, cells))
    costs[:, home] = marks[:, home] = 0
    beside = np.array([(n + [-1] * 2)[:4] for n in neighbours(puzzle.width, puzzle.height)])
    boards = np.array([puzzle.board], np.uint8)
    blank, before = np.array([puzzle.blank]), np.array([-1])
    cost, key = np.array([costs[range(cells), puzzle.board].sum()]), np.zeros(1, np.int64)
    width = int(BEAM_WORK / cells**1.5)
    history: list[tuple[Any, Any]] = []
    least, best = cost[0], 0
    while least and len(history) < best + PATIENCE:
        parent, side = np.nonzero((beside[blank] >= 0) & (beside[blank] != before[:, None]))
        hole, cell = blank[parent], beside[blank[parent], side]
        tile = boards[parent, cell]
        cost = cost[parent] + costs[hole, tile] - costs[cell, tile]
        key = key[parent] ^ marks[hole, tile] ^ marks[cell, tile]
        different = np.unique(key, return_index=True)[1]
        kept = different[np.argsort(cost[different])[: width // 20 if hurry() else width]]
        parent, before, blank, cost, key = (a[kept] for a in (parent, hole, cell, cost, key))
        boards = boards.take(parent, axis=0)
        boards[np.arange(len(kept)), before] = tile[kept]
        history.append((parent.astype(np.int32), blank.astype(np.uint8)))
        if cost[0] < least:
            least, best = cost[0], len(history)
    return _traced(history[:best])


def _line_by_line(puzzle: Puzzle, hurry: Callable[[], bool]) -> list[int]:
    """Fill an outer line across the longer side, away from the blank's home, until little is left."""
    grid, path = np.arange(len(puzzle.board)).reshape(puzzle.height, -1), list[int]()
    while grid.size > LAST_CELLS:
        grid = grid if len(grid) >= len(grid[0]) else grid.T
        grid = grid[::-1] if puzzle.home in grid[: len(grid) // 2] else grid
        line, free = grid[0].tolist(), set(grid.ravel().tolist())
        # The last two of a line go in together, and may disturb nothing else.
        for tiles in [*([tile] for tile in line[:-2]), line[-2:]]:
            moves = _bring(puzzle, tiles, free, 0 if hurry() else 2)
            puzzle, path, free = puzzle.after(moves), path + moves, free - set(tiles)
        grid = grid[1:]
    cells = grid.ravel().tolist()
    rest = puzzle.seen_as(cells, len(grid[0]))
    route = astar.over_boards(rest, heuristics.estimator("linear-conflicts", rest)).finish()
    return path + [cells[board.index(rest.home)] for board in route]


def _bring(puzzle: Puzzle, tiles: list[int], free: set[int], penalty: int) -> list[int]:
    """Search over where the blank and these tiles are, moving only within `free`."""
    far, beside = distances(puzzle.width, puzzle.height), neighbours(puzzle.width, puzzle.height)

    def moves(state: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
        blank, *places = state
        for cell in beside[blank]:
            if cell in free:
                # Of two ways round, take the one that brings other tiles nearer their places.
                harms = far[blank][puzzle.board[cell]] > far[cell][puzzle.board[cell]]
                moved = (blank if place == cell else place for place in places)
                yield (cell, *moved), 2 + (penalty if harms else 0)

    def effort(state: tuple[int, ...]) -> int:
        away = [(far[p][tile], p) for p, tile in zip(state[1:], tiles, strict=True) if p != tile]
        if not away:
            return 0
        _, furthest = max(away)
        return 10 * sum(distance for distance, _ in away) + 2 * far[state[0]][furthest]

    start = (puzzle.blank, *(puzzle.board.index(tile) for tile in tiles))
    return [state[0] for state in astar.AStar(start, moves, effort).finish()]
