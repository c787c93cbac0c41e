"""The cube as pieces: which cubie is in each slot, and how it is turned there."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import FACES, NORMALS, POINTS, SOLVED, Bytes

CORNER_NAMES = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
EDGE_NAMES = ("UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR")


def _slots(names: tuple[str, ...]) -> Bytes:
    """Each slot's facelets, in the order of its name: clockwise, from its reference face."""
    normals = NORMALS[[[FACES.index(face) for face in name] for name in names]]
    points = 2 * normals.sum(axis=1, keepdims=True) + normals
    return np.asarray((points[:, :, None] == POINTS).all(axis=-1).argmax(axis=-1), np.uint8)


CORNERS, EDGES = _slots(CORNER_NAMES), _slots(EDGE_NAMES)

SLOT, TWIST, AROUND = np.zeros(54, np.uint8), np.zeros(54, np.uint8), np.zeros((54, 6), np.uint8)
"""AROUND[facelet, n] is n steps further round the same slot; 6 columns suit corners and edges."""
for _slot, _facelets in enumerate([*CORNERS, *EDGES]):
    for _twist, _facelet in enumerate(_facelets):
        SLOT[_facelet], TWIST[_facelet] = _slot, _twist
        AROUND[_facelet] = np.resize(np.roll(_facelets, -_twist), 6)


class Pieces(NamedTuple):
    """The corners or the edges of a cube, slot by slot."""

    cubies: list[int]
    """Each named by its home slot; -1 where the stickers make no cubie."""
    twists: list[int]
    """Which of the slot's facelets has the cubie's reference sticker."""

    @property
    def odd(self) -> bool:
        return sum(a > b for a, b in combinations(self.cubies, 2)) % 2 == 1


@cache
def _looks() -> dict[tuple[int, ...], tuple[int, int]]:
    """From the faces of a slot's stickers to its cubie and its twist."""
    return {
        tuple(faces[-twist:] + faces[:-twist]): (cubie, twist)
        for slots in (CORNERS, EDGES)
        for cubie, faces in enumerate(SOLVED[slots].tolist())
        for twist in range(len(faces))
    }


def read(stickers: Bytes, slots: Bytes) -> Pieces:
    found = [_looks().get(tuple(faces), (-1, 0)) for faces in stickers[slots].tolist()]
    return Pieces([cubie for cubie, _ in found], [twist for _, twist in found])
