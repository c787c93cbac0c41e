"""One delivery of one task: run its handler, record the outcome, release what follows."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Executor
from typing import Any, TypeVar

from puzzlebus.runtime.events import issued_at
from puzzlebus.runtime.jetstream import queues
from puzzlebus.runtime.jetstream.bus import Bus, pack, pause, persistently
from puzzlebus.runtime.jetstream.journal import Journal
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.queues import Packed, Plan, Task
from puzzlebus.runtime.problems import OutOfTime, Problem
from puzzlebus.runtime.services import Service
from puzzlebus.runtime.work import (
    Context,
    Continue,
    Data,
    Done,
    Model,
    Outcome,
    Request,
    Round,
    plain,
)

TIMED = "puzzlebus.metrics.timed"
GRACE_SECONDS = 10
"""How long after the server's limit a job may take to hand in its best answer."""
ALARM_SECONDS = 1.0

log = logging.getLogger(__name__)
T = TypeVar("T")


class RemoteContext(Context):
    """Used from a handler's thread; the event loop does the talking."""

    def __init__(
        self,
        bus: Bus,
        journal: Journal | None = None,
        deadline: float | None = None,
        parts: Sequence[Data] = (),
    ) -> None:
        super().__init__(deadline, parts)
        self._objects, self._journal = Objects(bus), journal
        self._loop = asyncio.get_running_loop()

    def _wait_for(self, attempt: Callable[[], Awaitable[T]]) -> T:
        return asyncio.run_coroutine_threadsafe(persistently(attempt), self._loop).result()

    def progress(self, stage: str, **facts: Any) -> None:
        if (journal := self._journal) and not self.stop.is_set():
            self._wait_for(lambda: journal.progress(journal.job.event(stage=stage, **facts)))

    def best(self, result: Model, score: float, note: str) -> None:
        if journal := self._journal:
            self._wait_for(lambda: journal.offer(journal.job.best(result, score, note)))

    def standing(self) -> Data | None:
        return self._wait_for(self._journal.best) if self._journal else None

    def upload(self, upload_id: str) -> bytes:
        return self._wait_for(lambda: self._objects.get(f"pictures/{upload_id}"))


