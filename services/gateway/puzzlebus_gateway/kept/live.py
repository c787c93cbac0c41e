"""One kept wall on one gateway, which reads its events once for all who follow it.

A follower is only a place in the list of frames, so a slow one holds nothing up. A change is written
only if no other has come since the wall was read, so two gateways cannot both make it.
"""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from puzzlebus.kept.store import PUBLIC, Change, Design, WallStore
from puzzlebus.messages.walls import WallEvent
from puzzlebus.runtime.jetstream.bus import PATIENCE_SECONDS, BrokerAway, Bus, pause
from puzzlebus.runtime.problems import NotFound, Problem, Unavailable
from puzzlebus_gateway.bodies import to_its_end
from puzzlebus_gateway.kept.limits import Limits
from puzzlebus_gateway.kept.progress import Progress

Wish = Callable[[Progress], Change | None]


def no_such_wall() -> NotFound:
    return NotFound("no-such-wall")


class LiveWall:
    def __init__(self, bus: Bus, wall_store: WallStore, viewer: str, design: Design) -> None:
        self._bus, self._wall_store, self.viewer = bus, wall_store, viewer
        self.request, self.progress = design.request, Progress(design.result)
        self.frames: list[bytes] = []
        """The one at n has the `seq` n + 1."""
        self.is_gone, self.followers = False, 0
        self._read_up_to = self._end_of_log = 0
        """Positions in the stream. The first also counts events of format 1."""
        self.limits = Limits(len(design.result["cubes"]))
        self._turn, self._news = asyncio.Lock(), asyncio.Event()
        self._read_at = 0.0
        self._reader: asyncio.Task[None] | None = None
        self._json: tuple[object, str] = None, ""

    @property
    def wall_json(self) -> str:
        """It is large, and a whole room may ask for it at once."""
        if self._json[0] is not self.progress.wall:
            self._json = self.progress.wall, json.dumps(self.progress.wall)
        return self._json[1]

    async def refresh(self) -> None:
        """Reads any new events. Callers that wait at the same time share one read."""
        asked_at = time.monotonic()
        async with self._turn:
            if self._read_at < asked_at and not self.is_gone:
                began_at = time.monotonic()
                self.is_gone = not await self._wall_store.has(self.viewer, expected=True)
                await self._catch_up()
                self._read_at = began_at
                # The gateway that placed the last cube may have died before it could say so.
                await self._make(Progress.finishing)
        if self.is_gone:
            self._wake()
            raise no_such_wall()

    async def change(self, wished: Wish, by_organiser: bool) -> None:
        self.limits.take_turn("organiser" if by_organiser else "builders")
        await to_its_end(self._change(wished, by_organiser))

    async def hold(self, wished: Wish) -> None:
        """Phones' reports have a rate of their own, so that they never crowd out a tap."""
        self.limits.take_turn("reports")
        await to_its_end(self._change(wished, by_organiser=False))

    async def _change(self, wished: Wish, by_organiser: bool) -> None:
        async with self._turn:
            await self._make(wished, by_organiser)
            await self._make(Progress.finishing)

    async def _make(self, wished: Wish, by_organiser: bool = False) -> None:
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not self.is_gone and (change := wished(self.progress)):
            change = change._replace(by_organiser=by_organiser, at=time.time())
            self.limits.require_room(change)
            # The reader is cancelled when its last follower leaves, perhaps before it has announced.
            is_made = await to_its_end(
                self._wall_store.append(self.viewer, change, self._end_of_log)
            )
            if not await self._catch_up() and not is_made:
                self.is_gone = not await self._wall_store.has(self.viewer, expected=True)
            if is_made:
                return
            if time.monotonic() > give_up:
                raise BrokerAway("broker-lagging")
        if self.is_gone:
            raise no_such_wall()

    async def _catch_up(self) -> bool:
        """Whether there was any news."""
        before = self._read_up_to
        async for position, change, is_in_log in self._wall_store.entries(self.viewer, before):
            self._read_up_to = position
            if is_in_log:
                self._end_of_log = position
            self.limits.count(change)
            if self.progress.apply(change):
                frame = {"seq": len(self.frames) + 1, "type": change.type, "data": change.data}
                self.frames.append(WallEvent.parse(frame).model_dump_json().encode())
                self._wake()
        return self._read_up_to > before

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
                    raise Unavailable("wall-unreadable")
                else:
                    await self._news.wait()
        finally:
            self.followers -= 1
            if not self.followers:
                self._reader.cancel()
                self._reader = None

    async def _keep_reading(self) -> None:
        """Polls the log. An announcement only makes the next poll come sooner."""
        heard, me = asyncio.Event(), asyncio.current_task()
        with suppress(Problem):
            async with self._bus.hearing(f"{PUBLIC}.{self.viewer}.*", lambda _: heard.set()):
                while self._reader is me:  # nats-py may swallow a cancellation.
                    heard.clear()
                    with suppress(Unavailable):
                        await self.refresh()
                    await pause(heard, 1)
        asyncio.get_running_loop().call_soon(self._wake)
