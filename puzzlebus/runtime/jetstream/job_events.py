"""A job's public events. Each has a subject of its own, so publishing one twice stores it once."""

import asyncio
from collections.abc import AsyncGenerator
from itertools import count

from puzzlebus.runtime.events import Event, Job, JobEnd, abridged, cloud_event, new_id
from puzzlebus.runtime.jetstream.bus import pause
from puzzlebus.runtime.jetstream.envelopes import Envelope, pack
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.streams import Stored
from puzzlebus.runtime.problems import Expired
from puzzlebus.runtime.work import Data

ACCEPTED, STARTED, END = "accepted", "progress.started", "end"
_BEST = "progress.best"


def part_name(number: int, index: int | str) -> str:
    return f"part.{number}.{index}"


def _envelope(stored: Stored) -> Envelope:
    return Envelope.received(stored.body, stored.headers)


class JobEvents:
    def __init__(self, store: Store, job: Job) -> None:
        self._store, self._bus, self._job = store, store.bus, job
        self._root = f"puzzlebus.jobs.{job.id}.{job.kind}"

    async def seal(self, type_: str, data: Data) -> Envelope:
        """Packs an event. If it is too large, it goes to the object store, and the message has a
        summary."""
        envelope = await Envelope.seal(data, self._store.objects)
        if not envelope.object:
            return envelope
        outline = {**abridged(type_, data), "object": envelope.object}
        return Envelope(pack(outline), envelope.object)

    async def publish(
        self, name: str, envelope: Envelope, *, after: int = 0, reserve: bool = False
    ) -> bool:
        """Publishes an event once. With `after`, it may replace the event that has that sequence
        number."""
        job, store = self._job, self._store
        event_id = f"{job.id}.{name}" + (f".{after}" if after else "")
        headers = cloud_event(event_id, f"{job.kind}.{name.partition('.')[0]}", job.id)
        if after:  # A restarted node of a NATS 2.9 cluster would store a successor twice.
            headers["Nats-Msg-Id"] = new_id()
        subject = f"{self._root}.{name}"
        written = await store.write(
            store.events, subject, envelope, headers, after=after, reserve=reserve
        )
        await self._bus.nudge(f"events.{job.id}")
        return written

    async def append(self, name: str, data: Data, after: int = 0) -> bool:
        return await self.publish(name, await self.seal(name.partition(".")[0], data), after=after)

    async def ensure(self, name: str, data: Data) -> None:
        """Publishes an event unless it exists. It looks first, as plain subscribers would hear a
        duplicate."""
        if not await self.has(name):
            await self.append(name, data)

    async def has(self, name: str) -> bool:
        return bool(await self._last(name))

    async def soon_has(self, name: str) -> bool:
        """Gives another process a second to publish what it has just decided."""
        for attempt in range(9):
            if await self.has(name):
                return True
            await asyncio.sleep(0.002 * 2**attempt)
        return False

    async def _last(self, name: str, expected: bool = False) -> Stored | None:
        return await self._store.events.last(f"{self._root}.{name}", expected=expected)

    async def progress(self, data: Data) -> None:
        await self.append(f"progress.{new_id()[-12:]}", data)

    async def offer(self, data: Data) -> None:
        """Record a best result, if it beats the one on record."""
        while True:
            standing = await self._last(_BEST)
            if standing and _envelope(standing).data["score"] >= data["score"]:
                return
            if await self.append(_BEST, data, standing.seq if standing else 0):
                return

    async def best(self) -> Data | None:
        stored = await self._last(_BEST)
        return stored and (await _envelope(stored).whole(self._store.objects))["best"]

    async def part(self, number: int, index: int) -> Envelope | None:
        stored = await self._last(part_name(number, index), expected=True)
        return _envelope(stored) if stored else None

    async def parts(self, number: int) -> set[int]:
        subjects = await self._store.events.subjects(f"{self._root}.{part_name(number, '*')}")
        return {int(subject.rpartition(".")[2]) for subject in subjects}

    async def erase_parts(self) -> None:
        await self._store.erase(self._store.events, f"{self._root}.part.>")

    async def erase(self) -> None:
        await self._store.erase(self._store.events, f"{self._root}.>", shred=True)

    async def follow(self) -> AsyncGenerator[Event, None]:
        """Every event, from `accepted` to the end.

        The only state is a cursor, and nothing is read before it is wanted: a broker's restart
        loses nothing, and a slow reader holds no buffer.
        """
        stored = accepted = await self._accepted()
        yield Event(seq=1, type="accepted", data=_envelope(stored).data)
        async with self._bus.nudges(f"events.{self._job.id}") as nudged:
            for seq in count(2):
                stored = await self._next(accepted, stored.seq, nudged)
                name, data = stored.subject.split(".")[4], _envelope(stored).data
                if name == END:
                    yield Event(seq=seq, type=JobEnd.model_validate(data).state, data=data)
                    return
                yield Event(seq=seq, type=name, data=data)

    async def _next(self, accepted: Stored, cursor: int, nudged: asyncio.Event) -> Stored:
        while True:
            nudged.clear()
            if stored := await self._store.events.next(f"{self._root}.>", cursor):
                return stored
            await pause(nudged, 1)
            # A stream that is deleted and made again numbers its messages anew.
            if not nudged.is_set() and await self._accepted() != accepted:
                raise Expired("events-deleted", job=self._job.id)

    async def _accepted(self) -> Stored:
        if accepted := await self._last(ACCEPTED, expected=True):
            return accepted
        raise Expired("job-expired", job=self._job.id)
