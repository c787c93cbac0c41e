"""Openings for a best-score search: the first part of the board, chosen for what it leaves.

The n sides of one colour can be paired in (n - 1)(n - 3)... ways, so the pieces that are left fit
together in more ways the more lopsided their colours are. Laying a side whose colour has n left
divides those ways by n - 1. A beam search keeps the boards that have lost least, which uses some
colours up early, whatever they are called.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus_tiling.edges.plan import TILE, TILE_SHIFT, Plan, longest_list
from puzzlebus_tiling.edges.puzzle import Ints, Puzzle

NOISE = 0.5
"""Random noise in the ranking. Without it, all boards soon share one ancestor, and die out together."""
TASTE = 0.02
"""Each search gives every piece a small random bias, of about this size."""
NO_PARTNER = 99
"""The cost of laying a side that no other is left to match."""

History = list[tuple[NDArray[np.uint32], NDArray[np.uint16]]]
"""[depth]: each board's parent and its tile."""


class Beam(NamedTuple):
    """A row for each board."""

    left: NDArray[np.int16]
    """[board, colour]: the sides that are not yet paired."""
    sides: NDArray[np.uint32]
    """[board, slot]: its last tiles, with a byte for each side's colour. The last slot is zero."""
    used: Ints
    """[board, word]: a bit for each piece."""
    cost: NDArray[np.float64]

    @classmethod
    def empty(cls, boards: int, colours: int, slots: int, pieces: int) -> "Beam":
        return cls(
            left=np.zeros((boards, colours), np.int16),
            sides=np.zeros((boards, slots + 1), np.uint32),
            used=np.zeros((boards, pieces // 64 + 1), np.int64),
            cost=np.zeros(boards),
        )


class Children(NamedTuple):
    """The boards of a beam, each with one more tile."""

    parent: NDArray[np.uint32]
    tile: NDArray[np.uint16]
    cost: NDArray[np.float64]


class Prices(NamedTuple):
    of_side: NDArray[np.float64]
    """[n]: the log of what is lost by laying a side whose colour has n left."""
    of_piece: NDArray[np.float64]


def openings(
    puzzle: Puzzle, order: list[int], plan: Plan, length: int, width: int, rng: np.random.Generator
) -> Ints:
    """[opening, depth] of tiles, best first. They are shorter if no board gets that far."""
    left, slots = np.bincount(puzzle.colours[::4].ravel()), _memory(plan, length)
    prices = Prices(_costs(left.max()), rng.normal(0, TASTE, puzzle.size))
    beam, spare = (Beam.empty(width, len(left), slots, puzzle.size) for _ in range(2))
    beam.left[0], boards = left, 1
    room = width * longest_list(plan) + 1
    children = Children(np.empty(room, np.uint32), np.empty(room, np.uint16), np.empty(room))
    history: History = []
    for depth, square in enumerate(order[:length]):
        shown = np.array(_open_sides(puzzle, plan, depth, square), np.int64)
        count = _extend(plan, beam, boards, depth, shown, prices, children)
        if not count:  # A dead end: leave the last two rows to the backtracker.
            return _traced(history)[:, : max(0, depth - 2 * puzzle.width)]
        luck = NOISE * np.log(rng.standard_exponential(count, np.float32) + 1e-30)  # Gumbel's
        kept = _least(children.cost[:count] + luck, width, in_order=depth == length - 1)
        _inherit(plan, beam, children, kept, depth % slots, shown, spare)
        beam, spare, boards = spare, beam, len(kept)
        history.append((children.parent.take(kept), children.tile.take(kept)))
    return _traced(history)


@kernel
def _extend(
    plan: Plan, beam: Beam, boards: int, depth: int, shown: Ints, prices: Prices, children: Children
) -> int:
    """Each board, with each free tile that matches it. Returns how many there are."""
    first, second = plan.source[depth, 0], plan.source[depth, 1]
    slots = beam.sides.shape[1] - 1
    first_slot = first // 4 % slots if first // 4 < depth else slots
    second_slot = second // 4 % slots if second // 4 < depth else slots
    count = 0
    for board in range(boards):
        one = _colour(beam.sides[board, first_slot], first % 4)
        other = _colour(beam.sides[board, second_slot], second % 4)
        at = unsigned(2 * ((plan.lookups[depth] >> 32) + one * plan.colours + other))
        for candidate in range(plan.lists[at], plan.lists[at + unsigned(1)]):
            tile = plan.candidates[candidate] >> TILE_SHIFT & TILE
            piece = tile >> 2
            if beam.used[board, piece >> 6] >> (piece & 63) & 1:
                continue
            cost = beam.cost[board] + prices.of_piece[piece]
            for side in shown:
                cost += prices.of_side[max(0, beam.left[board, _colour(plan.sides[tile], side)])]
            children.parent[count], children.tile[count], children.cost[count] = board, tile, cost
            count += 1
    return count


@kernel
def _inherit(
    plan: Plan, beam: Beam, children: Children, kept: Ints, slot: int, shown: Ints, into: Beam
) -> None:
    for board, child in enumerate(kept):
        parent, tile = children.parent[child], signed(children.tile[child])
        _copy_row(beam.left, parent, into.left, board)
        _copy_row(beam.sides, parent, into.sides, board)
        _copy_row(beam.used, parent, into.used, board)
        piece = tile >> 2
        into.used[board, piece >> 6] |= 1 << (piece & 63)
        into.sides[board, slot], into.cost[board] = plan.sides[tile], children.cost[child]
        for side in shown:
            into.left[board, _colour(plan.sides[tile], side)] -= (
                2  # It, and the side that meets it.
            )


@inlined
def _colour(sides: int, side: int) -> int:
    return signed(sides) >> 8 * signed(side) & 0xFF


@inlined
def _copy_row(source: NDArray[np.integer], row: int, target: NDArray[np.integer], to: int) -> None:
    for column in range(source.shape[1]):
        target[unsigned(to), unsigned(column)] = source[unsigned(row), unsigned(column)]


def _memory(plan: Plan, length: int) -> int:
    """How many of its last squares a board must keep. They take turns in so many slots."""
    return int((np.arange(length)[:, None] - plan.source[:length, :2] // 4).max(initial=1))


def _least(values: NDArray[np.float64], count: int, in_order: bool) -> Ints:
    if in_order or len(values) <= count:
        return np.argsort(values)[:count]
    return np.argpartition(values, count)[:count]


def _costs(most: int) -> NDArray[np.float64]:
    partners = np.arange(most + 1) - 1
    return np.asarray(np.log(partners.clip(0.01)) + np.where(partners < 1, NO_PARTNER, 0))


def _open_sides(puzzle: Puzzle, plan: Plan, depth: int, square: int) -> list[int]:
    """Those that face an empty square, but for any along the rim."""
    known, on_rim = plan.side[depth, : plan.known[depth]], puzzle.on_rim
    return [
        side
        for side, beside in enumerate(puzzle.neighbours[square])
        if beside >= 0 and side not in known and not (on_rim[square] and on_rim[beside])
    ]


def _traced(history: History) -> Ints:
    """The tiles of each board in the last beam, found by going from parent to parent."""
    boards = np.arange(len(history[-1][0]) if history else 1, dtype=np.uint32)
    found = np.empty((len(history), len(boards)), np.uint16)
    for depth, (parents, tiles) in reversed(list(enumerate(history))):
        found[depth], boards = tiles.take(boards), parents.take(boards)
    return found.T.astype(np.int64, order="C")
