"""Steps 2 and 3. A choice is a queen's column, and its depth is her row."""

from collections.abc import Sequence
from typing import Self

from puzzlebus.messages.queens import QueensRequest, QueensResult

from puzzlebus.runtime import rounds
from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.problems import Unsolvable
from puzzlebus.runtime.services import Offer
from puzzlebus.runtime.work import Context, Done, Outcome, Round


class Placings(rounds.Finding):
    count: int = 0


class PlaceQueens(rounds.Part[Placings]):
    service = "tiling"

    side: int
    frontier: Frontier

    def search(self, context: Context) -> Placings:
        path, branches, count = self.frontier.path, list(self.frontier.branches), 0
        for _ in rounds.stint(context):
            if not branches:
                return Placings(count=count)
            row, column, share = branches.pop()
            path = [*path[:row], column]
            count += len(path) == self.side
            free = [place for place in range(self.side) if _is_safe(path, place)]
            branches += [(row + 1, place, share / len(free)) for place in free]
        rest = Frontier(path=path, branches=branches) if branches else None
        return Placings(count=count, rest=rest)

    def is_decisive(self, finding: Placings) -> bool:
        return False


def _is_safe(path: list[int], place: int) -> bool:
    return all(abs(place - column) not in (0, len(path) - row) for row, column in enumerate(path))


class CountQueens(rounds.Search[Placings]):
    service, finding = "tiling", Placings

    side: int
    count: int = 0

    def probe(self, context: Context) -> Placings:
        return Placings(rest=Frontier.from_choices(list(range(self.side))))

    def absorb(self, findings: Sequence[Placings], context: Context) -> Self:
        return self.model_copy(update={"count": self.count + sum(f.count for f in findings)})

    def conclude(self, left: Sequence[Placings], context: Context) -> Outcome | None:
        if left and not context.stopped:
            return None
        return Done(QueensResult(count=self.count, complete=not left))

    def deal(self, left: Sequence[Placings], context: Context) -> Round:
        context.best(QueensResult(count=self.count, complete=False), self.count, "so far")
        frontiers = Frontier.deal(rounds.rests(left), rounds.PARTS)
        return Round("placing", [PlaceQueens(side=self.side, frontier=f) for f in frontiers], self)


def solve(request: QueensRequest, context: Context) -> Outcome:
    return CountQueens(side=request.side).run(context)


def check(request: QueensRequest, _: Context) -> None:
    if request.side in (2, 3):
        raise Unsolvable("no-room-for-queens", side=request.side)


offer = Offer(steps=[solve, PlaceQueens, CountQueens], checks=[check])
