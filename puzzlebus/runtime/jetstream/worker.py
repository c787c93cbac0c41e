"""A worker: one task at a time, on one core, until it is told to drain."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from nats.aio.msg import Msg

from puzzlebus.runtime import services
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.attempt import Attempt
from puzzlebus.runtime.jetstream.bus import TRANSIENT, Bus, pause, unpack
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.queues import Intake, Task

IDLE_SECONDS = 0.5
"""No nudge announces a dead worker's task, so an idle worker looks this often."""

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, bus: Bus, name: str) -> None:
        self._bus, self._name, self._service = bus, name, services.load(name)
        self._core = ThreadPoolExecutor(1, "task")

    async def run(self, draining: asyncio.Event) -> None:
        """Stops on a flag, after the task in hand: nats-py can swallow a cancellation."""
        while not self._bus.ready:
            if draining.is_set():
                return
            await asyncio.sleep(0.02)
        intake = Intake(self._bus, self._name)
        async with (
            calls.answering(self._bus, self._name, self._service),
            self._bus.nudges(f"tasks.{self._name}") as nudged,
        ):
            log.info("%s worker ready", self._name)
            while not draining.is_set():
                nudged.clear()
                try:
                    message = await intake.take() if self._bus.ready else None
                    await (self._work_on(message) if message else pause(nudged, IDLE_SECONDS))
                except TRANSIENT as error:
                    log.debug("the broker did not answer: %r", error)
                    await pause(draining, 0.1)

    async def _work_on(self, message: Msg) -> None:
        heartbeat = asyncio.create_task(self._beat(message))
        try:
            task = Task.model_validate(await Objects(self._bus).unwrap(unpack(message.data)))
            attempt = Attempt(self._bus, self._service, self._core, task)
            if not task.alarm:
                await attempt.make(message.metadata.num_delivered)
            elif later := await attempt.ring():
                return await message.nak(later)
        except TRANSIENT:
            raise
        except Exception:
            log.exception("dropped a task that cannot be read, on %s", message.subject)
        finally:
            heartbeat.cancel()
        await message.ack()

    async def _beat(self, message: Msg) -> None:
        while True:
            await asyncio.sleep(self._bus.settings.redelivery_seconds / 5)
            with suppress(*TRANSIENT):
                await message.in_progress()
