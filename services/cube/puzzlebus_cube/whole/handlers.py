"""Solving a cube: BFS for the near ones; then kociemba's answer, and IDA* for a shorter one."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from puzzlebus.messages.cube import (
    CubeRequest,
    CubeResult,
    GivenCube,
    InspectCube,
    Metric,
    Stickers,
)
from puzzlebus.runtime.problems import BadInput, OutOfTime, Problem, Unsolvable
from puzzlebus.runtime.rounds import Finding, Search
from puzzlebus.runtime.work import Context, Continue, Done, Outcome, Round, Step
from puzzlebus.sentences import Message, noted
from puzzlebus_cube import cubies, two_phase
from puzzlebus_cube.geometry import TURN_NAMES, TURNS
from puzzlebus_cube.whole import journeys, meeting, notation, positions, reading

GROWTH = {"htm": 13, "qtm": 88}
"""Each depth has about this many times the nodes of the depth before."""
POLL_NODES, PART_NODES = 20_000, 300_000
MIN_PARTS, MAX_PARTS, BRANCHES_A_PART = 8, 256, 16
QUICK_NODES = 1_500_000
"""A second or two of work: a depth that needs more is searched only if the request insists."""
LARGE_NODES = 40_000_000
"""From here on, building the large table saves time."""


class Branches(Finding):
    turns: list[int] | None = None
    finished: bool = False
    nodes: int = 0
    stacks: list[bytes] = []
    """What a probe has left, as one stack for each part. A part finishes its whole stack, in slices."""

    @property
    def is_over(self) -> bool:
        return self.finished


class SearchCubes(Step):
    service = "cube"

    metric: Metric
    large: bool
    stack: bytes
    nodes: int = 0


class Deepen(Search[Branches]):
    """Searches for solutions of length `depth`. Every shorter length has been ruled out."""

    service, finding = "cube", Branches

    request: CubeRequest
    colours: str
    goal: str | None = None
    """Its colours, held in the same way. None is the solved cube."""
    notes: list[Message] = []
    depth: int
    known: list[int] | None
    """The shortest solution so far, if it is within the request's limit."""
    nodes: int = 0
    """How many that depth should take."""

    @property
    def large(self) -> bool:
        return self.nodes > LARGE_NODES

    @property
    def stage(self) -> str:
        return f"depth {self.depth - 1} is ruled out; searching {self.depth}"

    def probe(self, context: Context) -> Branches:
        from puzzlebus_cube.whole import ida

        if self.known:
            note = f"{len(self.known)} turns, and none fewer than {self.depth}"
            context.best(_result(self), self.depth, note)
        context.progress(self.stage, ruled_out=self.depth - 1)
        root = ida.root(positions.position(journeys.to_solve(self.colours, self.goal)), self.depth)
        search = ida.prepare(self.request.metric, self.large, root, context)
        if search is None or context.stopped:
            return Branches()
        if self.nodes < 2 * PART_NODES:
            search.deepen(PART_NODES)
        parts = max(MIN_PARTS, min(self.nodes // PART_NODES, MAX_PARTS))
        while not search.over and len(search.nodes) < BRANCHES_A_PART * parts:
            search.widen()
        if search.over:
            return Branches(turns=search.solution, finished=True, nodes=search.expanded)
        return Branches(stacks=[search.nodes[first::parts].tobytes() for first in range(parts)])

    def absorb(self, findings: Sequence[Branches], context: Context) -> Self:
        if solutions := [finding.turns for finding in findings if finding.turns]:
            return self.model_copy(update={"known": solutions[0]})
        if not all(finding.is_over for finding in findings):
            return self
        metric = self.request.metric
        depth = self.depth + (2 if metric == "qtm" else 1)
        nodes = GROWTH[metric] * sum(finding.nodes for finding in findings)
        return self.model_copy(update={"depth": depth, "nodes": nodes})

    def conclude(self, left: Sequence[Branches], context: Context) -> Outcome | None:
        request = self.request
        was_stopped = any(not finding.stacks for finding in left)
        if self.known is not None:
            is_enough = not request.optimal and self.nodes > QUICK_NODES
            is_proven = self.depth >= len(self.known)
            return Done(_result(self)) if is_proven or is_enough or was_stopped else None
        if self.depth > (request.max_depth or 0):
            raise Unsolvable("no-solution-within", turns=request.max_depth, metric=request.metric)
        if was_stopped:
            raise OutOfTime("out-of-time-within", fewest=self.depth, most=request.max_depth).adding(
                lower_bound=self.depth
            )
        return None

    def deal(self, left: Sequence[Branches], context: Context) -> Round:
        metric, notice = self.request.metric, {"ruled_out": self.depth - 1}
        stacks = [stack for finding in left for stack in finding.stacks]
        parts = [SearchCubes(metric=metric, large=self.large, stack=stack) for stack in stacks]
        return Round(self.stage, parts, self, notice, lengthy=len(parts) == MAX_PARTS)


def search_part(part: SearchCubes, context: Context) -> Outcome:
    from puzzlebus_cube.whole import ida

    stack = np.frombuffer(part.stack, np.uint8).reshape(-1, ida.WIDTH)
    search = ida.prepare(part.metric, part.large, stack, context)
    if search is None or context.stopped:
        return Done(Branches(nodes=part.nodes))
    search.deepen(POLL_NODES)
    while context.running and not search.over:
        search.deepen(POLL_NODES)
    nodes = part.nodes + search.expanded
    if not search.over and not context.stopped:
        return Continue(part.model_copy(update={"stack": search.nodes.tobytes(), "nodes": nodes}))
    found = Branches(turns=search.solution, finished=search.over, nodes=nodes)
    return Done(found, decisive=search.solution is not None)


def check(request: CubeRequest, _: Context) -> None:
    journeys.goal_of(request, journeys.start_of(request))


def inspect(call: InspectCube, _: Context) -> Stickers:
    given = call if call.text is None else GivenCube.parse({reading.form_of(call.text): call.text})
    cube, fault, blamed = reading.cube(given), None, []
    try:
        cube.checked()
    except (BadInput, Unsolvable) as problem:
        fault, blamed = str(problem), problem.extensions.get("blamed", [])
    form = "scramble" if given.input is None else "input"
    return Stickers(
        colours=cube.colours, fault=fault, blamed=blamed, read_as=form, **noted(cube.notes)
    )


def solve(request: CubeRequest, context: Context) -> Outcome:
    start, metric = journeys.start_of(request), request.metric
    goal = journeys.goal_of(request, start)
    cube = journeys.to_solve(start.colours, goal.colours)
    limit = 1000 if request.max_depth is None else request.max_depth
    reach = min(0 if request.fast else meeting.REACH, limit)
    near = meeting.solve(positions.position(cube), metric, reach)
    depth = reach + 1
    if metric == "qtm":  # A quarter turn changes the corners' parity.
        depth += (depth + cubies.read(cube, cubies.CORNERS).odd) % 2
    known = positions.in_metric(two_phase.solve(cube), metric) if near is None else near
    insists = request.optimal or (len(known) > limit and not request.fast)
    if insists and not request.goal and (reverse := notation.undone(request.scramble or "")):
        known = min(known, positions.in_metric(reverse, metric), key=len)
    state = Deepen(
        request=request,
        colours=start.colours,
        goal=goal.colours,
        notes=start.notes + goal.notes,
        depth=depth,
        known=known if len(known) <= limit else None,
    )
    if request.fast and state.known is None:
        raise Unsolvable("fast-answer-too-long", turns=len(known), most=limit)
    if request.fast:
        return Done(_result(state))
    return state.conclude([], context) or state.run(context)


def _result(state: Deepen) -> CubeResult:
    turns = state.known or []
    steps = [np.array(list(state.colours))]
    for turn in turns:
        steps.append(steps[-1][TURNS[turn]])
    if "".join(steps[-1]) != (state.goal or reading.solved(state.colours)):
        raise Problem("internal", what="a solution does not reach its goal")
    return CubeResult(
        moves=" ".join(TURN_NAMES[turn] for turn in turns),
        length=len(turns),
        metric=state.request.metric,
        optimal=len(turns) <= state.depth,
        lower_bound=min(len(turns), state.depth),
        steps=["".join(step) for step in steps] if state.request.steps else None,
        **noted(state.notes),
    )
