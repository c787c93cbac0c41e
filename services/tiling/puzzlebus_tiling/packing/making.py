"""`pack-generate`: choose puzzles from the board's census.

A board too large for a census is filled at random instead, with a free choice of pieces. The sets
found that way are then counted, a part each.
"""

from collections.abc import Callable
from functools import lru_cache
from math import factorial, log10
from typing import NamedTuple

import numpy as np

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import (
    ListShapes,
    PackGenerateRequest,
    PackGenerateResult,
    PackPuzzle,
    Shapes,
)
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import BadInput, OutOfTime, TooLarge, Unsolvable
from puzzlebus.runtime.work import Context, Continue, Done, Outcome, Round, Step
from puzzlebus.sentences import Message, message
from puzzlebus_tiling.packing import census, layout, puzzles, reading
from puzzlebus_tiling.packing.cover import Cover, Ints

COUNT_SLICES = 3
"""What one set's count may take, unless the request gives its own time."""
POOL = 30
"""With no census, how many sets a request for hard or unique puzzles chooses from, at least."""


class CountSet(Step):
    service = "tiling"

    request: PackGenerateRequest
    tiling: list[int]
    frontier: Frontier | None = None
    count: int = 0
    slices: int = 1


class ChooseSets(Step):
    service = "tiling"

    request: PackGenerateRequest
    tilings: list[list[int]]


class _Candidates(NamedTuple):
    sets: Ints
    counts: Ints
    """0 where unknown."""
    tiling: Callable[[int], list[int]]


def shapes(call: ListShapes, _: Context) -> Shapes:
    return Shapes(shapes=reading.pieces(call.pieces))


@lru_cache(4)
def _cover(board_text: str, pieces_text: str, repeats: bool, flips: bool) -> Cover:
    if xmpuzzle.is_one(board_text):
        raise BadInput("inventing-needs-a-board")
    given = puzzles.given(board_text, pieces_text)
    given = given if flips else puzzles.face_up(given)
    board, box = given.board, given.shapes
    most = len(board.cells) if repeats else 1
    box = [shape.model_copy(update={"count": min(shape.count, most), "least": 0}) for shape in box]
    volume = sum(shape.count * len(shape.cells) for shape in box)
    if volume < len(board.cells):
        raise BadInput(
            "too-few-cubes-to-invent", cubes=volume, repeats=repeats, cells=len(board.cells)
        )
    return Cover(given._replace(shapes=box))


def cover_of(request: PackGenerateRequest) -> Cover:
    return _cover(request.input, request.pieces, request.repeats, not request.no_flip)


def check(request: PackGenerateRequest, _: Context) -> None:
    cover_of(request)


def make(request: PackGenerateRequest, context: Context) -> Outcome:
    cover = cover_of(request)
    context.progress("finding the sets that fill the board")
    if whole := census.take(cover, context):
        candidates = _Candidates(whole.sets, whole.counts, whole.tiling)
        return Done(_chosen(request, cover, candidates, from_all=True))
    if request.all and not context.stopped:
        raise TooLarge("too-many-sets")
    from puzzlebus_tiling.packing import filling

    choosy = request.unique or request.difficulty
    wanted = max(POOL, 3 * request.puzzles) if choosy else request.puzzles
    tilings = filling.at_random(request, cover, wanted, context)
    if not choosy:
        uncounted = _chosen(request, cover, _found(cover, tilings, [0] * len(tilings)))
        if request.no_count or context.stopped:
            return Done(uncounted)
        context.best(uncounted, 0, f"{len(tilings)} puzzles, not counted")
    parts = [CountSet(request=request, tiling=tiling) for tiling in tilings]
    return Round("counting solutions", parts, ChooseSets(request=request, tilings=tilings))


def count_set(part: CountSet, context: Context) -> Outcome:
    from puzzlebus_tiling.packing import filling

    if context.stopped:
        return Done({"count": 0})
    cover, count = cover_of(part.request), part.count
    search = filling.search_with(cover, cover.set_of(part.tiling), part.frontier)
    while not (search.over or context.stopped or (part.request.unique and count > 1)):
        count += len(search.advance())
        if not (search.over or context.running):
            if part.slices >= COUNT_SLICES and not part.request.seconds:
                break
            so_far = {"frontier": search.frontier(), "count": count, "slices": part.slices + 1}
            return Continue(part.model_copy(update=so_far))
    return Done({"count": count if search.over else 0})


