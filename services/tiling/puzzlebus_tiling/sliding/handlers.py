"""`slide` and `slide-shuffle`. A long bound of IDA* goes on in rounds of short parts."""

import random
import time
from functools import lru_cache
from typing import Literal

from puzzlebus.messages._sliding import (
    ReadSlide,
    Rows,
    SlideBoard,
    SlideRequest,
    SlideResult,
    SlideShuffleRequest,
    SlideStep,
)
from puzzlebus.runtime.problems import OutOfTime, Unsolvable
from puzzlebus.runtime.work import Context, Data, Done, Outcome, Round, Step
from puzzlebus_tiling.frontier import Frontier
from puzzlebus_tiling.sliding import astar, checker, heuristics, quick, reading
from puzzlebus_tiling.sliding.puzzle import Puzzle, neighbours

ASTAR_CELLS = 9
"""Up to here A* is done before Numba has loaded."""
NODE_BYTES = 300
POLL_NODES, QUICK_NODES = 500_000, 20_000_000
PART_SECONDS, PARTS = 0.25, 32


class SearchBound(Step):
    service = "tiling"

    request: SlideRequest
    bound: int
    frontier: Frontier | None = None


class NextBound(Step):
    """All bounds below `bound` are ruled out. As a join, its parts have searched some of it."""

    service = "tiling"

    request: SlideRequest
    bound: int
    nodes: int = 0
    known: list[int] | None = None
    """The quick solution's path, once the search has proved slow."""


_read = lru_cache(4)(reading.solvable)


def check(request: SlideRequest, _: Context | None = None) -> Puzzle:
    return _read(request.input, request.goal)[2]


def read(call: ReadSlide, _: Context) -> SlideBoard:
    board, goal, _puzzle = _read(call.input, call.goal)
    return SlideBoard(board=board, goal=goal)


def solve(request: SlideRequest, context: Context) -> Outcome:
    puzzle = check(request)
    bound = heuristics.estimator("linear-conflicts", puzzle)(puzzle.board)
    small = request.algorithm == "auto" and len(puzzle.board) <= ASTAR_CELLS
    if request.heuristic or request.algorithm == "astar" or small or not bound:
        return Done(_by_astar(request, puzzle, context))
    return _deepen(NextBound(request=request, bound=bound), [], context)


def _by_astar(request: SlideRequest, puzzle: Puzzle, context: Context) -> SlideResult:
    estimate = heuristics.estimator(request.heuristic or "linear-conflicts", puzzle)
    search, nodes, reported = astar.over_boards(puzzle, estimate), 0, 0
    room = request.memory * 10**6 // (NODE_BYTES + len(puzzle.board))
    for nodes, f in enumerate(search, 1):
        if len(search.reached) > room or (nodes % 256 == 0 and context.stopped):
            so_far = f"after {nodes:,} nodes; no solution has fewer than {f} moves"
            if context.stopped:
                raise OutOfTime(f"A* ran out of time {so_far}")
            raise Unsolvable(
                f"A* reached its memory limit of {request.memory} MB {so_far}. "
                "Raise --memory, or leave out --heuristic and --algorithm"
            )
        if f > reported and nodes > 10_000:
            context.progress(f"A* has reached f = {f}", ruled_out=f - 1)
            reported = f
    path = [board.index(puzzle.home) for board in search.route]
    return _result(request, path, len(path), "astar", nodes)


def search_part(part: SearchBound, context: Context) -> Done:
    result = _search(part, context)
    return Done(result, decisive=result["path"] is not None)


def _search(part: SearchBound, context: Context, budget: int | None = None) -> Data:
    """For so many nodes, or else for a part's time."""
    from puzzlebus_tiling.sliding import databases, ida

    puzzle, cells = databases.upright(check(part.request))
    tables = databases.load(puzzle, context)
    if tables is None or context.stopped:
        untouched = part.frontier and part.frontier.model_dump()
        return {"path": None, "nodes": 0, "over": False, "rest": untouched}
    search, end = ida.Search(puzzle, tables, part.bound, part.frontier), time.time() + PART_SECONDS
    while not (search.over or context.stopped):
        search.advance(POLL_NODES)
        if search.nodes >= budget if budget else time.time() > end:
            break
    return {
        "path": search.solution and [cells[cell] for cell in search.solution],
        "nodes": search.nodes,
        "over": search.over,
        "rest": None if search.over else search.frontier().model_dump(),
    }


