"""What a search needs to know at each depth: its square, its known sides, and its candidates.

Candidates are indexed by the colours on the first two known sides. For a search that allows
mismatches, a list starts with the *slips*, which match only one of them. Squares with
the same tiles and the same known sides share an index.

A candidate is one word: a byte for each side's colour, its tile, and whether it is a slip.
Lists are padded with NO_PIECE to whole groups, of which the matches have at least one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus_tiling.edges.puzzle import Ints, Puzzle

TILE_SHIFT, SLIPS_SHIFT = 32, 54
GROUP, NO_PIECE = 4, 0x3FF


class Plan(NamedTuple):
    source: NDArray[np.uint32]
    """[k, depth]: where the k-th known side's colour is, as 8 * depth + side; or else a zero."""
    side: NDArray[np.uint8]
    """[depth, k]"""
    known: NDArray[np.uint8]
    first_list: NDArray[np.uint32]
    lists: NDArray[np.uint32]
    """[2 * list]: where its slips start, and then where its matches do."""
    candidates: Ints
    colours: int


def make(puzzle: Puzzle, order: list[int], seed: int, slips: bool = False) -> Plan:
    size, colours = puzzle.size, int(puzzle.colours.max()) + 1
    depth_of, shuffled = np.argsort(order), np.random.default_rng(seed).permutation(4 * size)
    source, side = np.full((4, size), 8 * size, np.uint32), np.zeros((size, 4), np.uint8)
    known, index = np.zeros(size, np.uint8), np.zeros(size, np.uint32)
    shared: dict[tuple[object, ...], int] = {}
    keys, tiles = [], []
    for depth, square in enumerate(order):
        around = puzzle.neighbours[square].tolist()
        sides = [s for s, n in enumerate(around) if n >= 0 and depth_of[n] < depth]
        known[depth], side[depth, : len(sides)] = len(sides), sides
        source[: len(sides), depth] = [8 * depth_of[around[s]] + (s ^ 2) for s in sides]
        fits = _fits(puzzle, square, sides)
        kind = (fits.tobytes(), *sides[:2])
        if kind not in shared:
            shared[kind] = len(shared) * colours**2
            own = shuffled[fits[shuffled]]
            key, row = _entries(puzzle.colours[own][:, sides[:2]], colours, slips)
            keys.append(2 * shared[kind] + key)
            tiles.append(own[row])
        index[depth] = shared[kind]
    lists, words = _laid_out(
        puzzle, np.concatenate(keys), np.concatenate(tiles), len(shared) * colours**2
    )
    return Plan(source, side, known, index, lists.astype(np.uint32), words, colours)


def _fits(puzzle: Puzzle, square: int, known: list[int]) -> NDArray[np.bool_]:
    """[tile]: it may lie on the square, and matches the clues beside it that are still to come."""
    fits: NDArray[np.bool_] = puzzle.fits[square].copy()
    for side, beside in enumerate(puzzle.neighbours[square].tolist()):
        if beside in puzzle.clues and side not in known:
            fits &= np.isin(puzzle.colours[:, side], puzzle.colours[puzzle.clues[beside], side ^ 2])
    return fits


def _laid_out(puzzle: Puzzle, key: Ints, tile: Ints, lists: int) -> tuple[Ints, Ints]:
    """Where each key's words start, and the words. A key is 2 * list, and one more for a match."""
    by_key = np.argsort(key, kind="stable")
    key, tile = key[by_key], tile[by_key]
    groups = (np.bincount(key, minlength=2 * lists) + GROUP - 1) // GROUP
    groups[1::2] = groups[1::2].clip(1)
    starts = GROUP * np.append(0, groups.cumsum())
    rank = np.arange(len(key)) - np.searchsorted(key, key)
    slip, sides = 1 - key % 2, puzzle.colours[tile] @ 256 ** np.arange(4)
    words = np.full(starts[-1], 4 * NO_PIECE << TILE_SHIFT)
    words[starts[key] + rank] = slip << SLIPS_SHIFT | tile << TILE_SHIFT | sides
    return starts, words


def _entries(facing: Ints, colours: int, slips: bool) -> tuple[Ints, Ints]:
    """For tiles with these colours on the known sides: each key they have, and their row."""
    weights, rows = np.array([colours, 1])[: facing.shape[1]], np.arange(len(facing))
    own_list = facing @ weights
    keys, members = [2 * own_list + 1], [rows]
    if slips:
        for column, weight in zip(facing.T, weights, strict=True):
            for other in np.unique(column):
                differs = rows[column != other]
                keys.append(2 * (own_list[differs] + weight * (other - column[differs])))
                members.append(differs)
    return np.concatenate(keys), np.concatenate(members)


def branching(puzzle: Puzzle, order: list[int], plan: Plan) -> NDArray[np.float64]:
    """The log of how many tiles should fit at each depth, if colours fell at random."""
    logs, taken = [], np.zeros(puzzle.size)
    for depth, square in enumerate(order):
        (tiles,) = np.nonzero(puzzle.fits[square])
        left = (1 - taken[tiles // 4]).clip(0)
        expected = max(left.sum(), 1e-9)
        np.add.at(taken, tiles // 4, left / expected)
        for side in plan.side[depth, : plan.known[depth]]:
            theirs = puzzle.colours[puzzle.fits[puzzle.neighbours[square, side]], side ^ 2]
            ours = puzzle.colours[tiles, side]
            shares = [np.bincount(c, minlength=plan.colours) / len(c) for c in (ours, theirs)]
            expected *= max(float(shares[0] @ shares[1]), 1e-9)
        logs.append(np.log(expected))
    return np.array(logs)
