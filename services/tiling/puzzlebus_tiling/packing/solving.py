"""`pack`: one tiling, all of them, or their number."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np

from puzzlebus.messages.packing import MAX_SOLUTIONS, PackRequest, PackResult
from puzzlebus.runtime import rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import BadInput, OutOfTime, Unsolvable
from puzzlebus.runtime.rounds import PARTS, Finding, Part, Search
from puzzlebus.runtime.work import SLICE_SECONDS, Context, Done, Outcome, Round
from puzzlebus_tiling.packing import layout, reading
from puzzlebus_tiling.packing.cover import Cover, Ints

if TYPE_CHECKING:
    from puzzlebus_tiling.packing.search import Engine

BITBOARD_CELLS = 64
"""Beyond this, or twice this for a count, DLX's choice of the tightest cell is worth its cost."""
MAX_LISTED_CELLS = 4_000_000
TILINGS_IN_HAND = 500
"""Each round's plan holds the join's tilings, so any more are put aside once."""


class Tilings(Finding):
    weight: int = 0
    """The solutions found; if `distinct`, times the number of symmetries."""
    tilings: list[list[int]] = []


class PackPart(Part[Tilings]):
    service = "tiling"

    request: PackRequest
    frontier: Frontier
    wanted: int | None = None
    """How many tilings to bring back, or 0 only to count. By default, as for a first search."""

    def search(self, context: Context) -> Tilings:
        if context.stopped:
            return Tilings(rest=self.frontier)
        return _search(self, context, rounds.PART_SECONDS)

    def is_decisive(self, finding: Tilings) -> bool:
        return bool(finding.tilings) and not self.request.all


