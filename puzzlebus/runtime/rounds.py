"""The one loop of every long search: search a little, return the rest, and deal it out again.

A search is tried first where it stands, since most end at once. What is then left goes to a round
of short parts. Each of those returns what it has left in turn, so the workers stay evenly loaded
however lopsided the tree is.
"""

import time
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, Self, TypeVar, cast

from puzzlebus.runtime.frontier import Frontier
from puzzlebus.runtime.work import Context, Done, Model, Outcome, Round, SelfRunning

PART_SECONDS, PARTS = 0.25, 32


class Finding(Model):
    """What a stretch of searching brings back. The public sees only its numbers."""

    rest: Frontier | None = None

    @property
    def is_over(self) -> bool:
        return self.rest is None


F = TypeVar("F", bound=Finding)


class Part(SelfRunning, Generic[F]):
    @abstractmethod
    def search(self, context: Context) -> F:
        """For one `stint`. If the job has stopped, hand the share back untouched."""

    @abstractmethod
    def is_decisive(self, finding: F) -> bool:
        """Whether the round's other parts may stop."""

    def run(self, context: Context) -> Outcome:
        finding = self.search(context)
        return Done(finding, decisive=self.is_decisive(finding))


class Search(SelfRunning, Generic[F]):
    """All that is known so far. It is the join of each round, and `run` also begins it."""

    finding: ClassVar[type[Finding]]

    @abstractmethod
    def probe(self, context: Context) -> F:
        """Begin the search, or its next depth, and go on for a moment."""

    @abstractmethod
    def absorb(self, findings: Sequence[F], context: Context) -> Self:
        """The search with these known too."""

    @abstractmethod
    def conclude(self, left: Sequence[F], context: Context) -> Outcome | None:
        """The answer, if it is due. With nothing `left` and no answer, it is probed again."""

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
    """A turn for each call of a kernel, for a part's time or until the job stops.

    There is always one, and the clock starts after it, for it may have had to compile.
    """
    yield
    end = time.monotonic() + (PART_SECONDS if seconds is None else seconds)
    while time.monotonic() < end and not context.stopped:
        yield


def rests(findings: Sequence[Finding]) -> list[Frontier]:
    return [finding.rest for finding in findings if finding.rest]
