"""A round of parts, and which of its tasks are due.

A large round is never queued whole, or the jobs behind it would wait for all of it. Its parts form
a few chains, and whoever takes a part releases the next of its chain, to the back of the queue. So
jobs take turns, and yet every idle worker finds a part.
"""

from collections.abc import Set
from typing import Self

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.layout import Lane
from puzzlebus.runtime.jetstream.tasks import Join, Packed, Part, Task
from puzzlebus.runtime.work import Data, Model, Round

CHAINS = 4


class Plan(Model):
    """A round, as it was first planned. It is stored because a repeated step might plan it
    differently."""

    parts: list[Packed]
    join: Packed
    announcement: Data
    head_start: int
    deadline: float | None
    earlier: int = 0
    """How many parts the job had in earlier rounds."""
    lengthy: bool = False

    @classmethod
    def for_round(
        cls, job: Job, round_: Round, before: "Plan | None", deadline: float | None
    ) -> Self:
        return cls(
            parts=[Packed.from_step(part) for part in round_.parts],
            join=Packed.from_step(round_.join),
            announcement=job.released(before.number + 1 if before else 1, round_),
            head_start=round_.head_start,
            lengthy=round_.lengthy,
            deadline=deadline,
            earlier=before.earlier + len(before.parts) if before else 0,
        )

    @property
    def number(self) -> int:
        return int(self.announcement["round"])

    def due(self, job: Job, recorded: Set[int], hurry: bool) -> list[Task]:
        """The tasks that should be queued now. In a `hurry`, no part waits for its turn."""
        missing = [index for index in range(len(self.parts)) if index not in recorded]
        if not missing:
            return [Task(job=job, service=self.join.service, round=self.number, role=Join())]
        if hurry or self.earlier + len(self.parts) <= self.head_start:
            return [self._task(job, Part(index=index), first=True) for index in missing]
        heads = [index for index in missing if index < CHAINS or index - CHAINS in recorded]
        return [self._chained(job, index, first=self.earlier + index == 0) for index in heads]

    def after(self, task: Task, part: Part, hurry: bool) -> Task:
        """The next task of a chain. After a reissued task it is reissued too, since it may also be
        lost."""
        following = self._chained(task.job, part.index + CHAINS, first=hurry)
        return following.model_copy(update={"reissue": task.reissue})

    def _chained(self, job: Job, index: int, first: bool) -> Task:
        later = (len(self.parts) - 1 - index) // CHAINS
        return self._task(job, Part(index=index, later=later), first)

    def _task(self, job: Job, part: Part, first: bool) -> Task:
        lane: Lane = "slices" if self.lengthy else "bulk"
        return Task(
            job=job,
            service=self.parts[part.index].service,
            lane="first" if first else lane,
            round=self.number,
            role=part,
        )
