"""Compiling a kernel for the job that first needs it, off the job's clock.

Numba cannot be interrupted, so a child process fills its cache, and is killed if the job is
cancelled. That also leaves a worker's own interpreter free for its heartbeats.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import NamedTuple

from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Context, Detached

STAGE = "preparing: compiling a search, once"
POLL_SECONDS = 0.05

_context: ContextVar[Context | None] = ContextVar("context", default=None)


class Wanted(NamedTuple):
    module: str
    kernel: str
    signature: tuple[object, ...]


@contextmanager
def on_behalf_of(context: Context) -> Iterator[None]:
    """Tells the compiler which job is waiting, since a kernel's own arguments do not."""
    token = _context.set(context)
    try:
        yield
    finally:
        _context.reset(token)


def off_the_clock() -> AbstractContextManager[None]:
    context = _context.get()
    return context.off_the_clock() if context else nullcontext()


def current_context() -> Context:
    return _context.get() or Detached()


def is_numba_loaded() -> bool:
    """Until it is, a very small search is quicker in plain Python."""
    return "numba" in sys.modules


def see_to(wanted: Wanted, is_cached: Callable[[], bool], lock_file: str) -> None:
    """Compiles in a child process. With no job, or if the child fails, Numba compiles in this one."""
    context = _context.get()
    if context is None or is_cached():
        return
    from filelock import FileLock, Timeout

    context.progress(STAGE, preparing=True)
    while not context.abandoned.is_set():
        with suppress(Timeout), FileLock(lock_file, timeout=POLL_SECONDS):
            if is_cached() or _compile_apart(wanted, context):
                return context.prepared()
    raise Problem("ended-while-compiling")


def _compile_apart(wanted: Wanted, context: Context) -> bool:
    """False if the job is abandoned first."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        # Ctrl-C is for the parent to answer. Each system has its own way to say so.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as child:
        assert child.stdin
        try:
            with suppress(BrokenPipeError):
                pickle.dump(tuple(wanted), child.stdin)
            while child.poll() is None:
                if context.abandoned.wait(POLL_SECONDS):
                    return False
            return True
        finally:
            child.kill()


def _end_with_the_parent(pipe: int) -> None:
    os.read(pipe, 1)  # It returns when the parent's end of the pipe closes.
    os._exit(1)


def _compile() -> None:
    wanted = Wanted(*pickle.load(sys.stdin.buffer))
    # On Windows, loading a library waits for any read of standard input, so the pipe moves aside.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    threading.Thread(target=_end_with_the_parent, args=[pipe], daemon=True).start()
    getattr(import_module(wanted.module), wanted.kernel).compile(wanted.signature)


if __name__ == "__main__":
    _compile()
