"""A job's events, or a kept wall's, over a websocket."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from aiohttp import WSCloseCode, WSMsgType, web

from puzzlebus.runtime.events import Event, Job, abridged
from puzzlebus.runtime.jetstream.job_api import JobApi
from puzzlebus.runtime.problems import BadInput, Problem
from puzzlebus_gateway.api import ROOT

MAX_FRAME = 1_000_000
HEARTBEAT_SECONDS = 30

Frames = AsyncGenerator[bytes, None]


def seq_after(request: web.Request) -> int:
    after = request.query.get("after", "0")
    if not after.isdecimal() or len(after) > 18:
        raise BadInput("after-form", "after")
    return int(after)


def _frame(event: Event) -> bytes:
    frame = event.model_dump_json().encode()
    if len(frame) <= MAX_FRAME:
        return frame
    return _frame(event.model_copy(update={"data": abridged(event.type, event.data)}))


class Streams:
    def __init__(self, job_api: JobApi) -> None:
        self._job_api = job_api
        self.sockets: set[web.WebSocketResponse] = set()

    def routes(self) -> list[web.RouteDef]:
        return [web.get(f"{ROOT}/jobs/{{id}}/events", self.events)]

    async def events(self, request: web.Request) -> web.WebSocketResponse:
        after = seq_after(request)
        job = (await self._job_api.open(request.match_info["id"])).job
        return await self.serve(request, self._frames(job, after))

    async def _frames(self, job: Job, after: int) -> Frames:
        async with aclosing(self._job_api.follow(job, after)) as events:
            async for event in events:
                yield _frame(event)

    async def serve(self, request: web.Request, frames: Frames) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=4096
        )
        if not socket.can_prepare(request):
            raise BadInput("needs-websocket")
        await socket.prepare(request)
        self.sockets.add(socket)
        sender = asyncio.create_task(self._send(socket, frames))
        listener = asyncio.create_task(self._listen(socket))
        try:
            await asyncio.wait([sender, listener], return_when=asyncio.FIRST_COMPLETED)
            if sender.done():
                await socket.close(code=sender.result())
        finally:
            self.sockets.discard(socket)
            sender.cancel()
            listener.cancel()
        return socket

    async def _listen(self, socket: web.WebSocketResponse) -> None:
        """Clients send nothing, but only reading answers their pings and notices that they have left."""
        async for _ in socket:
            pass

    async def _send(self, socket: web.WebSocketResponse, frames: Frames) -> int:
        try:
            async with aclosing(frames):
                async for frame in frames:
                    await socket.send_frame(frame, WSMsgType.TEXT)
        except (Problem, ConnectionError):
            return WSCloseCode.TRY_AGAIN_LATER
        return WSCloseCode.OK

    async def close(self, _: web.Application) -> None:
        """Closes every websocket. Clients reconnect, perhaps to another gateway, and resume with
        `after`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await asyncio.gather(*(s.close(code=WSCloseCode.GOING_AWAY) for s in self.sockets))
