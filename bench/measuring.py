"""Timing, and reporting against targets."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tests.harness import PUZZLEBUS

T = TypeVar("T")

# A child starts with its parent's peak memory, so a small process does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Skipped(Exception):
    pass


def corpus() -> Path:
    if "PUZZLEBUS_CORPUS" not in os.environ:
        raise Skipped("PUZZLEBUS_CORPUS does not name a folder of outside test data")
    return Path(os.environ["PUZZLEBUS_CORPUS"])


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def command(*arguments: object, runs: int = 3) -> tuple[float, float]:
    """A whole command's median seconds, and its peak megabytes."""
    line = [sys.executable, "-c", _MEASURE, *PUZZLEBUS, *map(str, arguments)]
    seconds, memory = zip(
        *(map(float, subprocess.check_output(line).split()) for _ in range(runs)), strict=True
    )
    return statistics.median(seconds), max(memory)


@contextmanager
def one_core() -> Iterator[None]:
    """For this process, its solver threads and its children."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def report(work: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"  [{'met' if met else 'MISSED'}: {target}]" if target else ""
    print(f"{work}: {figure}{verdict}", flush=True)
