"""Filling a board with some of the box, where there is no census to say how."""

import time

import numpy as np

from puzzlebus.messages.packing import PackGenerateRequest, PackPuzzle
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import OutOfTime
from puzzlebus.runtime.work import Context
from puzzlebus_tiling.packing import bitboard
from puzzlebus_tiling.packing.cover import Cover, Ints
from puzzlebus_tiling.packing.search import TilingSearch

PATIENCE_SECONDS = 10
"""Random filling gives up after so long with nothing new."""


def search_with(cover: Cover, counts: Ints, frontier: Frontier | None = None) -> TilingSearch:
    return TilingSearch(
        bitboard, cover, frontier or Frontier.from_choices(cover.openers(counts)), counts
    )


def at_random(
    request: PackGenerateRequest, cover: Cover, wanted: int, context: Context
) -> list[list[int]]:
    """Each try leaves out some of the box, and searches briefly with the rest."""
    rng, found = np.random.default_rng(request.seed), dict[bytes, list[int]]()
    box = np.repeat(range(len(cover.kinds)), np.where(cover.places > 0, cover.counts, 0))
    give_up = time.time() + 2 * PATIENCE_SECONDS  # The first try may have to compile.
    while len(found) < wanted and not context.stopped and time.time() < give_up:
        drawn = rng.permutation(box)
        enough = np.searchsorted(cover.volumes[drawn].cumsum(), len(cover.cells)) + 1
        offered = drawn[: (request.piece_count or enough) + rng.geometric(0.25) - 1]
        counts = np.bincount(offered, minlength=len(cover.kinds))
        if counts @ cover.volumes < len(cover.cells):
            continue
        for row in search_with(cover, counts).advance(50):
            tiling = row[row >= 0].tolist()
            key = cover.set_of(tiling).tobytes()
            if request.piece_count in (None, len(tiling)) and key not in found:
                found[key], give_up = tiling, time.time() + PATIENCE_SECONDS
                break
    if not found:
        raise OutOfTime("no-set-in-time")
    return list(found.values())


def with_pieces_of(cover: Cover, puzzle: PackPuzzle) -> list[int]:
    counts = np.array([sum(name in kind.names for name in puzzle.pieces) for kind in cover.kinds])
    search = search_with(cover, counts)
    found = search.advance(1)
    while not (len(found) or search.over):
        found = search.advance(1)
    return list(found[0].tolist())
