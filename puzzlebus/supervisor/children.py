"""Child processes that end with their parent, however it ends."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

STOP_SECONDS = 15
_REAPER = 'trap "" TERM HUP; read _; kill -TERM 0; sleep 2; kill -KILL 0'
"""Waits for the end of its input, which comes when the parent dies, and ends its process group."""


@contextmanager
def process_group() -> Iterator[int]:
    """A process group of its own, so that Ctrl-C reaches only the parent, which stops the rest in
    order."""
    with subprocess.Popen(["sh", "-c", _REAPER], stdin=subprocess.PIPE, process_group=0) as reaper:
        try:
            yield reaper.pid
        finally:
            reaper.kill()


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str],
        group: int,
        files: Sequence[int] = (),
    ) -> None:
        self.name, self._command, self._environment = name, command, environment
        self._group, self._files = group, files
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            process_group=self._group,
            pass_fds=self._files,
        )


def stop(children: Sequence[Child]) -> None:
    for child in children:
        child.process.terminate()
    for child in children:
        try:
            child.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.process.kill()
