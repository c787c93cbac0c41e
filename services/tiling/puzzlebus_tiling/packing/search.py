"""A depth-first search for tilings, which either engine drives, from a frontier to a frontier."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.kernels import inlined
from puzzlebus_tiling.packing.cover import Cover, Ints

DEPTH, TOP, FOUND = range(3)
BATCH = 2048


class Stack(NamedTuple):
    path: Ints
    placement: NDArray[np.uint32]
    depth: NDArray[np.uint16]
    share: NDArray[np.float64]
    found: Ints
    """Tilings, a row each, padded with -1."""
    at: Ints
    """The path's DEPTH, the stack's TOP, and the rows FOUND."""


class Surplus(NamedTuple):
    """Copies beyond a kind's least may take only the room that the needed pieces leave.

    So a board that is full has every piece that it needs.
    """

    copies: Ints
    volumes: Ints
    room: Ints
    """One number: the cells that are left for them."""


def surplus_of(cover: Cover, counts: Ints) -> Surplus:
    room = len(cover.cells) - cover.least @ cover.volumes
    return Surplus(counts - cover.least, cover.volumes, np.array([room]))


class Engine(Protocol):
    POLL_NODES: int

    def prepare(self, cover: Cover, counts: Ints) -> Any: ...
    def lay_path(self, board: Any, path: Ints) -> None: ...
    def advance(self, board: Any, stack: Stack, budget: int) -> None: ...


class TilingSearch:
    def __init__(
        self, engine: Engine, cover: Cover, frontier: Frontier, counts: Ints | None = None
    ) -> None:
        counts = cover.counts if counts is None else counts
        self._engine, self._board = engine, engine.prepare(cover, counts)
        pieces = cover.longest
        # A placement waits at most once for each of its cells, and once more for its kind.
        room = len(frontier.branches) + cover.covered.size + len(cover.kind) + 1
        self._stack = stack = Stack(
            np.zeros(pieces, np.int64),
            np.zeros(room, np.uint32),
            np.zeros(room, np.uint16),
            np.zeros(room),
            np.zeros((max(1, 16 * BATCH // pieces), pieces), np.int64),
            np.array([len(frontier.path), len(frontier.branches), 0]),
        )
        stack.path[: len(frontier.path)] = frontier.path
        for k, branch in enumerate(frontier.branches):
            stack.depth[k], stack.placement[k], stack.share[k] = branch
        engine.lay_path(self._board, stack.path[: len(frontier.path)])

    @property
    def over(self) -> bool:
        return not self._stack.at[TOP]

    def advance(self, wanted: int = BATCH) -> Ints:
        """Search for a few hundredths of a second, or until so many tilings are found."""
        stack = self._stack._replace(found=self._stack.found[:wanted])
        stack.at[FOUND] = 0
        self._engine.advance(self._board, stack, self._engine.POLL_NODES)
        return stack.found[: stack.at[FOUND]].copy()

    def frontier(self) -> Frontier:
        stack = self._stack
        columns = (c[: stack.at[TOP]].tolist() for c in (stack.depth, stack.placement, stack.share))
        branches = list(zip(*columns, strict=True))
        return Frontier(path=stack.path[: branches[-1][0]].tolist(), branches=branches)


@inlined
def branch(stack: Stack, top: int, new_top: int, depth: int) -> None:
    """The placements just pushed take the place, and divide the share, of the one at `top`."""
    share = stack.share[top] / (new_top - top)
    for k in range(top, new_top):
        stack.depth[k], stack.share[k] = depth, share


@inlined
def restock(surplus: Surplus, kind: int, left: int, change: int) -> None:
    """Updates the spare room as a copy is laid (-1) or lifted (1). Its kind had `left` copies before."""
    is_surplus = max(left, left + change) <= surplus.copies[kind]
    surplus.room[0] += change * surplus.volumes[kind] * is_surplus


@inlined
def record(stack: Stack, depth: int) -> None:
    row = stack.found[stack.at[FOUND]]
    for k in range(len(row)):
        row[k] = stack.path[k] if k < depth else -1
    stack.at[FOUND] += 1