class Attempt:
    def __init__(self, bus: Bus, service: Service, core: Executor, task: Task) -> None:
        self._bus, self._service, self._core, self._task = bus, service, core, task
        self._journal = Journal(bus, task.job)
        self._limit = issued_at(task.job.id) + 1 + bus.settings.job_limit

    async def make(self, deliveries: int) -> None:
        try:
            if await persistently(self._resume):
                return
            if deliveries > self._bus.settings.max_deliveries:
                raise Problem(f"a part of this job stopped its worker {deliveries - 1} times")
            if time.time() > self._limit + GRACE_SECONDS:
                seconds = self._bus.settings.job_limit
                raise OutOfTime(f"the job ran past this server's limit of {seconds:g} seconds")
            outcome = await self._compute()
            await persistently(lambda: self._record(outcome))
        except Problem as error:
            problem = error
            log.info("job %s failed: %s", self._task.job.id, problem)
            await persistently(lambda: self._journal.finish("failed", problem=problem))

    async def ring(self) -> float:
        """An alarm: how many seconds until it should be looked at again, or 0 if never."""
        if await self._journal.decision("end") or time.time() > self._limit:
            return 0
        if (early := (self._task.deadline or 0) + ALARM_SECONDS - time.time()) > 0:
            return min(early, 10)
        if not await self._journal.best():
            return ALARM_SECONDS
        await self._journal.finish("done")
        return 0

    async def _resume(self) -> bool:
        """If this task's outcome is on record, do only what follows from it."""
        task, journal = self._task, self._journal
        if task.round == 0:
            await journal.ensure("accepted", task.job.event())
        verdict, recorded = await asyncio.gather(
            journal.decision("end"),
            journal.decision(f"plan.{task.round + 1}")
            if task.part is None
            else journal.whole(f"part.{task.round}.{task.part}"),
        )
        if verdict:
            await journal.ensure("end", verdict["event"])
        elif recorded and task.part is None:
            await self._release(Plan.model_validate(recorded))
        elif recorded:
            await self._join_if_complete()
        return bool(verdict or recorded)

    async def _compute(self) -> Outcome:
        task = self._task
        packed, parts = await persistently(self._inputs)
        step = self._service.steps.parse(packed.name, packed.payload)
        if task.deadline is None and isinstance(step, Request):
            deadline = min(self._limit, time.time() + (step.time_limit or self._limit))
            task = self._task = task.model_copy(update={"deadline": deadline})
            await persistently(self._announce_start)
        context = RemoteContext(self._bus, self._journal, task.deadline, parts)
        started = time.monotonic()
        async with self._bus.nudges(f"stop.{task.job.id}") as nudged:
            if await persistently(self._halted):
                context.stop.set()
            running = asyncio.get_running_loop().run_in_executor(
                self._core, self._service.steps, step, context
            )
            running.add_done_callback(lambda _: nudged.set())
            while not running.done():
                await pause(nudged, 1)
                nudged.clear()
                if not running.done() and await persistently(self._must_stop):
                    context.stop.set()
        seconds = time.monotonic() - started
        log.debug("job %s: %s took %.3f s", task.name, packed.name, seconds)
        timing = {"service": task.service, "step": packed.name, "seconds": seconds}
        await self._bus.nats.publish(TIMED, pack(timing))
        return running.result()

    async def _announce_start(self) -> None:
        job = self._task.job
        log.info("job %s started: %s", job.id, job.kind)
        await self._journal.append("progress.started", job.event(stage="started"))

    async def _inputs(self) -> tuple[Packed, list[Data]]:
        task = self._task
        is_join = task.part is None and task.round > 0
        parts = await self._journal.part_results(task.round, task.parts) if is_join else []
        if task.step:
            return task.step, parts
        return Plan.parse(await self._journal.decision(f"plan.{task.round}")).join, parts

    async def _halted(self) -> bool:
        task = self._task
        return task.part is not None and bool(await self._journal.decision(f"halt.{task.round}"))

    async def _must_stop(self) -> bool:
        return await self._halted() or bool(await self._journal.decision("end"))

    async def _record(self, outcome: Outcome) -> None:
        task, journal = self._task, self._journal
        match outcome:
            case Continue(step):
                rest = {"step": Packed.of(step), "service": step.service, "slice": task.slice + 1}
                await queues.release(self._bus, [task.model_copy(update=rest)])
            case Done(result) if task.part is None:
                await journal.finish("done", plain(result))
                log.info("job %s finished", task.job.id)
            case Done(result, decisive):
                await self._record_part(plain(result), decisive)
            case Round() if task.part is None:
                plan = Plan(
                    parts=[Packed.of(part) for part in outcome.parts],
                    join=Packed.of(outcome.join),
                    announcement=task.job.released(task.round + 1, outcome),
                    head_start=outcome.head_start,
                    deadline=task.deadline,
                )
                standing, won = await journal.decide(f"plan.{task.round + 1}", plan.model_dump())
                await self._release(plan if won else Plan.model_validate(standing))
            case Round():
                raise Problem("a part cannot release a round")

    async def _record_part(self, result: Data, decisive: bool) -> None:
        task, journal = self._task, self._journal
        if await journal.decision("end"):
            return
        data = task.job.part(task.round, task.part or 0, result)
        # Halt only once the result that justifies it is on record.
        if await journal.append(f"part.{task.round}.{task.part}", data) and decisive:
            await journal.decide(f"halt.{task.round}", {"by": task.part})
            await journal.stop()
        await self._join_if_complete()

    async def _join_if_complete(self) -> None:
        task = self._task
        if await self._journal.parts_in(task.round, task.parts):
            join = {"service": task.join_service, "step": None, "part": None, "slice": 0}
            await queues.release(self._bus, [task.model_copy(update=join)])

    async def _release(self, plan: Plan) -> None:
        lead = self._task
        await self._journal.append(f"progress.round-{lead.round + 1}", plan.announcement)
        join = Task(
            job=lead.job,
            service=plan.join.service,
            step=None,
            round=lead.round + 1,
            parts=len(plan.parts),
            join_service=plan.join.service,
            released=lead.released + lead.parts,
            small=lead.released + lead.parts + len(plan.parts) <= plan.head_start,
            deadline=plan.deadline,
        )
        parts = [
            join.model_copy(update={"service": step.service, "step": step, "part": index})
            for index, step in enumerate(plan.parts)
        ]
        if lead.round == 0 and (plan.deadline or self._limit) < self._limit:
            await queues.release(self._bus, [join.model_copy(update={"alarm": True})])
        await queues.release(self._bus, parts or [join])
