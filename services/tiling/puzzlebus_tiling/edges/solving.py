"""`edges`: exact search, where that has a chance, and otherwise the best score.

An exact search that does not end at once is split by the pieces in the corners, and then goes on in
rounds.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Self

import numpy as np

from puzzlebus.messages.edges import EdgesRequest, EdgesResult
from puzzlebus.runtime import rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import Unsolvable
from puzzlebus.runtime.rounds import PARTS, Finding, Part, Search
from puzzlebus.runtime.work import Context, Done, Outcome, Round
from puzzlebus.sentences import Message, message, noted
from puzzlebus_tiling.edges import faults, orders, plan, reading, restarts, results
from puzzlebus_tiling.edges.puzzle import Puzzle

POLL_PLACEMENTS, FIRST_PLACEMENTS = 1_000_000, 20_000_000
HOPE = 3e9
"""An exact search is tried if it should need fewer placements than this for each second allowed.

That is a hundred times what one core does, for the estimate is rough.
"""
ENDLESS_SECONDS = 1e6

Corners = tuple[tuple[int, int], ...]
"""Squares, and the tiles that a part puts there."""


class Boards(Finding):
    corners: Corners
    count: int = 0
    placements: int = 0
    solution: list[int] | None = None


class Backtrack(Part[Boards]):
    service = "tiling"

    request: EdgesRequest
    corners: Corners
    frontier: Frontier | None = None
    until: float | None = None

    def search(self, context: Context) -> Boards:
        is_too_late = context.stopped or _is_past(self.until)
        if self.frontier and is_too_late:
            return Boards(corners=self.corners, rest=self.frontier)
        return _backtrack(self, context, rounds.PART_SECONDS, 0 if is_too_late else math.inf)

    def is_decisive(self, finding: Boards) -> bool:
        return bool(finding.solution) and not self.request.count


class BacktrackJoin(Search[Boards]):
    service, finding = "tiling", Boards

    request: EdgesRequest
    count: int = 0
    placements: int = 0
    solution: list[int] | None = None
    until: float | None = None
    """When to give up, and spend the time that is left on the score."""

    def probe(self, context: Context) -> Boards:
        whole = Backtrack(request=self.request, corners=())
        return _backtrack(whole, context, math.inf, FIRST_PLACEMENTS)

    def absorb(self, findings: Sequence[Boards], context: Context) -> Self:
        solutions = [self.solution, *(finding.solution for finding in findings)]
        known = {
            "count": self.count + sum(finding.count for finding in findings),
            "placements": self.placements + sum(finding.placements for finding in findings),
            "solution": next(filter(None, solutions), None),
        }
        return self.model_copy(update=known)

    def conclude(self, left: Sequence[Boards], context: Context) -> Outcome | None:
        if self.request.count:
            return Done(self.result(complete=not left)) if context.stopped or not left else None
        if self.solution:
            return Done(self.result(complete=True))
        if not left:
            raise Unsolvable("all-placements-fail", placements=self.placements)
        if context.stopped or _is_past(self.until):
            return restarts.begin(self.request, self.placements, context)
        return None

    def deal(self, left: Sequence[Boards], context: Context) -> Round:
        if self.request.count:
            context.best(self.result(complete=False), self.placements, f"{self.count:,} solutions")
        by_corners: dict[Corners, list[Boards]] = {}
        for finding in left:
            by_corners.setdefault(finding.corners, []).append(finding)
        parts = [
            Backtrack(request=self.request, corners=corners, frontier=frontier, until=self.until)
            for corners, findings in by_corners.items()
            for frontier in Frontier.deal(rounds.rests(findings), PARTS // len(by_corners))
        ]
        stage = f"{self.placements:,} placements so far"
        return Round(stage, parts, self, {"placements": self.placements})

    def result(self, complete: bool) -> EdgesResult:
        puzzle = reading.requested(self.request)
        order = orders.fill_order(puzzle, self.request.order)
        result = results.result(puzzle, self.solution, order, self.placements)
        count = self.count if self.request.count else None
        notes = noted(faults.lone_halves(puzzle))
        return result.model_copy(update={"count": count, "complete": complete} | notes)


def _is_past(moment: float | None) -> bool:
    return moment is not None and time.time() > moment


def check(request: EdgesRequest, _: Context) -> None:
    """Refuses an impossible puzzle, unless a count was asked for: then 0 is the answer."""
    puzzle = reading.requested(request)
    if not request.count and faults.find(puzzle):
        raise Unsolvable.from_faults(_why_none(puzzle))


def _why_none(puzzle: Puzzle) -> Message:
    board = {"width": puzzle.width, "height": puzzle.height, "count": puzzle.size}
    return message("impossible-pieces", faults=faults.find(puzzle)[:3], **board)


@lru_cache(24)
def _plan(puzzle: Puzzle, order: tuple[int, ...], corners: Corners, seed: int) -> plan.Plan:
    clues = puzzle.clues | {square: [tile] for square, tile in corners}
    return plan.make(replace(puzzle, clues=clues), list(order), seed)


def solve(request: EdgesRequest, context: Context) -> Outcome:
    check(request, context)
    puzzle, search = reading.requested(request), BacktrackJoin(request=request)
    if faults.find(puzzle):
        note = message("impossible-pieces-note", problem=_why_none(puzzle))
        return Done(search.result(complete=True).model_copy(update=noted([note])))
    first = search.probe(context)
    if first.is_over or context.stopped or (first.solution and not request.count):
        return search.go_on([first], context)
    order = orders.fill_order(puzzle, request.order)
    if not request.count:
        if _is_hopeless(request, puzzle, order):
            return restarts.begin(request, first.placements, context)
        if restarts.first_board(request, context) or context.stopped:
            return restarts.best_of(first.placements, context)
        if request.seconds and context.deadline:
            search = search.model_copy(update={"until": context.deadline - request.seconds / 3})
    parts = [
        Backtrack(request=request, corners=corners, until=search.until)
        for corners in _corners(puzzle, order, request.corners)
    ]
    return Round("searching by corners", parts, search)


def _is_hopeless(request: EdgesRequest, puzzle: Puzzle, order: list[int]) -> bool:
    log_boards = plan.branching(puzzle, order).cumsum()
    log_needed = np.logaddexp.reduce(log_boards) - max(log_boards[-1], 0)
    return bool(log_needed > np.log(HOPE * (request.seconds or ENDLESS_SECONDS)))


def _corners(puzzle: Puzzle, order: list[int], wanted: int) -> list[Corners]:
    """Every way to put pieces in the first few corners."""
    if puzzle.has_halves:  # Every piece fits a corner, which would make too many parts.
        return [()]
    squares = [s for s in order if (puzzle.neighbours[s] < 0).sum() >= 2][:wanted]
    ways = product(*(np.flatnonzero(puzzle.fits[square]).tolist() for square in squares))
    return [
        tuple(zip(squares, tiles, strict=True))
        for tiles in ways
        if len({tile // 4 for tile in tiles}) == len(tiles)
    ]


def _backtrack(part: Backtrack, context: Context, seconds: float, budget: float) -> Boards:
    """Until the time or the placements are spent."""
    from puzzlebus_tiling.edges.backtracker import PLACEMENTS, SOLUTIONS, Backtracker

    request, puzzle = part.request, reading.requested(part.request)
    order = orders.fill_order(puzzle, request.order)
    search = Backtracker(_plan(puzzle, tuple(order), part.corners, request.seed), part.frontier)
    at = search.state.at
    for _ in rounds.stint(context, seconds):
        if search.over or at[PLACEMENTS] >= budget or (at[SOLUTIONS] and not request.count):
            break
        search.advance(POLL_PLACEMENTS, past_solutions=request.count)
        if _is_past(part.until):
            break
    return Boards(
        corners=part.corners,
        count=int(at[SOLUTIONS]),
        placements=int(at[PLACEMENTS]),
        solution=search.deepest[np.argsort(order)].tolist() if at[SOLUTIONS] else None,
        rest=None if search.over else search.frontier(),
    )
