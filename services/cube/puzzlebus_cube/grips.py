"""The 24 ways to hold a solved cube, each reached by rotations from green front, white top."""

from itertools import product
from typing import NamedTuple

import numpy as np

from puzzlebus_cube.geometry import CENTRES, SOLVED, WHOLE, Bytes, F, R, U, twist

COLOURS = "WRGYOB"
"""The colour of each face in the first grip. A colour's number is its place here."""

_ROTATIONS = {
    axis + amount: twist(face, quarters, WHOLE)
    for axis, face in (("y", U), ("x", R), ("z", F))
    for amount, quarters in (("", 1), ("'", 3), ("2", 2))
}


class Grip(NamedTuple):
    rotations: str
    front: str
    up: str
    stickers: Bytes


def _grips() -> list[Grip]:
    """Every grip by its fewest rotations, the simplest first."""
    grips: dict[tuple[str, str], Grip] = {}
    for names in (names for count in range(3) for names in product(_ROTATIONS, repeat=count)):
        stickers = SOLVED
        for name in names:
            stickers = stickers[_ROTATIONS[name]]
        front, up = (COLOURS[stickers[CENTRES[face]]] for face in (F, U))
        grips.setdefault((front, up), Grip(" ".join(names), front, up, stickers))
    return list(grips.values())


GRIPS = _grips()
GRIPS_BY_FRONT = np.array(
    [[n for n, grip in enumerate(GRIPS) if grip.front == colour] for colour in COLOURS], np.uint8
)
STICKERS = np.array([grip.stickers for grip in GRIPS])
"""[grip, facelet]: the colour there."""
FACE_OF_COLOUR = np.argsort(STICKERS[:, CENTRES]).astype(np.uint8)
"""[grip, colour]: the face that has it."""
