"""Which two faces one cube can show at once, in front and behind.

colour  its place in WYORGB, so that opposite colours differ in the lowest bit
face    nine colours, row by row; a back is written as it is seen from behind
four    a colouring of a face's four corners, or of its four edges, as a base-6 number
bag     how many of each colour a four has, whatever their order

The centres must be opposite. The eight corner stickers must lie on the eight corners, with twists
that cancel, and the eight edge stickers on eight different edges. Any order of the stickers will
do, and the four hidden edges absorb flip and parity, so only the bags matter.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from puzzlebus import schemes
from puzzlebus.colours import NAMES
from puzzlebus.runtime.problems import Unsolvable

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.intp]

LETTERS = "".join(NAMES)
CENTRE, CORNERS, EDGES = 4, [0, 2, 6, 8], [1, 3, 5, 7]
PLACES = (
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
)

FOURS = np.array(list(product(range(6), repeat=4)), np.uint8)
BAGS, BAG_OF = np.unique((FOURS[..., None] == range(6)).sum(axis=1), axis=0, return_inverse=True)
"""[bag, colour]: how many; and [four]: its bag."""
BY_BAG = np.argsort(BAG_OF, kind="stable")
BAG_BOUNDS = np.searchsorted(BAG_OF[BY_BAG], range(len(BAGS) + 1))
"""The fours in the order of their bags, and where each bag's begin."""

_AXES = (0, 1), (2, 3), (4, 5)
_CORNER_CUBIES = np.array(list(product(*_AXES)))
_EDGE_CUBIES = np.array([edge for axes in combinations(_AXES, 2) for edge in product(*axes)])
_COUNT_DIGITS = 9 ** np.arange(6)


def numbers(letters: str) -> Bytes:
    return np.array([LETTERS.index(letter) for letter in letters], np.uint8)


def four(colours: Bytes) -> Numbers:
    """The number of the four colours on the last axis."""
    return np.asarray(colours @ 6 ** np.arange(4)[::-1], np.intp)


def _rooms(cubies: Numbers) -> Iterator[tuple[list[int], int]]:
    """Each set of colours, the smallest first, and how many cubies have any of them.

    By Hall's theorem, stickers can lie on different cubies unless they overfill one of these.
    """
    for size in range(1, 6):
        for colours in combinations(range(6), size):
            yield list(colours), int(np.isin(cubies, colours).any(axis=1).sum())


@cache
def edges_fit() -> Mask:
    """[front bag, back bag]"""
    counts = BAGS[:, None] + BAGS
    has_room = [counts[..., colours].sum(axis=-1) <= room for colours, room in _rooms(_EDGE_CUBIES)]
    return np.asarray(np.all(has_room, axis=0))


@cache
def corners_fit() -> Mask:
    """[front bag, back bag]"""
    shown_axes = np.array(list(product(range(3), repeat=8)))
    # Neighbouring corners are mirror images, so the same change of axis twists them opposite ways.
    handedness = (-1) ** (_CORNER_CUBIES % 2).sum(axis=1)
    untwisted = shown_axes[shown_axes @ handedness % 3 == 0]
    possible = _COUNT_DIGITS[_CORNER_CUBIES[np.arange(8), untwisted]].sum(axis=1)
    return np.isin((BAGS[:, None] + BAGS) @ _COUNT_DIGITS, possible)


def can_exist(fronts: Bytes, backs: Bytes) -> Mask:
    def bags(stickers: list[int]) -> tuple[Numbers, Numbers]:
        return BAG_OF[four(fronts[..., stickers])], BAG_OF[four(backs[..., stickers])]

    are_opposite = fronts[..., CENTRE] ^ 1 == backs[..., CENTRE]
    return np.asarray(are_opposite & corners_fit()[bags(CORNERS)] & edges_fit()[bags(EDGES)])


def require(front: str, back: str, scheme: str = schemes.WESTERN) -> None:
    """Raises `Unsolvable`, with the `rule` that is broken and the `blamed` stickers.

    Those count from 0 in front, and from 9 behind.
    """
    colours = numbers(schemes.from_faces(scheme).to_usual(front + back))
    if can_exist(colours[:9], colours[9:]):
        return
    names = [NAMES[letter] for letter in schemes.from_faces(scheme).order]
    faults = (
        _centres_fault(colours, names),
        _crowding_fault(colours, names, CORNERS, _CORNER_CUBIES, "corners"),
        _crowding_fault(colours, names, EDGES, _EDGE_CUBIES, "edges"),
    )
    raise next(filter(None, faults), None) or _twist_fault(colours, names)


def _on_both_faces(stickers: list[int]) -> list[int]:
    return stickers + [9 + sticker for sticker in stickers]


def _centres_fault(colours: Bytes, names: list[str]) -> Unsolvable | None:
    front, back = colours[CENTRE::9].tolist()
    if front ^ 1 == back:
        return None
    both = {"front": names[front], "opposite": names[front ^ 1], "back": names[back]}
    fault = Unsolvable("centres-not-opposite", **both)
    return fault.adding(rule="centres", blamed=_on_both_faces([CENTRE]))


def _crowding_fault(
    colours: Bytes, names: list[str], stickers: list[int], cubies: Numbers, noun: str
) -> Unsolvable | None:
    for crowded, room in _rooms(cubies):
        blamed = [sticker for sticker in _on_both_faces(stickers) if colours[sticker] in crowded]
        if len(blamed) > room:
            return Unsolvable(
                "too-few-pieces",
                room=room,
                pieces=noun,
                colours=[names[colour] for colour in crowded],
                needed=len(blamed),
                front=[PLACES[sticker] for sticker in blamed if sticker < 9],
                back=[PLACES[sticker - 9] for sticker in blamed if sticker >= 9],
            ).adding(rule=noun, blamed=blamed)
    return None


def _twist_fault(colours: Bytes, names: list[str]) -> Unsolvable:
    front, back = ([names[colour] for colour in face[CORNERS]] for face in colours.reshape(2, 9))
    fault = Unsolvable("corner-twist", front=front, back=back)
    return fault.adding(rule="twist", blamed=_on_both_faces(CORNERS))
