"""How Linux and macOS tie child processes to their parent, and lock a file."""

import fcntl
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

assert sys.platform != "win32"  # For Windows, mypy reads no further.

STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
_REAPER = 'trap "" TERM HUP; read _; kill -TERM 0; sleep 2; kill -KILL 0'
"""Waits for the end of its input, which comes when the parent dies, and ends its process group."""


class Group:
    """A process group of its own, so that Ctrl-C reaches only the parent, which stops the rest in
    order."""

    def __init__(self, leader: int) -> None:
        self._leader = leader

    def start(
        self, command: Sequence[str], environment: Mapping[str, str], files: Sequence[int]
    ) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            process_group=self._leader,
            pass_fds=files,
        )


@contextmanager
def process_group() -> Iterator[Group]:
    with subprocess.Popen(["sh", "-c", _REAPER], stdin=subprocess.PIPE, process_group=0) as reaper:
        try:
            yield Group(reaper.pid)
        finally:
            reaper.kill()


def try_lock(file: int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
