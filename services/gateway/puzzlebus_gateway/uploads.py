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
from puzzlebus.metadata.segments import JPEG, PNG
from puzzlebus.pictures import MAX_PICTURE_BYTES, is_json, is_markup
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.problems import BadInput, Busy, Problem, TooLarge, Unavailable
from puzzlebus_gateway.bodies import chunks_of

MOST_IN_FLIGHT, MOST_FOR_A_CLIENT = 128, 64
"""A whole class may share one address."""
IN_MEMORY, LARGE = 2**20, 8 * 2**20
"""In bytes."""
LANES = {"quick": 3, "large": 1, "drawing": 1, "other": 1}
"""How many uploads of each kind are handled at once, so that a slow file delays no photograph."""
CHECK_SECONDS = 30


class Uploads:
    def __init__(self, store: Store) -> None:
        self._store, self._in_flight = store, Counter[str]()
        self._lanes = {lane: asyncio.Semaphore(places) for lane, places in LANES.items()}

    async def take(self, request: web.Request) -> str:
        """The new upload's id."""
        if request.content_type == "multipart/form-data":
            raise BadInput("upload-as-form")
        with self._place(request.remote or ""), SpooledTemporaryFile(IN_MEMORY) as file:
            async for chunk in chunks_of(request, MAX_PICTURE_BYTES, TooLarge("picture-too-large")):
                await asyncio.to_thread(file.write, chunk)
            if not file.tell():
                raise BadInput("picture-empty")
            await (lane := self._lanes[_lane_of(file)]).acquire()
            # The worker goes on if the sender hangs up, so the lane stays taken until it is done.
            keeping = asyncio.create_task(self._keep(file))
            keeping.add_done_callback(lambda _: lane.release())
            try:
                return await asyncio.shield(keeping)
            except asyncio.CancelledError:  # Nobody will learn its id, so nobody could erase it.
                with suppress(Problem):
                    await self._store.objects.delete(f"pictures/{await keeping}", shred=True)
                raise

    @contextmanager
    def _place(self, client: str) -> Iterator[None]:
        if (
            self._in_flight[client] >= MOST_FOR_A_CLIENT
            or self._in_flight.total() >= MOST_IN_FLIGHT
        ):
            raise Busy("too-many-uploads")
        self._in_flight[client] += 1
        try:
            yield
        finally:
            self._in_flight -= Counter([client])

    async def _keep(self, file: IO[bytes]) -> str:
        file.seek(0)
        content = await asyncio.to_thread(lambda: metadata.removed(file.read()))
        picture = await self._store.objects.put(content, "pictures")
        try:
            with suppress(Unavailable):  # With no image worker to ask, a job will find any fault.
                await calls.ask(self._store, "check", InspectCall(picture=picture), CHECK_SECONDS)
        except Problem:
            await self._store.objects.delete(f"pictures/{picture}")
            raise
        return picture


def _lane_of(file: IO[bytes]) -> str:
    size = file.tell()
    file.seek(0)
    start = file.read(1000)
    if is_markup(start):
        return "drawing"
    if size > LARGE:
        return "large"
    return "quick" if start.startswith((JPEG, PNG)) or is_json(start) else "other"
