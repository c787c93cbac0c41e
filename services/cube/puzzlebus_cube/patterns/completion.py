"""Maslov's way: complete a pattern to a legal cube, solve that, and run the solution backwards."""

import threading
from functools import cache

import numpy as np

from puzzlebus import cubies
from puzzlebus.cubies import AROUND, CORNERS, EDGES
from puzzlebus.geometry import (
    FACES,
    INVERSE,
    NO_TURN,
    POINTS,
    SOLVED,
    TURN_NAMES,
    TURNS,
    Bytes,
    F,
    opposite,
)
from puzzlebus.runtime.problems import BadInput
from puzzlebus_cube.grips import FACE_OF_COLOUR, GRIPS_BY_FRONT
from puzzlebus_cube.patterns.numbering import BEHIND, FRONT

LONGEST = 24
"""`kociemba` never answers with more turns."""

_loading = threading.Lock()


def _showing(spare: list[Bytes], face: int, among: Bytes | None = None) -> Bytes:
    """Take a spare cubie with a sticker of `face`, turned so that this comes first."""
    for index, faces in enumerate(spare):
        if face in faces and (among is None or set(faces) == set(among)):
            return np.roll(spare.pop(index), -faces.tolist().index(face))
    raise LookupError(f"no spare cubie has face {face}")


def complete(pattern: Bytes) -> Bytes:
    """A legal two-sided cube with this front, which is written in faces."""
    cube = SOLVED.copy()
    for slots, stickers in ((CORNERS, (0, 2, 6, 8)), (EDGES, (1, 3, 5, 7))):
        spare = list(SOLVED[slots])
        for sticker in stickers:
            cubie = _showing(spare, pattern[sticker])
            # Behind it goes the cubie of the opposite colours. Its twist cancels this one's.
            antipode = _showing(spare, opposite(cubie)[0], among=opposite(cubie))
            cube[AROUND[FRONT[sticker], : len(cubie)]] = cubie
            cube[AROUND[BEHIND[sticker], : len(cubie)]] = antipode
    # The four edges between front and back are hidden, and absorb parity.
    hidden = EDGES[POINTS[EDGES[:, 0], 2] == 0]
    cube[hidden] = spare
    if cubies.read(cube, EDGES).odd != cubies.read(cube, CORNERS).odd:
        cube[hidden[:2]] = cube[hidden[1::-1]]
    return cube


def _kociemba_s_turns(cube: Bytes) -> list[int]:
    try:
        import kociemba  # It is slow to load, and only this solver needs it.
    except ModuleNotFoundError:
        raise BadInput("kociemba-not-installed", "solver") from None
    names = kociemba.solve("".join(FACES[face] for face in cube)).split()
    return [TURN_NAMES.index(name) for name in names]


@cache
def _load_its_tables() -> None:
    _kociemba_s_turns(SOLVED[TURNS[0]])


def _by_kociemba(cube: Bytes) -> list[int]:
    if np.array_equal(cube, SOLVED):  # Left to itself, it answers a solved cube with 13 turns.
        return []
    with _loading:  # Its first call fills global tables, with no lock.
        _load_its_tables()
    return _kociemba_s_turns(cube)


def solve(colours: Bytes) -> tuple[Bytes, Bytes]:
    """A grip and a row of turns for each pattern of nine colours."""
    grips = GRIPS_BY_FRONT[colours[:, 4], 0]
    turns = np.full((len(colours), LONGEST), NO_TURN, np.uint8)
    for row, pattern in zip(turns, FACE_OF_COLOUR[grips[:, None], colours], strict=True):
        if (pattern != F).any():
            solution = _by_kociemba(complete(pattern))
            row[: len(solution)] = INVERSE[solution[::-1]]
    return grips, turns
