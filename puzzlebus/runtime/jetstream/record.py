"""A job's private record: its request, its plans and its outcome.

Each is written once, and the first writer wins. So any step can be repeated after a crash, and the
repeat follows what the record says.
"""

import time
from typing import Self, TypeVar

from puzzlebus.runtime.events import Job, JobEnd, new_id
from puzzlebus.runtime.jetstream.envelopes import Envelope, pack, unpack
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.streams import Stored
from puzzlebus.runtime.jetstream.tasks import Task
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Data, Model, Request

M = TypeVar("M", bound=Model)


class Submission(Job):
    request: Data
    given: list[str] | None = None
    """The fields that the user gave; the rest are defaults. The first release did not say."""

    @classmethod
    def new(cls, job: Job, request: Request) -> Self:
        given = sorted(request.model_fields_set)
        return cls(**job.model_dump(), request=request.model_dump(), given=given)

    @property
    def job(self) -> Job:
        return Job(id=self.id, kind=self.kind, label=self.label)

    @property
    def model(self) -> type[Request]:
        return Request.kinds()[self.kind]

    def as_given(self) -> Data:
        given = self.request if self.given is None else self.given
        return {name: self.request[name] for name in given}

    def parsed(self) -> Request:
        return self.model.parse(self.as_given())


class PartResult(Model):
    result: Data
    decisive: bool


class Halt(Model):
    """A part was decisive, so the others of its round must stop."""

    by: int
    at: float = 0


class FinalOutcome(Model):
    """How the job ended. Rival endings are settled here, so that subscribers see only the winner."""

    event: JobEnd
    cleared: bool = False
    """The store was full, so the job gives back the room that its parts took."""
    erased: bool = False
    """All else of the job was erased. This stays, so that no late worker brings it back."""


class Rendered(Model):
    file: str


class _Claim(Model):
    by: str
    at: float


class Record:
    def __init__(self, store: Store, job_id: str) -> None:
        self._store, self._root = store, f"puzzlebus.state.{job_id}"

    async def submit(self, submission: Submission) -> bool:
        return (await self._decide("job", submission))[1]

    async def find_submission(self, *, expected: bool) -> Submission | None:
        return await self._read("job", Submission, expected)

    async def submission(self) -> Submission:
        return await self._require("job", Submission)

    async def decide_plan(self, plan: Plan) -> None:
        name = f"plan.{plan.number}"
        standing, _ = await self._decide(name, plan)
        self._store.remember(f"{self._root}.{name}", standing)

    async def has_plan(self, number: int) -> bool:
        return bool(await self._store.state.last(f"{self._root}.plan.{number}"))

    async def plan(self, number: int) -> Plan:
        if plan := await self._find_plan(number, expected=True):
            return plan
        raise Problem("record-lost")

    async def latest_plan(self, known: int) -> Plan | None:
        """Tries each round from a known one upwards, because a wildcard would search the whole
        stream."""
        latest = await self.plan(known) if known else None
        while plan := await self._find_plan(latest.number + 1 if latest else 1):
            latest = plan
        return latest

    async def _find_plan(self, number: int, expected: bool = False) -> Plan | None:
        return await self._store.plan(f"{self._root}.plan.{number}", expected)

    async def decide_result(self, number: int, index: int, result: PartResult) -> PartResult:
        return (await self._decide(f"result.{number}.{index}", result))[0]

    async def result(self, number: int, index: int) -> PartResult:
        return await self._require(f"result.{number}.{index}", PartResult)

    async def decide_halt(self, number: int, halt: Halt) -> None:
        await self._decide(f"halt.{number}", halt)

    async def halt(self, number: int) -> Halt | None:
        return await self._read(f"halt.{number}", Halt)

    async def decide_end(
        self, outcome: FinalOutcome, *, reserve: bool = False
    ) -> tuple[FinalOutcome, bool]:
        return await self._decide("end", outcome, reserve)

    async def outcome(self, *, expected: bool = False) -> FinalOutcome | None:
        return await self._read("end", FinalOutcome, expected)

    async def decide_file(self, key: str, rendered: Rendered) -> Rendered:
        return (await self._decide(f"file.{key}", rendered))[0]

    async def file(self, key: str) -> Rendered | None:
        return await self._read(f"file.{key}", Rendered)

    async def count_start(self, task: Task, seq: int) -> int:
        """How often this task has been started. The broker's count includes deliveries that never
        arrived."""
        number = 1
        while await self._claim(f"start.{task.name}-{seq}.{number}"):
            number += 1
        return number

    async def claim_release(self, task: Task) -> float | None:
        """When the task was released before. If it never was, the caller must release it."""
        earlier = await self._claim(f"release.{task.name}")
        return earlier.at if earlier else None

    async def _claim(self, name: str) -> _Claim | None:
        """Returns the earlier claim, if another process made one."""
        mine = _Claim(by=new_id(), at=time.time())
        standing, _ = await self._decide(name, mine)
        return None if standing == mine else standing

    async def erase_rounds(self) -> None:
        for name in ("result.>", "plan.*", "halt.*", "start.>", "release.>"):
            await self._store.erase(self._store.state, f"{self._root}.{name}")

    async def erase(self, marker: FinalOutcome) -> None:
        """Erases the files and the record, except the submission. The marker replaces the outcome."""
        store, end = self._store, f"{self._root}.end"
        while (last := await store.state.last(end)) and not _is_marker(last):
            sealed = Envelope(pack(marker.model_dump(exclude_unset=True)))
            await store.write(store.state, end, sealed, after=last.seq, reserve=True)
        async for stored in store.state.all(f"{self._root}.>"):
            envelope, name = Envelope.received(stored.body, stored.headers), stored.subject
            if name == f"{self._root}.job" or (name == end and _is_marker(stored)):
                continue
            if name.startswith(f"{self._root}.file."):
                await store.objects.delete(f"files/{envelope.data['file']}", shred=True)
            await store.discard(envelope, shred=True)
            await store.state.delete(stored.seq, shred=True)

    async def erase_submission(self) -> None:
        await self._store.erase(self._store.state, f"{self._root}.job", shred=True)

    async def _decide(self, name: str, proposed: M, reserve: bool = False) -> tuple[M, bool]:
        return await self._store.decide(f"{self._root}.{name}", proposed, reserve)

    async def _require(self, name: str, model: type[M]) -> M:
        if decision := await self._read(name, model, expected=True):
            return decision
        raise Problem("record-lost")

    async def _read(self, name: str, model: type[M], expected: bool = False) -> M | None:
        return await self._store.decision(f"{self._root}.{name}", model, expected)


def _is_marker(outcome: Stored) -> bool:
    return bool(unpack(outcome.body).get("erased"))


async def unfinished(store: Store) -> list[str]:
    """The id of every job that has no outcome."""

    async def having(name: str) -> set[str]:
        subjects = await store.state.subjects(f"puzzlebus.state.*.{name}")
        return {subject.split(".")[2] for subject in subjects}

    return sorted(await having("job") - await having("end"))
