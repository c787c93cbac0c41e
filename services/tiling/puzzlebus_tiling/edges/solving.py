"""`edges`: exact search, where that has a chance, and otherwise the best score.

An exact search that does not end at once is split by the pieces in the corners. It then goes on in
rounds of short parts, each of which returns what it has left for the join to deal out anew.
"""

import math
import time
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from puzzlebus.messages._edges import EdgesRequest, EdgesResult
from puzzlebus.runtime.problems import Unsolvable
from puzzlebus.runtime.work import Context, Data, Done, Outcome, Round, Step
from puzzlebus_tiling.edges import analysis, orders, output, plan, reading, restarts
from puzzlebus_tiling.edges.puzzle import Puzzle
from puzzlebus_tiling.frontier import Frontier

POLL_PLACEMENTS, FIRST_PLACEMENTS = 1_000_000, 20_000_000
PART_SECONDS, PARTS = 0.25, 32
HOPE = 3e9
"""An exact search is tried if it should need fewer placements than this for each second allowed.

That is a hundred times what one core does, for the estimate is rough.
"""
ENDLESS_SECONDS = 1e6

Corners = tuple[tuple[int, int], ...]
"""Squares, and the tiles that a part puts there."""


class Backtrack(Step):
    service = "tiling"

    request: EdgesRequest
    corners: Corners
    frontier: Frontier | None = None
    until: float | None = None


class BacktrackJoin(Step):
    service = "tiling"

    request: EdgesRequest
    count: int = 0
    placements: int = 0
    solution: list[int] | None = None
    until: float | None = None
    """When to give up, and spend the time that is left on the score."""


def check(request: EdgesRequest, _: Context | None = None) -> Puzzle:
    puzzle = reading.requested(request)
    if not request.count and (faults := analysis.faults(puzzle)):
        raise Unsolvable(
            f"as a {puzzle.width}x{puzzle.height} board these {puzzle.size} pieces have no solution: "
            + "; ".join(faults[:3])
        )
    return puzzle


@lru_cache(24)
def _plan(puzzle: Puzzle, order: tuple[int, ...], corners: Corners, seed: int) -> plan.Plan:
    clues = puzzle.clues | {square: [tile] for square, tile in corners}
    return plan.make(replace(puzzle, clues=clues), list(order), seed)


def solve(request: EdgesRequest, context: Context) -> Outcome:
    puzzle, state = check(request), BacktrackJoin(request=request)
    if analysis.faults(puzzle):
        return _conclude(state, finished=True, context=context)
    order = orders.fill_order(puzzle, request.order)
    first = _backtrack(Backtrack(request=request, corners=()), context, FIRST_PLACEMENTS)
    if not first["rest"] or context.stopped or (first["solution"] and not request.count):
        return _gather(state, [first], context)
    if not request.count:
        index = _plan(puzzle, tuple(order), (), request.seed)
        growth = plan.branching(puzzle, order, index).cumsum()
        needed = np.logaddexp.reduce(growth) - max(growth[-1], 0)
        if needed > np.log(HOPE * (request.seconds or ENDLESS_SECONDS)):
            return restarts.begin(request, first["placements"], context)
        if restarts.first_board(request, context) or context.stopped:
            return restarts.best_of(first["placements"], context)
        if request.seconds and context.deadline:
            state = state.model_copy(update={"until": context.deadline - request.seconds / 3})
    splits = _corners(puzzle, order, request.corners)
    return Round(
        "searching by corners",
        [Backtrack(request=request, corners=c, until=state.until) for c in splits],
        state,
    )


def _corners(puzzle: Puzzle, order: list[int], wanted: int) -> list[Corners]:
    """Every way to put pieces in the first few corners."""
    squares = [s for s in order if (puzzle.neighbours[s] < 0).sum() >= 2][:wanted]
    ways = product(*(np.flatnonzero(puzzle.fits[square]).tolist() for square in squares))
    return [
        tuple(zip(squares, tiles, strict=True))
        for tiles in ways
        if len({tile // 4 for tile in tiles}) == len(tiles)
    ]


def backtrack(part: Backtrack, context: Context) -> Done:
    if part.frontier and (context.stopped or time.time() > (part.until or math.inf)):
        untouched = {"corners": part.corners, "rest": part.frontier.model_dump()}
        return Done({"count": 0, "placements": 0, "solution": None, **untouched})
    result = _backtrack(part, context)
    return Done(result, decisive=bool(result["solution"]) and not part.request.count)


def _backtrack(part: Backtrack, context: Context, budget: int | None = None) -> Data:
    """For so many placements, or else for a part's time."""
    from puzzlebus_tiling.edges.backtracker import PLACEMENTS, SOLUTIONS, Backtracker

    request, puzzle = part.request, reading.requested(part.request)
    order = orders.fill_order(puzzle, request.order)
    search = Backtracker(_plan(puzzle, tuple(order), part.corners, request.seed), part.frontier)
    at, end = search.state.at, min(time.time() + PART_SECONDS, part.until or math.inf)
    while not search.over:
        search.advance(POLL_PLACEMENTS, past_solutions=request.count)
        spent = at[PLACEMENTS] >= budget if budget else time.time() > end
        if spent or context.stopped or (at[SOLUTIONS] and not request.count):
            break
    return {
        "count": int(at[SOLUTIONS]),
        "placements": int(at[PLACEMENTS]),
        "solution": search.deepest[np.argsort(order)].tolist() if at[SOLUTIONS] else None,
        "corners": part.corners,
        "rest": None if search.over else search.frontier().model_dump(),
    }


def join(state: BacktrackJoin, context: Context) -> Outcome:
    return _gather(state, list(context.parts), context)


def _gather(state: BacktrackJoin, results: list[Data], context: Context) -> Outcome:
    request = state.request
    totals = {
        key: getattr(state, key) + sum(r[key] for r in results) for key in ("count", "placements")
    }
    solution = next(filter(None, [state.solution, *(r["solution"] for r in results)]), None)
    state = state.model_copy(update={**totals, "solution": solution})
    rest: dict[Corners, list[Frontier]] = {}
    for result in (result for result in results if result["rest"]):
        rest.setdefault(tuple(map(tuple, result["corners"])), []).append(Frontier(**result["rest"]))
    if not rest or context.stopped or (solution and not request.count):
        return _conclude(state, not rest, context)
    if state.until and time.time() > state.until:
        return restarts.begin(state.request, state.placements, context)
    if request.count:
        context.best(_exact_result(state, False), state.placements, f"{state.count:,} solutions")
    parts = [
        Backtrack(request=request, corners=corners, frontier=frontier, until=state.until)
        for corners, frontiers in rest.items()
        for frontier in Frontier.deal(frontiers, PARTS // len(rest))
    ]
    stage = f"{state.placements:,} placements so far"
    return Round(stage, parts, state, {"placements": state.placements})


def _exact_result(state: BacktrackJoin, complete: bool) -> EdgesResult:
    request, puzzle = state.request, reading.requested(state.request)
    order = orders.fill_order(puzzle, request.order)
    result = output.result(puzzle, state.solution, order, state.placements)
    count = state.count if request.count else None
    return result.model_copy(update={"count": count, "complete": complete})


def _conclude(state: BacktrackJoin, finished: bool, context: Context) -> Outcome:
    if state.request.count or state.solution:
        return Done(_exact_result(state, finished or not state.request.count))
    if finished:
        raise Unsolvable(f"this puzzle has no solution: all {state.placements:,} placements fail")
    return restarts.begin(state.request, state.placements, context)
