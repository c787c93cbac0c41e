"""Openings for a best-score search: the first part of the board, chosen for what it leaves.

The n sides of one colour can be paired in (n - 1)(n - 3)... ways, so the pieces that are left fit
together in more ways the more lopsided their colours are. Laying a side whose colour has n left
divides those ways by n - 1. A beam search keeps the boards that have lost least, which uses some
colours up early, whatever they are called.
"""

import numpy as np

from puzzlebus_tiling.edges.plan import TILE_SHIFT, Plan
from puzzlebus_tiling.edges.puzzle import Ints, Puzzle

NOISE = 0.5
"""Without some luck in the choice, the beam is soon all of one family, and dies out."""


def openings(
    puzzle: Puzzle, order: list[int], plan: Plan, length: int, width: int, rng: np.random.Generator
) -> Ints:
    """[opening, depth] of candidates' words, best first. They are shorter if no board gets that far."""
    left = np.bincount(puzzle.colours[::4].ravel())[None].astype(np.int16)
    cost_of = np.log(np.arange(-1, left.max()).clip(0.01)) + 99 * (np.arange(left.max() + 1) < 2)
    colours = np.zeros((1, puzzle.size + 1, 4), np.uint8)
    used, cost = np.arange(puzzle.size + 1)[None] == puzzle.size, np.zeros(1)
    inner = ~puzzle.on_rim
    taste, history = rng.normal(0, 0.02, puzzle.size), list[tuple[Ints, Ints]]()
    for depth, square in enumerate(order[:length]):
        facing = colours[:, plan.source[:, depth] // 8, plan.source[:, depth] % 8].astype(np.int64)
        at = 2 * (plan.first_list[depth] + facing[:, 0] * plan.colours + facing[:, 1])
        first, end = plan.lists[at + 1].astype(np.int64), plan.lists[at + 2].astype(np.int64)
        parent = np.repeat(np.arange(len(at)), end - first)
        choice = np.arange(len(parent)) + (end - np.cumsum(end - first))[parent]
        tile = np.minimum(plan.candidates[choice] >> TILE_SHIFT, 4 * puzzle.size)
        (free,) = np.nonzero(~used[parent, tile // 4])
        if not len(free):
            return _traced(history)[:, : max(0, depth - 2 * puzzle.width)]
        parent, choice, tile = parent[free], choice[free], tile[free]
        known = plan.side[depth, : plan.known[depth]]
        fresh = [s for s in range(4) if puzzle.neighbours[square, s] >= 0 and s not in known]
        fresh = [s for s in fresh if inner[square] or inner[puzzle.neighbours[square, s]]]
        shown = puzzle.colours[tile][:, fresh]
        after = (
            cost[parent] + taste[tile // 4] + cost_of[left[parent[:, None], shown].clip(0)].sum(1)
        )
        kept = np.argsort(after - rng.gumbel(0, NOISE, len(after)))[:width]
        parent, tile, cost, rows = parent[kept], tile[kept], after[kept], np.arange(len(kept))
        left, colours, used = left[parent], colours[parent], used[parent]
        colours[:, depth], used[rows, tile // 4] = puzzle.colours[tile], True
        for column in shown[kept].T:
            left[rows, column] -= 2
        history.append((parent, plan.candidates[choice[kept]]))
    return _traced(history)


def _traced(history: list[tuple[Ints, Ints]]) -> Ints:
    rows = np.arange(len(history[-1][0]) if history else 1)
    found = np.empty((len(rows), len(history)), np.int64)
    for depth, (parents, choices) in reversed(list(enumerate(history))):
        found[:, depth], rows = choices[rows], parents[rows]
    return found
