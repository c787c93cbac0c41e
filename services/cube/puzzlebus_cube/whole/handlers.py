"""Solving a cube: BFS for the near ones; then kociemba's answer, and IDA* for a shorter one."""

from typing import TYPE_CHECKING

import numpy as np

from puzzlebus.messages._cube import (
    CubeRequest,
    CubeResult,
    InspectCube,
    Metric,
    Stickers,
)
from puzzlebus.runtime.problems import BadInput, OutOfTime, Problem, Unsolvable
from puzzlebus.runtime.work import Context, Continue, Done, Outcome, Round, Step
from puzzlebus_cube import cubies
from puzzlebus_cube.geometry import SOLVED, TURN_NAMES, TURNS
from puzzlebus_cube.whole import legality, meeting, notation, positions, reading

if TYPE_CHECKING:
    from puzzlebus_cube.whole.ida import Search

GROWTH = {"htm": 13, "qtm": 88}
"""How many times the nodes of the depth before."""
POLL_NODES, PART_NODES, MAX_PARTS = 20_000, 300_000, 256
QUICK_NODES = 1_500_000
"""A second or two of work: a depth that needs more is searched only if the request insists."""
LARGE_NODES = 40_000_000
"""From here on, building the large table saves time."""


class Deepen(Step):
    """Search `depth`, all less being ruled out. As a join, its parts have searched it."""

    service = "cube"

    request: CubeRequest
    colours: str
    depth: int
    known: list[int] | None
    """The shortest solution so far, if it is within the request's limit."""
    nodes: int = 0
    """How many that depth should take."""

    @property
    def large(self) -> bool:
        return self.nodes > LARGE_NODES


class SearchCubes(Step):
    service = "cube"

    metric: Metric
    large: bool
    stack: bytes
    nodes: int = 0


def check(given: CubeRequest, _: Context) -> None:
    legality.cube_of(reading.colours(given))


def inspect(given: InspectCube, _: Context) -> Stickers:
    colours = reading.colours(given)
    try:
        legality.cube_of(colours)
    except (BadInput, Unsolvable) as fault:
        return Stickers(
            colours=colours, fault=str(fault), blamed=fault.extensions.get("blamed", [])
        )
    return Stickers(colours=colours, fault=None, blamed=[])


def solve(request: CubeRequest, context: Context) -> Outcome:
    from puzzlebus_cube import two_phase

    colours, metric = reading.colours(request), request.metric
    cube = legality.cube_of(colours)
    limit = 1000 if request.max_depth is None else request.max_depth
    reach = min(0 if request.fast else meeting.REACH, limit)
    near = meeting.solve(positions.position(cube), metric, reach)
    depth = reach + 1
    if metric == "qtm":  # A quarter turn changes the corners' parity.
        depth += (depth + cubies.read(cube, cubies.CORNERS).odd) % 2
    known = positions.in_metric(two_phase.solve(cube), metric) if near is None else near
    insists = request.optimal or (len(known) > limit and not request.fast)
    if insists and (reverse := notation.undone(request.scramble or "")):
        known = min(known, positions.in_metric(reverse, metric), key=len)
    state = Deepen(
        request=request, colours=colours, depth=depth, known=known if len(known) <= limit else None
    )
    if request.fast and state.known is None:
        raise Unsolvable(f"kociemba's answer has {len(known)} turns, more than the {limit} allowed")
    return Done(_result(state)) if request.fast else deepen(state, context)


def deepen(state: Deepen, context: Context) -> Outcome:
    request, metric = state.request, state.request.metric
    if context.parts:
        solution = next((part["turns"] for part in context.parts if part["turns"]), None)
        if not solution and not all(part["finished"] for part in context.parts):
            return _cut_short(state)
        state = _searched(state, solution, sum(part["nodes"] for part in context.parts))
    while not _is_settled(state):
        if state.known:
            note = f"{len(state.known)} turns, and none fewer than {state.depth}"
            context.best(_result(state), state.depth, note)
        stage = f"depth {state.depth - 1} is ruled out; searching {state.depth}"
        context.progress(stage, ruled_out=state.depth - 1)
        search = _start(state, context)
        if search is None or context.stopped:
            return _cut_short(state)
        parts = min(state.nodes // PART_NODES, MAX_PARTS)
        if parts < 2:
            search.deepen(PART_NODES)
        while not search.over and len(search.nodes) < 16 * max(parts, 8):
            search.widen()
        if not search.over:
            parts = max(parts, 8)
            stacks = [search.nodes[first::parts].tobytes() for first in range(parts)]
            steps = [SearchCubes(metric=metric, large=state.large, stack=stack) for stack in stacks]
            notice = {"ruled_out": state.depth - 1}
            return Round(stage, steps, state, notice, lengthy=parts == MAX_PARTS)
        state = _searched(state, search.solution, search.expanded)
    if state.known is None:
        raise Unsolvable(f"no solution has {request.max_depth} turns or fewer ({metric})")
    return Done(_result(state))


def search_part(part: SearchCubes, context: Context) -> Outcome:
    from puzzlebus_cube.whole import ida

    stack = np.frombuffer(part.stack, np.uint8).reshape(-1, ida.WIDTH)
    search = ida.prepare(part.metric, part.large, stack, context)
    if search is None or context.stopped:
        return Done({"turns": None, "finished": False, "nodes": part.nodes})
    search.deepen(POLL_NODES)
    while context.running and not search.over:
        search.deepen(POLL_NODES)
    nodes = part.nodes + search.expanded
    if not search.over and not context.stopped:
        return Continue(part.model_copy(update={"stack": search.nodes.tobytes(), "nodes": nodes}))
    result = {"turns": search.solution, "finished": search.over, "nodes": nodes}
    return Done(result, decisive=search.solution is not None)


def _start(state: Deepen, context: Context) -> "Search | None":
    from puzzlebus_cube.whole import ida

    root = ida.root(positions.position(legality.cube_of(state.colours)), state.depth)
    return ida.prepare(state.request.metric, state.large, root, context)


def _searched(state: Deepen, solution: list[int] | None, nodes: int) -> Deepen:
    if solution:
        return state.model_copy(update={"known": solution})
    metric = state.request.metric
    depth = state.depth + (2 if metric == "qtm" else 1)
    return state.model_copy(update={"depth": depth, "nodes": nodes * GROWTH[metric]})


def _is_settled(state: Deepen) -> bool:
    request = state.request
    if state.known is None:
        return state.depth > (request.max_depth or 0)
    enough = not request.optimal and state.nodes > QUICK_NODES
    return enough or state.depth >= len(state.known)


def _cut_short(state: Deepen) -> Done:
    if state.known is None:
        raise OutOfTime(
            f"time ran out: no solution has fewer than {state.depth} turns, "
            f"and none of at most {state.request.max_depth} was found",
            lower_bound=state.depth,
        )
    return Done(_result(state))


def _result(state: Deepen) -> CubeResult:
    turns = state.known or []
    steps = [np.array(list(state.colours))]
    for turn in turns:
        steps.append(steps[-1][TURNS[turn]])
    if not np.array_equal(steps[-1], steps[-1][4::9][SOLVED]):
        raise Problem("internal error: a solution does not solve its cube")
    return CubeResult(
        moves=" ".join(TURN_NAMES[turn] for turn in turns),
        length=len(turns),
        metric=state.request.metric,
        optimal=len(turns) <= state.depth,
        lower_bound=min(len(turns), state.depth),
        steps=["".join(step) for step in steps] if state.request.steps else None,
    )
