"""Wires the gateway together."""

import asyncio
import logging
from collections.abc import Callable

from aiohttp import web

from puzzlebus.runtime.jetstream import probes
from puzzlebus.runtime.jetstream.desk import Desk
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.work import Data
from puzzlebus_gateway import guards, pages, specs
from puzzlebus_gateway.api import Api
from puzzlebus_gateway.metrics import Metrics
from puzzlebus_gateway.streaming import Streams

log = logging.getLogger(__name__)


def _document(make: Callable[[], Data]) -> web.RouteDef:
    async def serve(_: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(make))

    return web.get(f"/{make.__name__}.json", serve)


async def run(store: Store, draining: asyncio.Event) -> None:
    bus = store.bus
    desk, app = Desk(store), probes.application(bus)
    streams = Streams(desk)
    metrics = Metrics(store, lambda: len(streams.sockets))
    guards.install(app, bus)
    app.add_routes(Api(desk, metrics.accepted).routes() + streams.routes())
    app.add_routes(
        [web.get("/metrics", metrics.serve), *map(_document, (specs.openapi, specs.asyncapi))]
    )
    app.add_routes(pages.routes())
    app.on_shutdown.append(streams.close)
    async with probes.listening(app, bus.settings.host, bus.settings.port) as port:
        log.info("listening on http://%s:%d", bus.settings.host, port)
        listening = asyncio.create_task(metrics.listen())
        await draining.wait()
        listening.cancel()
