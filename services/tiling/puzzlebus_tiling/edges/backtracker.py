"""Backtracking over a plan: exact, or with a number of mismatches allowed by each depth.

Its state is a path and a stack of untried candidates. Most of a backtracker's time goes on jumps
that the processor guessed wrong, so this one has almost none. A list's head is written to the stack
whether its pieces are free or not. Nothing is undone on the way back: a piece is in use if it was
last laid above the present depth, and no other has taken its place there.

What is left is the wait for each read that the next depends on. So an entry on the stack already
has the number of the list that follows it, and that number alone finds the head's pieces.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_tiling.edges.plan import (
    HEAD,
    HEAD_STRIDE,
    LIST,
    NO_PIECE,
    SLIPS_SHIFT,
    TILE,
    TILE_SHIFT,
    Plan,
)
from puzzlebus_tiling.edges.puzzle import Ints

DEPTH_SHIFT, DEPTH = 44, 0x3FF
"""On the stack, a candidate's word also has its depth, and all the slips made with it."""
NEVER = 0x3FF
TOP, PLACEMENTS, SOLUTIONS, RECORD = range(4)


class State(NamedTuple):
    laid: NDArray[np.uint32]
    """[depth]: its tile."""
    sides: NDArray[np.uint32]
    """[depth]: a byte for each side's colour. One more is always zero."""
    colours: NDArray[np.uint8]
    """The same, as bytes."""
    used_from: NDArray[np.uint16]
    """[piece]: the depth after that at which it was last laid."""
    stack: Ints
    allowed: Ints
    """[depth]: the most slips that the board may have once this square is filled."""
    deepest: Ints
    """`laid`, as it was at the RECORD depth."""
    at: Ints


class Backtracker:
    def __init__(self, plan: Plan, frontier: Frontier | None = None) -> None:
        size, self._plan = len(plan.known), plan
        sides, widest = np.zeros(size + 1, np.uint32), 2 * np.diff(plan.lists).max()
        self.state = State(
            laid=np.zeros(size, np.uint32),
            sides=sides,
            colours=sides.view(np.uint8),
            used_from=np.zeros(NO_PIECE + 1, np.uint16),
            stack=np.zeros(size * (widest + HEAD), np.int64),
            allowed=np.zeros(size, np.int64),
            deepest=np.zeros(size, np.int64),
            at=np.zeros(4, np.int64),
        )
        if frontier:
            self._resume(frontier)
        else:
            self.start_after(np.zeros(0, np.int64))

    def start_after(self, opening: Ints) -> None:
        """Search all that can follow these tiles, which stay where they are."""
        _start(self._plan, self.state, opening)

    def _resume(self, frontier: Frontier) -> None:
        """The entries are made anew, depth by depth, and those of its branches are kept."""
        path, state = np.array(frontier.path, np.int64) >> TILE_SHIFT, self.state
        offered: dict[tuple[int, int], int] = {}
        for depth in sorted({depth for depth, _, _ in frontier.branches}):
            self.start_after(path[:depth])
            entries = state.stack[: state.at[TOP]].tolist()
            offered |= {(depth, entry >> TILE_SHIFT & TILE): entry for entry in entries}
        kept = [offered[depth, choice >> TILE_SHIFT] for depth, choice, _ in frontier.branches]
        state.stack[: len(kept)], state.at[TOP] = kept, len(kept)

    @property
    def over(self) -> bool:
        return not self.state.at[TOP]

    @property
    def deepest(self) -> Ints:
        """The tiles of the fullest board so far, by depth."""
        return self.state.deepest[: self.state.at[RECORD]].copy()

    def advance(self, placements: int, past_solutions: bool = False) -> None:
        _advance(self._plan, self.state, placements, past_solutions)

    def frontier(self) -> Frontier:
        """Of an exact search. Its choices are candidates' words, of which only the tile counts."""
        entries = self.state.stack[: self.state.at[TOP]]
        path, words = self.state.laid.astype(np.int64) << TILE_SHIFT, entries & TILE << TILE_SHIFT
        return Frontier.by_depth(path.tolist(), (entries >> DEPTH_SHIFT).tolist(), words.tolist())


