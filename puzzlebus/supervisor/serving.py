"""Runs a broker and every service as child processes, and restarts any that dies."""

import asyncio
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import quote

import platformdirs

from puzzlebus.runtime import services
from puzzlebus.runtime.jetstream import calls
from puzzlebus.runtime.jetstream.bus import BrokerAway, Bus
from puzzlebus.runtime.jetstream.probes import cannot_listen
from puzzlebus.runtime.problems import BadInput, Problem
from puzzlebus.runtime.settings import Settings
from puzzlebus.supervisor import room
from puzzlebus.supervisor.broker import LOOPBACK, Broker
from puzzlebus.supervisor.children import Child, stop, system

USUAL_NATS_PORT = 4222
START_SECONDS, SLOW_SECONDS, LOCK_SECONDS, OPEN_SECONDS = 60, 10, 3, 3
_PUZZLEBUS = sys.executable, "-P", "-m", "puzzlebus"


def free_port(host: str = LOOPBACK, port: int = 0) -> int:
    """This port if nothing listens there, or for 0 any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise cannot_listen(host, port, error) from None


def _broker_port(wanted: int | None, gateway_port: int) -> int:
    if wanted == gateway_port:
        raise Problem("same-port", port=wanted)
    if wanted is not None:
        return free_port(LOOPBACK, wanted)
    if gateway_port != USUAL_NATS_PORT:
        with suppress(Problem):  # Debian's package starts a broker of its own there.
            return free_port(LOOPBACK, USUAL_NATS_PORT)
    return free_port()


@contextmanager
def _locked(data: Path) -> Iterator[int]:
    """The lock's file. The broker inherits it, so the lock lasts as long as the store is in use."""
    give_up = time.monotonic() + LOCK_SECONDS  # The last server's broker may be on its way out.
    with (data / "serve.lock").open("a") as file:
        while not system.try_lock(file.fileno()):
            if time.monotonic() > give_up:
                raise Problem("data-in-use", folder=data)
            time.sleep(0.1)
        yield file.fileno()


def _answers(host: str, port: int, path: str) -> bool:
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection(host, port, timeout=3)) as connection,
    ):
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


async def _workers_answer(settings: Settings) -> bool:
    bus = Bus(settings)
    try:
        await asyncio.wait_for(bus.connect(), 3)
        return all([await calls.is_running(bus, name) for name in services.names()])
    except (BrokerAway, TimeoutError):
        return False
    finally:
        if bus.nats.is_connected:
            await bus.nats.close()


def serve(
    settings: Settings,
    nats_port: int | None,
    data: Path | None,
    workers: dict[str, int],
    *,
    lan_host: str | None,
    opens_the_page: bool,
) -> None:
    """`lan_host` is where phones reach this machine, if they are to."""
    port = free_port(settings.host, settings.port)
    nats_port = _broker_port(nats_port, port)
    nats_url = f"nats://{LOOPBACK}:{nats_port}"
    settings = settings.model_copy(update={"port": port, "nats_url": nats_url})
    data = data or platformdirs.user_data_path("puzzlebus")
    if data.exists() and not data.is_dir():
        raise BadInput("data-not-a-folder", "data", path=data)
    data.mkdir(parents=True, exist_ok=True)
    environment = {"PUZZLEBUS_LOG_LEVEL": "warning", **os.environ, "PUZZLEBUS_NATS_URL": nats_url}
    if lan_host:
        settings = room.opened(settings, data, lan_host)
        assert settings.token and settings.public_url
        environment["PUZZLEBUS_TOKEN"] = settings.token.get_secret_value()
        environment["PUZZLEBUS_PUBLIC_URL"] = settings.public_url
    commands = [("gateway", ["gateway", "--host", settings.host, "--port", str(port)])]
    for service in services.names():
        commands += [(f"{service} worker", ["worker", service])] * workers.get(service, 1)

    stopping = threading.Event()
    for number in system.STOP_SIGNALS:
        signal.signal(number, lambda *_: stopping.set())
    with _locked(data) as lock, system.process_group() as group:
        broker, children = Broker(settings, nats_port, data, group, lock), list[Child]()
        try:
            for name, command in commands:
                children.append(Child(name, [*_PUZZLEBUS, *command], environment, group))
            if _wait_until_ready(settings, broker, children, stopping):
                print(_announcement(settings, bool(lan_host)), flush=True)
                if opens_the_page:
                    open_the_page(settings)
                with _preparing(environment, group):
                    _keep_alive(broker, children, stopping)
        finally:
            stop(children)
            stop([broker])


@contextmanager
def _preparing(environment: dict[str, str], group: system.Group) -> Iterator[None]:
    """In the background. If it fails, each search is still prepared when it is first needed."""
    child = Child("prepare", [*_PUZZLEBUS, "prepare", "--quiet"], environment, group)
    try:
        yield
    finally:
        stop([child])


def _own_host(settings: Settings) -> str:
    return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(settings.host, settings.host)


def _wait_until_ready(
    settings: Settings, broker: Broker, children: list[Child], stopping: threading.Event
) -> bool:
    """False if it is stopped first. A broker may take any time to load a large store."""
    host, started = _own_host(settings), time.monotonic()
    give_up, is_explained = started + START_SECONDS, False
    while not (_answers(host, settings.port, "/readyz") and asyncio.run(_workers_answer(settings))):
        if stopping.wait(0.1):
            return False
        if not broker.is_listening():
            give_up = time.monotonic() + START_SECONDS
            if time.monotonic() > started + SLOW_SECONDS and not is_explained:
                print(f"Waiting for the broker to load; its log is {broker.log}", file=sys.stderr)
                is_explained = True
        has_failed = any(child.process.poll() for child in (broker, *children))
        if has_failed or time.monotonic() > give_up:
            raise Problem("services-did-not-start", log=broker.log)
    return True


def is_running(settings: Settings) -> bool:
    """Whether a Puzzlebus already has this port. Other programs answer /readyz too."""
    host, port = _own_host(settings), settings.port
    return _answers(host, port, "/facts.js") and _answers(host, port, "/readyz")


def _page(settings: Settings) -> str:
    address = room.url(_own_host(settings), settings.port)
    if settings.token:
        return f"{address}/?token={quote(settings.token.get_secret_value(), safe='')}"
    return address


def open_the_page(settings: Settings) -> None:
    """In a thread, since some browsers return only when they are closed."""
    opening = threading.Thread(target=webbrowser.open, args=[_page(settings)], daemon=True)
    opening.start()
    opening.join(OPEN_SECONDS)


def _announcement(settings: Settings, lan: bool) -> str:
    address = room.url(_own_host(settings), settings.port)
    lines = [f"Puzzlebus is at {address} (broker: {settings.nats_url}). Ctrl-C stops it."]
    if lan and settings.token:
        token = settings.token.get_secret_value()
        lines += [
            f"Phones on this network reach it at {settings.public_url} through a wall's QR code.",
            f"All else needs the token {token} so keep that off the projector.",
            f"To open it with the token: {_page(settings)}",
        ]
    return "\n".join(lines)


def _keep_alive(broker: Broker, children: list[Child], stopping: threading.Event) -> None:
    while not stopping.wait(0.5):
        if broker.has_hung():
            print(f"the broker has stopped answering; its log is {broker.log}", file=sys.stderr)
            broker.process.kill()
        for child in (broker, *children):
            if (status := child.process.poll()) is not None:
                print(f"{child.name} ended with status {status}; restarting it", file=sys.stderr)
                child.start()
