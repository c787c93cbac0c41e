"""The object store: pictures, files, and whatever is too large for one message."""

import base64
import hashlib
from contextlib import suppress
from functools import partial

from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from puzzlebus.runtime.events import new_id
from puzzlebus.runtime.jetstream.bus import TIMEOUT, Bus
from puzzlebus.runtime.jetstream.layout import BUCKET, OBJECTS
from puzzlebus.runtime.jetstream.streams import Stream
from puzzlebus.runtime.problems import Expired


class _Erasing(JetStreamContext):
    """Makes the library give back the room of an object that did not fit."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus.nats, timeout=TIMEOUT)
        self._stream = Stream(bus, OBJECTS)

    async def purge_stream(
        self, name: str, seq: int | None = None, subject: str | None = None, keep: int | None = None
    ) -> bool:
        if subject:
            await self._stream.erase(subject)
        return True


def _chunks_of(info: api.ObjectInfo) -> str:
    return f"$O.{BUCKET}.C.{info.nuid}"


class Objects:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._stream = bus, Stream(bus, OBJECTS)
        self._store = ObjectStore(BUCKET, OBJECTS, _Erasing(bus))

    async def put(self, content: bytes, folder: str) -> str:
        """Store under a new id: two puts to one name would leave orphan chunks."""

        async def put() -> str:
            object_id = new_id()
            await self._store.put(f"{folder}/{object_id}", content)
            return object_id

        return await self._bus.persist(put)

    async def delete(self, name: str, *, shred: bool = False) -> None:
        """The library's own `delete` leaves a note behind, for which a full store has no room."""
        if info := await self.info(name, expected=False):
            await self._stream.erase(_chunks_of(info), shred=shred)
            encoded = base64.urlsafe_b64encode(name.encode()).decode()
            await self._stream.erase(f"$O.{BUCKET}.M.{encoded}")

    async def info(self, name: str, *, expected: bool = True) -> api.ObjectInfo | None:
        async def ask() -> api.ObjectInfo | None:
            with suppress(NotFoundError):
                return await self._store.get_info(name)
            return None

        look = partial(self._bus.persist, ask)
        return await (self._bus.expect(look) if expected else look())

    async def get(self, name: str) -> bytes:
        """Chunk by chunk: the library's own `get` waits for ever if the broker restarts."""
        gone = Expired("object-expired", name=name)
        if (info := await self.info(name)) is None:
            raise gone
        chunks, seq = list[bytes](), 0
        while len(chunks) < (info.chunks or 0):
            look = partial(self._stream.next, _chunks_of(info), seq)
            if (chunk := await self._bus.expect(look)) is None:
                raise gone
            chunks.append(chunk.body)
            seq = chunk.seq
        content = b"".join(chunks)
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode()
        if info.digest != f"SHA-256={digest}":
            raise Expired("object-damaged", name=name)
        return content
