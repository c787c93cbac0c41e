"""One bound of IDA*: is there a solution of exactly this length?

A move is tried only if the moves made and the databases' estimate stay within the bound, in both
views. A move changes one group's index in each, so a node costs one look-up, or two if it survives.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.kernels import inlined, kernel, unsigned
from puzzlebus_tiling.sliding.databases import Databases, Ints, entry
from puzzlebus_tiling.sliding.puzzle import Puzzle, neighbours

DEPTH, TOP, NODES, SOLVED = range(4)


class State(NamedTuple):
    board: NDArray[np.uint32]
    beside: NDArray[np.uint32]
    """[cell]: how many neighbours it has, and then those."""
    path: NDArray[np.uint32]
    """The blank's cell after each move. It starts with two copies of where it was."""
    indexes: Ints
    """[view, group]"""
    estimates: Ints
    """[view]"""
    stack: Ints
    """Moves still to try, as 256 * depth + cell."""
    at: Ints


def estimates(puzzle: Puzzle, databases: Databases) -> tuple[Ints, Ints]:
    indexes = np.tile(databases.offsets, (len(databases.group), 1))
    for view, row in enumerate(indexes):
        terms = databases.term[view, puzzle.board, range(len(puzzle.board))]
        np.add.at(row, databases.group[view, puzzle.board], terms)
    if databases.is_packed:
        return indexes, np.array([sum(entry(databases, index) for index in row) for row in indexes])
    return indexes, databases.entries[indexes].sum(axis=1, dtype=np.int64)


class BoundedSearch:
    def __init__(
        self, puzzle: Puzzle, databases: Databases, bound: int, frontier: Frontier | None = None
    ) -> None:
        beside = neighbours(puzzle.width, puzzle.height)
        frontier = frontier or Frontier.from_choices(beside[puzzle.blank])
        self._databases, self._bound, there = databases, bound, puzzle.after(frontier.path)
        self._state = state = State(
            np.array(there.board, np.uint32),
            np.array([[len(row), *row, 0, 0][:5] for row in beside], np.uint32),
            np.full(bound + 3, puzzle.blank, np.uint32),
            *estimates(there, databases),
            np.zeros(4 * bound + 4, np.int64),
            np.array([len(frontier.path), len(frontier.branches), 0, 0]),
        )
        state.path[2 : 2 + len(frontier.path)] = frontier.path
        state.stack[: len(frontier.branches)] = [256 * d + cell for d, cell, _ in frontier.branches]

    @property
    def nodes(self) -> int:
        return int(self._state.at[NODES])

    @property
    def solution(self) -> list[int] | None:
        at, path = self._state.at, self._state.path
        return path[2 : 2 + at[DEPTH]].tolist() if at[SOLVED] else None

    @property
    def over(self) -> bool:
        return bool(self._state.at[SOLVED] or not self._state.at[TOP])

    def advance(self, nodes: int) -> None:
        _advance(self._databases, self._state, self._bound, self.nodes + nodes)

    def frontier(self) -> Frontier:
        depths, cells = np.divmod(self._state.stack[: self._state.at[TOP]], 256)
        return Frontier.by_depth(self._state.path[2:].tolist(), depths.tolist(), cells.tolist())


@kernel
def _advance(databases: Databases, state: State, bound: int, limit: int) -> None:
    depth, top, nodes, path = state.at[DEPTH], state.at[TOP], state.at[NODES], state.path
    while top and nodes < limit:
        top -= 1
        wanted, blank = state.stack[unsigned(top)] >> 8, unsigned(state.stack[unsigned(top)] & 255)
        while depth > wanted:
            _slide(databases, state, path[unsigned(depth)], path[unsigned(depth + 1)])
            depth -= 1
        before = path[unsigned(depth + 1)]
        _slide(databases, state, blank, before)
        depth += 1
        path[unsigned(depth + 1)] = blank
        if not state.estimates[0]:
            state.at[SOLVED] = 1
            break
        first, least = top, 0
        for k in range(state.beside[blank, 0]):
            cell = state.beside[blank, k + 1]
            if cell == before:
                continue
            nodes += 1
            total = _estimates(databases, state, cell, blank, bound - depth - 1)
            if total < 0:
                continue
            # The most promising move stays on top, to be tried first.
            is_best = top == first or total <= least
            state.stack[unsigned(top)] = state.stack[top - 1]
            state.stack[unsigned(top - 1 + is_best)] = 256 * depth + cell
            least = total if is_best else least
            top += 1
    state.at[DEPTH], state.at[TOP], state.at[NODES] = depth, top, nodes


@inlined
def _moved(databases: Databases, state: State, view: int, cell: int, blank: int) -> tuple[int, int]:
    """The tile's group's index, and the view's estimate, if the tile slid from `cell`."""
    tile = state.board[cell]
    index = state.indexes[view, databases.group[view, tile]]
    after = index + databases.term[view, tile, blank] - databases.term[view, tile, cell]
    return after, state.estimates[view] + entry(databases, after) - entry(databases, index)


@inlined
def _estimates(databases: Databases, state: State, cell: int, blank: int, left: int) -> int:
    """Their sum over the views, or -1 if either is more than the moves that are `left`."""
    total = 0
    for view in range(len(state.estimates)):
        estimate = _moved(databases, state, view, cell, blank)[1]
        if estimate > left:
            return -1
        total += estimate
    return total


@inlined
def _slide(databases: Databases, state: State, cell: int, blank: int) -> None:
    tile = state.board[cell]
    for view in range(len(state.estimates)):
        index, state.estimates[view] = _moved(databases, state, view, cell, blank)
        state.indexes[view, databases.group[view, tile]] = index
    state.board[blank] = tile
