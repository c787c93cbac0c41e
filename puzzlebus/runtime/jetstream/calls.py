"""Asking a worker directly: NATS request and reply, with no job and no events.

Until it answers, the worker keeps asking whether the caller is still there. So a caller can tell a
slow worker from a dead one, and a worker does nothing for a caller that has gone.

A large question or answer travels as an object. Whoever stored it deletes it, even if the other
has left.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Literal

from nats.aio.msg import Msg
from nats.errors import NoRespondersError
from nats.js.api import Header

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.bus import TIMEOUT, Bus
from puzzlebus.runtime.jetstream.envelopes import Envelope
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.tasks import Packed
from puzzlebus.runtime.problems import Problem, Unavailable
from puzzlebus.runtime.work import Data, Model, Step

Purpose = Literal["call", "check", "file", "large-file"]

MAX_SILENCES = 3
"""Give up after so many workers have gone silent: the call itself may be what kills them."""
RESTART_SECONDS = 30
"""How long to wait for a worker to come back, if the only one died."""


class FileOrder(Model):
    job: Job
    name: str
    key: str
    """A digest of the file's name and its options."""


class LooseFile(Model):
    """Asks for a file of a result that has no job. It is returned as `content`, and not stored."""

    name: str
    result: Data


class Inquiry(Model):
    step: Packed
    file: FileOrder | LooseFile | None = None


class Answer(Model):
    result: Data = {}
    problem: Data | None = None


def subject(service: str, purpose: Purpose | Literal["ping"]) -> str:
    return f"puzzlebus.calls.{service}.{purpose}"


async def is_heard(bus: Bus, on: str) -> bool:
    """Whether anyone listens on a subject. One that is too busy to answer is still there."""

    async def knock() -> bool:
        try:
            await bus.nats.request(on, b"", TIMEOUT)
        except NoRespondersError:
            return False
        except TimeoutError:
            pass
        return True

    return await bus.attempt(knock)


async def is_running(bus: Bus, service: str) -> bool:
    return await is_heard(bus, subject(service, "ping"))


async def ask(
    store: Store,
    purpose: Purpose,
    step: Step,
    seconds: float,
    file: FileOrder | LooseFile | None = None,
) -> Data:
    async with _sealed(store, Inquiry(step=Packed.from_step(step), file=file)) as envelope:
        try:
            async with asyncio.timeout(seconds):
                answer = await _Call(store, step.service, purpose, envelope).answer()
        except TimeoutError:
            fault = Unavailable("call-too-slow", service=step.service, seconds=seconds)
            raise fault.adding(retryable=False) from None
    if answer.problem:
        raise Problem.from_details(answer.problem)
    return answer.result


@asynccontextmanager
async def _sealed(store: Store, inquiry: Inquiry) -> AsyncIterator[Envelope]:
    """Stores a large question whole, and deletes it afterwards, even if the caller is cancelled."""
    sealing = asyncio.create_task(Envelope.seal(inquiry.model_dump(), store.objects))

    async def discard() -> None:
        with suppress(Unavailable):  # It will expire.
            await store.discard(await sealing)

    try:
        yield await asyncio.shield(sealing)
    finally:
        await asyncio.shield(discard())


class _Call:
    def __init__(self, store: Store, service: str, purpose: Purpose, envelope: Envelope) -> None:
        self._bus, self._objects = store.bus, store.objects
        self._service, self._envelope = service, envelope
        self._subject, self._inbox = subject(service, purpose), store.bus.nats.new_inbox()
        self._heard = asyncio.Queue[Msg]()

    async def answer(self) -> Answer:
        silences, wait_until = 0, 0.0
        async with self._bus.hearing(self._inbox, self._heard.put_nowait):
            while silences < MAX_SILENCES:
                await self._bus.attempt(self._send)
                message = await self._listen()
                if message is None:
                    silences, wait_until = silences + 1, time.monotonic() + RESTART_SECONDS
                elif Header.STATUS not in (message.headers or {}):
                    # The worker keeps a large answer only for as long as this inbox is heard.
                    received = Envelope.received(message.data, message.headers)
                    return Answer.model_validate(await received.whole(self._objects))
                elif time.monotonic() < wait_until:  # The broker says that no worker is subscribed.
                    await asyncio.sleep(0.25)
                else:
                    raise Unavailable("no-worker", service=self._service)
        fault = Unavailable("call-fell-silent", service=self._service, times=silences)
        raise fault.adding(retryable=False)

    async def _send(self) -> None:
        envelope = self._envelope
        await self._bus.nats.publish(self._subject, envelope.body, self._inbox, envelope.headers)

    async def _listen(self) -> Msg | None:
        """Waits for the answer, for as long as the worker's heartbeats keep coming."""
        while True:
            try:
                async with asyncio.timeout(self._bus.settings.redelivery_seconds):
                    message = await self._heard.get()
            except TimeoutError:
                return None
            if not message.reply:
                return message
            await self._bus.tell(message.reply)
