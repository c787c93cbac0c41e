"""Takes in pictures, so that no number of them holds up other work or fills the memory.

A body first goes to a temporary file, where a slow sender costs nothing. Then a few at a time have
their metadata removed, are stored, and are checked by the image service.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from aiohttp import web

from puzzlebus import metadata
from puzzlebus.messages.mosaic import InspectCall
from puzzlebus.pictures import MAX_PICTURE_BYTES, PICTURE_TOO_LARGE, is_markup
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.problems import BadInput, Busy, Problem, Unavailable
from puzzlebus_gateway.bodies import chunks_of, to_its_end

MOST_IN_FLIGHT, MOST_FOR_A_CLIENT = 64, 32
IN_MEMORY, LARGE = 2**20, 8 * 2**20
"""In bytes."""
CHECK_SECONDS = 30


class Uploads:
    def __init__(self, store: Store) -> None:
        self._store, self._in_flight = store, Counter[str]()
        self._for_quick, self._for_slow = asyncio.Semaphore(4), asyncio.Semaphore(1)

    async def take(self, request: web.Request) -> str:
        """The new upload's id."""
        if request.content_type == "multipart/form-data":
            raise BadInput(
                "send the file itself as the body, not a form: curl --data-binary @photo.jpg"
            )
        with self._place(request.remote or ""), SpooledTemporaryFile(IN_MEMORY) as file:
            async for chunk in chunks_of(request, MAX_PICTURE_BYTES, PICTURE_TOO_LARGE):
                await asyncio.to_thread(file.write, chunk)
            if not file.tell():
                raise BadInput("the picture file is empty")
            async with self._for_slow if _may_be_slow(file) else self._for_quick:
                return await self._keep(await asyncio.to_thread(_without_metadata, file))

    @contextmanager
    def _place(self, client: str) -> Iterator[None]:
        if (
            self._in_flight[client] >= MOST_FOR_A_CLIENT
            or self._in_flight.total() >= MOST_IN_FLIGHT
        ):
            raise Busy("too many pictures are being uploaded just now")
        self._in_flight[client] += 1
        try:
            yield
        finally:
            self._in_flight -= Counter([client])

    async def _keep(self, content: bytes) -> str:
        storing = asyncio.create_task(self._store.objects.put(content, "pictures"))

        async def discard() -> None:
            await self._store.objects.delete(f"pictures/{await storing}")

        try:
            picture = await asyncio.shield(storing)
            with suppress(Unavailable):  # With no image worker to ask, a job will find any fault.
                await calls.ask(self._store, "check", InspectCall(picture=picture), CHECK_SECONDS)
        except (
            Problem,
            asyncio.CancelledError,
        ):  # Nobody will learn its id, so nobody can erase it.
            await to_its_end(discard())
            raise
        return picture


def _may_be_slow(file: IO[bytes]) -> bool:
    """Such files queue apart, so that an ordinary photograph does not wait for them."""
    size = file.tell()
    file.seek(0)
    return size > LARGE or is_markup(file.read(IN_MEMORY))


def _without_metadata(file: IO[bytes]) -> bytes:
    file.seek(0)
    return metadata.removed(file.read())
