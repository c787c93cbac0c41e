"""A worker: one task at a time, on one core, until it is told to drain."""

import asyncio
import logging
import time
from contextlib import suppress

from nats.aio.msg import Msg

from puzzlebus.runtime.jetstream.answering import Answerer
from puzzlebus.runtime.jetstream.bus import BrokerAway, pause
from puzzlebus.runtime.jetstream.context import Threads
from puzzlebus.runtime.jetstream.envelopes import Envelope
from puzzlebus.runtime.jetstream.layout import TASKS, Lane, queue_name
from puzzlebus.runtime.jetstream.pull_consumer import PullConsumer
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.task_run import TaskRun
from puzzlebus.runtime.jetstream.tasks import Task
from puzzlebus.runtime.services import Service
from puzzlebus.runtime.work import SLICE_SECONDS

IDLE_SECONDS = 0.5
"""Nothing announces that a dead worker's task is free again, so an idle worker polls this often."""

log = logging.getLogger(__name__)


class _Turns:
    """Picks a queue. `first` has priority. Slices are long and parts short, so those two share time
    equally."""

    def __init__(self) -> None:
        self._owed_to_bulk = 0.0

    @property
    def lanes(self) -> tuple[Lane, ...]:
        if self._owed_to_bulk >= 0:
            return "first", "bulk", "slices"
        return "first", "slices", "bulk"

    def spend(self, lane: Lane, seconds: float) -> None:
        owed = self._owed_to_bulk + {"first": 0, "bulk": -seconds, "slices": seconds}[lane]
        self._owed_to_bulk = max(-SLICE_SECONDS, min(owed, SLICE_SECONDS))


class Worker:
    def __init__(self, store: Store, name: str, service: Service) -> None:
        self._store, self._bus, self._name, self._service = store, store.bus, name, service
        self._core, self._turns = Threads(1, "task"), _Turns()

    async def run(self, draining: asyncio.Event) -> None:
        """Finishes its task, and then stops. It watches a flag, because nats-py can swallow a
        cancellation."""
        while not self._bus.ready:
            if draining.is_set():
                return
            await asyncio.sleep(0.02)
        async with (
            Answerer(self._store, self._name, self._service).answering(),
            PullConsumer(self._bus, TASKS).opened() as consumer,
            self._bus.nudges(f"tasks.{self._name}") as nudged,
        ):
            log.info("%s worker ready", self._name)
            while not draining.is_set():
                nudged.clear()
                try:
                    if not await self._take_turn(consumer):
                        await pause(nudged, IDLE_SECONDS)
                # The running task was not acknowledged, so the broker will redeliver it.
                except BrokerAway:
                    await pause(draining, 0.1)

    async def _take_turn(self, consumer: PullConsumer) -> bool:
        self._bus.require()
        for lane in self._turns.lanes:
            if message := await consumer.take(queue_name(self._name, lane)):
                started = time.monotonic()
                await self._work_on(message)
                self._turns.spend(lane, time.monotonic() - started)
                return True
        return False

    async def _work_on(self, message: Msg) -> None:
        heartbeat = asyncio.create_task(self._beat(message))
        try:
            envelope = Envelope.received(message.data, message.headers)
            task = Task.model_validate(await envelope.whole(self._store.objects))
            seq = message.metadata.sequence.stream
            await TaskRun(self._store, self._service, self._core, task, seq).run()
        except BrokerAway:
            raise
        except Exception as error:  # If a job needs this task, its watchdog will release another.
            log.warning("dropped the task %s: %.200r", message.subject, str(error))
        finally:
            heartbeat.cancel()
        await self._bus.attempt(message.ack)

    async def _beat(self, message: Msg) -> None:
        while True:
            await asyncio.sleep(self._bus.settings.heartbeat_seconds)
            with suppress(BrokerAway):
                await self._bus.attempt(message.in_progress)
