"""How a job moves on. Anyone may ask that of it, at any time and any number of times."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from puzzlebus.runtime.events import Ending, Job, JobEnd, abridged, issued_at, job_url, new_id
from puzzlebus.runtime.jetstream.bus import BrokerAway, StoreFull
from puzzlebus.runtime.jetstream.envelopes import Envelope, pack, unpack
from puzzlebus.runtime.jetstream.feed import ACCEPTED, END, Feed, part_name
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.record import RECORD_LOST, Halt, PartResult, Record, Verdict
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Opening, Part, Place, Task
from puzzlebus.runtime.problems import Expired, Problem
from puzzlebus.runtime.work import Data, Done, plain

ENDED = "puzzlebus.metrics.ended"
HURRY_SECONDS = 1.0
"""How long after a halt or a deadline a round's parts may still wait for their turns."""
TRANSIT_SECONDS = 3
"""A task that was released so lately may be on its way to the queue, and not lost."""
_BATCH = 32

log = logging.getLogger(__name__)


class Course:
    def __init__(self, store: Store, job: Job) -> None:
        self.store, self.job = store, job
        self.record, self.feed = Record(store, job.id), Feed(store, job)
        self.limit = issued_at(job.id) + 1 + store.settings.job_limit
        """When the server's time for this job is up."""

    async def advance(self, *, reissue: bool = False) -> None:
        """Read the record, and do whatever follows from it and is not done yet.

        A stale read can only make this release a task too many, which finds its outcome on record,
        or one too few, which the watchdog's next call releases. That call has `reissue`: it also
        replaces a task that was released once, and is lost.
        """
        if verdict := await self.record.verdict():
            return await self._conclude(verdict, is_ours=False)
        # The queue first: a task that then leaves it has its outcome in the record.
        queued = await self.store.queues.places(self.job)
        await self.feed.ensure(ACCEPTED, self.job.event())
        if plan := await self.current_plan(queued):
            await self.feed.ensure(f"progress.round-{plan.number}", plan.announcement)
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
        """Queued or recorded, so that a reissued chain would double the one that is there."""
        queued = await self.store.queues.places(self.job)
        if any((place.round, place.who) == (part.round, part.who) for place in queued):
            return True
        return await self.feed.has(part_name(int(part.round), part.who))

    async def current_plan(self, queued: Sequence[Place]) -> Plan | None:
        return await self.record.latest_plan(max((int(p.round) for p in queued), default=0))

    async def _opening(self) -> Task:
        service = (await self.record.submission()).model.service
        return Task(job=self.job, service=service, role=Opening())

    async def _missing(self, plan: Plan, queued: Sequence[Place]) -> list[Task]:
        hurry = time.time() > await self.over_at(plan) + HURRY_SECONDS
        ours = [place for place in queued if int(place.round) == plan.number]
        # Counting parts is slow. It can wait while a task that will soon be over is queued.
        is_flowing = any(place.lane != "slices" for place in ours)
        if is_flowing and not hurry and not await self.has_last_part(plan):
            return []
        underway = {place.who for place in ours if place.lane == "first" or not hurry}
        due = plan.due(self.job, await self.feed.parts(plan.number), hurry)
        return [task for task in due if task.place.who not in underway]

    async def has_last_part(self, plan: Plan) -> bool:
        return await self.feed.has(part_name(plan.number, len(plan.parts) - 1))

    def own_deadline(self, plan: Plan | None) -> float | None:
        """From the job's `seconds`, which only a search has, and which its parts heed at once."""
        return plan.deadline if plan and plan.deadline and plan.deadline < self.limit else None

    async def over_at(self, plan: Plan) -> float:
        """From when a round's parts have only to say that they have stopped."""
        halt = await self.record.halt(plan.number)
        return halt.at if halt else self.own_deadline(plan) or math.inf

    async def record_part(self, number: int, index: int, done: Done) -> None:
        """The public event goes last, for a part counts from then on and is not done again."""
        name, result = part_name(number, index), plain(done.result)
        if done.shown and not done.decisive:
            await self.feed.append(name, self.job.part(number, index, result, shown=True))
            return
        proposed = PartResult(result=result, decisive=done.decisive)
        standing = await self.record.decide_result(number, index, proposed)
        if standing.decisive:
            await self.record.decide_halt(number, Halt(by=index, at=time.time()))
            await self._stop_workers()
        event = self.job.part(number, index, standing.result, shown=False)
        await self.feed.publish(name, Envelope(pack(event), withheld=True))

    async def part_results(self, plan: Plan) -> list[Data]:
        results: list[Data] = []
        for start in range(0, len(plan.parts), _BATCH):
            batch = range(len(plan.parts))[start : start + _BATCH]
            results += await asyncio.gather(*(self._part_result(plan.number, n) for n in batch))
        return results

    async def _part_result(self, number: int, index: int) -> Data:
        event = await self.feed.part(number, index)
        if event is None:
            raise Problem(RECORD_LOST)
        if event.withheld:
            return (await self.record.result(number, index)).result
        return await event.whole(self.store.objects)

    @asynccontextmanager
    async def failing_on_error(self) -> AsyncIterator[None]:
        """Any error but the broker's absence ends the job, for trying again would not help."""
        try:
            yield
        except BrokerAway:
            raise
        except Problem as problem:
            await self.finish("failed", problem=problem)
        except Exception as error:
            log.exception("job %s met an internal error", self.job.id)
            await self.finish("failed", problem=Problem(f"internal error: {error!r}"))

    async def finish(
        self, state: Ending, result: Data | None = None, problem: Problem | None = None
    ) -> Verdict:
        """End the job, unless it has ended. Without a result, it keeps its best so far."""
        try:
            end = self._end(state, result or await self._best(), problem)
            event = JobEnd.model_validate((await self.feed.seal(state, end)).data)
            proposed = Verdict(event=event, cleared=isinstance(problem, StoreFull))
            verdict, is_ours = await self.record.decide_end(proposed)
            if event.object and event.object != verdict.event.object:
                await self.store.objects.delete(event.object)
        except StoreFull as full:
            if state == "done":
                state, problem = "failed", full
            verdict, is_ours = await self._decide_in_full_store(self._end(state, None, problem))
        if is_ours:
            self._log(verdict)
        await self._conclude(verdict, is_ours)
        return verdict

    def _end(self, state: Ending, result: Data | None, problem: Problem | None) -> Data:
        return self.job.end(state, result, problem) | {"url": job_url(self.job.id)}

    async def _best(self) -> Data | None:
        with suppress(Expired):  # Its object is gone, which must not keep the job from ending.
            return await self.feed.best()
        return None

    async def _decide_in_full_store(self, end: Data) -> tuple[Verdict, bool]:
        proposed = Verdict(event=JobEnd.model_validate(end), cleared=True)
        with suppress(StoreFull):
            return await self.record.decide_end(proposed, reserve=True)
        if standing := await self.record.verdict():
            return standing, False
        # Both can be made again, should this process die before it has decided.
        await self.feed.erase_parts()
        await self.store.queues.drop(self.job)
        return await self.record.decide_end(proposed, reserve=True)

    def _log(self, verdict: Verdict) -> None:
        end = verdict.event
        reason = f": {end.error['detail']}" if end.error else ""
        level = logging.WARNING if verdict.cleared else logging.INFO
        log.log(level, "job %s %s%s", end.id, end.state, reason)

    async def _conclude(self, verdict: Verdict, is_ours: bool) -> None:
        """Publish the ending. Whoever decided it goes first, so that subscribers hear it once."""
        if verdict.erased:
            return await self.erase()
        if not is_ours and await self.feed.soon_has(END):
            return
        await self._stop_workers()
        if verdict.cleared:
            await self.feed.erase_parts()
            await self.record.erase_rounds()
        end = verdict.event
        if await self._publish_end(end):
            await self.store.bus.tell(ENDED, pack({"kind": end.kind, "state": end.state}))

    async def _publish_end(self, end: JobEnd) -> bool:
        data = end.model_dump(exclude_unset=True)
        with suppress(StoreFull):
            return await self.feed.publish(END, Envelope(pack(data), end.object))
        outline = abridged(end.state, data) if end.result else data
        return await self.feed.publish(END, Envelope(pack(outline), end.object), reserve=True)

    async def erase(self) -> None:
        """Of a job that has ended. The submission goes last, so that this can be asked for again."""
        end = JobEnd(id=self.job.id, kind=self.job.kind, state="cancelled")
        await self.record.erase(Verdict(event=end, erased=True))
        await self.store.queues.drop(self.job)
        await self.feed.erase()
        await self.record.erase_submission()

    async def erase_again(self) -> None:
        """For whoever has stored something for the job, and may have come after its erasure."""
        if (verdict := await self.record.verdict()) and verdict.erased:
            await self.erase()

    async def _stop_workers(self) -> None:
        await self.store.bus.nudge(f"stop.{self.job.id}")

    async def ending(self, verdict: Verdict) -> JobEnd:
        """With its whole result, however large."""
        if name := verdict.event.object:
            return JobEnd.model_validate(unpack(await self.store.objects.get(name)))
        return verdict.event
