"""What the pruning tables know of a position, as three numbers.

twist   how the corners are turned, 3^7 ways
flip    how the edges are turned, 2^11 ways
slice   where the four middle edges are. For the large table, also which is which, but for a half
        turn of the whole cube. For the largest, instead, which slots have the four top corners

A turn's effect on each depends on that number alone. U and D leave all three at their goal, and so
do the 16 symmetries that keep that axis: tables hold one slice of each symmetry class.

A *view* is the position (0..2) or its inverse (3..5), held with one of its three axes upright.
"""

from functools import cache
from itertools import combinations, permutations, product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.cubies import CORNERS, EDGES, SLOT, TWIST
from puzzlebus.geometry import NO_TURN, SYMMETRIES, Bytes, D, U
from puzzlebus_cube.whole.positions import (
    CUBIES,
    DESTINATION,
    EVERY_PAIR,
    HOME,
    conjugated,
    inverted,
)

Size = Literal["small", "large", "largest"]
Words = NDArray[np.int64]
Shorts = NDArray[np.uint16]

TWISTS, FLIPS = 3**7, 2**11
FLIP_SHIFT, SLICE_SHIFT = 12, 24
"""A word holds a view's three numbers."""
CLASS_SHIFT, SYMMETRY_SHIFT = 16, 12
"""A *reduction* holds a slice's class, a symmetry that leads there, and flips to toggle."""
_SLICE_DIGITS = 12 ** np.arange(4)
"""A slice field has a digit for each middle edge: its place among the 12.

For the largest table it has a bit for each of those places, and then one for each corner's slot.
"""

UPRIGHT = [symmetry for symmetry in SYMMETRIES if symmetry.faces[U] in (U, D)]
AXES = [next(s for s in SYMMETRIES if s.faces[face] == U) for face in range(3)]


class Coordinates(NamedTuple):
    weights: Words
    """[inverse?, cubie, facelet, axis]: a view's word is the sum of these over the position."""
    view_turns: Bytes
    """[axis, turn]"""
    twist_after: Shorts
    """[twist, turn]"""
    flip_after: Shorts
    slice_number: Shorts
    """By the word's slice field, which is sparse."""
    reduction_after: NDArray[np.int32]
    """[slice, turn]"""
    twist_image: Shorts
    """[symmetry, twist]"""
    flip_image: Shorts


class Classes(NamedTuple):
    reductions: NDArray[np.int32]
    """[class, turn, symmetry]: every way back to a class's own slice, and -1 for the others."""
    goal: int
    slice_after: Shorts
    """[slice, turn]"""
    solved_slice: int


def _weight(cubie: Bytes, facelet: Bytes, size: Size) -> Words:
    """What a cubie adds to a word when its reference sticker is on this facelet."""
    cubie_number, slot, twist = (a.astype(np.int64) for a in (cubie, SLOT[facelet], TWIST[facelet]))
    place, middle = np.maximum(slot - 8, 0), np.maximum(cubie_number - 16, 0)
    # The last corner and the last edge have no digit: the others settle how they are turned.
    twist_term = np.where(slot < 7, twist * 3 ** np.minimum(slot, 7), 0)
    flip_term = np.where((slot >= 8) & (slot < 19), twist << place, 0)
    slice_term = np.where(cubie_number >= 16, place * _SLICE_DIGITS[middle], 0)
    if size == "largest":
        slice_term = (cubie_number >= 16) * (1 << place) + (cubie_number < 4) * (1 << 12 + slot)
    return np.asarray(twist_term + (flip_term << FLIP_SHIFT) + (slice_term << SLICE_SHIFT))


def _words(weights: list[Words], positions: Bytes) -> Words:
    """[position, turn or symmetry], from the weights after each of those."""
    stacked = np.stack(weights, axis=-1)
    return np.asarray(sum(stacked[cubie, positions[:, cubie]] for cubie in CUBIES))


def _field(words: Words, shift: int = 0) -> Shorts:
    """The twists, or with FLIP_SHIFT the flips."""
    return np.ascontiguousarray((words >> shift) % (1 << FLIP_SHIFT), np.uint16)


def _oriented(slots: Bytes, first: int) -> Bytes:
    """A position for each twist or each flip, in order, with every cubie in its own slot."""
    count, base = slots.shape
    digits = np.array(list(product(range(base), repeat=count - 1)))[:, ::-1]
    last_digit = -digits.sum(axis=1) % base
    digits = np.column_stack([digits, last_digit])
    positions = np.tile(HOME, (len(digits), 1))
    positions[:, first : first + count] = slots[np.arange(count), digits]
    return positions


