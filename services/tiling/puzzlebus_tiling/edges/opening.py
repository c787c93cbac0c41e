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
    """[opening, depth] of tiles, best first. They are shorter if no board gets that far."""
    sides = np.bincount(puzzle.colours[::4].ravel())
    cost_of, taste = _costs(sides.max()), rng.normal(0, TASTE, puzzle.size)
    # The beam has a row for each board, and starts with the empty one.
    left = sides[None].astype(np.int16)  # [board, colour]: sides not yet paired
    colours = np.zeros((1, _memory(plan, length) + 1, 4), np.uint8)  # [board, slot, side]
    used = np.zeros((1, puzzle.size), np.bool_)  # [board, piece]
    cost = np.zeros(1)
    history: list[tuple[Ints, Ints]] = []
    for depth, square in enumerate(order[:length]):
        parent, tile = _matches(plan, depth, colours)
        piece = tile // 4
        free = np.flatnonzero(~used[parent, piece])
        if not len(free):  # A dead end: leave the last two rows to the backtracker.
            return _traced(history)[:, : max(0, depth - 2 * puzzle.width)]
        parent, tile, piece = parent[free], tile[free], piece[free]

        shown = [puzzle.colours[tile, side] for side in _open_sides(puzzle, plan, depth, square)]
        cost = cost[parent] + taste[piece]
        for colour in shown:
            cost += cost_of.take(left.take(parent * len(sides) + colour), mode="clip")
        luck = NOISE * np.log(rng.standard_exponential(len(cost), np.float32) + 1e-30)  # Gumbel's
        kept = _least(cost + luck, width, in_order=depth == length - 1)

        parent, cost, boards = parent[kept], cost[kept], np.arange(len(kept))
        left, colours, used = left.take(parent, 0), colours.take(parent, 0), used.take(parent, 0)
        colours[:, depth % (colours.shape[1] - 1)] = puzzle.colours.take(tile[kept], axis=0)
        used[boards, piece[kept]] = True
        for colour in shown:
            left[boards, colour[kept]] -= 2  # The side, and the one that must meet it.
        history.append((parent, tile[kept]))
    return _traced(history)


def _memory(plan: Plan, length: int) -> int:
    """How many of its last squares a board must keep. They take turns in so many slots."""
    return int((np.arange(length)[:, None] - plan.source[:length, :2] // 4).max(initial=1))


def _least(values: NDArray[np.float64], count: int, in_order: bool) -> Ints:
    if in_order or len(values) <= count:
        return np.argsort(values)[:count]
    return np.argpartition(values, count)[:count]


def _costs(most: int) -> NDArray[np.float64]:
    """[n]: the log of what is lost by laying a side whose colour has n left."""
    partners = np.arange(most + 1) - 1
    return np.asarray(np.log(partners.clip(0.01)) + np.where(partners < 1, NO_PARTNER, 0))


def _matches(plan: Plan, depth: int, colours: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """Each board, paired with each tile on the list for the two colours that face its square."""
    source_depth, source_side = np.divmod(plan.source[depth, :2].astype(np.int64), 4)
    slots = np.where(
        source_depth < depth, source_depth % (colours.shape[1] - 1), -1
    )  # The last is 0.
    first, second = colours[:, slots, source_side].astype(np.int64).T
    at = 2 * ((plan.lookups[depth] >> 32) + first * plan.colours + second)
    start, end = plan.lists[at].astype(np.int64), plan.lists[at + 1].astype(np.int64)
    board, candidate = unrolled(start, end - start)
    return board, plan.candidates[candidate] >> TILE_SHIFT


def _open_sides(puzzle: Puzzle, plan: Plan, depth: int, square: int) -> list[int]:
    """Those that face an empty square, but for any along the rim."""
    known, on_rim = plan.side[depth, : plan.known[depth]], puzzle.on_rim
    return [
        side
        for side, beside in enumerate(puzzle.neighbours[square])
        if beside >= 0 and side not in known and not (on_rim[square] and on_rim[beside])
    ]


def _traced(history: list[tuple[Ints, Ints]]) -> Ints:
    """The tiles of each board in the last beam, found by going from parent to parent."""
    boards = np.arange(len(history[-1][0]) if history else 1)
    found = np.empty((len(boards), len(history)), np.int64)
    for depth, (parents, tiles) in reversed(list(enumerate(history))):
        found[:, depth] = tiles[boards]
        boards = parents[boards]
    return found
