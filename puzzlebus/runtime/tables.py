"""Search tables: built on first use, kept in the cache folder, and shared by a machine's workers.

A table's file is its bytes and their CRC-32. Its name holds its version.
"""

import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from puzzlebus.runtime import machine
from puzzlebus.runtime.problems import Problem, TooLarge
from puzzlebus.runtime.work import Context

Bytes = NDArray[np.uint8]
Fill = Callable[[Bytes], Iterable[float]]
"""Fills a table, and yields the share that is done several times a second."""

_opened: dict[Path, Bytes] = {}


def path_of(name: str) -> Path:
    return machine.cache_folder() / f"{name}.table"


def cached(
    name: str,
    size: int,
    fill: Fill,
    context: Context,
    replaces: str | None = None,
    scratch: int = 0,
) -> Bytes | None:
    """The table, mapped read-only; None if the job is stopped before it is there.

    One that `replaces` another only makes a search faster, so it is built in the search's own time.
    `scratch` is the bytes of memory that filling it takes, beside the table's own.
    """
    path = path_of(name)
    if path in _opened:
        return _opened[path]
    stage = f"{'' if replaces else 'preparing: '}building a table of {size / 1e6:.0f} MB, once"
    with nullcontext() if replaces else context.off_the_clock(), _named_faults(path):
        if not _open(path, size):
            context.progress(stage, preparing=True)
            while path not in _opened and not context.stopped:
                with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0.1):
                    if not _open(path, size):
                        _require_room(path, size, scratch)
                        _build(path, size, fill, context, stage)
            context.prepared()
            if replaces and path in _opened:
                with suppress(PermissionError):  # Windows keeps a file that is in use.
                    path_of(replaces).unlink(missing_ok=True)
    return _opened.get(path)


@contextmanager
def _named_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem("cannot-keep-table", folder=path.parent, reason=error.strerror) from None


def _require_room(path: Path, size: int, scratch: int) -> None:
    if (free := shutil.disk_usage(path.parent).free) < size:
        raise TooLarge(
            "table-needs-disk", needed=size // 10**6, free=free // 10**6, folder=path.parent
        )
    if (memory := machine.memory()) < size + scratch:
        raise TooLarge(
            "table-needs-memory", needed=(size + scratch) // 10**6, memory=memory // 10**6
        )


def _checksum(table: Bytes) -> bytes:
    return zlib.crc32(table.data).to_bytes(4)


def _open(path: Path, size: int) -> bool:
    if path.exists() and path.stat().st_size == size + 4:
        content = np.asarray(np.memmap(path, np.uint8, "r"))
        if _checksum(content[:size]) == content[size:].tobytes():
            _opened[path] = content[:size]
    return path in _opened


def _build(path: Path, size: int, fill: Fill, context: Context, stage: str) -> None:
    table, reported = np.empty(size, np.uint8), 0.0
    for share in fill(table):
        if context.stopped:
            return
        if time.monotonic() > reported + 0.5:
            context.progress(stage, preparing=True, done=int(100 * share), total=100)
            reported = time.monotonic()
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        file.write(table.data)
        file.write(_checksum(table))
    unfinished.replace(path)
