"""One kept wall on one gateway, which reads its events once for all who follow it.

A follower is only a place in the list of frames, so a slow one holds nothing up. A change is written
only if no other of its type has come since the wall was read, so two gateways cannot both make it.
"""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from puzzlebus.kept.shelf import Design, Shelf
from puzzlebus.messages.walls import WallEvent
from puzzlebus.runtime.jetstream.bus import PATIENCE_SECONDS, BrokerAway, Bus, pause
from puzzlebus.runtime.problems import Busy, Conflict, NotFound, Problem, Unavailable
from puzzlebus_gateway.kept.progress import Change, Progress

CHANGES_A_SECOND, CHANGES_AT_ONCE = 100, 1000
EVENTS_A_CUBE, SPARE_EVENTS = 4, 5000
"""Beyond so many, cubes can still be placed, and nothing else is recorded."""
HANDED_TO_AN_EVENT = 100
"""A handover counts as one event more for so many cubes."""


def no_such_wall() -> NotFound:
    return NotFound("no wall has this key; it may be cut short, or the wall may have been deleted")


class LiveWall:
    def __init__(self, bus: Bus, shelf: Shelf, viewer: str, design: Design) -> None:
        self._bus, self._shelf, self.viewer = bus, shelf, viewer
        self.request, self.progress = design.request, Progress(design.result)
        self.frames: list[bytes] = []
        """The one at n has the `seq` n + 1."""
        self.is_gone, self.followers = False, 0
        self._positions = defaultdict[str, int](int)
        """In the stream, of the last event of each type."""
        self._spent = 0
        self._turn, self._news = asyncio.Lock(), asyncio.Event()
        self._read_at = 0.0
        self._reader: asyncio.Task[None] | None = None
        self._allowance, self._allowed_at = float(CHANGES_AT_ONCE), time.monotonic()
        self._json: tuple[object, str] = None, ""

    @property
    def wall_json(self) -> str:
        """It is large, and a whole room may ask for it at once."""
        if self._json[0] is not self.progress.wall:
            self._json = self.progress.wall, json.dumps(self.progress.wall)
        return self._json[1]

    async def refresh(self) -> None:
        """Those who wait together are served by one reading."""
        asked_at = time.monotonic()
        async with self._turn:
            if self._read_at < asked_at and not self.is_gone:
                began_at = time.monotonic()
                self.is_gone = not await self._shelf.has(self.viewer, expected=True)
                await self._catch_up()
                self._read_at = began_at
                # The gateway that placed the last cube may have died before it could say so.
                await self._make(Progress.finishing)
        if self.is_gone:
            self._wake()
            raise no_such_wall()

    async def change(self, wished: Callable[[Progress], Change | None]) -> None:
        self._spend_allowance()
        async with self._turn:
            await self._make(wished)
            await self._make(Progress.finishing)

    def _spend_allowance(self) -> None:
        now = time.monotonic()
        earned = (now - self._allowed_at) * CHANGES_A_SECOND
        self._allowance, self._allowed_at = min(CHANGES_AT_ONCE, self._allowance + earned), now
        if self._allowance < 1:
            raise Busy(f"a wall takes at most {CHANGES_A_SECOND} taps a second")
        self._allowance -= 1

    async def _make(self, wished: Callable[[Progress], Change | None]) -> None:
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not self.is_gone and (change := wished(self.progress)):
            self._require_room(change)
            is_made = await self._shelf.append(self.viewer, *change, self._positions[change.type])
            if not await self._catch_up() and not is_made:
                self.is_gone = not await self._shelf.has(self.viewer, expected=True)
            if is_made:
                return
            if time.monotonic() > give_up:
                raise BrokerAway("the NATS broker does not yet show what it has stored")
        if self.is_gone:
            raise no_such_wall()

    def _require_room(self, change: Change) -> None:
        most = EVENTS_A_CUBE * len(self.progress.wall["cubes"]) + SPARE_EVENTS
        if self._spent >= most and not (change.type == "finished" or change.data.get("placed")):
            raise Conflict(
                f"this wall has had its limit of {most:,} changes; cubes can only be placed"
            )

    async def _catch_up(self) -> bool:
        """Whether there was any news."""
        last, before = max(self._positions.values(), default=0), self._spent
        async for position, type_, data in self._shelf.entries(self.viewer, last):
            self._positions[type_] = position
            self._spent += 1 + (
                len(data["cubes"]) // HANDED_TO_AN_EVENT if type_ == "handover" else 0
            )
            if self.progress.apply(type_, data):
                event = WallEvent.parse({"seq": len(self.frames) + 1, "type": type_, "data": data})
                self.frames.append(event.model_dump_json().encode())
                self._wake()
        return self._spent > before

    def _wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def follow(self, after: int) -> AsyncGenerator[bytes, None]:
        """Every frame beyond that `seq`, until the wall is deleted."""
        self.followers += 1
        self._reader = self._reader or asyncio.create_task(self._keep_reading())
        try:
            while not self.is_gone:
                if after < len(self.frames):
                    yield self.frames[after]
                    after += 1
                elif self._reader.done():
                    raise Unavailable("the wall cannot be read")
                else:
                    await self._news.wait()
        finally:
            self.followers -= 1
            if not self.followers:
                self._reader.cancel()
                self._reader = None

    async def _keep_reading(self) -> None:
        """The broker's repeat of an event only brings the next look forward."""
        heard, me = asyncio.Event(), asyncio.current_task()
        with suppress(Problem):
            async with self._bus.hearing(f"puzzlebus.walls.{self.viewer}.*", lambda _: heard.set()):
                while self._reader is me:  # nats-py may swallow a cancellation.
                    heard.clear()
                    with suppress(Unavailable):
                        await self.refresh()
                    await pause(heard, 1)
        asyncio.get_running_loop().call_soon(self._wake)
