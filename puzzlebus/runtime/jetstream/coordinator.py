"""Moves a job to its next step. Any process may do so, at any time and any number of times."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from puzzlebus.runtime.events import Ending, Job, JobEnd, abridged, issued_at, job_url, new_id
from puzzlebus.runtime.jetstream.bus import BrokerAway, StoreFull
from puzzlebus.runtime.jetstream.envelopes import Envelope, pack, unpack
from puzzlebus.runtime.jetstream.job_events import ACCEPTED, END, JobEvents, part_name
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.record import FinalOutcome, Halt, PartResult, Record
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Opening, Part, Place, Task
from puzzlebus.runtime.problems import Expired, Problem
from puzzlebus.runtime.work import Data, Done, plain

ENDED = "puzzlebus.metrics.ended"
HURRY_SECONDS = 1.0
"""After a halt or a deadline, parts that have waited this long go to the front of the queue."""
TRANSIT_SECONDS = 3
"""A task that was released this recently may still be on its way to the queue."""
_BATCH = 32

log = logging.getLogger(__name__)


class JobCoordinator:
    def __init__(self, store: Store, job: Job) -> None:
        self.store, self.job = store, job
        self.record, self.events = Record(store, job.id), JobEvents(store, job)
        self.limit = issued_at(job.id) + 1 + store.settings.job_limit
        """When the server's time for this job is up."""

    async def advance(self, *, reissue: bool = False) -> None:
        """Read the record, and do whatever follows from it and is not done yet.

        A stale read can only make this release a task too many, which finds its outcome on record,
        or one too few, which the watchdog's next call releases. That call has `reissue`: it also
        replaces a task that was released once, and is lost.
        """
        if outcome := await self.record.outcome():
            return await self._conclude(outcome, is_ours=False)
        # Read the queue before the record. A task that leaves the queue in between is then in the
        # record.
        queued = await self.store.queues.places(self.job)
        await self.events.ensure(ACCEPTED, self.job.event())
        if plan := await self.current_plan(queued):
            await self.events.ensure(f"progress.round-{plan.number}", plan.announcement)
            missing = await self._missing(plan, queued)
        else:
            missing = [] if queued else [await self._opening()]
        await self.release(missing, reissue=reissue)

    async def release(self, tasks: Sequence[Task], *, reissue: bool = False) -> None:
        """Queue each task that nobody has released before."""
        for start in range(0, len(tasks), _BATCH):
            batch = tasks[start : start + _BATCH]
            claimed = await asyncio.gather(*(self._claim(task, reissue) for task in batch))
            await self.store.queues.add([task for task in claimed if task])

    async def _claim(self, task: Task, reissue: bool) -> Task | None:
        released_at = await self.record.claim_release(task)
        if released_at is None:
            return task
        if reissue and abs(time.time() - released_at) > TRANSIT_SECONDS:
            return task.model_copy(update={"reissue": new_id()[-8:]})
        return None

    async def extend_chain(self, plan: Plan, task: Task, part: Part) -> None:
        following = plan.after(task, part, hurry=time.time() > await self.over_at(plan))
        if not (task.reissue and await self._is_in_hand(following.place)):
            await self.release([following])

    async def _is_in_hand(self, part: Place) -> bool:
        """Whether the part is queued or finished. If so, releasing it again would start a second
        chain."""
        queued = await self.store.queues.places(self.job)
        if any((place.round, place.who) == (part.round, part.who) for place in queued):
            return True
        return await self.events.has(part_name(int(part.round), part.who))

    async def current_plan(self, queued: Sequence[Place]) -> Plan | None:
        return await self.record.latest_plan(max((int(p.round) for p in queued), default=0))

    async def _opening(self) -> Task:
        service = (await self.record.submission()).model.service
        return Task(job=self.job, service=service, role=Opening())

    async def _missing(self, plan: Plan, queued: Sequence[Place]) -> list[Task]:
        hurry = time.time() > await self.over_at(plan) + HURRY_SECONDS
        ours = [place for place in queued if int(place.round) == plan.number]
        # Counting finished parts is slow, so skip it while a short task is still queued.
        is_flowing = any(place.lane != "slices" for place in ours)
        if is_flowing and not hurry and not await self.has_last_part(plan):
            return []
        underway = {place.who for place in ours if place.lane == "first" or not hurry}
        due = plan.due(self.job, await self.events.parts(plan.number), hurry)
        return [task for task in due if task.place.who not in underway]

    async def has_last_part(self, plan: Plan) -> bool:
        return await self.events.has(part_name(plan.number, len(plan.parts) - 1))

    def own_deadline(self, plan: Plan | None) -> float | None:
        """The deadline that a search's `seconds` set, if it comes before the server's own limit."""
        return plan.deadline if plan and plan.deadline and plan.deadline < self.limit else None

    async def over_at(self, plan: Plan) -> float:
        """The time after which a round's parts stop at once, without searching."""
        halt = await self.record.halt(plan.number)
        return halt.at if halt else self.own_deadline(plan) or math.inf

    async def record_part(self, number: int, index: int, done: Done) -> None:
        """The event is published last, because a part with an event counts as done."""
        name, result = part_name(number, index), plain(done.result)
        if done.shown and not done.decisive:
            await self.events.append(name, self.job.part(number, index, result, shown=True))
            return
        proposed = PartResult(result=result, decisive=done.decisive)
        standing = await self.record.decide_result(number, index, proposed)
        if standing.decisive:
            await self.record.decide_halt(number, Halt(by=index, at=time.time()))
            await self._stop_workers()
        event = self.job.part(number, index, standing.result, shown=False)
        await self.events.publish(name, Envelope(pack(event), withheld=True))

    async def part_results(self, plan: Plan) -> list[Data]:
        results: list[Data] = []
        for start in range(0, len(plan.parts), _BATCH):
            batch = range(len(plan.parts))[start : start + _BATCH]
            results += await asyncio.gather(*(self._part_result(plan.number, n) for n in batch))
        return results

    async def _part_result(self, number: int, index: int) -> Data:
        event = await self.events.part(number, index)
        if event is None:
            raise Problem("record-lost")
        if event.withheld:
            return (await self.record.result(number, index)).result
        return await event.whole(self.store.objects)

    @asynccontextmanager
    async def failing_on_error(self) -> AsyncIterator[None]:
        """Any error but a broker outage fails the job, because a retry would meet it again."""
        try:
            yield
        except BrokerAway:
            raise
        except Problem as problem:
            await self.finish("failed", problem=problem)
        except Exception as error:
            log.exception("job %s met an internal error", self.job.id)
            await self.finish("failed", problem=Problem("internal", what=repr(error)))

    async def finish(
        self, state: Ending, result: Data | None = None, problem: Problem | None = None
    ) -> FinalOutcome:
        """End the job, unless it has ended. Without a result, it keeps its best so far."""
        try:
            end = self._end(state, result or await self._best(), problem)
            event = JobEnd.model_validate((await self.events.seal(state, end)).data)
            proposed = FinalOutcome(event=event, cleared=isinstance(problem, StoreFull))
            outcome, is_ours = await self.record.decide_end(proposed)
            if event.object and event.object != outcome.event.object:
                await self.store.objects.delete(event.object)
        except StoreFull as full:
            if state == "done":
                state, problem = "failed", full
            outcome, is_ours = await self._decide_in_full_store(self._end(state, None, problem))
        if is_ours:
            self._log(outcome)
        await self._conclude(outcome, is_ours)
        return outcome

    def _end(self, state: Ending, result: Data | None, problem: Problem | None) -> Data:
        return self.job.end(state, result, problem) | {"url": job_url(self.job.id)}

    async def _best(self) -> Data | None:
        with suppress(Expired):  # Its object is gone, which must not keep the job from ending.
            return await self.events.best()
        return None

    async def _decide_in_full_store(self, end: Data) -> tuple[FinalOutcome, bool]:
        proposed = FinalOutcome(event=JobEnd.model_validate(end), cleared=True)
        with suppress(StoreFull):
            return await self.record.decide_end(proposed, reserve=True)
        if standing := await self.record.outcome():
            return standing, False
        # Free some room. If this process dies now, the parts and the tasks are simply redone.
        await self.events.erase_parts()
        await self.store.queues.drop(self.job)
        return await self.record.decide_end(proposed, reserve=True)

    def _log(self, outcome: FinalOutcome) -> None:
        end = outcome.event
        reason = f": {end.error['detail']}" if end.error else ""
        level = logging.WARNING if outcome.cleared else logging.INFO
        log.log(level, "job %s %s%s", end.id, end.state, reason)

    async def _conclude(self, outcome: FinalOutcome, is_ours: bool) -> None:
        """Publishes the end. Others give way to the process that decided it, so that it is sent once."""
        if outcome.erased:
            return await self.erase()
        if not is_ours and await self.events.soon_has(END):
            return
        await self._stop_workers()
        if outcome.cleared:
            await self.events.erase_parts()
            await self.record.erase_rounds()
        end = outcome.event
        if await self._publish_end(end):
            await self.store.bus.tell(ENDED, pack({"kind": end.kind, "state": end.state}))

    async def _publish_end(self, end: JobEnd) -> bool:
        data = end.model_dump(exclude_unset=True)
        with suppress(StoreFull):
            return await self.events.publish(END, Envelope(pack(data), end.object))
        outline = abridged(end.state, data) if end.result else data
        return await self.events.publish(END, Envelope(pack(outline), end.object), reserve=True)

    async def erase(self) -> None:
        """Erases a job that has ended. The submission goes last, so that a failed erasure can be
        repeated."""
        end = JobEnd(id=self.job.id, kind=self.job.kind, state="cancelled")
        await self.record.erase(FinalOutcome(event=end, erased=True))
        await self.store.queues.drop(self.job)
        await self.events.erase()
        await self.record.erase_submission()

    async def erase_again(self) -> None:
        """Call this after storing something for a job, in case the job was erased meanwhile."""
        if (outcome := await self.record.outcome()) and outcome.erased:
            await self.erase()

    async def _stop_workers(self) -> None:
        await self.store.bus.nudge(f"stop.{self.job.id}")

    async def ending(self, outcome: FinalOutcome) -> JobEnd:
        """The job's end, with a large result fetched from the object store."""
        if name := outcome.event.object:
            return JobEnd.model_validate(unpack(await self.store.objects.get(name)))
        return outcome.event
