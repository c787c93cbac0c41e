"""`pack`: a short search runs where it starts, and a long one in rounds of short parts.

Each part returns what it has left, and the join deals all of that out anew. So the workers stay
evenly loaded however lopsided the tree is.
"""

import time
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from puzzlebus.messages._packing import MAX_SOLUTIONS, PackRequest, PackResult
from puzzlebus.runtime.problems import BadInput, OutOfTime, Unsolvable
from puzzlebus.runtime.work import SLICE_SECONDS, Context, Data, Done, Outcome, Round, Step
from puzzlebus_tiling.frontier import Frontier
from puzzlebus_tiling.packing import layout, reading
from puzzlebus_tiling.packing.cover import Cover, Ints

if TYPE_CHECKING:
    from puzzlebus_tiling.packing.search import Engine

PART_SECONDS, PARTS = 0.25, 32
BITBOARD_CELLS = 64
"""Beyond this, or twice this for a count, DLX's choice of the tightest cell is worth its cost."""
MAX_LISTED_CELLS = 4_000_000
TILINGS_IN_HAND = 500
"""Each round's plan holds the join's tilings, so any more are put aside once."""


class PackPart(Step):
    service = "tiling"

    request: PackRequest
    frontier: Frontier
    wanted: int | None = None
    """How many tilings to bring back, or 0 only to count. By default, as for a first search."""


class PackJoin(Step):
    service = "tiling"

    request: PackRequest
    weight: int = 0
    """The solutions so far; if `distinct`, times the number of symmetries."""
    tilings: list[list[int]] = []
    shelves: list[str] = []
    """Names for `Context.kept`, of the tilings that came before these."""


@lru_cache(4)
def _cover(board_text: str, pieces_text: str) -> Cover:
    board, shapes = reading.board(board_text), reading.pieces(pieces_text)
    volume = sum(shape.count * len(shape.cells) for shape in shapes)
    if volume != len(board.cells):
        raise BadInput(
            f"the pieces have {volume:,} cubes, but the board has {len(board.cells):,} cells"
            + "; name the pieces to use, or let `pack generate` choose"
            * (pieces_text == "ubongo3d")
        )
    cover = Cover(board, shapes)
    for kind in np.flatnonzero(cover.places == 0):
        raise BadInput(f"the piece {cover.kinds[kind].names[0]} fits nowhere on this board")
    return cover


def check(request: PackRequest, _: Context) -> Cover:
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


def solve(request: PackRequest, context: Context) -> Outcome:
    cover = check(request, context)
    frontier = Frontier.of(list(_anchors(request, cover)) or cover.openers(cover.counts))
    part = PackPart(request=request, frontier=frontier)
    return _gather(PackJoin(request=request), [_search(part, context, 4 * PART_SECONDS)], context)


def search_part(part: PackPart, context: Context) -> Done:
    if context.stopped:
        return Done({"weight": 0, "tilings": [], "rest": part.frontier.model_dump()})
    result = _search(part, context, PART_SECONDS)
    return Done(result, decisive=bool(result["tilings"]) and not part.request.all)


def join(state: PackJoin, context: Context) -> Outcome:
    return _gather(state, list(context.parts), context)


def _search(part: PackPart, context: Context, seconds: float) -> Data:
    from puzzlebus_tiling.packing.search import BATCH, Search

    request, cover = part.request, check(part.request, context)
    started = time.monotonic()
    search = Search(_engine(request, cover), cover, part.frontier)
    if seconds:  # A large board is slow to set up, so its parts are longer.
        seconds = min(max(seconds, 4 * (time.monotonic() - started)), SLICE_SECONDS)
    weights, anchors = np.ones(len(cover.kind), np.int64), _anchors(request, cover)
    weights[list(anchors)] = list(anchors.values())
    wanted = _wanted(request, cover, 0, 8) if part.wanted is None else part.wanted
    weight, kept, end = 0, list[list[int]](), None
    while not (search.over or 0 < wanted <= len(kept)):
        tilings = search.advance(wanted or BATCH)
        each = weights[tilings[:, 0]]
        if request.distinct:  # Burnside: a class counts once if each member counts its symmetries.
            images = cover.images(tilings)
            each *= (images == np.sort(tilings)).all(axis=2).sum(axis=0)
            tilings = _least(images)
        weight += int(each.sum())
        kept += tilings.tolist() if wanted else []
        end = end or time.monotonic() + seconds  # The first call may have had to compile.
        if time.monotonic() > end or context.stopped:
            break
    rest = None if search.over else search.frontier().model_dump()
    return {"weight": weight, "tilings": kept, "rest": rest}


def _least(images: Ints) -> Ints:
    """Of each tiling's images, the one that stands for its class."""
    keys = images.astype(">u4", order="C").view(f"S{4 * images.shape[2]}")[..., 0]
    return np.asarray(images[keys.argmin(axis=0), np.arange(images.shape[1])])


def _gather(state: PackJoin, results: list[Data], context: Context) -> Outcome:
    request, cover = state.request, check(state.request, context)
    shelved = [tiling for name in state.shelves for tiling in context.kept(name)["tilings"]]
    found = shelved + state.tilings + [t for result in results for t in result["tilings"]]
    tilings = list(map(list, dict.fromkeys(map(tuple, found))))
    weight = state.weight + sum(result["weight"] for result in results)
    rest = [Frontier(**result["rest"]) for result in results if result["rest"]]
    count = max(weight // (len(cover.symmetries) if request.distinct else 1), len(tilings))
    exhaustive = request.all or request.count
    enough = bool(tilings) if not exhaustive else not request.count and count > _cap(cover)
    if not rest or enough or context.stopped:
        if not count and not request.count:
            if rest:
                raise OutOfTime("time ran out before a solution was found")
            raise Unsolvable("these pieces cannot fill this board")
        result = _result(request, cover, tilings, count, finished=not rest)
        # The grids are plain data already, and copying them would take as long as the search.
        return Done(dict(result) | result.model_dump(include={"shapes"}))
    searched = max(0.0, 1 - sum(frontier.share for frontier in rest))
    if exhaustive:
        so_far = _result(request, cover, tilings[:10], count, finished=False)
        context.best(so_far, count, f"{count:,} solutions")
    wanted = _wanted(request, cover, len(tilings), PARTS)
    parts = [
        PackPart(request=request, frontier=frontier, wanted=wanted)
        for frontier in Frontier.deal(rest, PARTS)
    ]
    in_hand, shelves = tilings[len(shelved) : _cap(cover)], state.shelves
    if len(in_hand) > TILINGS_IN_HAND:
        in_hand, shelves = [], [*shelves, context.keep({"tilings": in_hand})]
    state = PackJoin(request=request, weight=weight, tilings=in_hand, shelves=shelves)
    return Round(f"about {searched:.0%} searched", parts, state, {"searched": searched})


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
