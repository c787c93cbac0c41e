"""Reading a request's body, and finishing what it asks for."""

import asyncio
import json
from collections.abc import Coroutine
from typing import TypeVar

from aiohttp import web

from puzzlebus.runtime.problems import BadInput, TooLarge

MAX_JSON_BYTES = 2**20

T = TypeVar("T")


async def bytes_of(request: web.Request, limit: int, refusal: str) -> bytes:
    if (request.content_length or 0) > limit:
        raise TooLarge(refusal)
    body = bytearray()
    async for chunk in request.content.iter_any():
        body += chunk
        if len(body) > limit:
            raise TooLarge(refusal)
    return bytes(body)


async def json_of(request: web.Request) -> object:
    body = await bytes_of(request, MAX_JSON_BYTES, "the request is larger than the limit of 1 MB")
    try:
        document = json.loads(body)
        json.dumps(document, ensure_ascii=False).encode()  # Half of a surrogate pair is no text.
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the body is not valid JSON: {error}") from None
    return document


async def to_its_end(change: Coroutine[None, None, T]) -> T:
    """A handler is cancelled when its client leaves, but a change is not left half made."""
    task = asyncio.create_task(change)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())  # Nobody may be told.
    return await asyncio.shield(task)
