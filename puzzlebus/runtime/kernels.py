"""How the solvers' hot loops are compiled. Importing this loads Numba, which takes a while.

A kernel cannot allocate, so it needs no reference counts. With them, passing an array to a helper
costs two atomic operations, which is more than most of these loops do in all.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False, "error_model": "numpy"}

signed = cast(Callable[[Any], int], np.int64)
"""Numba makes a float of a variable that is signed on one path and unsigned on another."""
unsigned = cast(Callable[[Any], int], np.uint64)
"""An unsigned index spares the test for a negative one."""
lowest_bit = cast(Callable[[int], int], trailing_zeros)


def kernel(function: F) -> F:
    return cast(F, njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """A kernel's helper. Numba's cache only notices changes in the caller's own file."""
    return cast(F, njit(forceinline=True, **_OPTIONS)(function))
