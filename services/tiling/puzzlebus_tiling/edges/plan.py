"""What a search needs to know at each depth: its square, its known sides, and its candidates.

Candidates are indexed by the colours on the first two known sides. For a search that allows
mismatches, a list goes on with the *slips*, which match only one of them. Squares with
the same tiles, the same known sides and the same way to the next square share an index.

A candidate is one word: its *lead*, its tile, and whether it is a slip. The lead is what its own
colour adds to the number of the next square's list.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus_tiling.edges.puzzle import Ints, Puzzle

TILE_SHIFT, SLIPS_SHIFT = 32, 54
LIST, TILE = (1 << TILE_SHIFT) - 1, 0xFFF
HEAD, HEAD_STRIDE, NO_PIECE = 6, 8, 0x3FF
"""One of Eternity II's lists in fifty has more matches than a head."""


class Plan(NamedTuple):
    source: NDArray[np.uint32]
    """[depth, k]: where the k-th known side's colour is, as 4 * depth + side; or else a zero."""
    side: NDArray[np.uint8]
    """[depth, k]"""
    known: NDArray[np.uint8]
    lookups: Ints
    """[depth]: its first two sources, of 16 bits each, and above them its index's first list."""
    early_lookups: Ints
    """The same, but with a zero for the square just before, whose colour is in its lead."""
    lists: NDArray[np.uint32]
    """[2 * list]: where its matches start, and then where its slips do."""
    candidates: Ints
    """Padded with one more head, so that reading past the last list is safe."""
    heads: NDArray[np.uint16]
    """[HEAD_STRIDE * list]: its first matches' pieces, padded with NO_PIECE. After them a 1 says
    that it has more, or that they must match further sides."""
    sides: NDArray[np.uint32]
    """[tile]: a byte for each side's colour."""
    colours: int


def longest_list(plan: Plan) -> int:
    """Of matches, without the slips."""
    return int(np.diff(plan.lists)[::2].max())


def make(puzzle: Puzzle, order: list[int], seed: int, slips: bool = False) -> Plan:
    size, colours = puzzle.size, int(puzzle.colours.max()) + 1
    source, side, known = _known_sides(puzzle, order)
    is_just_before = source // 4 == np.arange(size + 1)[:, None] - 1
    shuffled = np.random.default_rng(seed).permutation(4 * size)
    index, shared = np.zeros(size + 1, np.int64), dict[tuple[object, ...], int]()
    keys, words = [], []
    for depth, square in enumerate(order):
        sides, lead = side[depth, : known[depth]].tolist(), np.zeros(4, np.int64)
        feeds = is_just_before[depth + 1, :2]
        lead[source[depth + 1, :2][feeds] % 4] = np.array([colours, 1])[feeds]
        fits = _fits(puzzle, square, sides)
        kind = (fits.tobytes(), lead.tobytes(), len(sides) > 2, *sides[:2])
        if kind not in shared:
            shared[kind] = len(shared) * colours**2
            own = shuffled[fits[shuffled]]
            key, row = _entries(puzzle.colours[own][:, sides[:2]], colours, slips)
            keys.append(2 * shared[kind] + key)
            words.append((own << TILE_SHIFT | puzzle.colours[own] @ lead)[row])
        index[depth] = shared[kind]
    lists, candidates = _laid_out(
        np.concatenate(keys), np.concatenate(words), len(shared) * colours**2
    )
    candidates = np.pad(candidates, (0, HEAD))
    return Plan(
        source=source,
        side=side,
        known=known,
        lookups=_lookups(source, index),
        early_lookups=_lookups(np.where(is_just_before, 4 * size, source), index),
        lists=lists.astype(np.uint32),
        candidates=candidates,
        heads=_heads(lists, candidates, np.repeat([kind[2] for kind in shared], colours**2)),
        sides=puzzle.colours.astype(np.uint8).view(np.uint32).ravel(),
        colours=colours,
    )


