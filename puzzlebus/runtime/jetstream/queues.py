"""Tasks, and each service's two queues: `first` is always emptied before `bulk`."""

import asyncio
from collections.abc import Sequence
from itertools import count
from typing import Literal

from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.bus import LANES, TASKS, TIMEOUT, Bus
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.work import Data, Model, Step


class Packed(Model):
    service: str
    name: str
    payload: Data

    @classmethod
    def of(cls, step: Step) -> "Packed":
        # A handler can then tell a default from the same value given on purpose.
        payload = step.model_dump(exclude_unset=True)
        return cls(service=step.service, name=type(step).__name__, payload=payload)


class Task(Model):
    """A step, and its place in a job. Round 0 is the request; a round's join has no `part`."""

    version: Literal[1] = 1
    job: Job
    service: str
    step: Packed | None
    """Empty for a join, whose step is in its round's plan."""
    round: int = 0
    part: int | None = None
    slice: int = 0
    parts: int = 0
    join_service: str = ""
    released: int = 0
    """How many parts the job released in earlier rounds."""
    small: bool = False
    """The job is small so far, so these parts go before any other job's bulk."""
    deadline: float | None = None
    alarm: bool = False
    """No step at all: it ends the job at its deadline, if the parts are stuck behind other jobs'."""

    @property
    def lane(self) -> str:
        early = self.part is None or self.small or self.released + self.part == 0
        return "first" if early and not self.slice else "bulk"

    @property
    def name(self) -> str:
        role = "alarm" if self.alarm else "lead" if self.part is None else self.part
        return f"{self.job.id}.{self.round}.{role}.{self.slice}"


class Plan(Model):
    """A round as it was first released. A repeated step might have planned another."""

    parts: list[Packed]
    join: Packed
    announcement: Data
    head_start: int
    deadline: float | None


async def release(bus: Bus, tasks: Sequence[Task]) -> None:
    objects = Objects(bus)

    async def publish(task: Task) -> None:
        subject = f"puzzlebus.tasks.{task.service}.{task.lane}"
        body = await objects.wrap(task.model_dump())
        await bus.js.publish(subject, body, headers={"Nats-Msg-Id": task.name})

    for start in range(0, len(tasks), 64):
        batch = tasks[start : start + 64]
        await asyncio.gather(*map(publish, batch))
        for service in {task.service for task in batch}:
            await bus.nudge(f"tasks.{service}")


async def backlog(bus: Bus, service: str) -> int:
    """Tasks waiting or running. The stream's own count includes leftovers of broker crashes."""
    lanes = await asyncio.gather(*(bus.js.consumer_info(TASKS, f"{service}-{n}") for n in LANES))
    return sum((lane.num_pending or 0) + (lane.num_ack_pending or 0) for lane in lanes)


class Intake:
    """Takes one task at a time, without leaving a request open on either queue."""

    def __init__(self, bus: Bus, service: str) -> None:
        self._bus, self._service = bus, service
        self._inbox = bus.nats.new_inbox()
        self._replies: Subscription | None = None
        self._numbers = count()

    async def take(self) -> Msg | None:
        self._replies = self._replies or await self._bus.nats.subscribe(f"{self._inbox}.*")
        for lane in LANES:
            reply = f"{self._inbox}.{next(self._numbers)}"
            await self._bus.nats.publish(
                f"$JS.API.CONSUMER.MSG.NEXT.{TASKS}.{self._service}-{lane}",
                b'{"batch": 1, "no_wait": true}',
                reply,
            )
            # A task has a subject to acknowledge it on. The rest say "none", perhaps belatedly.
            while not (message := await self._replies.next_msg(TIMEOUT)).reply:
                if message.subject == reply:
                    break
            else:
                return message
        return None
