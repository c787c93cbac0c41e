"""What travels in a message: msgpack data, and headers that say where the rest of it is."""

from dataclasses import dataclass
from functools import cached_property

import msgpack

from puzzlebus.runtime.jetstream.objects import Objects
from puzzlebus.runtime.jetstream.streams import Headers
from puzzlebus.runtime.work import Data

FORMAT = 2
"""The version of what is stored for a job. Format 1 had none of these headers."""
MAX_BODY = 900_000
"""A body near NATS's 1 MiB, with its headers, would close the connection for good."""

_FORMAT, _OBJECT, _WITHHELD = "Puzzlebus-Format", "Puzzlebus-Object", "Puzzlebus-Withheld"


def pack(data: Data) -> bytes:
    return msgpack.packb(data)


def unpack(body: bytes) -> Data:
    data: Data = msgpack.unpackb(body)
    return data


@dataclass(frozen=True)
class Envelope:
    body: bytes
    object: str | None = None
    """The object that holds the data, if no message can. The body is then an outline at most."""
    withheld: bool = False
    """The body is only what the public may see. The rest is in the job's record."""

    @classmethod
    async def seal(cls, data: Data, objects: Objects) -> "Envelope":
        body = pack(data)
        if len(body) <= MAX_BODY:
            return cls(body)
        return cls(pack({}), f"data/{await objects.put(body, 'data')}")

    @classmethod
    def received(cls, body: bytes, headers: Headers | None) -> "Envelope":
        if not headers or _FORMAT not in headers:
            return cls(body, unpack(body).get("object"))
        return cls(body, headers.get(_OBJECT), _WITHHELD in headers)

    @property
    def headers(self) -> dict[str, str]:
        headers = {_FORMAT: str(FORMAT)}
        if self.object:
            headers[_OBJECT] = self.object
        if self.withheld:
            headers[_WITHHELD] = "true"
        return headers

    @cached_property
    def data(self) -> Data:
        return unpack(self.body)

    async def whole(self, objects: Objects) -> Data:
        return unpack(await objects.get(self.object)) if self.object else self.data
