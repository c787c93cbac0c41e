"""Wires the gateway together."""

import asyncio
import logging

from aiohttp import web

from puzzlebus.runtime.jetstream import probes
from puzzlebus.runtime.jetstream.bus import Bus
from puzzlebus.runtime.jetstream.job_api import JobApi
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus_gateway import guards, pages, sites
from puzzlebus_gateway.api import Api
from puzzlebus_gateway.kept.routes import Walls
from puzzlebus_gateway.metrics import Metrics
from puzzlebus_gateway.photos import Photos
from puzzlebus_gateway.specs.events import asyncapi
from puzzlebus_gateway.specs.routes import openapi
from puzzlebus_gateway.streaming import Streams

log = logging.getLogger(__name__)


def _documents(bus: Bus) -> list[web.RouteDef]:
    async def routes(_: web.Request) -> web.Response:
        return web.json_response(await asyncio.to_thread(openapi))

    async def events(request: web.Request) -> web.Response:
        gateway = sites.public_address(request, bus.settings) or f"http://{request.host}"
        return web.json_response(await asyncio.to_thread(asyncapi, gateway, bus.address))

    return [web.get("/openapi.json", routes), web.get("/asyncapi.json", events)]


async def run(store: Store, draining: asyncio.Event) -> None:
    bus = store.bus
    job_api, app = JobApi(store), probes.application(bus)
    streams, photos = Streams(job_api), Photos(store)
    metrics = Metrics(store, lambda: len(streams.sockets))
    guards.install(app, bus)
    app.add_routes(Api(job_api, metrics.accepted, photos).routes() + streams.routes())
    app.add_routes(Walls(job_api, streams, photos).routes())
    app.add_routes([web.get("/metrics", metrics.serve), *_documents(bus)])
    app.add_routes(pages.routes())
    app.on_shutdown.append(streams.close)
    async with probes.listening(app, bus.settings.host, bus.settings.port) as port:
        log.info("listening on http://%s:%d", bus.settings.host, port)
        listening = asyncio.create_task(metrics.listen())
        await draining.wait()
        listening.cancel()
