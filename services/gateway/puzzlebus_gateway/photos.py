"""Calls that have photographs in them. Those are held in memory alone, so only a few at a time."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.work import Call, Data
from puzzlebus_gateway.bodies import question_in

WITH_PHOTOS = "scan", "check"
MAX_MB, SMALL_MB = 32, 1
"""Of the JSON, which is a third larger than the photographs. The pages shrink a face to far less."""
LARGE_AT_ONCE = 3
SECONDS = 120


class Photos:
    def __init__(self, store: Store) -> None:
        self._store, self._large = store, asyncio.Semaphore(LARGE_AT_ONCE)

    async def answer(self, request: web.Request, parse: Callable[[object], Call]) -> Data:
        if request.content_length is not None and request.content_length <= SMALL_MB * 2**20:
            return await self.answer_small(request, parse)
        async with self._large:
            return await self._answer(request, parse, MAX_MB)

    async def answer_small(self, request: web.Request, parse: Callable[[object], Call]) -> Data:
        """It waits for no other, and holds up none."""
        return await self._answer(request, parse, SMALL_MB)

    async def _answer(
        self, request: web.Request, parse: Callable[[object], Call], megabytes: int
    ) -> Data:
        call = await question_in(request, parse, megabytes)
        return await calls.ask(self._store, "call", call, SECONDS)
