"""What this machine offers a solver. Apart from `settings`, which is slow to import."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from puzzlebus.runtime.problems import BadInput


def threads() -> int:
    """`PUZZLEBUS_THREADS`, or the cores that this process may use."""
    if wanted := os.environ.get("PUZZLEBUS_THREADS"):
        if not wanted.isdecimal() or int(wanted) == 0:
            raise BadInput("threads-setting", text=wanted)
        return int(wanted)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cache_folder() -> Path:
    return Path(os.environ.get("PUZZLEBUS_CACHE") or platformdirs.user_cache_dir("puzzlebus"))


def memory() -> int:
    """In bytes: the machine's, or its container's limit if that is less."""
    import psutil

    limits = [psutil.virtual_memory().total]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):  # Of cgroups 2, and of 1.
        with suppress(OSError, ValueError):  # There is no container, or its limit is "max".
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(limits)
