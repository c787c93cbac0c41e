"""The cube as 54 points in space, from which every turn and symmetry is derived.

facelet      a sticker's place, 0..53: the faces in URFDLB order, each row by row
face         0..5 in that order; the opposite of face f is (f + 3) % 6
turn         3 * face + clockwise quarters - 1, so 0..17; NO_TURN pads rows of turns
permutation  an array of facelets that moves stickers as `after = before[permutation]`
"""

from collections.abc import Iterable
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Matrix = NDArray[np.int64]

FACES = "URFDLB"
U, R, F, D, L, B = range(6)
NO_TURN = 18
TURN_NAMES = [face + amount for face in FACES for amount in ("", "2", "'")]

# x points right, y up and z at the viewer.
NORMALS = np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (-1, 0, 0), (0, 0, -1)])
_DOWN_THE_FACE = NORMALS[[F, D, D, B, D, D]]
POINTS = np.array(
    [
        3 * normal + 2 * row * down + 2 * column * np.cross(normal, down)
        for normal, down in zip(NORMALS, _DOWN_THE_FACE, strict=True)
        for row, column in product((-1, 0, 1), repeat=2)
    ]
)
_FACELET_AT = {tuple(point): facelet for facelet, point in enumerate(POINTS.tolist())}

IDENTITY = np.arange(54, dtype=np.uint8)
SOLVED = IDENTITY // 9
CENTRES = IDENTITY[4::9]

OUTER, MIDDLE, WIDE, WHOLE = (2, 3), (0,), (0, 2, 3), (-3, -2, 0, 2, 3)
"""The layers that a move carries, as heights along its face's normal."""


def opposite(faces: Bytes) -> Bytes:
    return ((faces + 3) % 6).astype(np.uint8)


def transformation(matrix: Matrix) -> Bytes:
    """The permutation that carries the sticker at each point p to `matrix @ p`."""
    return np.array([_FACELET_AT[tuple(p)] for p in (POINTS @ matrix).tolist()], np.uint8)


def twist(face: int, quarters: int, layers: tuple[int, ...] = OUTER) -> Bytes:
    """Some layers turned clockwise, as seen when looking at `face`."""
    normal = NORMALS[face]
    quarter = np.outer(normal, normal) + np.cross(normal, np.eye(3, dtype=int))
    everything = transformation(np.linalg.matrix_power(quarter, quarters % 4))
    return np.where(np.isin(POINTS @ normal, layers), everything, IDENTITY)


TURNS = np.array([twist(turn // 3, turn % 3 + 1) for turn in range(18)] + [IDENTITY])
INVERSE = np.array([turn + 2 - 2 * (turn % 3) for turn in range(18)] + [NO_TURN], np.uint8)


def _may_follow(first: int, second: int) -> bool:
    return NO_TURN in (first, second) or first // 3 not in (second // 3, second // 3 + 3)


MAY_FOLLOW = np.array([[_may_follow(a, b) for b in range(19)] for a in range(19)])
"""[first, second]. Turns of one face merge, and opposite faces commute, so one order will do."""


def undoing(route: list[int]) -> list[int]:
    return [int(INVERSE[turn]) for turn in reversed(route)]


def merged(turns: Iterable[int]) -> list[int]:
    """Turns of one face are added up, also across a turn of the opposite face."""
    route: list[int] = []
    for turn in turns:
        face, place = turn // 3, len(route)
        if route and route[-1] // 3 == (face + 3) % 6:
            place -= 1
        if place and route[place - 1] // 3 == face:
            quarters = (route.pop(place - 1) % 3 + 1 + turn % 3 + 1) % 4
            route[place - 1 : place - 1] = [3 * face + quarters - 1] if quarters else []
        else:
            route.append(turn)
    return route


class Symmetry:
    """A rotation or reflection of the whole cube, and what it makes of faces and turns."""

    def __init__(self, matrix: Matrix) -> None:
        self.permutation = transformation(matrix)
        self.facelets = np.argsort(self.permutation).astype(np.uint8)
        self.faces = SOLVED[self.facelets[CENTRES]]
        self.mirrors = bool(np.linalg.det(matrix) < 0)
        turns = np.append(3 * self.faces[:, None] + np.arange(3), NO_TURN).astype(np.uint8)
        self.turns = INVERSE[turns] if self.mirrors else turns


SYMMETRIES = [
    Symmetry(np.diag(signs)[list(axes)])
    for axes in permutations(range(3))
    for signs in product((1, -1), repeat=3)
]


def origins(turns: Bytes, facelets: Bytes) -> Bytes:
    """For each row of turns, where the stickers that end up on `facelets` started."""
    places = np.tile(facelets, (len(turns), 1))
    for column in turns.T[::-1]:
        places = TURNS.take(54 * column[:, None].astype(np.int16) + places)
    return places


_BY_NAME = dict(zip(TURN_NAMES, TURNS, strict=False)) | {
    axis + amount: twist(face, quarters, WHOLE)
    for axis, face in (("x", R), ("y", U), ("z", F))
    for quarters, amount in enumerate(("", "2", "'"), 1)
}


def after(moves: Iterable[str], stickers: str) -> str:
    """A cube's 54 stickers after face turns and rotations, as a result writes them."""
    colours = np.frombuffer(stickers.encode(), np.uint8)
    for move in moves:
        colours = colours[_BY_NAME[move]]
    return colours.tobytes().decode()
