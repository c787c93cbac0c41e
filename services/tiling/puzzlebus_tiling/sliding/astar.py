"""A*, in plain Python, to be read: take the board with the least f = g + h, and add its moves."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Generic, TypeVar

from puzzlebus_tiling.sliding.heuristics import Estimate
from puzzlebus_tiling.sliding.puzzle import Puzzle, neighbours

State = TypeVar("State", bound=Hashable)


class AStar(Generic[State]):
    """The goal is wherever h is 0. Iterating yields the f of each state as it is expanded."""

    def __init__(
        self,
        start: State,
        moves: Callable[[State], Iterable[tuple[State, int]]],
        h: Callable[[State], int],
    ) -> None:
        self._start, self._moves, self._h = start, moves, h
        self.reached: dict[State, tuple[int, State | None]] = {start: (0, None)}
        """Each state's g, and the state before it."""
        self.route: list[State] = []

    def __iter__(self) -> Iterator[int]:
        ties = count(0, -1)  # Among equals the nearest to the goal goes first, and then the latest.
        frontier = [(self._h(self._start), self._h(self._start), next(ties), self._start)]
        while frontier:
            f, h, _, state = heappop(frontier)
            g = self.reached[state][0]
            if g + h < f:  # It has been reached by a shorter way since.
                continue
            if h == 0:
                return self._trace(state)
            yield f
            for after, cost in self._moves(state):
                if after not in self.reached or g + cost < self.reached[after][0]:
                    self.reached[after], h = (g + cost, state), self._h(after)
                    heappush(frontier, (g + cost + h, h, next(ties), after))

    def _trace(self, state: State) -> None:
        while (before := self.reached[state][1]) is not None:
            self.route.append(state)
            state = before
        self.route.reverse()

    def finish(self) -> list[State]:
        for _ in self:
            pass
        return self.route


def over_boards(puzzle: Puzzle, estimate: Estimate) -> AStar[bytes]:
    beside, home = neighbours(puzzle.width, puzzle.height), puzzle.home

    def moves(board: bytes) -> Iterator[tuple[bytes, int]]:
        blank = board.index(home)
        for cell in beside[blank]:
            after = bytearray(board)
            after[blank], after[cell] = board[cell], home
            yield bytes(after), 1

    return AStar(bytes(puzzle.board), moves, estimate)
