"""One job's record: its public events, and the private decisions behind them.

Whatever decides a job's course is written once, and the first writer wins. So any step can be
repeated after a crash, and whoever repeats it follows what the record says.
"""

import asyncio
from collections.abc import AsyncGenerator
from datetime import UTC, datetime
from itertools import count

from puzzlebus.runtime.events import Ending, Event, Job, abridged, new_id
from puzzlebus.runtime.jetstream.bus import EVENTS, STATE, Bus, Stored, pack, pause, persistently
from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.problems import Expired, Problem
from puzzlebus.runtime.work import Data

FORMAT = 1
"""The version of what is stored for a job."""
ENDED = "puzzlebus.metrics.ended"


class Journal:
    def __init__(self, bus: Bus, job: Job) -> None:
        self._bus, self._objects, self.job = bus, Objects(bus), job
        self._events = f"puzzlebus.jobs.{job.id}.{job.kind}"

    async def decide(self, name: str, data: Data) -> tuple[Data, bool]:
        """Propose a decision. Returns the one that stands, and whether it is this one."""
        subject = f"puzzlebus.state.{self.job.id}.{name}"
        if await self._bus.write(subject, await self._objects.wrap(data)):
            return data, True
        standing = await self.decision(name)
        if standing is None:
            raise TimeoutError(f"the decision {name} is still being stored")
        return standing, False

    async def decision(self, name: str) -> Data | None:
        stored = await self._bus.read(STATE, f"puzzlebus.state.{self.job.id}.{name}")
        return stored and await self._objects.unwrap(stored.data)

    async def append(self, name: str, data: Data, after: int = 0) -> bool:
        """Publish an event once, or in succession to the one numbered `after`."""
        body, spilled = await self._objects.spill(data)
        if spilled:
            body = pack({**abridged(data), "object": spilled})
        headers = {
            "ce-specversion": "1.0",
            "ce-id": f"{self.job.id}.{name}" + (f".{after}" if after else ""),
            "ce-source": "/puzzlebus",
            "ce-type": f"puzzlebus.{self.job.kind}.{name.partition('.')[0]}",
            "ce-subject": self.job.id,
            "ce-time": datetime.now(UTC).isoformat(),
            "ce-datacontenttype": "application/msgpack",
            "ce-dataschema": f"urn:puzzlebus:events:{FORMAT}",
        }
        written = await self._bus.write(f"{self._events}.{name}", body, headers, after)
        await self._bus.nudge(f"events.{self.job.id}")
        return written

    async def last(self, name: str) -> Stored | None:
        return await self._bus.read(EVENTS, f"{self._events}.{name}")

    async def whole(self, name: str) -> Data | None:
        stored = await self.last(name)
        return stored and await self._objects.unwrap(stored.data)

    async def ensure(self, name: str, data: Data) -> None:
        """Publish an event that another process should be publishing, unless it soon does.

        Plain subscribers also get the writes that the stream refuses, so do not race for it.
        """
        for attempt in range(9):
            if await self.last(name):
                return
            await asyncio.sleep(0.002 * 2**attempt)
        await self.append(name, data)

    async def progress(self, data: Data) -> None:
        await self.append(f"progress.{new_id()[-12:]}", data)

    async def offer(self, data: Data) -> None:
        """Record a best result, if it beats the one on record."""
        while True:
            standing = await self.last("progress.best")
            if standing and standing.data["score"] >= data["score"]:
                return
            if await self.append("progress.best", data, standing.seq if standing else 0):
                return

    async def best(self) -> Data | None:
        data = await self.whole("progress.best")
        return data and data["best"]

    async def parts_in(self, round_number: int, parts: int) -> bool:
        # Counting is slow, so wait for the last part; whichever part finishes last will see it.
        if not await self.last(f"part.{round_number}.{parts - 1}"):
            return False
        info = await self._bus.js.stream_info(EVENTS, f"{self._events}.part.{round_number}.*")
        return len(info.state.subjects or ()) == parts

    async def part_results(self, round_number: int, parts: int) -> list[Data]:
        results: list[Data | None] = []
        for start in range(0, parts, 32):
            batch = range(start, min(start + 32, parts))
            results += await asyncio.gather(
                *(self.whole(f"part.{round_number}.{n}") for n in batch)
            )
        if None in results:
            raise Expired("some of this job's parts have expired")
        return [result for result in results if result]

    async def stop(self) -> None:
        await self._bus.nudge(f"stop.{self.job.id}")

    async def finish(
        self, state: Ending, result: Data | None = None, problem: Problem | None = None
    ) -> None:
        """End the job, unless it has ended. Without a result, it keeps its best so far."""
        proposed = self.job.end(state, result or await self.best(), problem)
        _, spilled = await self._objects.spill(proposed)
        if spilled:
            proposed = {**abridged(proposed), "object": spilled}
        # Deciding in private first means that no subscriber ever sees a losing ending.
        verdict, won = await self.decide("end", {"event": proposed})
        if won:
            await self.append("end", proposed)
            await self._bus.nats.publish(ENDED, pack({"kind": self.job.kind, "state": state}))
        else:
            await self.ensure("end", verdict["event"])
        await self.stop()

    async def follow(self) -> AsyncGenerator[Event, None]:
        """Every event, from `accepted` to the end.

        The only state is a cursor, and nothing is read before it is wanted: a broker's restart
        loses nothing, and a slow reader holds no buffer.
        """
        accepted = await persistently(lambda: self.last("accepted"))
        if accepted is None:
            raise Expired(f"job {self.job.id} has expired")
        yield Event.model_construct(seq=1, type="accepted", data=accepted.data)
        cursor = accepted.seq
        async with self._bus.nudges(f"events.{self.job.id}") as nudged:
            for seq in count(2):
                cursor, subject, data = await self._next(cursor, nudged)
                name = subject.split(".")[4]
                yield Event(seq=seq, type=data["state"] if name == "end" else name, data=data)
                if name == "end":
                    return

    async def _next(self, cursor: int, nudged: asyncio.Event) -> Stored:
        while True:
            nudged.clear()
            stored = await persistently(
                lambda: self._bus.read(EVENTS, f"{self._events}.>", cursor + 1)
            )
            if stored:
                return stored
            await pause(nudged, 1)
            if not nudged.is_set() and not await persistently(lambda: self.last("accepted")):
                raise Expired(f"job {self.job.id} has expired")