def _lookups(source: NDArray[np.integer], first_list: Ints) -> Ints:
    first, second = source[:, :2].astype(np.int64).T
    return np.asarray(first | second << 16 | first_list << 32)


def _known_sides(
    puzzle: Puzzle, order: list[int]
) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.uint8]]:
    """A plan's `source`, which has one depth to spare, its `side` and its `known`."""
    size, depth_of = puzzle.size, np.argsort(order)
    source, side = np.full((size + 1, 4), 4 * size, np.uint32), np.zeros((size, 4), np.uint8)
    known = np.zeros(size, np.uint8)
    for depth, square in enumerate(order):
        around = puzzle.neighbours[square].tolist()
        sides = [s for s, n in enumerate(around) if n >= 0 and depth_of[n] < depth]
        known[depth], side[depth, : len(sides)] = len(sides), sides
        source[depth, : len(sides)] = [4 * depth_of[around[s]] + (s ^ 2) for s in sides]
    return source, side, known


def _fits(puzzle: Puzzle, square: int, known: list[int]) -> NDArray[np.bool_]:
    """[tile]: it may lie on the square, and matches the clues beside it that are still to come."""
    fits: NDArray[np.bool_] = puzzle.fits[square].copy()
    for side, beside in enumerate(puzzle.neighbours[square].tolist()):
        if beside in puzzle.clues and side not in known:
            fits &= np.isin(puzzle.colours[:, side], puzzle.colours[puzzle.clues[beside], side ^ 2])
    return fits


def _laid_out(key: Ints, word: Ints, lists: int) -> tuple[Ints, Ints]:
    """Where each key's words start, and the words. A key is 2 * list, and one more for a slip."""
    starts = np.append(0, np.bincount(key, minlength=2 * lists).cumsum())
    return starts, (key % 2 << SLIPS_SHIFT | word)[np.argsort(key, kind="stable")]


def _heads(lists: Ints, candidates: Ints, has_more_sides: NDArray[np.bool_]) -> NDArray[np.uint16]:
    starts, lengths = lists[:-1:2], np.diff(lists)[::2]
    heads = np.zeros((len(starts), HEAD_STRIDE), np.uint16)
    for k in range(HEAD):
        heads[:, k] = np.where(k < lengths, candidates[starts + k] >> TILE_SHIFT + 2, NO_PIECE)
    heads[:, HEAD] = has_more_sides | (lengths > HEAD)
    return heads.ravel()


def _entries(facing: Ints, colours: int, slips: bool) -> tuple[Ints, Ints]:
    """For tiles with these colours on the known sides: each key they have, and their row."""
    weights, rows = np.array([colours, 1])[: facing.shape[1]], np.arange(len(facing))
    own_list = facing @ weights
    keys, members = [2 * own_list], [rows]
    if slips:
        for column, weight in zip(facing.T, weights, strict=True):
            for other in np.unique(column):
                differs = rows[column != other]
                keys.append(2 * (own_list[differs] + weight * (other - column[differs])) + 1)
                members.append(differs)
    return np.concatenate(keys), np.concatenate(members)


def branching(puzzle: Puzzle, order: list[int]) -> NDArray[np.float64]:
    """The log of how many tiles should fit at each depth, if colours fell at random."""
    _, sides, known = _known_sides(puzzle, order)
    logs, taken, colours = [], np.zeros(puzzle.size), int(puzzle.colours.max()) + 1
    for depth, square in enumerate(order):
        (tiles,) = np.nonzero(puzzle.fits[square])
        left = (1 - taken[tiles // 4]).clip(0)
        expected = max(left.sum(), 1e-9)
        np.add.at(taken, tiles // 4, left / expected)
        for side in sides[depth, : known[depth]]:
            theirs = puzzle.colours[puzzle.fits[puzzle.neighbours[square, side]], side ^ 2]
            ours = puzzle.colours[tiles, side]
            shares = [np.bincount(c, minlength=colours) / len(c) for c in (ours, theirs)]
            expected *= max(float(shares[0] @ shares[1]), 1e-9)
        logs.append(np.log(expected))
    return np.array(logs)
