"""Reading a request's body, and finishing what it asks for."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import TypeVar

from aiohttp import web

from puzzlebus.runtime.problems import BadInput, TooLarge

MAX_JSON_MB, MAX_QUESTION_MB = 1, 4
"""The limit for a job or a call is large enough for every touch-up of both sides."""
SILENCE_SECONDS = 60
QUICKLY_READ = 50_000
"""In bytes. Reading a longer question in the event loop would hold up everyone else."""

T = TypeVar("T")


async def chunks_of(request: web.Request, limit: int, refusal: TooLarge) -> AsyncIterator[bytes]:
    if (request.content_length or 0) > limit:
        raise refusal
    size = 0
    try:
        while chunk := await asyncio.wait_for(request.content.readany(), SILENCE_SECONDS):
            size += len(chunk)
            if size > limit:
                raise refusal
            yield chunk
    except TimeoutError:
        raise BadInput("request-stalled", seconds=SILENCE_SECONDS) from None


async def _body_of(request: web.Request, megabytes: int) -> bytes:
    refusal = TooLarge("request-too-large", megabytes=megabytes)
    return b"".join([chunk async for chunk in chunks_of(request, megabytes * 2**20, refusal)])


def _document(body: bytes) -> object:
    try:
        document = json.loads(body)
        json.dumps(document, ensure_ascii=False).encode()  # Half of a surrogate pair is no text.
    except (ValueError, RecursionError) as error:
        raise BadInput("bad-json", error=error) from None
    return document


async def json_of(request: web.Request) -> object:
    return _document(await _body_of(request, MAX_JSON_MB))


async def question_in(
    request: web.Request, parse: Callable[[object], T], megabytes: int = MAX_QUESTION_MB
) -> T:
    body = await _body_of(request, megabytes)
    if len(body) <= QUICKLY_READ:
        return parse(_document(body))
    return await asyncio.to_thread(lambda: parse(_document(body)))


async def to_its_end(change: Coroutine[None, None, T]) -> T:
    """Finishes a change even if the client leaves, which would otherwise cancel it half made."""
    task = asyncio.create_task(change)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())  # Nobody may be told.
    return await asyncio.shield(task)
