"""The loop that every long search uses: search a little, return the rest, and divide it again.

The first worker searches briefly before it splits the work, since most searches end at once. What
is left goes to a round of short parts. Each part returns its own unfinished branches, so the
workers stay evenly loaded however lopsided the tree is.
"""

import time
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, Self, TypeVar, cast

from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.work import Context, Done, Model, Outcome, Round, SelfRunning

PART_SECONDS, PARTS = 0.25, 32


class Finding(Model):
    """What a short spell of searching returns. Public events show only its numbers."""

    rest: Frontier | None = None

    @property
    def is_over(self) -> bool:
        return self.rest is None


F = TypeVar("F", bound=Finding)


class Part(SelfRunning, Generic[F]):
    @abstractmethod
    def search(self, context: Context) -> F:
        """Searches for one `stint`. If the job has stopped, it returns its branches untouched."""

    @abstractmethod
    def is_decisive(self, finding: F) -> bool:
        """Whether the round's other parts may stop."""

    def run(self, context: Context) -> Outcome:
        finding = self.search(context)
        return Done(finding, decisive=self.is_decisive(finding))


class Search(SelfRunning, Generic[F]):
    """All that a search has found so far. It is each round's join step, and `run` also starts it."""

    finding: ClassVar[type[Finding]]

    @abstractmethod
    def probe(self, context: Context) -> F:
        """Begin the search, or its next depth, and go on for a moment."""

    @abstractmethod
    def absorb(self, findings: Sequence[F], context: Context) -> Self:
        """A copy that also has these findings."""

    @abstractmethod
    def conclude(self, left: Sequence[F], context: Context) -> Outcome | None:
        """The answer, if the search is over. With no answer and nothing `left`, `probe` is called
        again."""

    @abstractmethod
    def deal(self, left: Sequence[F], context: Context) -> Round:
        """Parts for what these findings have left, with this search as their join."""

    def run(self, context: Context) -> Outcome:
        return self.go_on([cast(F, self.finding(**part)) for part in context.parts], context)

    def go_on(self, findings: Sequence[F], context: Context) -> Outcome:
        search = self
        while True:
            findings = findings or [search.probe(context)]
            search = search.absorb(findings, context)
            left = [finding for finding in findings if not finding.is_over]
            if outcome := search.conclude(left, context):
                return outcome
            if left:
                return search.deal(left, context)
            findings = []


def stint(context: Context, seconds: float | None = None) -> Iterator[None]:
    """Yields once for each call of a kernel, until a part's time is up or the job stops.

    It always yields once. The clock starts after that first call, which may have had to compile.
    """
    yield
    end = time.monotonic() + (PART_SECONDS if seconds is None else seconds)
    while time.monotonic() < end and not context.stopped:
        yield


def rests(findings: Sequence[Finding]) -> list[Frontier]:
    return [finding.rest for finding in findings if finding.rest]
