"""`slide`. A long bound of IDA* goes on in rounds of short parts."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap
from typing import Literal, Self

from puzzlebus.messages.sliding import (
    ReadSlide,
    Rows,
    SlideBoard,
    SlideRequest,
    SlideResult,
    SlideStep,
)
from puzzlebus.runtime import machine, rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import OutOfTime, Unsolvable
from puzzlebus.runtime.rounds import PARTS, Finding, Part, Search
from puzzlebus.runtime.work import Context, Data, Done, Outcome, Round
from puzzlebus_tiling.sliding import astar, checker, each, heuristics, reading
from puzzlebus_tiling.sliding.puzzle import Puzzle

ASTAR_CELLS = 9
"""Up to here A* is done before Numba has loaded."""
EASY_BOUND = 40
NODE_BYTES = 300
POLL_NODES, QUICK_NODES = 500_000, 20_000_000


class Paths(Finding):
    path: list[int] | None = None
    nodes: int = 0
    over: bool = False
    """With no `rest`, a search may also have been stopped before it began."""

    @property
    def is_over(self) -> bool:
        return self.over


class SearchBound(Part[Paths]):
    service = "tiling"

    request: SlideRequest
    bound: int
    frontier: Frontier | None = None
    has_large_tables: bool = False

    def search(self, context: Context) -> Paths:
        return _search(self, context, rounds.PART_SECONDS, math.inf)

    def is_decisive(self, finding: Paths) -> bool:
        return finding.path is not None


class NextBound(Search[Paths]):
    """All bounds below `bound` are ruled out."""

    service, finding = "tiling", Paths

    request: SlideRequest
    bound: int
    nodes: int = 0
    known: list[int] | None = None
    """The quick solution's path, once the search has proved slow."""
    shortest: list[int] | None = None
    has_large_tables: bool = False
    """Whether the search is to use them, which the first worker decides."""

    def probe(self, context: Context) -> Paths:
        return _search(self._part(None), context, math.inf, max(1, QUICK_NODES - self.nodes))

    def _part(self, frontier: Frontier | None) -> SearchBound:
        large = self.has_large_tables
        return SearchBound(
            request=self.request, bound=self.bound, frontier=frontier, has_large_tables=large
        )

    def absorb(self, findings: Sequence[Paths], context: Context) -> Self:
        learnt: Data = {"nodes": self.nodes + sum(finding.nodes for finding in findings)}
        if paths := [finding.path for finding in findings if finding.path]:
            learnt["shortest"] = paths[0]
        elif all(finding.is_over for finding in findings):
            learnt["bound"] = self.bound + 2  # Every solution has the same parity.
        elif self.known is None:
            context.progress("finding a quick solution")
            learnt["known"] = self._quick_path(context)
        return self.model_copy(update=learnt)

    def conclude(self, left: Sequence[Paths], context: Context) -> Outcome | None:
        if path := self.shortest:
            return Done(_result(self.request, path, len(path), "ida", self.nodes))
        is_proven = self.known is not None and len(self.known) <= self.bound
        gives_up = left and (context.stopped or not self._insists)
        return Done(self._quick_result()) if is_proven or gives_up else None

    def deal(self, left: Sequence[Paths], context: Context) -> Round:
        bound, best = self.bound, self._quick_result()
        context.best(best, bound, f"{best.length} moves, and none fewer than {bound}")
        rest = Frontier.deal(rounds.rests(left), PARTS if context.has_helpers else 1)
        parts = list(map(self._part, rest))
        stage = f"{bound - 1} moves are ruled out; searching {bound}"
        return Round(stage, parts, self, {"ruled_out": bound - 1})

    @property
    def _insists(self) -> bool:
        puzzle = _puzzle(self.request)
        is_practical = len(puzzle.board) <= 12 or puzzle.width == puzzle.height == 4
        return self.request.optimal or self.request.algorithm == "ida" or is_practical

    def _quick_path(self, context: Context) -> list[int]:
        from puzzlebus_tiling.sliding import databases, quick  # A small board does without NumPy.

        puzzle = _puzzle(self.request)
        upright, cells = databases.upright(puzzle)
        is_built = databases.has_large_tables(upright, may_build=False)
        tables = databases.load(upright, True, context) if is_built else None
        if (
            tables
            and not tables.is_packed
            and (path := quick.by_databases(upright, tables, lambda: context.stopped))
        ):
            return [cells[cell] for cell in path]
        return quick.solve(puzzle, lambda: context.stopped)

    def _quick_result(self) -> SlideResult:
        return _result(self.request, self.known or [], self.bound, "quick", self.nodes)


