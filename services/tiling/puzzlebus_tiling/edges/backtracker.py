"""Backtracking over a plan: exact, or with a number of mismatches allowed by each depth.

Its state is a path and a stack of untried candidates. Most of a backtracker's time goes on jumps
that the processor guessed wrong, so this one has almost none. Candidates are tested four at a time
and written to the stack whether they fit or not. Nothing is undone on the way back: a piece is in use
if it was last laid above the present depth, and no other has taken its place there.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_tiling.edges.plan import GROUP, NO_PIECE, SLIPS_SHIFT, TILE_SHIFT, Plan
from puzzlebus_tiling.edges.puzzle import Ints

PIECE_SHIFT = TILE_SHIFT + 2
DEPTH_SHIFT = 44
"""On the stack, a candidate's word also has its depth, and all the slips made with it."""
NEVER = 0x3FF
WORD = (1 << DEPTH_SHIFT) - 1
TOP, PLACEMENTS, SOLUTIONS, RECORD = range(4)


class State(NamedTuple):
    laid: Ints
    """[depth]: its word. One more is always zero."""
    colours: NDArray[np.uint8]
    """The same words, as bytes."""
    last_depth: NDArray[np.int16]
    """[piece]"""
    stack: Ints
    allowed: Ints
    """[depth]: the most slips that the board may have once this square is filled."""
    deepest: Ints
    """`laid`, as it was at the RECORD depth."""
    at: Ints


class Backtracker:
    def __init__(self, plan: Plan, frontier: Frontier | None = None) -> None:
        size, self._plan = len(plan.first_list), plan
        laid, widest = np.zeros(size + 1, np.int64), 2 * np.diff(plan.lists).max()
        self.state = state = State(
            laid,
            laid.view(np.uint8),
            np.zeros(NO_PIECE + 1, np.int16),
            np.zeros(size * (widest + 4), np.int64),
            np.zeros(size, np.int64),
            np.zeros(size, np.int64),
            np.zeros(4, np.int64),
        )
        self.start_after(np.array(frontier.path if frontier else [], np.int64))
        if frontier:
            state.at[TOP] = len(frontier.branches)
            state.stack[: state.at[TOP]] = [d << DEPTH_SHIFT | w for d, w, _ in frontier.branches]

    def start_after(self, opening: Ints) -> None:
        """Search all that can follow these words, which stay where they are."""
        self.state.laid[: len(opening)] = opening
        self.state.last_depth[:NO_PIECE], self.state.last_depth[NO_PIECE] = NEVER, -1
        self.state.last_depth[opening >> PIECE_SHIFT] = range(len(opening))
        self.state.at[TOP] = _push(self._plan, self.state, len(opening), 0, 0)

    @property
    def over(self) -> bool:
        return not self.state.at[TOP]

    @property
    def deepest(self) -> Ints:
        """The tiles of the fullest board so far, by depth."""
        return self.state.deepest[: self.state.at[RECORD]] >> TILE_SHIFT

    def advance(self, placements: int, past_solutions: bool = False) -> None:
        _advance(self._plan, self.state, placements, past_solutions)

    def frontier(self) -> Frontier:
        """Of an exact search."""
        depths, words = np.divmod(self.state.stack[: self.state.at[TOP]], WORD + 1)
        return Frontier.by_depth(self.state.laid.tolist(), depths.tolist(), words.tolist())


@kernel
def _advance(plan: Plan, state: State, budget: int, past_solutions: bool) -> None:
    top, record, left = state.at[TOP], state.at[RECORD], budget
    while top and left:
        top, left = top - 1, left - 1
        entry = state.stack[unsigned(top)]
        depth, word = entry >> DEPTH_SHIFT & 0x3FF, entry & WORD
        ousted = _piece(state.laid[unsigned(depth)])
        state.last_depth[ousted] |= NEVER * (state.last_depth[ousted] == depth)
        state.laid[unsigned(depth)], state.last_depth[_piece(word)] = word, depth
        if depth >= record:
            record = depth + 1
            for k in range(record):
                state.deepest[k] = state.laid[k]
        if depth + 1 < len(state.deepest):
            top = _push(plan, state, depth + 1, entry >> SLIPS_SHIFT, top)
        else:
            state.at[SOLUTIONS] += 1
            if not past_solutions:
                break
    state.at[TOP], state.at[RECORD] = top, record
    state.at[PLACEMENTS] += budget - left


@inlined
def _push(plan: Plan, state: State, depth: int, slips: int, bottom: int) -> int:
    here, top = unsigned(depth), bottom
    first, second = state.colours[plan.source[0, here]], state.colours[plan.source[1, here]]
    at = 2 * (plan.first_list[here] + first * plan.colours + second)
    cursor = signed(plan.lists[unsigned(at + (slips >= state.allowed[here]))])
    end, place = plan.lists[unsigned(at + 2)], depth << DEPTH_SHIFT | slips << SLIPS_SHIFT
    while True:
        # All four are read before any is written, so no read waits to learn where a write goes.
        four = (
            _read(plan, state, cursor),
            _read(plan, state, cursor + 1),
            _read(plan, state, cursor + 2),
            _read(plan, state, cursor + 3),
        )
        for word, last_depth in four:
            state.stack[unsigned(top)] = word + place
            top += last_depth >= depth
        cursor += GROUP
        if cursor >= end:
            return _match_the_rest(plan, state, depth, bottom, top) if plan.known[here] > 2 else top


@inlined
def _read(plan: Plan, state: State, at: int) -> tuple[int, int]:
    word = plan.candidates[unsigned(at)]
    return word, state.last_depth[_piece(word)]


@inlined
def _piece(word: int) -> int:
    return unsigned(word >> PIECE_SHIFT & NO_PIECE)


@inlined
def _match_the_rest(plan: Plan, state: State, depth: int, bottom: int, top: int) -> int:
    """Keep the candidates that also match a third and a fourth known side."""
    for k in range(2, plan.known[depth]):
        shift, colour = 8 * plan.side[depth, k], state.colours[plan.source[k, depth]]
        end, top = top, bottom
        for entry in state.stack[bottom:end]:
            state.stack[unsigned(top)] = entry
            top += entry >> shift & 0xFF == colour
    return top