def choose(join: ChooseSets, context: Context) -> Done:
    cover, counts = cover_of(join.request), [part["count"] for part in context.parts]
    return Done(_chosen(join.request, cover, _found(cover, join.tilings, counts)))


def _found(cover: Cover, tilings: list[list[int]], counts: list[int]) -> _Candidates:
    sets = np.array([cover.set_of(tiling) for tiling in tilings])
    return _Candidates(sets, np.array(counts), tilings.__getitem__)


def _difficulties(cover: Cover, candidates: _Candidates) -> np.typing.NDArray[np.float64]:
    """The log of the ways to lay a set's pieces anywhere, for each way that is a solution."""
    orders = np.array([log10(factorial(n)) for n in range(candidates.sets.max(initial=0) + 1)])
    ways = candidates.sets @ np.log10(np.maximum(cover.places, 1)) - orders[candidates.sets].sum(1)
    return np.asarray(ways - np.log10(np.maximum(candidates.counts, 1)))


def _chosen(
    request: PackGenerateRequest, cover: Cover, candidates: _Candidates, from_all: bool = False
) -> PackGenerateResult:
    sets, counts, difficulty = candidates.sets, candidates.counts, _difficulties(cover, candidates)
    numbers = np.lexsort(-sets.T[::-1])
    if request.piece_count:
        numbers = numbers[sets[numbers].sum(axis=1) == request.piece_count]
    if request.unique:
        numbers = numbers[counts[numbers] == 1]
    if request.difficulty:
        numbers = numbers[counts[numbers] > 0]
        if len(numbers) >= 3:
            thirds = np.array_split(numbers[difficulty[numbers].argsort(kind="stable")], 3)
            numbers = thirds[["easy", "medium", "hard"].index(request.difficulty)]
    if not len(numbers):
        raise (Unsolvable if from_all else OutOfTime).from_faults(
            _none_such(request, len(sets), from_all)
        )
    chosen = numbers if request.all else np.array(_varied(sets, numbers, request))
    shown = [0] * len(chosen) if request.no_count else counts[chosen].tolist()
    invented = [
        PackPuzzle(
            pieces=layout.names_of(cover, pieces),
            count=count or None,
            difficulty=rating if count else None,
        )
        for pieces, count, rating in zip(
            sets[chosen].tolist(), shown, difficulty[chosen].round(1).tolist(), strict=True
        )
    ]
    if not request.all:
        for place, number in enumerate(chosen):
            invented[place] = with_solution(invented[place], cover, candidates.tiling(number))
    available = len(numbers) if from_all else None
    box = [shape.model_copy(update={"least": None}) for shape in cover.shapes]
    return PackGenerateResult(puzzles=invented, available=available, shapes=box)


def with_solution(puzzle: PackPuzzle, cover: Cover, tiling: list[int]) -> PackPuzzle:
    (solution,), copies, _ = layout.grids(cover, np.array([tiling]))
    return puzzle.model_copy(update={"solution": solution, "copies": copies and copies[0]})


def _none_such(request: PackGenerateRequest, sets: int, from_all: bool) -> Message:
    if not sets:
        return message("no-set", no_flip=request.no_flip)
    wishes = [message("wish-pieces", count=request.piece_count)] if request.piece_count else []
    wishes += [message("wish-unique")] if request.unique else []
    return message("no-such-set", sets=sets, from_all=from_all, wishes=wishes)


def _varied(sets: Ints, numbers: Ints, request: PackGenerateRequest) -> list[int]:
    """From a shuffled few at a time, the set whose pieces have been used least so far."""
    shuffled = np.random.default_rng(request.seed).permutation(numbers).tolist()
    used, chosen = np.zeros(sets.shape[1]), list[int]()
    while shuffled and len(chosen) < request.puzzles:
        few = sets[shuffled[:24]]
        mean_use = few @ used / few.sum(axis=1)
        chosen.append(shuffled.pop(int(mean_use.argmin())))
        used += sets[chosen[-1]]
    return chosen
