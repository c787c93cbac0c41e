"""Kociemba's two-phase solver: any cube in about 21 face turns, in some 40 ms."""

import threading
from functools import cache

import numpy as np

from puzzlebus_cube.geometry import FACES, SOLVED, TURN_NAMES, TURNS, Bytes

_loading = threading.Lock()


def _solve(cube: Bytes) -> list[int]:
    import kociemba  # A near cube is solved in less time than this takes.

    return [
        TURN_NAMES.index(name) for name in kociemba.solve("".join(FACES[f] for f in cube)).split()
    ]


@cache
def _load_tables() -> None:
    _solve(SOLVED[TURNS[0]])


def solve(cube: Bytes) -> list[int]:
    # Left to itself, it answers a solved cube with 13 turns.
    if np.array_equal(cube, SOLVED):
        return []
    with _loading:  # Its first call fills global tables, with no lock.
        _load_tables()
    return _solve(cube)
