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
from puzzlebus.runtime.jetstream.course import HURRY_SECONDS, Course
from puzzlebus.runtime.jetstream.envelopes import unpack
from puzzlebus.runtime.jetstream.feed import ACCEPTED, END, Feed
from puzzlebus.runtime.jetstream.intake import Intake
from puzzlebus.runtime.jetstream.layout import EVENTS, WATCHDOG
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Place
from puzzlebus.runtime.problems import OutOfTime, Unavailable

FIRST_LOOK_SECONDS = 2.0
"""From the second in a job's id. Until then its gateway may still be releasing the first task."""
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 10.0
LOOKS_A_SECOND = 20
"""Over all watchdogs. The broker hands out old reminders first, so more would starve new jobs'."""
GRACE_SECONDS = 10
"""How long after its time is up a job may take to hand in its answer."""
IDLE_SECONDS, SWEEP_SECONDS, SPARES_SECONDS = 0.25, 15, 60

log = logging.getLogger(__name__)


class Watchdog:
    def __init__(self, store: Store) -> None:
        self._store, self._bus = store, store.bus

    async def run(self) -> None:
        await self._bus.wait_ready()
        async with Intake(self._bus, EVENTS).opened() as intake:
            await asyncio.gather(
                self._repeat(partial(self._take_turn, intake)),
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
            except Exception as error:  # A reminder comes again, and other jobs need theirs.
                log.warning("the watchdog failed: %r", error)
                await asyncio.sleep(SHORTEST_WAIT)

    async def _take_turn(self, intake: Intake) -> None:
        if reminder := await intake.take(WATCHDOG):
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
            await Feed(self._store, job).ensure(ACCEPTED, job.event())

    async def _heed(self, reminder: Msg) -> None:
        course = Course(self._store, Job.model_validate(unpack(reminder.data)))
        if await course.feed.has(END):
            await self._store.queues.drop(course.job)
            return await self._bus.attempt(reminder.ack)
        too_early = issued_at(course.job.id) + FIRST_LOOK_SECONDS - time.time()
        wait = min(too_early, LONGEST_WAIT) if too_early > 0 else await _look_after(course)
        await self._bus.attempt(lambda: reminder.nak(wait))


async def _look_after(course: Course) -> float:
    """Returns how soon to look again."""
    async with course.failing_on_error():
        if await course.record.verdict():
            await course.advance()
            return SHORTEST_WAIT
        seconds = (await course.record.submission()).parsed().time_limit
        await course.store.queues.drop_dead(course.job)
        await course.advance(reissue=True)
        queued = await course.store.queues.places(course.job)
        plan = await course.current_plan(queued)
        await _enforce_limit(course, queued)
        if plan:
            await _enforce_seconds(course, plan, queued)
        return await _next_look(course, plan, seconds)
    return SHORTEST_WAIT


async def _next_look(course: Course, plan: Plan | None, seconds: float | None) -> float:
    """Later as a job grows older and as jobs crowd in, but soon after any deadline it has."""
    now = time.time()
    by_age = min((now - issued_at(course.job.id)) / 4, LONGEST_WAIT)
    if seconds and not plan:  # It may begin at any moment.
        by_age = min(by_age, seconds + HURRY_SECONDS)
    by_crowd = await course.store.watched() / LOOKS_A_SECOND
    deadline = course.own_deadline(plan)
    time_up = deadline + HURRY_SECONDS if deadline else course.limit
    return max(SHORTEST_WAIT, min(max(by_age, by_crowd), time_up - now))


async def _enforce_limit(course: Course, queued: Sequence[Place]) -> None:
    if (overdue := time.time() - course.limit) < 0:
        return
    limit = f"this server's limit of {course.store.settings.job_limit:g} seconds"
    for service in sorted({place.service for place in queued}):
        if not await calls.is_running(course.store.bus, service):
            raise Unavailable(f"no {service} worker is running, and the job has waited {limit}")
    if overdue > GRACE_SECONDS:
        raise OutOfTime(f"the job ran past {limit}")


async def _enforce_seconds(course: Course, plan: Plan, queued: Sequence[Place]) -> None:
    """A job whose own time is up ends with its best, even if every worker is busy elsewhere."""
    deadline = course.own_deadline(plan)
    if deadline is None or (overdue := time.time() - deadline) < HURRY_SECONDS:
        return
    is_joining = any(place.who == "join" for place in queued)
    is_answer_near = is_joining or await course.record.halt(plan.number)
    if (overdue > GRACE_SECONDS or not is_answer_near) and (best := await course.feed.best()):
        await course.finish("done", best)
