"""Asking a worker directly: NATS request and reply, with no job and no events.

Until it answers, the worker keeps asking whether the caller is still there. So a caller can tell a
slow worker from a dead one, and a worker does nothing for a caller that has gone.

A large question is never stored, for it may be a photograph: the worker fetches it from the caller,
piece by piece. A large answer travels as an object, which the worker deletes afterwards.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Literal

from nats.aio.msg import Msg
from nats.errors import NoRespondersError
from nats.js.api import Header

from puzzlebus.runtime.events import Job
from puzzlebus.runtime.jetstream.bus import TIMEOUT, Bus
from puzzlebus.runtime.jetstream.envelopes import MAX_BODY, Envelope, pack, unpack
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
    async with _lent(store.bus, Inquiry(step=Packed.from_step(step), file=file)) as sent:
        try:
            async with asyncio.timeout(seconds):
                answer = await _Call(store, step.service, purpose, sent).answer()
        except TimeoutError:
            fault = Unavailable("call-too-slow", service=step.service, seconds=seconds)
            raise fault.adding(retryable=False) from None
    if answer.problem:
        raise Problem.from_details(answer.problem)
    return answer.result


@asynccontextmanager
async def _lent(bus: Bus, inquiry: Inquiry) -> AsyncIterator[Envelope]:
    """What to send: the question, or else where to fetch it for as long as the caller waits."""
    body = pack(inquiry.model_dump())
    if len(body) <= MAX_BODY:
        yield Envelope(body)
        return
    inbox, asked = bus.nats.new_inbox(), asyncio.Queue[Msg]()

    async def lend() -> None:
        while True:
            message = await asked.get()
            start = int(message.data)
            await bus.tell(message.reply, body[start : start + MAX_BODY])

    async with bus.hearing(inbox, asked.put_nowait):
        lending = asyncio.create_task(lend())
        try:
            yield Envelope(pack({"fetch": inbox, "size": len(body)}))
        finally:
            lending.cancel()


async def received(bus: Bus, message: Msg) -> Inquiry:
    """The worker's side of `_lent`."""
    sent = unpack(message.data)
    if "fetch" in sent:
        body = bytearray()
        for start in range(0, sent["size"], MAX_BODY):
            fetch = partial(bus.nats.request, sent["fetch"], b"%d" % start, TIMEOUT)
            body += (await bus.attempt(fetch)).data
        sent = unpack(bytes(body))
    return Inquiry.model_validate(sent)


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
                    envelope = Envelope.received(message.data, message.headers)
                    return Answer.model_validate(await envelope.whole(self._objects))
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