def _slices_with_corners() -> tuple[Bytes, Shorts]:
    def arrangements(slots: int) -> NDArray[np.int64]:
        """For each four of the slots: those, and then the others."""
        fours = combinations(range(slots), 4)
        return np.array([[*four, *sorted(set(range(slots)) - set(four))] for four in fours])

    corners, edges = CORNERS[arrangements(8), 0], EDGES[np.roll(arrangements(12), -4, axis=1), 0]
    positions = np.hstack([np.tile(corners, (len(edges), 1)), edges.repeat(len(corners), axis=0)])
    slice_number = np.zeros(2**20, np.uint16)
    slice_number[_weight(CUBIES, positions, "largest").sum(axis=1) >> SLICE_SHIFT] = range(
        len(positions)
    )
    return positions, slice_number


def _slices(ordered: bool) -> tuple[Bytes, Shorts]:
    """A position for each slice, with no edge flipped; and each slice field's number."""
    places = np.array(list(permutations(range(12), 4)))
    fields = places @ _SLICE_DIGITS
    if ordered:
        half_turned = np.roll(places, 2, axis=1) @ _SLICE_DIGITS
        keys = np.minimum(fields, half_turned)
    else:
        keys = np.sort(places) @ _SLICE_DIGITS
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    slice_number = np.zeros(12**4, np.uint16)
    slice_number[fields] = numbers
    middle_places = places[firsts]
    taken = (middle_places[:, :, None] == np.arange(12)).any(axis=1)
    other_places = np.argsort(taken, axis=1, kind="stable")[:, :8]
    positions = np.tile(HOME, (len(firsts), 1))
    positions[:, 8:] = EDGES[np.column_stack([other_places, middle_places]), 0]
    return positions, slice_number


def _classify(images: Words, slice_number: Shorts) -> tuple[Shorts, NDArray[np.int32]]:
    """From the words of [slice, symmetry]: each class's own slice, and the reductions, or -1."""
    slices = slice_number[images >> SLICE_SHIFT]
    least = slices.min(axis=1)
    own_slices, classes = np.unique(least, return_inverse=True)
    # A quarter turn of the whole cube flips an edge if either it or its slot is a middle one.
    toggles = _field(images, FLIP_SHIFT)
    reductions = classes[:, None] << CLASS_SHIFT | np.arange(16) << SYMMETRY_SHIFT | toggles
    return own_slices, np.where(slices == least[:, None], reductions, -1).astype(np.int32)


def _view_weights(size: Size) -> Words:
    weights = [
        np.stack([_weight(*conjugated(*pairs, axis), size) for axis in AXES], axis=-1)
        for pairs in (EVERY_PAIR, inverted(*EVERY_PAIR))
    ]
    return np.array(weights)


@cache
def derive(size: Size) -> tuple[Coordinates, Classes]:
    """Take a position for each value of each number, and see what turns and symmetries make of it."""
    turned = [_weight(CUBIES[:, None], destination[None], size) for destination in DESTINATION]
    mirrored = [_weight(*conjugated(*EVERY_PAIR, symmetry), size) for symmetry in UPRIGHT]
    twists, flips = _oriented(CORNERS, 0), _oriented(EDGES, 8)
    slices, slice_number = _slices_with_corners() if size == "largest" else _slices(size == "large")
    slice_after = slice_number[_words(turned, slices) >> SLICE_SHIFT]
    own_slices, reductions = _classify(_words(mirrored, slices), slice_number)
    one_reduction = reductions.max(axis=1)
    coordinates = Coordinates(
        weights=_view_weights(size),
        view_turns=np.array([axis.turns for axis in AXES]),
        twist_after=_field(_words(turned, twists)),
        flip_after=_field(_words(turned, flips), FLIP_SHIFT),
        slice_number=slice_number,
        reduction_after=one_reduction[slice_after],
        twist_image=_field(_words(mirrored, twists).T),
        flip_image=_field(_words(mirrored, flips).T, FLIP_SHIFT),
    )
    solved_slice = slice_number[_weight(CUBIES, HOME, size).sum() >> SLICE_SHIFT]
    goal = int(one_reduction[solved_slice] >> CLASS_SHIFT)
    ways_back = reductions[slice_after[own_slices, :NO_TURN]]
    return coordinates, Classes(ways_back, goal, slice_after, int(solved_slice))