class PackJoin(Search[Tilings]):
    service, finding = "tiling", Tilings

    request: PackRequest
    weight: int = 0
    tilings: list[list[int]] = []
    shelves: list[str] = []
    """Names for `Context.kept`, of the tilings that came before these."""

    def probe(self, context: Context) -> Tilings:
        cover = _cover_of(self.request)
        first = list(_anchors(self.request, cover)) or cover.openers(cover.counts)
        whole = PackPart(request=self.request, frontier=Frontier.of(first))
        return _search(whole, context, 4 * rounds.PART_SECONDS)

    def absorb(self, findings: Sequence[Tilings], context: Context) -> Self:
        weight = self.weight + sum(finding.weight for finding in findings)
        tilings = self.tilings + [tiling for finding in findings for tiling in finding.tilings]
        return self.model_copy(update={"weight": weight, "tilings": tilings})

    def conclude(self, left: Sequence[Tilings], context: Context) -> Outcome | None:
        request, cover = self.request, _cover_of(self.request)
        if left and request.count and not context.stopped:
            return None
        tilings = _distinct(self._shelved(context) + self.tilings)
        count = self._count(tilings)
        is_enough = not request.count and (count > _cap(cover) if request.all else bool(tilings))
        if left and not (is_enough or context.stopped):
            return None
        if not count and not request.count:
            if left:
                raise OutOfTime("time ran out before a solution was found")
            raise Unsolvable("these pieces cannot fill this board")
        result = _result(request, cover, tilings, count, finished=not left)
        # The grids are plain data already, and copying them would take as long as the search.
        return Done(dict(result) | result.model_dump(include={"shapes"}))

    def deal(self, left: Sequence[Tilings], context: Context) -> Round:
        request, cover, rest = self.request, _cover_of(self.request), rounds.rests(left)
        shelved = self._shelved(context)
        tilings = _distinct(shelved + self.tilings)
        if request.all or request.count:
            count = self._count(tilings)
            so_far = _result(request, cover, tilings[:10], count, finished=False)
            context.best(so_far, count, f"{count:,} solutions")
        wanted = _wanted(request, cover, len(tilings), PARTS)
        parts = [
            PackPart(request=request, frontier=frontier, wanted=wanted)
            for frontier in Frontier.deal(rest, PARTS)
        ]
        in_hand, shelves = tilings[len(shelved) : _cap(cover)], self.shelves
        if len(in_hand) > TILINGS_IN_HAND:
            in_hand, shelves = [], [*shelves, context.keep({"tilings": in_hand})]
        join = self.model_copy(update={"tilings": in_hand, "shelves": shelves})
        searched = max(0.0, 1 - sum(frontier.share for frontier in rest))
        return Round(f"about {searched:.0%} searched", parts, join, {"searched": searched})

    def _shelved(self, context: Context) -> list[list[int]]:
        return [tiling for name in self.shelves for tiling in context.kept(name)["tilings"]]

    def _count(self, tilings: list[list[int]]) -> int:
        symmetries = len(_cover_of(self.request).symmetries) if self.request.distinct else 1
        return max(self.weight // symmetries, len(tilings))


def solve(request: PackRequest, context: Context) -> Outcome:
    return PackJoin(request=request).run(context)


def check(request: PackRequest, _: Context) -> None:
    _cover_of(request)


def _distinct(tilings: list[list[int]]) -> list[list[int]]:
    return list(map(list, dict.fromkeys(map(tuple, tilings))))


@lru_cache(4)
def _cover(board_text: str, pieces_text: str) -> Cover:
    board, shapes = reading.board(board_text), reading.pieces(pieces_text)
    volume = sum(shape.count * len(shape.cells) for shape in shapes)
    if volume != len(board.cells):
        fault = f"the pieces have {volume:,} cubes, but the board has {len(board.cells):,} cells"
        if pieces_text == "ubongo3d":
            fault += "; name the pieces to use, or generate puzzles for it"
        raise BadInput(fault)
    cover = Cover(board, shapes)
    if not cover.places.all():
        misfit = cover.kinds[cover.places.argmin()]
        raise BadInput(f"the piece {misfit.names[0]} fits nowhere on this board")
    return cover


def _cover_of(request: PackRequest) -> Cover:
    return _cover(request.input, request.pieces)


def _engine(request: PackRequest, cover: Cover) -> "Engine":
    from puzzlebus_tiling.packing import bitboard, dlx

    limit = BITBOARD_CELLS * (2 if request.all or request.count else 1)
    large = request.engine == "auto" and len(cover.cells) > limit
    return dlx if large or request.engine == "dlx" else bitboard


def _anchors(request: PackRequest, cover: Cover) -> dict[int, int]:
    exhaustive = request.all or request.count
    return cover.anchors() if exhaustive and request.engine == "auto" else {}


def _cap(cover: Cover) -> int:
    return min(MAX_SOLUTIONS, MAX_LISTED_CELLS // int(np.prod(cover.board.size)))


def _wanted(request: PackRequest, cover: Cover, found: int, shares: int) -> int:
    if not request.all:
        return 0 if request.count else 1
    return 0 if request.count and found >= _cap(cover) else _cap(cover) // shares + 1


def _search(part: PackPart, context: Context, seconds: float) -> Tilings:
    from puzzlebus_tiling.packing import search as kernels

    request, cover = part.request, _cover_of(part.request)
    started = time.monotonic()
    search = kernels.Search(_engine(request, cover), cover, part.frontier)
    if seconds:  # A large board is slow to set up, so its parts are longer.
        seconds = min(max(seconds, 4 * (time.monotonic() - started)), SLICE_SECONDS)
    weights, anchors = np.ones(len(cover.kind), np.int64), _anchors(request, cover)
    weights[list(anchors)] = list(anchors.values())
    wanted = _wanted(request, cover, 0, 8) if part.wanted is None else part.wanted
    weight, kept = 0, list[list[int]]()
    for _ in rounds.stint(context, seconds):
        if search.over or 0 < wanted <= len(kept):
            break
        tilings = search.advance(wanted or kernels.BATCH)
        each = weights[tilings[:, 0]]
        if request.distinct:  # Burnside: a class counts once if each member counts its symmetries.
            images = cover.images(tilings)
            each *= (images == np.sort(tilings)).all(axis=2).sum(axis=0)
            tilings = _least(images)
        weight += int(each.sum())
        kept += tilings.tolist() if wanted else []
    return Tilings(weight=weight, tilings=kept, rest=None if search.over else search.frontier())


def _least(images: Ints) -> Ints:
    """Of each tiling's images, the one that stands for its class."""
    keys = images.astype(">u4", order="C").view(f"S{4 * images.shape[2]}")[..., 0]
    return np.asarray(images[keys.argmin(axis=0), np.arange(images.shape[1])])


def _result(
    request: PackRequest, cover: Cover, found: list[list[int]], count: int, finished: bool
) -> PackResult:
    tilings = np.array(found[: _cap(cover)], np.int64).reshape(-1, cover.counts.sum())
    listed = _listed(request, cover, tilings)[: _cap(cover)] if request.all else tilings[:1]
    solutions, copies = layout.grids(cover, listed)
    exhaustive = request.all or request.count
    return PackResult.model_construct(
        count=count if exhaustive else len(solutions),
        solutions=solutions,
        complete=finished and exhaustive,
        copies=copies,
        shapes=list(cover.shapes),
    )


def _listed(request: PackRequest, cover: Cover, tilings: Ints) -> Ints:
    """The solutions that these stand for, in an order that does not depend on the search."""
    if _anchors(request, cover) and not request.distinct:
        tilings = cover.images(tilings).reshape(-1, tilings.shape[1])
    return np.unique(np.sort(tilings), axis=0).astype(np.int64)