_read = lru_cache(4)(reading.solvable)


def _puzzle(request: SlideRequest) -> Puzzle:
    return _read(request.input, request.goal)[2]


def check(request: SlideRequest, _: Context) -> None:
    if request.each:
        each.lines_of(request)
    else:
        _puzzle(request)


def read(call: ReadSlide, context: Context) -> SlideBoard:
    board, goal, _ = _read(call.input, call.goal)
    return SlideBoard(board=board, goal=goal, letters=reading.letters_of(call.input))


def solve(request: SlideRequest, context: Context) -> Outcome:
    if request.each:
        return each.solve(request)
    puzzle = _puzzle(request)
    bound = heuristics.estimator("linear-conflicts", puzzle)(puzzle.board)
    small = request.algorithm == "auto" and len(puzzle.board) <= ASTAR_CELLS
    if request.heuristic or request.algorithm == "astar" or small or not bound:
        return Done(_by_astar(request, puzzle, context))
    search = NextBound(request=request, bound=bound)
    if puzzle.width == puzzle.height and puzzle.width in (4, 5):
        from puzzlebus_tiling.sliding import databases

        # Without those tables, proving a 24-puzzle that is this far from its goal could take hours.
        needs_them = puzzle.width == 5 and request.optimal and bound > EASY_BOUND
        may_build = request.largest_tables or (needs_them and machine.memory() > databases.MEMORY)
        is_large = databases.has_large_tables(databases.upright(puzzle)[0], may_build)
        search = search.model_copy(update={"has_large_tables": is_large})
    return search.run(context)


def _by_astar(request: SlideRequest, puzzle: Puzzle, context: Context) -> SlideResult:
    estimate = heuristics.estimator(request.heuristic or "linear-conflicts", puzzle)
    search, nodes, reported = astar.over_boards(puzzle, estimate), 0, 0
    room = request.memory * 10**6 // (NODE_BYTES + len(puzzle.board))
    for nodes, f in enumerate(search, 1):
        if len(search.reached) > room or (nodes % 256 == 0 and context.stopped):
            if context.stopped:
                raise OutOfTime("astar-out-of-time", nodes=nodes, fewest=f)
            raise Unsolvable("astar-out-of-memory", megabytes=request.memory, nodes=nodes, fewest=f)
        if f > reported and nodes > 10_000:
            context.progress(f"A* has reached f = {f}", ruled_out=f - 1)
            reported = f
    path = [board.index(puzzle.home) for board in search.route]
    return _result(request, path, len(path), "astar", nodes)


def _search(part: SearchBound, context: Context, seconds: float, budget: float) -> Paths:
    """Until the time or the nodes are spent."""
    from puzzlebus_tiling.sliding import databases, ida

    puzzle, cells = databases.upright(_puzzle(part.request))
    # Any sound estimate rules out the same bounds, so a worker that lacks the tables does without.
    may_build = part.request.largest_tables or (part.request.optimal and puzzle.width == 5)
    is_large = part.has_large_tables and databases.has_large_tables(puzzle, may_build)
    tables = databases.load(puzzle, is_large, context)
    if tables is None or context.stopped:
        return Paths(rest=part.frontier)
    search = ida.BoundedSearch(puzzle, tables, part.bound, part.frontier)
    for _ in rounds.stint(context, seconds):
        if search.over or search.nodes >= budget:
            break
        search.advance(POLL_NODES)
    return Paths(
        path=search.solution and [cells[cell] for cell in search.solution],
        nodes=search.nodes,
        over=search.over,
        rest=None if search.over else search.frontier(),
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
    checker.require_solution(start, tiles, goal)
    estimate = heuristics.estimator(request.heuristic or "linear-conflicts", puzzle)
    homes = {tile: cell for cell, tile in enumerate(reading.flat(goal))}

    def step(g: int, rows: Rows) -> SlideStep:
        h = estimate(bytes(homes[tile] for row in rows for tile in row))
        return SlideStep(board=[row.copy() for row in rows], g=g, h=h, f=g + h)

    steps = list(starmap(step, enumerate(checker.replay(start, tiles)))) if request.steps else None
    return SlideResult(
        tiles=tiles,
        length=len(tiles),
        optimal=len(tiles) <= bound,
        lower_bound=min(len(tiles), bound),
        algorithm=algorithm,
        nodes=nodes,
        steps=steps,
        letters=reading.letters_of(request.input),
    )
