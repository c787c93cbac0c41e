"""`gateway` and `worker`: one service, in this process."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Annotated

import typer

from puzzlebus.runtime import services
from puzzlebus.runtime.problems import BadInput

if TYPE_CHECKING:
    from asyncio import Event

    from puzzlebus.runtime.jetstream.store import Store

Host = Annotated[str | None, typer.Option(help="The address to listen on. Default: 127.0.0.1.")]
Port = Annotated[int | None, typer.Option(help="The page's and the API's port. Default: 8080.")]


def _on_being_stopped(drain: Callable[[], None]) -> None:
    import asyncio

    loop = asyncio.get_running_loop()
    if sys.platform == "win32":  # Its event loop takes no signal handlers.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(drain))
    else:
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, drain)


def _run(
    name: str, service: Callable[["Store", "Event"], Awaitable[None]], **flags: object
) -> None:
    """Run a service until SIGTERM or Ctrl-C asks it to drain."""
    import asyncio

    import puzzlebus.messages.catalogue  # noqa: F401 - a watchdog looks after every kind of job
    from puzzlebus.runtime.jetstream.bus import Bus
    from puzzlebus.runtime.jetstream.store import Store
    from puzzlebus.runtime.jetstream.watchdog import Watchdog
    from puzzlebus.runtime.settings import Settings

    settings = Settings.read(**flags)
    gc.set_threshold(700)  # Python's own: a service runs long, and its memory must stay flat.
    logging.basicConfig(format=f"%(asctime)s {name}[{os.getpid()}] %(levelname)s %(message)s")
    for package in ("puzzlebus", "puzzlebus_gateway"):
        logging.getLogger(package).setLevel(settings.log_level.upper())

    async def main() -> None:
        draining = asyncio.Event()
        _on_being_stopped(draining.set)
        async with Bus(settings).opened(draining) as bus:
            store = Store(bus)
            watchdog = asyncio.create_task(Watchdog(store).run())
            await service(store, draining)
            watchdog.cancel()

    asyncio.run(main())


def gateway(port: Port = None, host: Host = None) -> None:
    """Serve the page and the API.

    The broker is at PUZZLEBUS_NATS_URL.
    """
    _run("gateway", entry_points(group="puzzlebus.gateways")["http"].load(), port=port, host=host)


def worker(
    service: Annotated[str, typer.Argument(metavar="image|cube|tiling")],
    health_port: Annotated[
        int | None, typer.Option(help="Serve /healthz and /readyz here.")
    ] = None,
    host: Host = None,
) -> None:
    """Work for one service, on one core.

    The broker is at PUZZLEBUS_NATS_URL.
    """
    if service not in services.names():
        raise BadInput("not-a-service", service=service[:40], services=services.names())
    from puzzlebus.runtime.jetstream.worker import Worker

    async def work(store: "Store", draining: "Event") -> None:
        bus, worker = store.bus, Worker(store, service, services.load(service).loaded())
        if health_port is None:
            return await worker.run(draining)
        from puzzlebus.runtime.jetstream import probes

        async with probes.listening(probes.application(bus), bus.settings.host, health_port):
            await worker.run(draining)

    _run(service, work, host=host)
