"""Sees that every accepted job ends, whatever is lost on the way. Every service runs one.

A job's `accepted` event is its own reminder: the watchdogs share one consumer of those events, and
hand each back, to come again later, until the job's `end` is public.
"""

import asyncio
import logging
import time

from nats.aio.msg import Msg

from puzzlebus.runtime.events import Job, issued_at
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.bus import BrokerAway
from puzzlebus.runtime.jetstream.course import HURRY_SECONDS, Course
from puzzlebus.runtime.jetstream.envelopes import unpack
from puzzlebus.runtime.jetstream.feed import END
from puzzlebus.runtime.jetstream.intake import Intake
from puzzlebus.runtime.jetstream.layout import EVENTS, WATCHDOG
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.problems import OutOfTime, Unavailable

FIRST_LOOK_SECONDS = 2.0
"""From the second in a job's id. Until then its gateway may still be releasing the first task."""
SHORTEST_WAIT, LONGEST_WAIT = 1.0, 10.0
GRACE_SECONDS = 10
"""How long after its time is up a job may take to hand in its answer."""
IDLE_SECONDS, SPARE_SECONDS = 0.25, 60

log = logging.getLogger(__name__)


class Watchdog:
    def __init__(self, store: Store) -> None:
        self._store, self._bus = store, store.bus
        self._spare_due = 0.0

    async def run(self) -> None:
        await self._bus.wait_ready()
        async with Intake(self._bus, EVENTS).opened() as intake:
            while not self._bus.is_lost:
                try:
                    await self._take_turn(intake)
                except BrokerAway:
                    await asyncio.sleep(IDLE_SECONDS)
                except Exception as error:  # The reminder comes again, and other jobs need theirs.
                    log.warning("the watchdog failed: %r", error)
                    await asyncio.sleep(IDLE_SECONDS)

    async def _take_turn(self, intake: Intake) -> None:
        self._bus.require()
        if time.monotonic() > self._spare_due:
            self._spare_due = time.monotonic() + SPARE_SECONDS
            await self._store.keep_spare()
        if reminder := await intake.take(WATCHDOG):
            await self._heed(reminder)
        else:
            await asyncio.sleep(IDLE_SECONDS)

    async def _heed(self, reminder: Msg) -> None:
        course = Course(self._store, Job.model_validate(unpack(reminder.data)))
        wait = issued_at(course.job.id) + FIRST_LOOK_SECONDS - time.time()
        if wait <= 0:
            wait = await _look_after(course)
        if await course.feed.has(END):
            await self._store.queues.drop(course.job)
            await self._bus.attempt(reminder.ack)
        else:
            await self._bus.attempt(lambda: reminder.nak(min(wait, LONGEST_WAIT)))


async def _look_after(course: Course) -> float:
    """Returns how soon to look again."""
    async with course.failing_on_error():
        if await course.record.verdict():
            await course.advance()
            return SHORTEST_WAIT
        submission = await course.record.submission()
        await course.store.queues.drop_dead(course.job)
        await course.advance()
        plan = await course.record.latest_plan()
        await _enforce_limit(course)
        if plan:
            await _enforce_seconds(course, plan)
        if plan and plan.deadline:
            return _wait(course, plan.deadline - time.time())
        return _wait(course, submission.parsed().time_limit)  # It may begin at any moment.
    return SHORTEST_WAIT


def _wait(course: Course, time_left: float | None) -> float:
    """Longer as a job grows older, but never far past the moment when its time is up."""
    now = time.time()
    waits = [(now - issued_at(course.job.id)) / 4, course.limit - now]
    if time_left is not None:
        waits.append(time_left + HURRY_SECONDS)
    return max(SHORTEST_WAIT, min(waits))


async def _enforce_limit(course: Course) -> None:
    if (overdue := time.time() - course.limit) < 0:
        return
    limit = f"this server's limit of {course.store.settings.job_limit:g} seconds"
    for service in sorted(
        {place.service for place in await course.store.queues.places(course.job)}
    ):
        if not await calls.is_running(course.store.bus, service):
            raise Unavailable(f"no {service} worker is running, and the job has waited {limit}")
    if overdue > GRACE_SECONDS:
        raise OutOfTime(f"the job ran past {limit}")


async def _enforce_seconds(course: Course, plan: Plan) -> None:
    """A job whose own time is up ends with its best, even if every worker is busy elsewhere."""
    if not plan.deadline or plan.deadline >= course.limit:
        return
    if (overdue := time.time() - plan.deadline) < HURRY_SECONDS:
        return
    is_joining = any(place.who == "join" for place in await course.store.queues.places(course.job))
    is_answer_near = is_joining or await course.record.halt(plan.number)
    if (overdue > GRACE_SECONDS or not is_answer_near) and (best := await course.feed.best()):
        await course.finish("done", best)
