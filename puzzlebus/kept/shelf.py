"""Kept walls in their stream, which never expires. Under `puzzlebus.kept`, each has:

label.<viewer>          a few facts. The wall exists while this does
design.<viewer>         its request and result, compressed
events.<viewer>.<type>  all that has happened since, which the broker repeats on `puzzlebus.walls`

The design is written after the label and deleted before it, so no crash leaves a picture behind.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import NamedTuple

from puzzlebus.kept import keys
from puzzlebus.kept.keys import Keys
from puzzlebus.messages.walls import MAX_KEPT_CUBES
from puzzlebus.runtime.events import cloud_event, new_id
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.envelopes import MAX_BODY, pack, unpack
from puzzlebus.runtime.jetstream.layout import KEPT
from puzzlebus.runtime.jetstream.streams import Stored, Stream
from puzzlebus.runtime.problems import Conflict, Problem, TooLarge
from puzzlebus.runtime.work import Data, Model

FORMAT = {"Puzzlebus-Wall-Format": "1"}
_ROOT = "puzzlebus.kept"


class Label(Model):
    organiser: str
    """Its key, for whoever runs the server and must find the wall again."""
    title: str
    cubes: int
    kept: str
    """When, in ISO 8601."""
    claim: str = ""
    """Stands for the request that kept it, if that may be sent again."""


class Design(NamedTuple):
    request: Data
    result: Data


class Entry(NamedTuple):
    position: int
    """In the whole stream."""
    type: str
    data: Data


def _is_readable(stored: Stored) -> bool:
    return FORMAT.items() <= stored.headers.items()


def _body(stored: Stored) -> bytes:
    if not _is_readable(stored):
        raise Problem("this wall was kept by a later release; upgrade Puzzlebus")
    return stored.body


class Shelf:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._stream, self._adding = bus, Stream(bus, KEPT), asyncio.Lock()

    async def add(self, design: Design, claim: str = "") -> Keys:
        cubes, most = len(design.result["cubes"]), self._bus.settings.kept_walls
        if cubes > MAX_KEPT_CUBES:
            raise TooLarge(
                f"{cubes:,} cubes is more than a kept wall's limit of {MAX_KEPT_CUBES:,}"
            )
        packed = await asyncio.to_thread(lambda: zlib.compress(pack(design._asdict())))
        if len(packed) > MAX_BODY:
            raise TooLarge(f"compressed, this wall is over the limit of {MAX_BODY // 1000} kB")
        made, now = keys.new(), datetime.now(UTC).isoformat(timespec="seconds")
        title = design.result["title"][:200]
        label = Label(organiser=made["organiser"], title=title, cubes=cubes, kept=now, claim=claim)
        async with self._adding:
            for earlier in await self.labels() if claim else ():
                if earlier.claim == claim:
                    return keys.of(earlier.organiser)
            if len(await self._viewers()) >= most:
                raise Conflict(f"this server keeps at most {most:,} walls; delete one first")
            viewer = made["viewer"]
            await self._stream.write(f"{_ROOT}.label.{viewer}", pack(label.model_dump()), FORMAT)
            await self._stream.write(f"{_ROOT}.design.{viewer}", packed, FORMAT)
        return made

    async def remove(self, viewer: str) -> None:
        for subject in (f"design.{viewer}", f"label.{viewer}", f"events.{viewer}.*"):
            await self._stream.erase(f"{_ROOT}.{subject}")

    async def labels(self) -> list[Label]:
        """Not those that a crash has left with no design, or of a later format."""
        viewers = await self._viewers()
        return [
            Label.model_validate(unpack(stored.body))
            async for stored in self._stream.all(f"{_ROOT}.label.*")
            if stored.subject.rpartition(".")[2] in viewers and _is_readable(stored)
        ]

    async def _viewers(self) -> set[str]:
        subjects = await self._stream.subjects(f"{_ROOT}.design.*")
        return {subject.rpartition(".")[2] for subject in subjects}

    async def has(self, viewer: str, *, expected: bool = False) -> bool:
        return bool(await self._stream.last(f"{_ROOT}.label.{viewer}", expected=expected))

    async def design(self, viewer: str) -> Design | None:
        stored = await self._stream.last(f"{_ROOT}.design.{viewer}", expected=True)
        return stored and Design(**unpack(zlib.decompress(_body(stored))))

    async def entries(self, viewer: str, after: int) -> AsyncIterator[Entry]:
        while stored := await self._stream.next(f"{_ROOT}.events.{viewer}.*", after):
            after = stored.seq
            yield Entry(after, stored.subject.rpartition(".")[2], unpack(_body(stored)))

    async def append(self, viewer: str, type_: str, data: Data, after: int) -> bool:
        """Unless the wall has an event of this type beyond the position `after`."""
        headers = cloud_event(f"{viewer}.{type_}.{after}", f"wall.{type_}", viewer) | FORMAT
        headers["Nats-Msg-Id"] = new_id()  # A NATS 2.9 cluster might store a repeat twice.
        subject = f"{_ROOT}.events.{viewer}.{type_}"
        return await self._stream.write(subject, pack(data), headers, after)
