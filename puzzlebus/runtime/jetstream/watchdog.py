"""Sees that every accepted job ends, whatever is lost on the way. Every service runs one.

A job's `accepted` event is its own reminder: the watchdogs share one consumer of those events, and
hand each back, to come again later, until the job's `end` is public.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from nats.aio.msg import Msg

from puzzlebus.runtime.events import Job, issued_at
from puzzlebus.runtime.jetstream import calls, record
from puzzlebus.runtime.jetstream.bus import BrokerAway
from puzzlebus.runtime.jetstream.coordinator import HURRY_SECONDS, JobCoordinator
from puzzlebus.runtime.jetstream.envelopes import unpack
from puzzlebus.runtime.jetstream.job_events import ACCEPTED, END, JobEvents
from puzzlebus.runtime.jetstream.layout import EVENTS, WATCHDOG
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.pull_consumer import PullConsumer
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Place
from puzzlebus.runtime.problems import OutOfTime, Unavailable

FIRST_LOOK_SECONDS = 2.0
"""Counted from the time in the job's id. Until then, its gateway may still be queueing it."""
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 10.0
LOOKS_A_SECOND = 20
"""For all watchdogs together. The broker redelivers old reminders first, so more would starve new
jobs."""
GRACE_SECONDS = 10
"""How long after its time is up a job may take to hand in its answer."""
IDLE_SECONDS, SWEEP_SECONDS, SPARES_SECONDS = 0.25, 15, 60

log = logging.getLogger(__name__)


class Watchdog:
    def __init__(self, store: Store) -> None:
        self._store, self._bus = store, store.bus

    async def run(self) -> None:
        await self._bus.wait_ready()
        async with PullConsumer(self._bus, EVENTS).opened() as consumer:
            await asyncio.gather(
                self._repeat(partial(self._take_turn, consumer)),
                self._repeat(self._store.queues.sweep, SWEEP_SECONDS),
                self._repeat(self._store.keep_spares, SPARES_SECONDS),
            )

    async def _repeat(self, duty: Callable[[], Awaitable[None]], rest: float = 0) -> None:
        while not self._bus.is_lost:
            try:
                self._bus.require()
                await duty()
                await asyncio.sleep(rest)
            except BrokerAway:
                await asyncio.sleep(IDLE_SECONDS)
            # This reminder will be redelivered. Carry on with the other jobs.
            except Exception as error:
                log.warning("the watchdog failed: %r", error)
                await asyncio.sleep(SHORTEST_WAIT)

    async def _take_turn(self, consumer: PullConsumer) -> None:
        if reminder := await consumer.take(WATCHDOG):
            await self._heed(reminder)
        elif EVENTS in self._bus.layout.found_missing:
            await self._restore_reminders()
            self._bus.layout.found_missing.discard(EVENTS)
        else:
            await asyncio.sleep(IDLE_SECONDS)

    async def _restore_reminders(self) -> None:
        """The stream of events was missing. It may have been deleted, under running jobs."""
        for job_id in await record.unfinished(self._store):
            job = (await record.Record(self._store, job_id).submission()).job
            await JobEvents(self._store, job).ensure(ACCEPTED, job.event())

    async def _heed(self, reminder: Msg) -> None:
        coordinator = JobCoordinator(self._store, Job.model_validate(unpack(reminder.data)))
        if await coordinator.events.has(END):
            await self._store.queues.drop(coordinator.job)
            return await self._bus.attempt(reminder.ack)
        too_early = issued_at(coordinator.job.id) + FIRST_LOOK_SECONDS - time.time()
        wait = min(too_early, LONGEST_WAIT) if too_early > 0 else await _look_after(coordinator)
        await self._bus.attempt(lambda: reminder.nak(wait))


async def _look_after(coordinator: JobCoordinator) -> float:
    """Returns how soon to look again."""
    async with coordinator.failing_on_error():
        if await coordinator.record.outcome():
            await coordinator.advance()
            return SHORTEST_WAIT
        seconds = (await coordinator.record.submission()).parsed().time_limit
        await coordinator.store.queues.drop_dead(coordinator.job)
        await coordinator.advance(reissue=True)
        queued = await coordinator.store.queues.places(coordinator.job)
        plan = await coordinator.current_plan(queued)
        await _enforce_limit(coordinator, queued)
        if plan:
            await _enforce_seconds(coordinator, plan, queued)
        return await _next_look(coordinator, plan, seconds)
    return SHORTEST_WAIT


async def _next_look(
    coordinator: JobCoordinator, plan: Plan | None, seconds: float | None
) -> float:
    """Later as a job grows older and as jobs crowd in, but soon after any deadline it has."""
    now = time.time()
    by_age = min((now - issued_at(coordinator.job.id)) / 4, LONGEST_WAIT)
    if seconds and not plan:  # It may begin at any moment.
        by_age = min(by_age, seconds + HURRY_SECONDS)
    by_crowd = await coordinator.store.watched() / LOOKS_A_SECOND
    deadline = coordinator.own_deadline(plan)
    time_up = deadline + HURRY_SECONDS if deadline else coordinator.limit
    return max(SHORTEST_WAIT, min(max(by_age, by_crowd), time_up - now))


async def _enforce_limit(coordinator: JobCoordinator, queued: Sequence[Place]) -> None:
    if (overdue := time.time() - coordinator.limit) < 0:
        return
    limit = coordinator.store.settings.job_limit
    for service in sorted({place.service for place in queued}):
        if not await calls.is_running(coordinator.store.bus, service):
            raise Unavailable("waited-for-a-worker", service=service, seconds=limit)
    if overdue > GRACE_SECONDS:
        raise OutOfTime("ran-past-the-limit", seconds=limit)


async def _enforce_seconds(
    coordinator: JobCoordinator, plan: Plan, queued: Sequence[Place]
) -> None:
    """A job whose own time is up ends with its best, even if every worker is busy elsewhere."""
    deadline = coordinator.own_deadline(plan)
    if deadline is None or (overdue := time.time() - deadline) < HURRY_SECONDS:
        return
    is_joining = any(place.who == "join" for place in queued)
    is_answer_near = is_joining or await coordinator.record.halt(plan.number)
    if (overdue > GRACE_SECONDS or not is_answer_near) and (
        best := await coordinator.events.best()
    ):
        await coordinator.finish("done", best)
