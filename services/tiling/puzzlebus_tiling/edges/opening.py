"""Openings for a best-score search: the first part of the board, chosen for what it leaves.

The n sides of one colour can be paired in (n - 1)(n - 3)... ways, so the pieces that are left fit
together in more ways the more lopsided their colours are. Laying a side whose colour has n left
divides those ways by n - 1. A beam search keeps the boards that have lost least, which uses some
colours up early, whatever they are called.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlebus_tiling.edges.plan import TILE_SHIFT, Plan
from puzzlebus_tiling.edges.puzzle import Ints, Puzzle
from puzzlebus_tiling.runs import unrolled

NOISE = 0.5
"""Without some luck in the choice, the beam is soon all of one family, and dies out."""
TASTE = 0.02
"""Each search likes some pieces a little more than others."""
NO_PARTNER = 99
"""The cost of laying a side that no other is left to match."""


def openings(
    puzzle: Puzzle, order: list[int], plan: Plan, length: int, width: int, rng: np.random.Generator
) -> Ints:
    """[opening, depth] of candidates' words, best first. They are shorter if no board gets that far."""
    sides = np.bincount(puzzle.colours[::4].ravel())
    cost_of, taste = _costs(sides.max()), rng.normal(0, TASTE, puzzle.size)
    # The beam has a row for each board, and starts with the empty one.
    left = sides[None].astype(np.int16)  # [board, colour]: sides not yet paired
    colours = np.zeros((1, puzzle.size + 1, 4), np.uint8)  # [board, depth, side]
    used = np.zeros((1, puzzle.size + 1), np.bool_)  # [board, piece]
    used[:, -1] = True  # This extra piece stands for the padding of the plan's lists.
    cost = np.zeros(1)
    history: list[tuple[Ints, Ints]] = []
    for depth, square in enumerate(order[:length]):
        parent, word = _matches(plan, depth, colours)
        piece = np.minimum((word >> TILE_SHIFT) // 4, puzzle.size)
        free = np.flatnonzero(~used[parent, piece])
        if not len(free):  # A dead end: leave the last two rows to the backtracker.
            return _traced(history)[:, : max(0, depth - 2 * puzzle.width)]
        parent, word, piece = parent[free], word[free], piece[free]

        laid = puzzle.colours[word >> TILE_SHIFT]
        shown = laid[:, _open_sides(puzzle, plan, depth, square)]
        loss = cost_of[left[parent[:, None], shown].clip(0)].sum(axis=1)
        cost = cost[parent] + taste[piece] + loss
        kept = np.argsort(cost - rng.gumbel(0, NOISE, len(cost)))[:width]

        parent, cost, boards = parent[kept], cost[kept], np.arange(len(kept))
        left, colours, used = left[parent], colours[parent], used[parent]
        colours[:, depth] = laid[kept]
        used[boards, piece[kept]] = True
        for colour in shown[kept].T:
            left[boards, colour] -= 2  # The side, and the one that must meet it.
        history.append((parent, word[kept]))
    return _traced(history)


def _costs(most: int) -> NDArray[np.float64]:
    """[n]: the log of what is lost by laying a side whose colour has n left."""
    partners = np.arange(most + 1) - 1
    return np.asarray(np.log(partners.clip(0.01)) + np.where(partners < 1, NO_PARTNER, 0))


def _matches(plan: Plan, depth: int, colours: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """Each board, paired with each word on the list for the two colours that face its square."""
    source_depth, source_side = np.divmod(plan.source[:2, depth], 8)
    first, second = colours[:, source_depth, source_side].astype(np.int64).T
    at = 2 * (plan.first_list[depth] + first * plan.colours + second)
    start, end = plan.lists[at + 1].astype(np.int64), plan.lists[at + 2].astype(np.int64)
    board, candidate = unrolled(start, end - start)
    return board, plan.candidates[candidate]


def _open_sides(puzzle: Puzzle, plan: Plan, depth: int, square: int) -> list[int]:
    """Those that face an empty square, but for any along the rim."""
    known, on_rim = plan.side[depth, : plan.known[depth]], puzzle.on_rim
    return [
        side
        for side, beside in enumerate(puzzle.neighbours[square])
        if beside >= 0 and side not in known and not (on_rim[square] and on_rim[beside])
    ]


def _traced(history: list[tuple[Ints, Ints]]) -> Ints:
    """The words of each board in the last beam, found by going from parent to parent."""
    boards = np.arange(len(history[-1][0]) if history else 1)
    found = np.empty((len(boards), len(history)), np.int64)
    for depth, (parents, words) in reversed(list(enumerate(history))):
        found[:, depth] = words[boards]
        boards = parents[boards]
    return found
