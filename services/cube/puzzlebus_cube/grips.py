"""The 24 ways to hold a solved cube, each reached by rotations from green front, white top."""

from itertools import product
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import CENTRES, IDENTITY, SOLVED, WHOLE, Bytes, F, R, U, twist
from puzzlebus.messages.pattern import Hold
from puzzlebus.schemes import WESTERN

COLOURS = WESTERN
"""The colour of each face in the first grip. A colour's number is its place here."""

_TO_NUMBERS = bytes.maketrans(COLOURS.encode(), bytes(range(6)))
_TO_LETTERS = bytes.maketrans(bytes(range(6)), COLOURS.encode())
_ROTATIONS = {
    axis + amount: twist(face, quarters, WHOLE)
    for axis, face in (("y", U), ("x", R), ("z", F))
    for amount, quarters in (("", 1), ("'", 3), ("2", 2))
}


class Grip(NamedTuple):
    rotations: str
    front: str
    up: str
    permutation: Bytes
    """From the first grip to this one."""

    @property
    def hold(self) -> Hold:
        return Hold.parse({"front": self.front, "up": self.up})


def _grips() -> list[Grip]:
    """Every grip by its fewest rotations, the simplest first."""
    grips: dict[tuple[str, str], Grip] = {}
    for names in (names for count in range(3) for names in product(_ROTATIONS, repeat=count)):
        permutation = IDENTITY
        for name in names:
            permutation = permutation[_ROTATIONS[name]]
        front, up = (COLOURS[SOLVED[permutation[CENTRES[face]]]] for face in (F, U))
        grips.setdefault((front, up), Grip(" ".join(names), front, up, permutation))
    return list(grips.values())


GRIPS = _grips()
GRIPS_BY_FRONT = np.array(
    [[n for n, grip in enumerate(GRIPS) if grip.front == colour] for colour in COLOURS], np.uint8
)
STICKERS = np.array([SOLVED[grip.permutation] for grip in GRIPS])
"""[grip, facelet]: the colour there."""
FACE_OF_COLOUR = np.argsort(STICKERS[:, CENTRES]).astype(np.uint8)
"""[grip, colour]: the face that has it."""


def numbers(letters: str) -> Bytes:
    return np.frombuffer(letters.encode().translate(_TO_NUMBERS), np.uint8)


def spell(colours: Bytes) -> str:
    return colours.tobytes().translate(_TO_LETTERS).decode()
