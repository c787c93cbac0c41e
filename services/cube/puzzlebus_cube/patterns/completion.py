"""Maslov's way: complete a pattern to a legal cube, solve that, and run the solution backwards."""

import numpy as np

from puzzlebus_cube import cubies, two_phase
from puzzlebus_cube.cubies import AROUND, CORNERS, EDGES
from puzzlebus_cube.geometry import INVERSE, NO_TURN, POINTS, SOLVED, Bytes, F, opposite
from puzzlebus_cube.grips import FACE_OF_COLOUR, GRIPS_BY_FRONT
from puzzlebus_cube.patterns.numbering import BEHIND, FRONT

LONGEST = 24
"""`kociemba` never answers with more turns."""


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


def solve(colours: Bytes) -> tuple[Bytes, Bytes]:
    """A grip and a row of turns for each pattern of nine colours."""
    grips = GRIPS_BY_FRONT[colours[:, 4], 0]
    turns = np.full((len(colours), LONGEST), NO_TURN, np.uint8)
    for row, pattern in zip(turns, FACE_OF_COLOUR[grips[:, None], colours], strict=True):
        if (pattern != F).any():
            solution = two_phase.solve(complete(pattern))
            row[: len(solution)] = INVERSE[solution[::-1]]
    return grips, turns
