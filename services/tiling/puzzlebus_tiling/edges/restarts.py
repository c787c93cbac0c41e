"""The best score over workers: each part restarts the search again and again, until it is stopped."""

import time

import numpy as np

from puzzlebus.messages.edges import EdgesRequest
from puzzlebus.runtime.work import Context, Continue, Done, Outcome, Round, Step
from puzzlebus_tiling.edges import reading, results

PARTS, QUICK_BEAM = 32, 300
LAST_START_SECONDS = 0.5
"""A restart after this would spend its time on openings that the end of the slice throws away."""


class Restarts(Step):
    service = "tiling"

    request: EdgesRequest
    seed: int
    placements: int = 0


class RestartsJoin(Step):
    service = "tiling"

    placements: int


def first_board(request: EdgesRequest, context: Context) -> bool:
    """Makes sure that the job has a full board to fall back on. True if that board is a solution."""
    if standing := context.standing():
        return bool(standing["solved"])
    _, solved = _restart(Restarts(request=request, seed=request.seed), context, quick=True)
    return solved


def begin(request: EdgesRequest, placements: int, context: Context) -> Outcome:
    if first_board(request, context) or context.stopped:
        return best_of(placements, context)
    seeds = np.random.default_rng(request.seed).integers(2**62, size=PARTS).tolist()
    parts = [Restarts(request=request, seed=seed) for seed in seeds]
    join = RestartsJoin(placements=placements)
    return Round("looking for the best score", parts, join, lengthy=True)


def keep_trying(part: Restarts, context: Context) -> Outcome:
    """Never done until it is stopped, or finds a solution after all."""
    last_start = time.monotonic() + LAST_START_SECONDS
    while context.running and time.monotonic() < last_start:
        placements, solved = _restart(part, context)
        part = Restarts(
            request=part.request, seed=part.seed + 1, placements=part.placements + placements
        )
        if solved:
            return Done({"placements": part.placements}, decisive=True)
    return Done({"placements": part.placements}) if context.stopped else Continue(part)


def _restart(part: Restarts, context: Context, quick: bool = False) -> tuple[int, bool]:
    """Offers each board that beats the job's best. `quick` is for any full board, at once."""
    from puzzlebus_tiling.edges import mismatching

    puzzle, standing = reading.requested(part.request), context.standing()
    restart = mismatching.Restart(puzzle, part.seed, QUICK_BEAM if quick else mismatching.BEAM)
    best = standing["score"] if standing else -1
    # A repair may gain an edge or two, so the best board's mismatches are worth allowing too.
    restart.mismatches = min(restart.mismatches, puzzle.edges - best + part.seed % 3 - 1)
    for tiles in restart.boards():
        if (score := puzzle.matches(tiles)) > best:
            result = results.result(puzzle, tiles.tolist(), restart.order, restart.placements)
            best = result.score
            context.best(result, best, f"{best} of {puzzle.edges} edges")
        restart.mismatches = min(restart.mismatches, puzzle.edges - score - 1)
        if quick or score == puzzle.edges or not context.running:
            break
    return restart.placements, best == puzzle.edges


def choose(state: RestartsJoin, context: Context) -> Done:
    return best_of(state.placements + sum(part["placements"] for part in context.parts), context)


def best_of(placements: int, context: Context) -> Done:
    """From the job's record, so that it counts a board whose worker was then killed."""
    return Done({**(context.standing() or {}), "placements": placements})