@kernel
def _start(plan: Plan, state: State, path: Ints) -> None:
    depth = len(path)
    state.used_from[:NO_PIECE] = NEVER
    for k in range(depth):
        _lay(plan, state, path[k], k)
    own_list = _list_of(plan, state, plan.lookups[depth])
    state.at[TOP] = _push(plan, state, own_list, depth << DEPTH_SHIFT, 0)


@kernel
def _advance(plan: Plan, state: State, budget: int, past_solutions: bool) -> None:
    top, record, left = state.at[TOP], state.at[RECORD], budget
    while top and left:
        top, left = top - 1, left - 1
        entry = state.stack[unsigned(top)]
        depth = entry >> DEPTH_SHIFT & DEPTH
        ousted = unsigned(state.laid[unsigned(depth)] >> 2)
        state.used_from[ousted] |= NEVER * (state.used_from[ousted] == depth + 1)
        _lay(plan, state, entry >> TILE_SHIFT & TILE, depth)
        if depth >= record:
            record = depth + 1
            for k in range(record):
                state.deepest[k] = state.laid[k]
        if depth + 1 < len(state.laid):
            deeper = (entry >> DEPTH_SHIFT) + 1 << DEPTH_SHIFT
            top = _push(plan, state, entry & LIST, deeper, top)
        else:
            state.at[SOLUTIONS] += 1
            if not past_solutions:
                break
    state.at[TOP], state.at[RECORD] = top, record
    state.at[PLACEMENTS] += budget - left


@inlined
def _lay(plan: Plan, state: State, tile: int, depth: int) -> None:
    state.laid[unsigned(depth)], state.sides[unsigned(depth)] = tile, plan.sides[unsigned(tile)]
    state.used_from[unsigned(tile >> 2)] = depth + 1


@inlined
def _list_of(plan: Plan, state: State, lookup: int) -> int:
    first, second = (
        state.colours[unsigned(lookup & 0xFFFF)],
        state.colours[unsigned(lookup >> 16 & 0xFFFF)],
    )
    return (lookup >> 32) + signed(first) * plan.colours + signed(second)


@inlined
def _push(plan: Plan, state: State, own_list: int, place: int, bottom: int) -> int:
    """`place` has the depth and the slips so far, where an entry has them."""
    depth, slips, top = place >> DEPTH_SHIFT & DEPTH, place >> SLIPS_SHIFT, bottom
    place += _list_of(plan, state, plan.early_lookups[unsigned(depth + 1)])
    first, head = signed(plan.lists[unsigned(2 * own_list)]), HEAD_STRIDE * own_list
    may_slip = slips < state.allowed[unsigned(depth)]
    if may_slip | plan.heads[unsigned(head + HEAD)]:
        return _push_all(plan, state, own_list, place, may_slip, bottom)
    for k in range(HEAD):
        state.stack[unsigned(top)] = plan.candidates[unsigned(first + k)] + place
        top += unsigned(state.used_from[plan.heads[unsigned(head + k)]]) > unsigned(depth)
    return top


@inlined
def _push_all(
    plan: Plan, state: State, own_list: int, place: int, may_slip: bool, bottom: int
) -> int:
    """The slow way. Slips go first, so as to be tried last."""
    depth, top = place >> DEPTH_SHIFT & DEPTH, bottom
    first, at = (
        signed(plan.lists[unsigned(2 * own_list)]),
        signed(plan.lists[unsigned(2 * own_list + 1 + may_slip)]),
    )
    while at > first:
        at -= 1
        word = plan.candidates[unsigned(at)]
        state.stack[unsigned(top)] = word + place
        top += state.used_from[unsigned((word >> TILE_SHIFT & TILE) >> 2)] > depth
    for k in range(2, plan.known[unsigned(depth)]):
        top = _keep_matching(plan, state, depth, k, bottom, top)
    return top


@inlined
def _keep_matching(plan: Plan, state: State, depth: int, k: int, bottom: int, end: int) -> int:
    """Of these entries, those that match a third or a fourth known side too."""
    shift, colour, top = 8 * plan.side[depth, k], state.colours[plan.source[depth, k]], bottom
    for entry in state.stack[bottom:end]:
        state.stack[unsigned(top)] = entry
        top += plan.sides[entry >> TILE_SHIFT & TILE] >> shift & 0xFF == colour
    return top