def join(state: NextBound, context: Context) -> Outcome:
    return _deepen(state, list(context.parts), context)


def _deepen(state: NextBound, results: list[Data], context: Context) -> Outcome:
    request, puzzle = state.request, check(state.request)
    bound, nodes, known = state.bound, state.nodes, state.known
    while True:
        if not results:
            part = SearchBound(request=request, bound=bound)
            results = [_search(part, context, max(1, QUICK_NODES - nodes))]
        nodes += sum(result["nodes"] for result in results)
        for path in filter(None, (result["path"] for result in results)):
            return Done(_result(request, path, len(path), "ida", nodes))
        if not all(result["over"] for result in results):
            break
        bound, results = bound + 2, []  # Every solution has the same parity.
        if known and bound >= len(known):
            break
    if known is None:
        context.progress("finding a quick solution")
        known = quick.solve(puzzle, lambda: context.stopped)
    best = _result(request, known, bound, "quick", nodes)
    insists = request.optimal or request.algorithm == "ida" or len(puzzle.board) <= 12
    if best.optimal or context.stopped or not (insists or puzzle.width == puzzle.height == 4):
        return Done(best)
    context.best(best, bound, f"{len(known)} moves, and none fewer than {bound}")
    rest = Frontier.deal([Frontier(**r["rest"]) for r in results if r["rest"]], PARTS)
    return Round(
        f"{bound - 1} moves are ruled out; searching {bound}",
        [SearchBound(request=request, bound=bound, frontier=frontier) for frontier in rest],
        NextBound(request=request, bound=bound, nodes=nodes, known=known),
        {"ruled_out": bound - 1},
    )


def _result(
    request: SlideRequest,
    path: list[int],
    bound: int,
    algorithm: Literal["astar", "ida", "quick"],
    nodes: int,
) -> SlideResult:
    start, goal, puzzle = _read(request.input, request.goal)
    board, blank, tiles = reading.flat(start), puzzle.blank, []
    for cell in path:
        tiles.append(board[cell])
        board[blank], blank = board[cell], cell
    boards = checker.replay(start, tiles, goal)
    estimate = heuristics.estimator(request.heuristic or "linear-conflicts", puzzle)
    homes = {tile: cell for cell, tile in enumerate(reading.flat(goal))}

    def step(g: int, rows: Rows) -> SlideStep:
        h = estimate(bytes(homes[tile] for row in rows for tile in row))
        return SlideStep(board=[row.copy() for row in rows], g=g, h=h, f=g + h)

    steps = [step(g, rows) for g, rows in enumerate(boards) if request.steps]
    return SlideResult(
        tiles=tiles,
        length=len(tiles),
        optimal=len(tiles) <= bound,
        lower_bound=min(len(tiles), bound),
        algorithm=algorithm,
        nodes=nodes,
        steps=steps or None,
    )


def shuffle(request: SlideShuffleRequest, _: Context) -> Done:
    width, height = map(int, request.size.split("x"))
    goal, rng = reading.goal(request.goal, width, height), random.Random(request.seed)
    names = reading.flat(goal)
    solved = Puzzle.of(width, names, names)
    path = [solved.home] * 2
    while len(path) < 2 + (request.moves or 0):
        path.append(rng.choice([c for c in neighbours(width, height)[path[-1]] if c != path[-2]]))
    puzzle = solved.after(path[2:])
    while request.moves is None and (puzzle == solved or not puzzle.solvable):
        puzzle = solved._replace(board=tuple(rng.sample(solved.board, len(names))))
    rows = [[names[t] for t in puzzle.board[at : at + width]] for at in range(0, len(names), width)]
    return Done(SlideBoard(board=rows, goal=goal))
