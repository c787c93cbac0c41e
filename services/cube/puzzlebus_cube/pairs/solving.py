"""One cube's way from its start to its goal, a slice of time at a time."""

from contextlib import suppress
from functools import cached_property
from itertools import count

from puzzlebus.geometry import undoing
from puzzlebus.messages.pattern import Cursor, PatternResult, Start
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_cube.grips import GRIPS
from puzzlebus_cube.pairs import checker, routes
from puzzlebus_cube.pairs.goals import Goal
from puzzlebus_cube.pairs.routes import Held
from puzzlebus_cube.patterns.checker import WrongAnswer


class Journey:
    def __init__(self, start: Start | None, goal: Goal) -> None:
        self.start, self.goal = start, goal
        self._behind = Held.of_algorithm(start.algorithm).route if start else []

    @cached_property
    def by_way_of_solved(self) -> Held:
        """Solves the cube, and then builds the pattern. That is longer, but needs no search."""
        grip, building = self.goal.from_solved()
        return Held(grip, routes.shortened(undoing(self._behind) + building))

    def shortest(self, cursor: Cursor, context: Context) -> Held | Cursor:
        """The shortest way, or else where to resume if the slice ends or the job stops first."""
        from puzzlebus_cube.pairs.meeting import MeetInTheMiddle

        search = MeetInTheMiddle(self._behind, self.goal)
        for depth in count(cursor.depth):
            if self.goal.is_in_a_table and depth >= len(self.by_way_of_solved.route):
                break
            branches = search.branches(depth)
            for number in range(cursor.branch if depth == cursor.depth else 0, len(branches)):
                if found := search.explore(depth, branches[number]):
                    return found
                if context.stopped or (search.has_repaid_its_index and not context.running):
                    return Cursor(depth=depth, branch=number + 1)
        return self.by_way_of_solved

    def result(self, way: Held) -> PatternResult:
        """Raises `WrongAnswer`, unless it replays."""
        hold = GRIPS[way.grip].hold
        whole = Held(way.grip, routes.shortened(self._behind + way.route)) if self.start else way
        front, back = checker.replay(self.start, hold, way.moves, whole.algorithm)
        if (front, back) != (self.goal.front, self.goal.back or back):
            raise WrongAnswer(f"the turns for {self.goal} do not make it")
        return PatternResult(
            front=front,
            back=back,
            hold=hold,
            moves=way.moves,
            algorithm=whole.algorithm,
            start=self.start,
        )

    def as_saved(self, moves: str) -> PatternResult | None:
        """None if these rotations and moves do not reach the goal."""
        with suppress(BadInput, WrongAnswer):
            return self.result(Held.of_algorithm(moves))
        return None
