"""The tasks that wait or run. Nothing here is the only copy: a job's record can replace it all."""

import asyncio
from collections.abc import Sequence
from functools import partial

from nats.js import api

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.envelopes import Envelope
from puzzlebus.runtime.jetstream.layout import LANES, TASKS, queue_name
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.plans import CHAINS
from puzzlebus.runtime.jetstream.streams import Stored, Stream
from puzzlebus.runtime.jetstream.tasks import ANYWHERE, Place, Task


def _tasks_of(job: Job) -> str:
    return ANYWHERE._replace(job=job.id).subject


class Queues:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._stream, self._objects = bus, Stream(bus, TASKS), Objects(bus)

    async def add(self, tasks: Sequence[Task]) -> None:
        await asyncio.gather(*map(self._publish, tasks))
        for service in sorted({task.service for task in tasks}):
            await self._bus.nudge(f"tasks.{service}")

    async def _publish(self, task: Task) -> None:
        envelope = await Envelope.seal(task.model_dump(), self._objects)
        # No Nats-Msg-Id: once a stream has refused a message, a restarted node of a NATS 2.9
        # cluster applies some of its writes twice, and its replicas of a queue drift apart.
        headers = envelope.headers
        await self._bus.persist(
            partial(self._bus.js.publish, task.place.subject, envelope.body, headers=headers)
        )

    async def places(self, job: Job) -> list[Place]:
        return list(map(Place.from_subject, await self._stream.subjects(_tasks_of(job))))

    async def drop(self, job: Job) -> None:
        await self._stream.erase(_tasks_of(job))

    async def drop_dead(self, job: Job) -> None:
        """A broker's crash can leave a task that looks queued, but will never be delivered."""
        await self._drop_until_alive(_tasks_of(job))

    async def sweep(self) -> None:
        """Removes the tasks of any job that will never be delivered.

        After a crash, NATS 2.9 may wait for the acknowledgement of a task that is gone, until every
        older task is gone too. Until then, that queue's dead tasks look like live ones.
        """
        await self._drop_until_alive("puzzlebus.tasks.>")

    async def _drop_until_alive(self, subjects: str) -> None:
        async for task in self._stream.all(subjects):
            if await self._is_alive(task):
                return
            await self._stream.delete(task.seq)

    async def _is_alive(self, task: Stored) -> bool:
        if task.subject.count(".") != ANYWHERE.subject.count("."):
            return False  # Format 1. No queue delivers it, and `advance` replaces it.
        place = Place.from_subject(task.subject)
        return not _is_past(
            await self._stream.consumer(queue_name(place.service, place.lane)), task.seq
        )

    async def backlog(self, service: str) -> int:
        """Tasks that run, that wait, or that their chains have yet to release."""
        names = [queue_name(service, lane) for lane in LANES]
        queued = await asyncio.gather(*map(self._stream.unacknowledged, names))
        chains: dict[tuple[str, str, int], int] = {}
        bulk = ANYWHERE._replace(service=service, lane="bulk").subject
        for place in map(Place.from_subject, await self._stream.subjects(bulk)):
            chain, later = (place.job, place.round, int(place.who) % CHAINS), int(place.later)
            chains[chain] = min(later, chains.get(chain, later))
        return sum(queued) + sum(chains.values())


def _is_past(queue: api.ConsumerInfo, seq: int) -> bool:
    """The queue has delivered this task, and waits for no acknowledgement of it."""
    delivered = queue.delivered.stream_seq if queue.delivered else 0
    acknowledged = queue.ack_floor.stream_seq if queue.ack_floor else 0
    return seq <= delivered and (seq <= acknowledged or not queue.num_ack_pending)
