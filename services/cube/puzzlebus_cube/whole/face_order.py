"""54 letters come in several orders of faces: Kociemba's, a net's from left to right, and rarer ones."""

import numpy as np

from puzzlebus import cubies
from puzzlebus.cubies import CORNERS, EDGES
from puzzlebus.geometry import FACES
from puzzlebus.schemes import WESTERN

NET_ORDER = "ULFRBD"
RARER_ORDERS = ("UDFBLR", "UDLRFB", "UFRBLD", "FRBLUD", "FBUDLR", "FBLRUD")
FEW_MISFITS = 3
"""A sticker or two may be misread, and the order is still plain."""
_OPPOSITES = [set(WESTERN[face::3]) for face in range(3)]


def other(colours: str) -> str | None:
    """The order that they seem to be in, unless that is URFDLB."""
    if _has_usual_opposites(colours) or len(set(colours[4::9])) < 6:
        return None
    own_misfits, as_a_net = _misfits(colours), reordered(colours, NET_ORDER)
    if own_misfits <= FEW_MISFITS:  # It may well be a cube of another colour scheme.
        return NET_ORDER if _is_a_usual_cube(as_a_net, own_misfits) else None
    if _is_a_usual_cube(as_a_net, 0):
        return NET_ORDER
    cubes = {order: reordered(colours, order) for order in (NET_ORDER, *RARER_ORDERS)}
    likely = [order for order, cube in cubes.items() if _is_a_usual_cube(cube, FEW_MISFITS)]
    for order in likely:
        if cubes[order][4::9] == WESTERN:
            return order
    return NET_ORDER if _misfits(as_a_net) == 0 else next(iter(likely), None)


def reordered(colours: str, order: str) -> str:
    """From this order to URFDLB."""
    return "".join(colours[9 * order.index(face) :][:9] for face in FACES)


def _is_a_usual_cube(colours: str, most_misfits: int) -> bool:
    return _has_usual_opposites(colours) and _misfits(colours) <= most_misfits


def _has_usual_opposites(colours: str) -> bool:
    centres = colours[4::9]
    return all(set(centres[face::3]) in _OPPOSITES for face in range(3))


def _misfits(colours: str) -> int:
    """How many of the 20 cubies are not to be found."""
    cube = np.array([colours[4::9].index(colour) for colour in colours], np.uint8)
    found = (set(cubies.read(cube, slots).cubies) - {-1} for slots in (CORNERS, EDGES))
    return len(CORNERS) + len(EDGES) - sum(map(len, found))
