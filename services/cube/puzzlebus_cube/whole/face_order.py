"""54 letters come in several orders of faces: Kociemba's, a net's from left to right, and rarer ones."""

import numpy as np

from puzzlebus.schemes import WESTERN
from puzzlebus_cube import cubies
from puzzlebus_cube.cubies import CORNERS, EDGES
from puzzlebus_cube.geometry import FACES

NET_ORDER = "ULFRBD"
RARER_ORDERS = ("UDFBLR", "UDLRFB", "UFRBLD", "FRBLUD", "FBUDLR", "FBLRUD")
FEW_MISFITS = 3
"""A sticker or two may be misread, and the order is still plain."""
_OPPOSITES = [set(WESTERN[face::3]) for face in range(3)]


def other(colours: str) -> str | None:
    """The order that they seem to be in, unless that is URFDLB."""
    if _has_usual_opposites(colours) or len(set(colours[4::9])) < 6:
        return None
    own_misfits = _misfits(colours)

    def is_likelier(order: str) -> bool:
        cube = reordered(colours, order)
        if not _has_usual_opposites(cube):
            return order == NET_ORDER and _misfits(cube) == 0 and own_misfits > FEW_MISFITS
        is_worth_trying = order == NET_ORDER or own_misfits > FEW_MISFITS
        return is_worth_trying and _misfits(cube) <= min(FEW_MISFITS, own_misfits)

    orders = list(filter(is_likelier, [NET_ORDER, *RARER_ORDERS]))
    held_as_usual = [order for order in orders if reordered(colours, order)[4::9] == WESTERN]
    return next(iter(held_as_usual or orders), None)


def reordered(colours: str, order: str) -> str:
    """From this order to URFDLB."""
    return "".join(colours[9 * order.index(face) :][:9] for face in FACES)


def _has_usual_opposites(colours: str) -> bool:
    centres = colours[4::9]
    return all(set(centres[face::3]) in _OPPOSITES for face in range(3))


def _misfits(colours: str) -> int:
    """How many of the 20 cubies are not to be found."""
    cube = np.array([colours[4::9].index(colour) for colour in colours], np.uint8)
    found = (set(cubies.read(cube, slots).cubies) - {-1} for slots in (CORNERS, EDGES))
    return len(CORNERS) + len(EDGES) - sum(map(len, found))
