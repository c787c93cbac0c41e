"""How Windows ties child processes to their parent, and locks a file.

The children are put in a job object. Windows ends a job's processes when its last handle closes,
and only the parent has one.
"""

import ctypes
import msvcrt
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import wintypes

assert sys.platform == "win32"  # Elsewhere, mypy reads no further.

STOP_SIGNALS = signal.SIGINT, signal.SIGBREAK
_EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0100 | 0x0001

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION on 64-bit Windows. Only the flags are used."""

    _fields_ = (
        ("times", ctypes.c_byte * 16),
        ("flags", wintypes.DWORD),
        ("other_limits", ctypes.c_byte * 124),
    )


def _succeeded(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


@contextmanager
def _handle(number: int | None) -> Iterator[wintypes.HANDLE]:
    handle = wintypes.HANDLE(_succeeded(number))
    try:
        yield handle
    finally:
        _kernel32.CloseHandle(handle)


class Group:
    """The parent is not in the job, or a browser that it opened would end with it."""

    def __init__(self, job: wintypes.HANDLE) -> None:
        self._job = job

    def start(
        self, command: Sequence[str], environment: Mapping[str, str], files: Sequence[int]
    ) -> subprocess.Popen[bytes]:
        """Windows passes no locked `files` on, and need not, since no child outlives the parent."""
        child = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,  # Ctrl-C is for the parent.
        )
        with _handle(_kernel32.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, child.pid)) as process:
            has_joined = _kernel32.AssignProcessToJobObject(self._job, process)
            _succeeded(has_joined or child.poll() is not None)
        return child


@contextmanager
def process_group() -> Iterator[Group]:
    with _handle(_kernel32.CreateJobObjectW(None, None)) as job:
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _succeeded(
            _kernel32.SetInformationJobObject(
                job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
            )
        )
        yield Group(job)


def try_lock(file: int) -> bool:
    try:
        msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
    except PermissionError:
        return False
    return True
