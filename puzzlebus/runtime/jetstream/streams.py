"""One JetStream stream, as a map from subjects to messages."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from nats.js.api import ConsumerInfo
from nats.js.errors import APIError

from puzzlebus.runtime.jetstream.bus import TIMEOUT, Bus

_NO_MESSAGE, _NOT_DELETED, _NO_SEQUENCE, _ALREADY_WRITTEN = 10037, 10057, 10043, 10071

Headers = Mapping[str, str]
T = TypeVar("T")


class Stored(NamedTuple):
    seq: int
    subject: str
    body: bytes
    headers: Headers


class Stream:
    """A subject may have wildcards, except for a write."""

    def __init__(self, bus: Bus, name: str) -> None:
        self._bus, self._name = bus, name

    async def write(self, subject: str, body: bytes, headers: Headers, after: int = 0) -> bool:
        """Store a message unless its subject has one newer than `after`: by default, write once.

        False may also mean that this very write got through, and its answer was lost.
        """
        expected = {**headers, "Nats-Expected-Last-Subject-Sequence": str(after)}
        publish = partial(self._bus.js.publish, subject, body, headers=expected)
        # Error 10164 reads the same, but means that a rival is in flight. It may yet fail.
        return await self._ask(publish, _ALREADY_WRITTEN) is not None

    async def last(self, subject: str, *, expected: bool = False) -> Stored | None:
        if expected:
            return await self._bus.expect(lambda: self._get(subject, None))
        return await self._get(subject, None)

    async def next(self, subject: str, after: int = 0) -> Stored | None:
        return await self._get(subject, after + 1)

    async def all(self, subject: str) -> AsyncIterator[Stored]:
        seq = 0
        while stored := await self.next(subject, seq):
            seq = stored.seq
            yield stored

    async def _get(self, subject: str, start: int | None) -> Stored | None:
        get = partial(self._bus.js.get_msg, self._name, start, subject, next=bool(start))
        if (found := await self._ask(get, _NO_MESSAGE)) is None:
            return None
        return Stored(found.seq or 0, found.subject or "", found.data or b"", found.headers or {})

    async def subjects(self, subject: str) -> list[str]:
        """The broker goes through every subject of the stream for this."""
        info = await self._bus.persist(lambda: self._bus.js.stream_info(self._name, subject))
        return list(info.state.subjects or ())

    async def size(self) -> int:
        return (await self._bus.persist(lambda: self._bus.js.stream_info(self._name))).state.bytes

    async def consumer(self, name: str) -> ConsumerInfo:
        info: ConsumerInfo = await self._bus.persist(
            lambda: self._bus.js.consumer_info(self._name, name)
        )
        return info

    async def unacknowledged(self, consumer: str) -> int:
        info = await self.consumer(consumer)
        return (info.num_pending or 0) + (info.num_ack_pending or 0)

    async def delete(self, seq: int, *, shred: bool = False) -> None:
        """To `shred` is to overwrite it on the disk too. From NATS 2.11 that rewrites megabytes."""
        # The library's own `delete_msg` always shreds.
        asked = json.dumps({"seq": seq, "no_erase": not shred}).encode()
        subject = f"$JS.API.STREAM.MSG.DELETE.{self._name}"
        delete = partial(self._bus.js._api_request, subject, asked, TIMEOUT)
        await self._ask(delete, _NO_MESSAGE, _NOT_DELETED, _NO_SEQUENCE)

    async def erase(self, subject: str, *, shred: bool = False) -> None:
        """One by one: NATS 2.9 counts what is purged as in use until it restarts."""
        async for stored in self.all(subject):
            await self.delete(stored.seq, shred=shred)

    async def _ask(self, request: Callable[[], Awaitable[T]], *refusals: int) -> T | None:
        """Returns None if the broker answers with one of these expected error codes."""

        async def ask() -> T | None:
            try:
                return await request()
            except APIError as error:
                if error.err_code in refusals:
                    return None
                raise

        return await self._bus.persist(ask)
