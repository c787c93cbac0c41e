"""The latest report of each builder's phone: which turn it is at, and when it was heard.

That changes with every tap and matters only for the day, so it is not in the wall's lasting log.
The phone has its own copy. This one is for the organiser, and for a builder who changes device.
"""

from contextlib import suppress

from puzzlebus.messages.walls import Begun, Place
from puzzlebus.runtime.jetstream.bus import Bus, StoreFull
from puzzlebus.runtime.jetstream.envelopes import pack, unpack
from puzzlebus.runtime.jetstream.layout import STATE
from puzzlebus.runtime.jetstream.streams import Stream
from puzzlebus.runtime.work import Model

_ROOT = "puzzlebus.state.phones"


class Heard(Model):
    """Times are in seconds since 1970."""

    builder: int
    owner: int
    """Which of the people who have had that share."""
    showing: Place | None = None
    begun: list[Begun] = []
    heard_at: float = 0
    stepped_at: float = 0


class Reports:
    def __init__(self, bus: Bus) -> None:
        self._stream = Stream(bus, STATE)

    async def last(self, viewer: str, builder: int) -> Heard | None:
        stored = await self._stream.last(f"{_ROOT}.{viewer}.{builder}")
        return stored and Heard.model_validate(unpack(stored.body))

    async def of_wall(self, viewer: str) -> list[Heard]:
        stored = self._stream.all(f"{_ROOT}.{viewer}.*")
        reports = [Heard.model_validate(unpack(each.body)) async for each in stored]
        return list({report.builder: report for report in reports}.values())

    async def replace(self, viewer: str, report: Heard) -> None:
        subject = f"{_ROOT}.{viewer}.{report.builder}"
        old = await self._stream.last(subject)
        with suppress(StoreFull):  # Building goes on without it.
            await self._stream.write(subject, pack(report.model_dump()), {}, old.seq if old else 0)
            if old:
                await self._stream.delete(old.seq)

    async def erase(self, viewer: str) -> None:
        await self._stream.erase(f"{_ROOT}.{viewer}.*")
