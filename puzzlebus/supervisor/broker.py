"""The `nats-server` that `serve` runs: how it is started, and how a hung one is noticed."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from puzzlebus.runtime.jetstream.bus import TRANSIENT
from puzzlebus.runtime.jetstream.listening import connected
from puzzlebus.runtime.problems import Problem, Unavailable
from puzzlebus.runtime.settings import Settings
from puzzlebus.supervisor import release
from puzzlebus.supervisor.children import Child, system

LOOPBACK = "127.0.0.1"
FIRST_TO_SYNC = 2, 10
"""An older broker refuses to start with `sync_interval`."""
CONNECT_SECONDS = 3
"""Windows takes two seconds to refuse a connection."""
PROBE_SECONDS, MOST_SILENCES = 3, 5
"""Unanswered probes are counted, and not timed, because a laptop may sleep between two of them."""


def nats_server() -> str:
    if found := release.find():
        return found
    raise Problem("no-broker-installed")


def can_sync() -> bool:
    said = subprocess.run([nats_server(), "--version"], capture_output=True, text=True).stdout
    version = re.search(r"(\d+)\.(\d+)", said)
    return bool(version and (int(version[1]), int(version[2])) >= FIRST_TO_SYNC)


def store_limit(data: Path, settings: Settings) -> int:
    """The broker's own choice is 75% of the free disk, which may be less than it already holds."""
    held = sum(path.stat().st_size for path in data.rglob("*") if path.is_file())
    return max(held + shutil.disk_usage(data).free * 3 // 4, 5 * _stream_limit(data, settings))


def _stream_limit(data: Path, settings: Settings) -> int:
    """The broker loads no stream for which it cannot reserve the limit that it was last given."""
    limits = [int(settings.store_bytes)]
    for description in data.glob("jetstream/*/streams/*/meta.inf"):
        with suppress(ValueError, KeyError):
            limits.append(json.loads(description.read_bytes())["max_bytes"])
    return max(limits)


def configuration(data: Path, settings: Settings) -> str:
    syncing = ", sync_interval: always" if can_sync() else ""
    return f"jetstream {{ max_file_store: {store_limit(data, settings)}{syncing} }}\n"


class Broker(Child):
    def __init__(
        self, settings: Settings, port: int, data: Path, group: system.Group, lock: int
    ) -> None:
        self._settings, self._port, self.log = settings, port, data / "nats.log"
        self._silences, self._next_probe = 0, 0.0
        config = data / "serve.conf"
        config.write_text(configuration(data, settings))
        flags = {"-c": config, "-a": LOOPBACK, "-p": port, "-sd": data, "-l": self.log}
        command = [nats_server(), *(str(word) for flag in flags.items() for word in flag)]
        super().__init__("broker", command, os.environ, group, [lock])

    def is_listening(self) -> bool:
        """It begins to listen only when it has loaded its store."""
        with suppress(ConnectionRefusedError):
            with suppress(TimeoutError):  # A hung broker's queue of connections fills up.
                socket.create_connection((LOOPBACK, self._port), timeout=CONNECT_SECONDS).close()
            return True
        return False

    def has_hung(self) -> bool:
        """Whether the broker has stopped answering, as NATS 2.9 does when its disk fills. A kill
        loses nothing."""
        if time.monotonic() < self._next_probe:
            return False
        self._next_probe = time.monotonic() + PROBE_SECONDS
        is_silent = self.is_listening() and not asyncio.run(self._answers())
        self._silences = self._silences % MOST_SILENCES + 1 if is_silent else 0
        return self._silences == MOST_SILENCES

    async def _answers(self) -> bool:
        with suppress(Unavailable, *TRANSIENT):
            async with connected(self._settings) as bus:
                await bus.js.streams_info()
                return True
        return False
