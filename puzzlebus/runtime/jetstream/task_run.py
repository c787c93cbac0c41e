"""One delivery of one task: run its handler, record the outcome, and let the job advance."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from puzzlebus.runtime.jetstream.bus import BrokerAway, pause
from puzzlebus.runtime.jetstream.context import RemoteContext, Threads
from puzzlebus.runtime.jetstream.coordinator import JobCoordinator
from puzzlebus.runtime.jetstream.envelopes import pack
from puzzlebus.runtime.jetstream.job_events import STARTED, part_name
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Join, Opening, Packed, Part, Task
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.services import Service
from puzzlebus.runtime.work import Continue, Data, Done, Outcome, Round, Step, plain

TIMED = "puzzlebus.metrics.timed"

log = logging.getLogger(__name__)


class TaskRun:
    def __init__(self, store: Store, service: Service, core: Threads, task: Task, seq: int) -> None:
        self._store, self._service, self._core, self._task = store, service, core, task
        self._seq = seq
        self._coordinator = JobCoordinator(store, task.job)
        self._record, self._events = self._coordinator.record, self._coordinator.events

    async def run(self) -> None:
        async with self._coordinator.failing_on_error():
            if await self._record.outcome():
                return await self._coordinator.advance()
            match self._task.role:
                case Part() as part:
                    await self._do_part(part)
                case Opening() | Join() if await self._record.has_plan(self._task.round + 1):
                    await self._coordinator.advance()
                case Opening():
                    await self._open()
                case Join():
                    await self._join()

    async def _open(self) -> None:
        if rest := self._task.slice:
            return await self._lead(self._parse(rest.step), None, rest.deadline)
        job, limit = self._task.job, self._coordinator.limit
        request = (await self._record.submission()).parsed()
        log.info("job %s started: %s", job.id, job.kind)
        await self._events.append(STARTED, job.event(stage="started"))
        await self._lead(request, None, min(limit, time.time() + (request.time_limit or limit)))

    async def _join(self) -> None:
        plan = await self._record.plan(self._task.round)
        await self._lead(self._parse(plan.join), plan, plan.deadline)

    async def _lead(self, step: Step, before: Plan | None, deadline: float | None) -> None:
        """Runs a job's first step or a round's join. Either ends the job, or plans its next round."""
        parts = await self._coordinator.part_results(before) if before else []
        context = self._context(deadline, parts)
        outcome = await self._compute(step, context)
        # Time spent on preparing postpones it.
        deadline = context.deadline and min(context.deadline, self._coordinator.limit)
        match outcome:
            case Continue(rest):
                await self._coordinator.release([self._task.continued(rest, deadline)])
            case Done(result):
                await self._coordinator.finish("done", plain(result))
            case Round() as round_:
                await self._record.decide_plan(
                    Plan.for_round(self._task.job, round_, before, deadline)
                )
                await self._coordinator.advance()

    async def _do_part(self, part: Part) -> None:
        task, coordinator = self._task, self._coordinator
        plan, is_recorded = await asyncio.gather(
            self._record.plan(task.round), self._events.has(part_name(task.round, part.index))
        )
        if part.later and not task.slice:
            await coordinator.extend_chain(plan, task, part)
        if not is_recorded:
            step = self._parse(plan.parts[part.index])
            match await self._compute(step, self._context(plan.deadline)):
                case Continue(rest):
                    return await self._coordinator.release([task.continued(rest, plan.deadline)])
                case Done() as done if not await self._record.outcome():
                    await coordinator.record_part(task.round, part.index, done)
                case Round():
                    raise Problem("internal", what="a part cannot release a round")
        if await coordinator.has_last_part(
            plan
        ):  # The part that finishes last will advance the job.
            await coordinator.advance()

    def _parse(self, planned: Packed) -> Step:
        packed = self._task.slice.step if self._task.slice else planned
        return self._service.steps.parse(packed.name, packed.payload)

    def _context(self, deadline: float | None, parts: Sequence[Data] = ()) -> RemoteContext:
        return RemoteContext(self._store, self._core, self._coordinator, deadline, parts)

    async def _compute(self, step: Step, context: RemoteContext) -> Outcome:
        task, bus = self._task, self._store.bus
        starts = await self._record.count_start(task, self._seq)
        if starts > bus.settings.max_deliveries:
            raise Problem("part-stopped-workers", times=starts - 1)
        started = time.monotonic()
        async with bus.nudges(f"stop.{task.job.id}") as nudged:
            if await self._is_halted():
                context.stop.set()
            running = self._core.run(self._service.steps, step, context)
            running.add_done_callback(lambda _: nudged.set())
            while not running.done():
                await pause(nudged, 1)
                nudged.clear()
                if not running.done():
                    await self._pass_on_news(context)
        seconds, name = time.monotonic() - started, type(step).__name__
        log.debug("job %s, task %s: %s took %.3f s", task.job.id, task.name, name, seconds)
        await bus.tell(TIMED, pack({"service": task.service, "step": name, "seconds": seconds}))
        if context.abandoned.is_set():
            await self._coordinator.erase_again()
        return running.result()

    async def _is_halted(self) -> bool:
        task = self._task
        return isinstance(task.role, Part) and bool(await self._record.halt(task.round))

    async def _pass_on_news(self, context: RemoteContext) -> None:
        with suppress(BrokerAway):  # The handler's thread is still running, so wait for it.
            if await self._is_halted():
                context.stop.set()
            if await self._record.outcome():
                context.stop.set()
                context.abandoned.set()
