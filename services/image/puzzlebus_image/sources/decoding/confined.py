"""Reads a picture in a child process, which has a limit of time and of memory."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

from PIL import Image

from puzzlebus import pictures
from puzzlebus.runtime.problems import Problem, TooLarge
from puzzlebus_image.sources.decoding import rasters, svg

WAITING = 3
"""The seconds are the processor's. On a busy machine, so many times as long may pass."""


class Limits(NamedTuple):
    seconds: int
    gigabytes: int
    problem: str


FOR_SVG = Limits(8, 1, "svg-too-hard")
FOR_RASTERS = Limits(60, 4, "picture-too-hard")
SECONDS_A_MEGABYTE = 2
"""A long SVG gets so many more."""


def read(content: bytes) -> Image.Image:
    limits = FOR_RASTERS
    if pictures.is_markup(content):
        more = SECONDS_A_MEGABYTE * (len(content) // 2**20)
        limits = FOR_SVG._replace(seconds=FOR_SVG.seconds + more)
    program = f"import {__name__} as it; it.serve({limits.seconds}, {limits.gigabytes})"
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    with suppress(subprocess.TimeoutExpired):
        child = subprocess.run(
            [sys.executable, "-P", "-c", program],
            input=content,
            capture_output=True,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            timeout=WAITING * limits.seconds,
        )
        if child.returncode > 0:
            last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise Problem("reader-failed", reason=last_words[:200])
        match pickle.loads(child.stdout) if child.returncode == 0 else None:
            case Image.Image() as image:
                return image
            case Problem() as problem:
                raise problem
    raise TooLarge(limits.problem, seconds=limits.seconds, gigabytes=limits.gigabytes)


def serve(seconds: int, gigabytes: int) -> None:
    """The child. It answers with the picture, a problem, or None if its memory ran out."""
    if sys.platform != "win32":
        import resource

        for what, most in (
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_DATA, gigabytes * 2**30),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # It has a lower limit already.
                resource.setrlimit(what, (most, most))
    content = sys.stdin.buffer.read()
    answer: Image.Image | Problem | None = None
    with suppress(MemoryError):
        try:
            answer = rasters.read(svg.to_png(content) if pictures.is_markup(content) else content)
        except Problem as problem:
            answer = problem
    pickle.dump(answer, sys.stdout.buffer)
