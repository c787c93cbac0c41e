"""Everything that a process keeps on the broker, and the room that is held back for endings.

A job that fills the store must still be able to say so. With STORE_BYTES, other writes leave room
in each stream for the endings to come. Without, the broker's own limit is the one that is met, so
spare messages hold room that endings can take.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from puzzlebus.runtime.jetstream.bus import BrokerAway, Bus, StoreFull
from puzzlebus.runtime.jetstream.envelopes import MAX_BODY, Envelope
from puzzlebus.runtime.jetstream.layout import EVENTS, STATE, WATCHDOG
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.plans import Plan
from puzzlebus.runtime.jetstream.queues import Queues
from puzzlebus.runtime.jetstream.streams import Headers, Stream
from puzzlebus.runtime.work import Model

SPARE = "puzzlebus.state.spare"
SHARE_FOR_NEW_JOBS, SHARE_FOR_RUNNING_JOBS = 0.8, 0.9
ENDING_BYTES = 1000
"""About what an ending with no result takes, in the record and again among the events."""
PLANS_REMEMBERED = 32

M = TypeVar("M", bound=Model)


class Store:
    def __init__(self, bus: Bus) -> None:
        self.bus, self.settings = bus, bus.settings
        self.state, self.events = Stream(bus, STATE), Stream(bus, EVENTS)
        self.objects, self.queues = Objects(bus), Queues(bus)
        self._plans = OrderedDict[str, Plan]()
        self._spares = 0

    async def plan(self, subject: str, expected: bool) -> Plan | None:
        """Every part needs its round's plan, which may be large and never changes."""
        if plan := self._plans.get(subject):
            self._plans.move_to_end(subject)
        elif plan := await self.decision(subject, Plan, expected):
            self.remember(subject, plan)
        return plan

    def remember(self, subject: str, plan: Plan) -> None:
        self._plans[subject] = plan
        if len(self._plans) > PLANS_REMEMBERED:
            self._plans.popitem(last=False)

    async def write(
        self,
        stream: Stream,
        subject: str,
        envelope: Envelope,
        headers: Headers | None = None,
        *,
        after: int = 0,
        reserve: bool = False,
    ) -> bool:
        """As `Stream.write`. Only with `reserve` may it take the room that is held back."""

        def write() -> Awaitable[bool]:
            all_headers = {**envelope.headers, **(headers or {})}
            return stream.write(subject, envelope.body, all_headers, after)

        if reserve:
            return await self._with_spare_room(write)
        await self._require_room(stream, SHARE_FOR_RUNNING_JOBS, len(envelope.body))
        return await write()

    async def decide(self, subject: str, proposed: M, reserve: bool = False) -> tuple[M, bool]:
        """Writes once. Returns the value that is stored, and whether this call is known to have
        stored it."""
        envelope = await Envelope.seal(proposed.model_dump(exclude_unset=True), self.objects)
        if await self.write(self.state, subject, envelope, reserve=reserve):
            return proposed, True
        if (stored := await self.state.last(subject, expected=True)) is None:
            raise BrokerAway("broker-lagging")
        standing = Envelope.received(stored.body, stored.headers)
        if envelope.object not in (None, standing.object):
            await self.discard(envelope, shred=True)
        return type(proposed).model_validate(await standing.whole(self.objects)), False

    async def decision(self, subject: str, model: type[M], expected: bool) -> M | None:
        stored = await self.state.last(subject, expected=expected)
        if stored is None:
            return None
        envelope = Envelope.received(stored.body, stored.headers)
        return model.model_validate(await envelope.whole(self.objects))

    async def watched(self) -> int:
        """How many jobs the watchdogs still check: those that they have not yet seen to end."""
        return await self.events.unacknowledged(WATCHDOG)

    async def require_room_for_a_job(self) -> None:
        for stream in (self.state, self.events):
            await self._require_room(stream, SHARE_FOR_NEW_JOBS)
        if self._spares_for(await self.watched()) > self._spares:
            await self.keep_spares()

    async def _require_room(self, stream: Stream, share: float, size: int = 0) -> None:
        if limit := self.settings.store_bytes:
            held, watched = await asyncio.gather(stream.size(), self.watched())
            if held + size + watched * ENDING_BYTES > share * limit:
                raise self.bus.full()

    async def _with_spare_room(self, write: Callable[[], Awaitable[bool]]) -> bool:
        with suppress(StoreFull):
            return await write()
        async for spare in self.state.all(f"{SPARE}.*"):
            await self.state.delete(spare.seq)
            with suppress(StoreFull):
                written = await write()
                await self.keep_spares()
                return written
        raise StoreFull

    def _spares_for(self, jobs: int) -> int:
        return 0 if self.settings.store_bytes else 1 + jobs * 2 * ENDING_BYTES // MAX_BODY

    async def keep_spares(self) -> None:
        self._spares = self._spares_for(await self.watched())
        await self.state.erase(f"{SPARE}.{self._spares}")  # Any more than that expire.
        with suppress(StoreFull):  # The broker lets one message, of any size, pass its limit.
            for subject in (f"{SPARE}.{number}" for number in range(self._spares)):
                if not await self.state.subjects(subject):
                    await self.state.write(subject, bytes(MAX_BODY), {})

    async def erase(self, stream: Stream, subject: str, *, shred: bool = False) -> None:
        """Messages, and the objects that they name."""
        async for stored in stream.all(subject):
            await self.discard(Envelope.received(stored.body, stored.headers), shred=shred)
            await stream.delete(stored.seq, shred=shred)

    async def discard(self, envelope: Envelope, *, shred: bool = False) -> None:
        """Its object, if it has one."""
        if envelope.object:
            await self.objects.delete(envelope.object, shred=shred)
