"""Kept walls in their stream, which never expires. Under `puzzlebus.kept`, each has:

label.<viewer>          a few facts. The wall exists while this does
design.<viewer>         its request and result, compressed
log.<viewer>.all        all that has happened since. One subject gives every gateway the same order
events.<viewer>.<type>  the same in format 1. It is still read, but never written, because a stream
                        of that time repeats it on `puzzlebus.walls` with headers that others refuse

The design is written last and deleted first, so no crash leaves a picture behind, or half a wall.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from puzzlebus.kept import keys
from puzzlebus.kept.keys import Keys
from puzzlebus.messages.walls import EVENT_DATA, MAX_KEPT_CUBES
from puzzlebus.runtime.events import cloud_event, new_id
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.envelopes import MAX_BODY, pack, unpack
from puzzlebus.runtime.jetstream.layout import KEPT
from puzzlebus.runtime.jetstream.streams import Stored, Stream
from puzzlebus.runtime.problems import Conflict, Problem, TooLarge
from puzzlebus.runtime.work import Data, Model

PUBLIC, _ROOT = "puzzlebus.walls", "puzzlebus.kept"
_FORMAT = "Puzzlebus-Wall-Format"
_HEADERS, _READABLE = {_FORMAT: "2"}, ("1", "2")


class Label(Model):
    organiser: str
    """Its key, for whoever runs the server and must find the wall again."""
    title: str
    cubes: int
    kept: str
    """When, in ISO 8601."""
    claim: str = ""
    """A digest of the request that kept it, so that a repeat of that request finds this wall."""

    @property
    def viewer(self) -> str:
        return keys.from_organiser(self.organiser)["viewer"]


class Design(NamedTuple):
    request: Data
    result: Data


class Change(NamedTuple):
    type: str
    data: Data
    by_organiser: bool = False
    at: float = 0
    """In seconds since 1970. Format 1 has no times."""


class Entry(NamedTuple):
    position: int
    """In the whole stream."""
    change: Change
    is_in_log: bool
    """False for an event of format 1, which lies under another subject."""


def _is_readable(stored: Stored) -> bool:
    return stored.headers.get(_FORMAT) in _READABLE


def _body(stored: Stored) -> bytes:
    if not _is_readable(stored):
        raise Problem("wall-from-later-release")
    return stored.body


def _packed(design: Design) -> bytes:
    packed = zlib.compress(pack(design._asdict()))
    if len(packed) > MAX_BODY:
        raise TooLarge("kept-wall-too-large", kilobytes=MAX_BODY // 1000)
    return packed


def _cubes(result: Data) -> list[Data]:
    return [cube | {"builder": None} for cube in result["cubes"]]


def _log(viewer: str) -> str:
    return f"{_ROOT}.log.{viewer}.all"


class WallStore:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._stream, self._adding = bus, Stream(bus, KEPT), asyncio.Lock()

    async def add(self, design: Design, claim: str = "") -> Keys:
        cubes, most = len(design.result["cubes"]), self._bus.settings.kept_walls
        if cubes > MAX_KEPT_CUBES:
            raise TooLarge("kept-wall-too-many-cubes", cubes=cubes, most=MAX_KEPT_CUBES)
        packed = await asyncio.to_thread(_packed, design)
        made, now = keys.new(), datetime.now(UTC).isoformat(timespec="seconds")
        title = design.result["title"][:200]
        label = Label(organiser=made["organiser"], title=title, cubes=cubes, kept=now, claim=claim)
        async with self._adding:
            for earlier in await self.labels() if claim else ():
                if earlier.claim == claim:
                    return keys.from_organiser(earlier.organiser)
            if len(await self._viewers()) >= most:
                raise Conflict("too-many-kept-walls", most=most)
            await self._write(label, packed)
        return made

    async def restore(self, label: Label, design: Design, changes: Sequence[Change]) -> bool:
        """With its own keys. False if the wall is there already."""
        packed = _packed(design)
        if label.viewer in await self._viewers():
            return False
        await self.remove(label.viewer)  # Whatever an earlier try has left.
        for change in changes:
            last = await self._stream.last(_log(label.viewer))
            await self._append(label.viewer, change, last.seq if last else 0)
        await self._write(label, packed)
        return True

    async def _write(self, label: Label, design: bytes) -> None:
        for name, body in (("label", pack(label.model_dump())), ("design", design)):
            await self._stream.write(f"{_ROOT}.{name}.{label.viewer}", body, _HEADERS)

    async def remove(self, viewer: str) -> None:
        for subject in (f"design.{viewer}", f"label.{viewer}", f"*.{viewer}.*"):
            await self._stream.erase(f"{_ROOT}.{subject}", shred=subject.startswith("design"))

    async def labels(self) -> list[Label]:
        """Every wall's label, except for walls that a crash left incomplete, or of a later format."""
        viewers = await self._viewers()
        return [
            Label.model_validate(unpack(stored.body))
            async for stored in self._stream.all(f"{_ROOT}.label.*")
            if stored.subject.rpartition(".")[2] in viewers and _is_readable(stored)
        ]

    async def twins(self, result: Data) -> list[tuple[Label, Design]]:
        """The walls that have the same title and cubes, the newest first."""
        twins = []
        for label in reversed(await self.labels()):
            if (label.title, label.cubes) == (result["title"][:200], len(result["cubes"])):
                design = await self.design(label.viewer)
                if design and _cubes(design.result) == _cubes(result):
                    twins.append((label, design))
        return twins

    async def _viewers(self) -> set[str]:
        subjects = await self._stream.subjects(f"{_ROOT}.design.*")
        return {subject.rpartition(".")[2] for subject in subjects}

    async def has(self, viewer: str, *, expected: bool = False) -> bool:
        return bool(await self._stream.last(f"{_ROOT}.label.{viewer}", expected=expected))

    async def design(self, viewer: str) -> Design | None:
        stored = await self._stream.last(f"{_ROOT}.design.{viewer}", expected=True)
        return stored and Design(**unpack(zlib.decompress(_body(stored))))

    async def entries(self, viewer: str, after: int) -> AsyncIterator[Entry]:
        while stored := await self._stream.next(f"{_ROOT}.*.{viewer}.*", after):
            after, content = stored.seq, unpack(_body(stored))
            if stored.subject == _log(viewer):
                yield Entry(after, Change(**content), is_in_log=True)
            else:
                yield Entry(after, Change(stored.subject.rpartition(".")[2], content), False)

    async def append(self, viewer: str, change: Change, after: int) -> bool:
        """Appends the change, unless the log has one after the position `after`."""
        is_written = await self._append(viewer, change, after)
        if is_written and change.type in EVENT_DATA:  # For other apps, and for the other gateways.
            event_id = f"{viewer}.{change.type}.{after}"
            headers = cloud_event(event_id, f"wall.{change.type}", viewer)
            headers["ce-sequence"] = f"{after:020}"  # Two gateways may announce out of order.
            await self._bus.tell(f"{PUBLIC}.{viewer}.{change.type}", pack(change.data), headers)
        return is_written

    async def _append(self, viewer: str, change: Change, after: int) -> bool:
        # Without an id of its own, a NATS 2.9 cluster might store a repeat twice.
        headers = _HEADERS | {"Nats-Msg-Id": new_id()}
        return await self._stream.write(_log(viewer), pack(change._asdict()), headers, after)
