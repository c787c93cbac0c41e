"""A list of puzzles as one job: each puzzle is one part, which runs that puzzle's whole search.

The workers are busy with other puzzles, so a part does its search's rounds by itself, one step
after another. It yields its worker at the end of each slice, as any long step does.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from puzzlebus.runtime import services
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import (
    BadLine,
    Context,
    Continue,
    Data,
    Detached,
    Done,
    Model,
    Outcome,
    Round,
    SelfRunning,
    Step,
    plain,
)

MAX_LISTED = 1000


class _Named(Model):
    name: str
    payload: Data

    @classmethod
    def for_step(cls, step: Step) -> Self:
        return cls(name=type(step).__name__, payload=step.model_dump(exclude_unset=True))


class _ForOnePuzzle(Detached):
    """It has the part's deadline and slice. Only the list reports progress and results."""

    has_helpers = False

    def __init__(self, part: Context, results: Sequence[Data], is_halted: bool) -> None:
        super().__init__(part)
        self._part, self.parts, self._is_halted = part, results, is_halted

    @property
    def stopped(self) -> bool:
        return self._is_halted or self._part.stopped

    @property
    def running(self) -> bool:
        return self._part.running and not self._is_halted

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        with self._part.off_the_clock():
            yield


class Listed(SelfRunning):
    """One puzzle of a list. Each service that takes lists has a subclass."""

    line: int
    steps: list[_Named]
    """The parts that are left of a round, and then its join."""
    results: list[Data] = []
    is_halted: bool = False
    """One of the round's parts was decisive."""

    @classmethod
    def solving(cls, request: Step, line: int) -> Self:
        return cls(line=line, steps=[_Named.for_step(request)])

    def run(self, context: Context) -> Outcome:
        handlers = services.load(self.service).steps
        steps, results, is_halted = list(self.steps), list(self.results), self.is_halted
        while True:
            step, is_a_part = handlers.parse(steps[0].name, steps[0].payload), len(steps) > 1
            own = _ForOnePuzzle(context, () if is_a_part else results, is_a_part and is_halted)
            try:
                outcome = handlers(step, own)
            except Problem as problem:
                if problem.exit_status == Problem.exit_status:  # It is no fault of this puzzle.
                    raise
                return Done(BadLine(line=self.line, error=problem.details()), shown=True)
            match outcome:
                case Continue(rest):
                    steps[0] = _Named.for_step(rest)
                case Round(_, parts, join):
                    steps, results, is_halted = (
                        list(map(_Named.for_step, [*parts, join])),
                        [],
                        False,
                    )
                case Done(result, decisive) if is_a_part:
                    steps, is_halted = steps[1:], is_halted or decisive
                    results.append(plain(result))
                case Done(result):
                    return Done({"line": self.line, **plain(result)}, shown=True)
            if not (context.running or context.stopped):
                state = {"steps": steps, "results": results, "is_halted": is_halted}
                return Continue(self.model_copy(update=state))


class Gather(SelfRunning):
    """The join of a list."""

    @abstractmethod
    def result(self, answers: list[Data]) -> Data: ...

    def run(self, context: Context) -> Outcome:
        return Done(self.result(list(context.parts)))

    def after(self, parts: Sequence[Listed]) -> Round:
        return Round("solving the list", parts, self, lengthy=True)
