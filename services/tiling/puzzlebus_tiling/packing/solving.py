"""`pack`: one tiling, all of them, or their number."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np

from puzzlebus.messages.packing import MAX_SOLUTIONS, PackRequest, PackResult
from puzzlebus.runtime import rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import BadInput, OutOfTime, Unsolvable
from puzzlebus.runtime.rounds import PARTS, Part, Search
from puzzlebus.runtime.work import Context, Done, Outcome, Round
from puzzlebus.sentences import noted
from puzzlebus_tiling.packing import layout, puzzles, searching
from puzzlebus_tiling.packing.cover import Cover, Ints
from puzzlebus_tiling.packing.searching import Tilings
from puzzlebus_tiling.packing.shapes import is_one_sided

MAX_LISTED_CELLS = 4_000_000
TILINGS_IN_HAND = 500
"""Every round's plan repeats the join's tilings, so beyond this many they are stored apart."""


class PackPart(Part[Tilings]):
    service = "tiling"

    request: PackRequest
    frontier: Frontier
    wanted: int | None = None
    """How many tilings to bring back, or 0 only to count. By default, as for a first search."""

    def search(self, context: Context) -> Tilings:
        if context.stopped:
            return Tilings(rest=self.frontier)
        return self.go_on(context, rounds.PART_SECONDS)

    def go_on(self, context: Context, seconds: float) -> Tilings:
        request, cover = self.request, _cover_of(self.request)
        wanted = _wanted(request, cover, 0, 8) if self.wanted is None else self.wanted
        return searching.stretch(request, cover, self.frontier, wanted, context, seconds)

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
        request, cover = self.request, _cover_of(self.request)
        if not (first := searching.first_choices(request, cover)):
            return Tilings()
        whole = PackPart(request=request, frontier=Frontier.from_choices(first))
        return searching.at_once(request, cover) or whole.go_on(context, 4 * rounds.PART_SECONDS)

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
                raise OutOfTime("out-of-time")
            raise Unsolvable(
                "cannot-pack", gaps=bool(cover.board.optional), no_flip=request.no_flip
            )
        result = _result(request, cover, tilings, count, finished=not left)
        # The grids are plain data already, and copying them would take as long as the search.
        grids = {"solutions": result.solutions, "copies": result.copies}
        return Done(grids | result.model_dump(exclude=set(grids)))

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
        by_class = self.request.distinct and self.weight
        symmetries = len(_cover_of(self.request).symmetries) if by_class else 1
        return max(self.weight // symmetries, len(tilings))


def solve(request: PackRequest, context: Context) -> Outcome:
    return PackJoin(request=request).run(context)


def check(request: PackRequest, _: Context) -> None:
    _cover_of(request)


def _distinct(tilings: list[list[int]]) -> list[list[int]]:
    return list(map(list, dict.fromkeys(map(tuple, tilings))))


@lru_cache(4)
def _cover(
    board: str, pieces: str, problem: int | None = None, gaps: bool = False, flips: bool = True
) -> Cover:
    puzzle = puzzles.checked(board, pieces, problem, gaps)
    cover = Cover(puzzle if flips else puzzles.face_up(puzzle))
    misfits = np.flatnonzero((cover.places == 0) & (cover.least > 0))
    if len(misfits) and not flips:
        _cover(board, pieces, problem, gaps)  # If turning it over helps, the puzzle is well formed.
    elif len(misfits):
        name = cover.kinds[misfits[0]].names[0]
        raise BadInput("fits-nowhere", name=name)
    return cover


def _cover_of(request: PackRequest) -> Cover:
    return _cover(request.input, request.pieces, request.problem, request.gaps, not request.no_flip)


def _cap(cover: Cover) -> int:
    return min(MAX_SOLUTIONS, MAX_LISTED_CELLS // int(np.prod(cover.board.size)))


def _wanted(request: PackRequest, cover: Cover, found: int, shares: int) -> int:
    if not request.all:
        return 0 if request.count else 1
    return 0 if request.count and found >= _cap(cover) else _cap(cover) // shares + 1


def _result(
    request: PackRequest, cover: Cover, found: list[list[int]], count: int, finished: bool
) -> PackResult:
    tilings = np.array(found[: _cap(cover)], np.int64).reshape(-1, cover.longest)
    listed = _listed(request, cover, tilings)[: _cap(cover)] if request.all else tilings[:1]
    solutions, copies, gaps = layout.grids(cover, listed)
    may_flip = not request.no_flip and cover.board.size[2] == 1
    exhaustive = request.all or request.count
    return PackResult.model_construct(
        count=count if exhaustive else len(solutions),
        solutions=solutions,
        complete=finished and exhaustive,
        copies=copies,
        shapes=list(cover.shapes),
        gaps=gaps,
        may_flip=[s.name for s in cover.shapes if may_flip and is_one_sided(tuple(s.cells))],
        **noted(cover.puzzle.notes),
    )


def _listed(request: PackRequest, cover: Cover, tilings: Ints) -> Ints:
    """The solutions that these stand for, in an order that does not depend on the search."""
    if searching.is_anchored(request, cover) and not request.distinct:
        tilings = cover.images(tilings).reshape(-1, tilings.shape[1])
    return np.unique(np.sort(tilings), axis=0).astype(np.int64)
