"""Solving a cube: BFS for a near one. Otherwise the two-phase search finds ever shorter answers, and
IDA* rules out ever longer ones, until the two meet or the request has had enough.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from puzzlebus import cubies
from puzzlebus.geometry import TURN_NAMES, TURNS, Bytes, merged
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
from puzzlebus.runtime.work import Context, Continue, Done, Outcome, Round, SelfRunning, Step
from puzzlebus.sentences import Message, noted
from puzzlebus_cube.whole import (
    each,
    journeys,
    listing,
    meeting,
    notation,
    positions,
    quick,
    reading,
)

if TYPE_CHECKING:
    from puzzlebus_cube.whole.coordinates import Size

GROWTH = {"htm": 13, "qtm": 88}
"""Each depth has about this many times the nodes of the depth before."""
POLL_NODES, PART_NODES = 20_000, 300_000
MIN_PARTS, MAX_PARTS, BRANCHES_A_PART = 8, 256, 16
QUICK_NODES, HOPELESS_NODES = 1_500_000, 600_000
"""Unless the request insists, the most for one depth: with a proof in reach, and without."""
GODS_NUMBER = {"htm": 20, "qtm": 26}
"""No cube needs more turns."""
PROVABLE = {"htm": 15, "qtm": 17}
"""A solution of so many turns takes a second or two to prove shortest."""
SHORTENING_NODES = 7_000_000
"""Of the two-phase search, where no proof is in reach: about two seconds."""
SHORTENING_SHARE = 0.5
"""Its nodes for each of IDA*'s next depth, which cost more. A shorter answer may spare that depth."""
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
    largest: bool = False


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
    found: int = quick.ANY_LENGTH
    """The length of the shortest solution so far, even if it is over the limit."""
    shortening: bytes = b""
    """The paused two-phase search."""
    shortened: int = 0
    """The nodes that it has had."""

    @property
    def position(self) -> Bytes:
        return positions.position(journeys.to_solve(self.colours, self.goal))

    @property
    def shortest(self) -> int:
        return self.found if self.known is None else len(self.known)

    @property
    def shortening_due(self) -> int:
        """How many nodes the two-phase search should have had by now."""
        request = self.request
        if self.shortest <= self.depth:
            return 0
        if request.optimal or (self.known is None and not request.fast):
            return max(quick.FAST_NODES, round(SHORTENING_SHARE * self.nodes))
        if self.shortest <= PROVABLE[request.metric]:
            return quick.FAST_NODES
        if request.seconds and request.max_depth is None and self.has_searched_enough:
            return quick.NO_LIMIT
        return quick.FAST_NODES if request.fast else SHORTENING_NODES

    @property
    def has_searched_enough(self) -> bool:
        """Whether IDA*'s next depth costs more than the request wants to spend."""
        is_near = self.shortest <= PROVABLE[self.request.metric] + 1
        is_costly = self.nodes > (QUICK_NODES if is_near else HOPELESS_NODES)
        return self.request.fast or (is_costly and not self.request.optimal)

    def knowing(self, turns: list[int]) -> Self:
        is_allowed = self.request.max_depth is None or len(turns) <= self.request.max_depth
        return self.model_copy(update={"found": len(turns), "known": turns if is_allowed else None})

    def offer(self, context: Context) -> None:
        if self.known:
            note = f"{len(self.known)} turns, and none fewer than {self.depth}"
            context.best(_result(self), 100 + self.depth - len(self.known), note)

    @property
    def large(self) -> bool:
        return self.nodes > LARGE_NODES

    @property
    def largest(self) -> bool:
        """Opening that table takes longer than the first depths do."""
        return self.request.largest_tables and self.depth > PROVABLE[self.request.metric]

    @property
    def stage(self) -> str:
        return f"depth {self.depth - 1} is ruled out; searching {self.depth}"

    def probe(self, context: Context) -> Branches:
        from puzzlebus_cube.whole import ida

        self.offer(context)
        context.progress(self.stage, ruled_out=self.depth - 1)
        root = ida.root(self.position, self.depth)
        search = ida.prepare(self.request.metric, _table_size(self), root, context)
        if search is None or context.stopped:
            return Branches()
        if self.nodes < 2 * PART_NODES:
            search.deepen(PART_NODES)
        parts = (
            max(MIN_PARTS, min(self.nodes // PART_NODES, MAX_PARTS)) if context.has_helpers else 1
        )
        while not search.over and len(search.nodes) < BRANCHES_A_PART * parts:
            search.widen()
        if search.over:
            return Branches(turns=search.solution, finished=True, nodes=search.expanded)
        return Branches(stacks=[search.nodes[first::parts].tobytes() for first in range(parts)])

    def absorb(self, findings: Sequence[Branches], context: Context) -> Self:
        if solutions := [finding.turns for finding in findings if finding.turns]:
            return self.knowing(solutions[0])
        if not all(finding.is_over for finding in findings):
            return self
        metric = self.request.metric
        depth = self.depth + (2 if metric == "qtm" else 1)
        nodes = GROWTH[metric] * sum(finding.nodes for finding in findings)
        return self.model_copy(update={"depth": depth, "nodes": nodes})

    def conclude(self, left: Sequence[Branches], context: Context) -> Outcome | None:
        request = self.request
        was_stopped = any(not finding.stacks for finding in left)
        if request.max_depth is not None and self.depth > request.max_depth and self.known is None:
            raise Unsolvable("no-solution-within", turns=request.max_depth, metric=request.metric)
        is_due = self.shortened < self.shortening_due and not left
        if self.shortest == quick.ANY_LENGTH or (is_due and not context.stopped):
            return Shorten(search=self).run(context)
        if self.known is not None:
            is_over = self.depth >= len(self.known) or was_stopped or context.stopped
            return Done(_result(self)) if is_over or self.has_searched_enough else None
        if request.fast:
            raise Unsolvable("fast-answer-too-long", turns=self.found, most=request.max_depth)
        if was_stopped:
            raise OutOfTime("out-of-time-within", fewest=self.depth, most=request.max_depth).adding(
                lower_bound=self.depth
            )
        return None

    def deal(self, left: Sequence[Branches], context: Context) -> Round:
        metric, notice = self.request.metric, {"ruled_out": self.depth - 1}
        stacks = [stack for finding in left for stack in finding.stacks]
        parts = [
            SearchCubes(metric=metric, large=self.large, largest=self.largest, stack=stack)
            for stack in stacks
        ]
        return Round(self.stage, parts, self, notice, lengthy=len(parts) == MAX_PARTS)


def _table_size(step: Deepen | SearchCubes) -> "Size":
    return "largest" if step.largest else "large" if step.large else "small"


class Shorten(SelfRunning):
    """Gives the two-phase search the nodes that are due, and then goes on with the proof."""

    service = "cube"

    search: Deepen

    def run(self, context: Context) -> Outcome:
        state = self.search
        search = quick.begin(state.position, state.request.metric, context, state.shortening)
        spent = search.nodes
        while state.shortest == quick.ANY_LENGTH or spent < state.shortening_due:
            until = spent + 5 * POLL_NODES
            if state.shortest < quick.ANY_LENGTH:
                until = min(until, state.shortening_due)
            if turns := search.shorter_than(state.shortest, until):
                state = state.knowing(turns)
                state.offer(context)
            # It stops early only if it has tried every first phase that could help.
            spent = search.nodes if turns or search.nodes >= until else quick.NO_LIMIT
            if not context.running and state.shortest < quick.ANY_LENGTH:
                break
        state = state.model_copy(update={"shortening": search.memory.tobytes(), "shortened": spent})
        if spent < state.shortening_due and not context.stopped:
            return Continue(Shorten(search=state))
        return state.conclude([], context) or state.go_on([], context)


def search_part(part: SearchCubes, context: Context) -> Outcome:
    from puzzlebus_cube.whole import ida

    stack = np.frombuffer(part.stack, np.uint8).reshape(-1, ida.WIDTH)
    search = ida.prepare(part.metric, _table_size(part), stack, context)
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
    if request.each:
        each.lines_of(request)
    else:
        journeys.goal_of(request, journeys.start_of(request))


def inspect(call: InspectCube, _: Context) -> Stickers:
    if call.text and listing.is_a_list(call.text):
        solved, listed = reading.either("").colours, len(listing.lines(call.text))
        return Stickers(colours=solved, fault=None, blamed=[], listed=listed, read_as="input")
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
    if request.each:
        return each.solve(request)
    start, metric = journeys.start_of(request), request.metric
    goal = journeys.goal_of(request, start)
    cube = journeys.to_solve(start.colours, goal.colours)
    limit = 1000 if request.max_depth is None else request.max_depth
    reach = min(quick.NEAR if request.fast or context.stopped else meeting.REACH, limit)
    near = meeting.solve(positions.position(cube), metric, reach)
    depth = reach + 1
    if metric == "qtm":  # A quarter turn changes the corners' parity.
        depth += (depth + cubies.read(cube, cubies.CORNERS).odd) % 2
    notes = start.notes + goal.notes
    state = Deepen(
        request=request,
        colours=start.colours,
        goal=goal.colours,
        notes=notes,
        depth=depth,
        known=None,
    )
    reverse = None if request.goal else notation.undone(request.scramble or "")
    if near is not None:
        state = state.knowing(near)
    elif reverse and (
        request.optimal or (len(reverse) <= limit < GODS_NUMBER[metric] and not request.fast)
    ):
        # The scramble backwards is a bound. Otherwise it is not the answer that a cuber wants.
        state = state.knowing(positions.in_metric(merged(reverse), metric))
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
