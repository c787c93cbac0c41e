"""Estimates of the moves left. None overstates them, and none drops by more than one in a move."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import getitem

from puzzlebus.messages.sliding import Heuristic
from puzzlebus_tiling.sliding.puzzle import Puzzle, distances

Estimate = Callable[[Sequence[int]], int]


def estimator(name: Heuristic, puzzle: Puzzle) -> Estimate:
    width, cells, home = puzzle.width, len(puzzle.board), puzzle.home
    costs = [
        [0 if tile == home else distance for tile, distance in enumerate(row)]
        for row in distances(width, puzzle.height)
    ]
    if name == "misplaced":
        costs = [[min(cost, 1) for cost in row] for row in costs]
    lines = [slice(first, first + width) for first in range(0, cells, width)]
    lines += [slice(first, None, width) for first in range(width)]
    owners = [set(range(cells)[line]) - {home} for line in lines]

    @lru_cache(50_000)
    def detours(line: int, tiles: Sequence[int]) -> int:
        """Of the tiles that belong in this line, all but a rising run must step out and back."""
        own, run = [tile for tile in tiles if tile in owners[line]], list[int]()
        for tile in own:
            place = bisect(run, tile)
            run[place : place + 1] = [tile]
        return 2 * (len(own) - len(run))

    def summed(board: Sequence[int]) -> int:
        return sum(map(getitem, costs, board))

    def with_conflicts(board: Sequence[int]) -> int:
        return summed(board) + sum([detours(n, board[line]) for n, line in enumerate(lines)])

    return with_conflicts if name == "linear-conflicts" else summed
