"""Runs a broker and every service as child processes, and restarts any that dies."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from http.client import HTTPConnection
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from puzzlebus.runtime import services
from puzzlebus.runtime.jetstream.probes import cannot_listen
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.settings import Settings

LOOPBACK = "127.0.0.1"
START_SECONDS, STOP_SECONDS = 60, 15


def nats_server() -> str:
    # Debian puts it in /usr/sbin, which only root has on the path.
    found = shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")
    if not found:
        raise Problem(
            "nats-server is not installed: `apt install nats-server`, or `brew install nats-server`"
        )
    return found


def free_port(host: str = LOOPBACK, port: int = 0) -> int:
    """This port if nothing listens there, or for 0 any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise cannot_listen(host, port, error) from None


class _Child:
    def __init__(self, name: str, command: list[str], environment: dict[str, str]) -> None:
        self.name, self._command, self._environment = name, command, environment
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command, env=self._environment, stdin=subprocess.DEVNULL
        )


def _stop(children: list[_Child]) -> None:
    for child in children:
        child.process.terminate()
    for child in children:
        try:
            child.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.process.kill()


def _is_ready(host: str, port: int) -> bool:
    connection = HTTPConnection(host, port, timeout=3)
    try:
        connection.request("GET", "/readyz")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


def serve(settings: Settings, nats_port: int, data: Path | None, workers: dict[str, int]) -> None:
    port, nats_port = free_port(settings.host, settings.port), free_port(LOOPBACK, nats_port)
    if port == nats_port:
        raise Problem(f"the gateway and the broker cannot both use port {port}")
    data = data or platformdirs.user_data_path("puzzlebus")
    data.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(data / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise Problem(f"another server is using {data}; give this one its own --data") from None
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())

    nats_url, log = f"nats://{LOOPBACK}:{nats_port}", data / "nats.log"
    environment = {"PUZZLEBUS_LOG_LEVEL": "warning", **os.environ, "PUZZLEBUS_NATS_URL": nats_url}
    broker = [
        nats_server(),
        "-js",
        "-a",
        LOOPBACK,
        "-p",
        str(nats_port),
        "-sd",
        str(data),
        "-l",
        str(log),
    ]
    commands = [["gateway", "--host", settings.host, "--port", str(port)]]
    commands += [["worker", name] for name in services.names() for _ in range(workers.get(name, 1))]
    children = [_Child("broker", broker, environment)]
    with lock:
        try:
            for command in commands:
                arguments = [sys.executable, "-P", "-m", "puzzlebus", *command]
                children.append(_Child(" ".join(command[:2]), arguments, environment))
            host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(settings.host, settings.host)
            give_up = time.monotonic() + START_SECONDS
            while not (_is_ready(host, port) or stopping.wait(0.1)):
                if time.monotonic() > give_up or any(c.process.poll() for c in children):
                    raise Problem(f"the services did not start; the broker's log is {log}")
            address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
            print(f"Puzzlebus is at {address} (broker: {nats_url}). Ctrl-C stops it.", flush=True)
            _keep_alive(children, stopping)
        finally:
            _stop(children[1:])
            _stop(children[:1])


def _keep_alive(children: list[_Child], stopping: threading.Event) -> None:
    while not stopping.wait(0.5):
        for child in children:
            if (status := child.process.poll()) is not None:
                print(f"{child.name} ended with status {status}; restarting it", file=sys.stderr)
                child.start()
