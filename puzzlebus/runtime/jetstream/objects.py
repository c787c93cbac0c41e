"""The object store: pictures, files, and whatever is too large for one message."""

import asyncio
import io

from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from puzzlebus.runtime.events import new_id
from puzzlebus.runtime.jetstream.bus import BUCKET, MAX_BODY, Bus, pack, unpack
from puzzlebus.runtime.problems import Expired
from puzzlebus.runtime.work import Data

_BYTES_A_SECOND = 5_000_000


class Objects:
    def __init__(self, bus: Bus) -> None:
        self._store = ObjectStore(BUCKET, f"OBJ_{BUCKET}", bus.js)

    async def put(self, content: bytes, folder: str) -> str:
        """Store under a new id: two puts to one name would leave orphan chunks."""
        object_id = new_id()
        await self._store.put(f"{folder}/{object_id}", content)
        return object_id

    async def delete(self, name: str) -> None:
        await self._store.delete(name)

    async def size(self, name: str) -> int | None:
        try:
            return (await self._store.get_info(name)).size or 0
        except NotFoundError:
            return None

    async def get(self, name: str) -> bytes:
        size = await self.size(name)
        if size is None:
            raise Expired(f"{name} has expired, or was never stored")
        content = io.BytesIO()
        # `get` waits for ever for chunks that are gone.
        async with asyncio.timeout(5 + size / _BYTES_A_SECOND):
            await self._store.get(name, writeinto=content)
        return content.getvalue()

    async def spill(self, data: Data) -> tuple[bytes, str | None]:
        """The packed data, and the object that holds it if no message can."""
        body = pack(data)
        return body, f"data/{await self.put(body, 'data')}" if len(body) > MAX_BODY else None

    async def wrap(self, data: Data) -> bytes:
        """A body for data of any size."""
        body, name = await self.spill(data)
        return pack({"object": name}) if name else body

    async def unwrap(self, data: Data) -> Data:
        return unpack(await self.get(data["object"])) if data.get("object") else data
