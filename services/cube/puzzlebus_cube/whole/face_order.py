"""54 letters come in two orders of faces: Kociemba's, and that of a net read from left to right."""

import numpy as np

from puzzlebus.schemes import WESTERN
from puzzlebus_cube import cubies
from puzzlebus_cube.cubies import CORNERS, EDGES
from puzzlebus_cube.geometry import FACES

OTHER_ORDER = "ULFRBD"
FEW_MISFITS = 3
"""A sticker or two may be misread, and the order is still plain."""
_OPPOSITES = [set(WESTERN[face::3]) for face in range(3)]


def reordered(colours: str) -> str | None:
    """In URFDLB order, if they seem to be in the other."""
    other = "".join(colours[9 * OTHER_ORDER.index(face) :][:9] for face in FACES)
    if _has_usual_opposites(colours) or len(set(colours[4::9])) < 6:
        return None
    if _has_usual_opposites(other):
        is_likelier = _misfits(other) <= min(FEW_MISFITS, _misfits(colours))
    else:
        is_likelier = _misfits(other) == 0 and _misfits(colours) > FEW_MISFITS
    return other if is_likelier else None


def _has_usual_opposites(colours: str) -> bool:
    centres = colours[4::9]
    return all(set(centres[face::3]) in _OPPOSITES for face in range(3))


def _misfits(colours: str) -> int:
    """How many of the 20 cubies are not to be found."""
    cube = np.array([colours[4::9].index(colour) for colour in colours], np.uint8)
    found = (set(cubies.read(cube, slots).cubies) - {-1} for slots in (CORNERS, EDGES))
    return len(CORNERS) + len(EDGES) - sum(map(len, found))
