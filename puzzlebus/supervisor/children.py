"""Child processes that end with their parent, however it ends."""

import subprocess
import sys
from collections.abc import Mapping, Sequence

if sys.platform == "win32":
    from puzzlebus.supervisor import windows as system
else:
    from puzzlebus.supervisor import posix as system

__all__ = ["Child", "stop", "system"]

STOP_SECONDS = 15


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str],
        group: system.Group,
        files: Sequence[int] = (),
    ) -> None:
        self.name, self._command, self._environment = name, command, environment
        self._group, self._files = group, files
        self.start()

    def start(self) -> None:
        self.process = self._group.start(self._command, self._environment, self._files)


def stop(children: Sequence[Child]) -> None:
    """On Windows this is a kill, which loses nothing: the next server takes up unfinished tasks."""
    for child in children:
        child.process.terminate()
    for child in children:
        try:
            child.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.process.kill()
