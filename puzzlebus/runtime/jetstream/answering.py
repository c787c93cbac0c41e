"""A worker's side of `calls`. Each purpose has its own slots, so a slow PDF delays no preview."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

from nats.aio.msg import Msg

from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.bus import BrokerAway, StoreFull
from puzzlebus.runtime.jetstream.calls import Answer, FileOrder, Inquiry, LooseFile, Purpose
from puzzlebus.runtime.jetstream.context import RemoteContext, Threads
from puzzlebus.runtime.jetstream.coordinator import JobCoordinator
from puzzlebus.runtime.jetstream.envelopes import Envelope, pack
from puzzlebus.runtime.jetstream.record import Rendered
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.problems import Expired, Problem
from puzzlebus.runtime.services import Service
from puzzlebus.runtime.work import Data, Step

PLACES: dict[Purpose, int] = {"call": 2, "check": 6, "file": 2, "large-file": 1}

log = logging.getLogger(__name__)


class Answerer:
    def __init__(self, store: Store, name: str, service: Service) -> None:
        self._store, self._bus, self._name, self._service = store, store.bus, name, service
        self._places = {purpose: asyncio.Semaphore(count) for purpose, count in PLACES.items()}
        self._threads = Threads(sum(PLACES.values()), "call")
        self._in_hand: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def answering(self) -> AsyncIterator[None]:
        """On exit it stops taking calls, and finishes those that it has."""
        bus, name = self._bus, self._name
        async with AsyncExitStack() as subscriptions:
            for purpose in PLACES:
                hearing = bus.hearing(
                    calls.subject(name, purpose), partial(self._take, purpose), name
                )
                await subscriptions.enter_async_context(hearing)
            async with bus.hearing(calls.subject(name, "ping"), self._pong, name):
                yield
        await asyncio.gather(*self._in_hand)

    def _pong(self, message: Msg) -> None:
        if message.reply:
            self._start(self._bus.tell(message.reply))

    def _take(self, purpose: Purpose, message: Msg) -> None:
        if message.reply:
            self._start(self._serve(purpose, message))

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._in_hand.add(task)
        task.add_done_callback(self._in_hand.discard)

    async def _serve(self, purpose: Purpose, message: Msg) -> None:
        heartbeat = asyncio.create_task(self._beat(message.reply))
        try:
            with suppress(BrokerAway):  # The caller gets no heartbeat, and asks again.
                async with self._places[purpose]:
                    if not await calls.is_heard(self._bus, message.reply):
                        return log.debug("dropped a %s that nobody waits for", purpose)
                    answer = await self._answer(purpose, message)
                await self._bus.tell(message.reply, answer.body, answer.headers)
                if answer.object:
                    await self._beat(message.reply)  # Until the caller has read it, or has left.
                    # A large file of a small result is a copy of the user's photograph.
                    await self._store.discard(answer, shred=purpose == "file")
        finally:
            heartbeat.cancel()

    async def _beat(self, caller: str) -> None:
        while True:
            await asyncio.sleep(self._bus.settings.heartbeat_seconds)
            with suppress(BrokerAway):
                if not await calls.is_heard(self._bus, caller):
                    return

    async def _answer(self, purpose: Purpose, message: Msg) -> Envelope:
        objects = self._store.objects
        try:
            inquiry = await calls.received(self._bus, message)
            answer = Answer(result=await self._result(purpose, inquiry))
            return await Envelope.seal(answer.model_dump(), objects)
        except BrokerAway:
            raise
        except Problem as error:
            problem = error
        except Exception as error:
            log.exception("a call cannot be answered")
            problem = Problem("internal", what=repr(error))
        return Envelope(pack(Answer(problem=problem.details()).model_dump()))

    async def _result(self, purpose: Purpose, inquiry: Inquiry) -> Data:
        service, name, payload = self._service, inquiry.step.name, inquiry.step.payload
        context = RemoteContext(self._store, self._threads)
        if order := inquiry.file:
            request = service.files.parse(name, payload)
            if isinstance(order, LooseFile):
                asked = request, order.result, order.name, context
                return {"content": await self._threads.run(service.files, *asked)}
            return (await self._render(request, order, context)).model_dump()
        if purpose == "call":
            call = service.calls.parse(name, payload)
            return (await self._threads.run(service.calls, call, context)).model_dump()
        if name in service.checks:
            await self._threads.run(service.checks, service.checks.parse(name, payload), context)
        return {}

    async def _render(self, request: Step, order: FileOrder, context: RemoteContext) -> Rendered:
        """The worker stores the file itself, so that it is kept even if its caller has left."""
        coordinator = JobCoordinator(self._store, order.job)
        if rendered := await coordinator.record.file(order.key):
            return rendered
        outcome = await coordinator.record.outcome(expected=True)
        if outcome is None or outcome.erased:
            raise Expired("job-gone")
        result = (await coordinator.ending(outcome)).result
        log.info("job %s: rendering %s", order.job.id, order.name)
        content = await self._threads.run(self._service.files, request, result, order.name, context)
        mine = Rendered(file=await self._store.objects.put(content, "files"))
        discard = partial(self._store.objects.delete, f"files/{mine.file}")
        try:
            standing = await coordinator.record.decide_file(order.key, mine)
        except StoreFull:
            await discard()
            raise
        if standing != mine:
            await discard()
        await coordinator.erase_again()
        return standing
