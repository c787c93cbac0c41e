"""One stretch of a search: which engine does it, and what its tilings count for."""

import time
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from puzzlebus.messages.packing import PackRequest
from puzzlebus.runtime import preparing, rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.rounds import Finding
from puzzlebus.runtime.work import SLICE_SECONDS, Context
from puzzlebus_tiling.packing import plain
from puzzlebus_tiling.packing.cover import Cover, Ints
from puzzlebus_tiling.packing.shapes import extent

if TYPE_CHECKING:
    from puzzlebus_tiling.packing.search import Engine

BITBOARD_CELLS = 64
"""Beyond this, or twice this for a count, DLX's choice of the tightest cell is worth its cost."""
NARROW = 10
"""On a board of no larger cross-section, the first empty cell is about as tight as any."""


class Tilings(Finding):
    weight: int = 0
    """The solutions found; if `distinct`, times the number of symmetries."""
    tilings: list[list[int]] = []


def is_anchored(request: PackRequest, cover: Cover) -> bool:
    return (request.all or request.count) and request.engine == "auto" and bool(cover.anchors)


def first_choices(request: PackRequest, cover: Cover) -> list[int]:
    if not cover.places[cover.least > 0].all():
        return []
    return cover.anchors if is_anchored(request, cover) else cover.openers(cover.counts)


def at_once(request: PackRequest, cover: Cover) -> Tilings | None:
    """The whole search, if it is so small that loading Numba would take longer."""
    if request.engine != "auto" or preparing.is_numba_loaded() or not plain.suits(cover):
        return None
    just_one = not (request.all or request.count)
    found = plain.tilings(cover, first_choices(request, cover), just_one)
    if not found:
        return None if found is None else Tilings()
    weight, tilings = _weighed(request, cover, np.array(found))
    return Tilings(weight=weight, tilings=tilings.tolist() if request.all or just_one else [])


def stretch(
    request: PackRequest,
    cover: Cover,
    frontier: Frontier,
    wanted: int,
    context: Context,
    seconds: float,
) -> Tilings:
    """Searches for a while, and returns about as many tilings as are `wanted`. With 0 it only counts."""
    from puzzlebus_tiling.packing import search as kernels

    started = time.monotonic()
    search = kernels.TilingSearch(_engine(request, cover), cover, frontier)
    if seconds:  # A large board is slow to set up, so its parts are longer.
        seconds = min(max(seconds, 4 * (time.monotonic() - started)), SLICE_SECONDS)
    total, kept = 0, list[list[int]]()
    for _ in rounds.stint(context, seconds):
        if search.over or 0 < wanted <= len(kept):
            break
        weight, tilings = _weighed(request, cover, search.advance(wanted or kernels.BATCH))
        total += weight
        kept += tilings.tolist() if wanted else []
    return Tilings(weight=total, tilings=kept, rest=None if search.over else search.frontier())


def _engine(request: PackRequest, cover: Cover) -> "Engine":
    from puzzlebus_tiling.packing import bitboard, dlx, sieve

    if request.engine != "auto":
        return dlx if request.engine == "dlx" else bitboard
    if prod(sorted(extent(cover.board.cells))[:2]) > NARROW and sieve.suits(cover):
        return sieve
    limit = BITBOARD_CELLS * (2 if request.all or request.count else 1)
    return dlx if len(cover.cells) > limit else bitboard


def _weighed(request: PackRequest, cover: Cover, tilings: Ints) -> tuple[int, Ints]:
    """How many solutions these tilings stand for, and one tiling of each."""
    anchored = is_anchored(request, cover)
    each = cover.class_sizes[tilings[:, 0]] if anchored else np.ones(len(tilings), np.int64)
    if request.distinct:  # Burnside: a class counts once if each member counts its symmetries.
        images = cover.images(tilings)
        each *= (images == np.sort(tilings)).all(axis=2).sum(axis=0)
        tilings = _least(images)
    return int(each.sum()), tilings


def _least(images: Ints) -> Ints:
    """Of each tiling's images, the one that stands for its class."""
    keys = images.astype(">u4", order="C").view(f"S{4 * images.shape[2]}")[..., 0]
    return np.asarray(images[keys.argmin(axis=0), np.arange(images.shape[1])])
