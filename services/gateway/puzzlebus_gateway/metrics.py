"""Prometheus metrics.

Workers report over NATS, and one gateway hears each report: so add the counters and histograms of
all gateways, and take the backlog from any one.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web
from nats.aio.msg import Msg
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from puzzlebus.runtime import services
from puzzlebus.runtime.jetstream.bus import TIMEOUT, BrokerAway
from puzzlebus.runtime.jetstream.coordinator import ENDED
from puzzlebus.runtime.jetstream.envelopes import unpack
from puzzlebus.runtime.jetstream.store import Store
from puzzlebus.runtime.jetstream.task_run import TIMED

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, store: Store, websockets: Callable[[], int]) -> None:
        self._bus, self._queues, self._services = store.bus, store.queues, services.names()
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.accepted = Counter(
            "puzzlebus_jobs_accepted", "Submissions answered with 202.", ["kind"], registry=registry
        )
        self._ended = Counter(
            "puzzlebus_jobs_ended", "Jobs that ended.", ["kind", "state"], registry=registry
        )
        self._steps = Histogram(
            "puzzlebus_step_seconds",
            "A worker's time on a part, a join or a request.",
            ["service", "step"],
            registry=registry,
            buckets=_SECONDS,
        )
        self._backlog = Gauge(
            "puzzlebus_backlog", "Tasks waiting or running.", ["service"], registry=registry
        )
        Gauge("puzzlebus_websockets", "Open here.", registry=registry).set_function(websockets)

    async def listen(self) -> None:
        async def ended(message: Msg) -> None:
            self._ended.labels(**unpack(message.data)).inc()

        async def timed(message: Msg) -> None:
            report = unpack(message.data)
            self._steps.labels(report["service"], report["step"]).observe(report["seconds"])

        await self._bus.wait_ready()
        await self._bus.nats.subscribe(ENDED, "gateways", ended)
        await self._bus.nats.subscribe(TIMED, "gateways", timed)

    async def serve(self, _: web.Request) -> web.Response:
        self._backlog.clear()  # With the broker away, no figure is better than an old one.
        if self._bus.ready:
            with suppress(BrokerAway, TimeoutError):
                async with asyncio.timeout(TIMEOUT):
                    counts = await asyncio.gather(*map(self._queues.backlog, self._services))
                for service, count in zip(self._services, counts, strict=True):
                    self._backlog.labels(service).set(count)
        body = generate_latest(self._registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})
