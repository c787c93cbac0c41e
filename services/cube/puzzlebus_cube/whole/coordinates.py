"""What the pruning tables know of a position, as three numbers.

twist   how the corners are turned, 3^7 ways
flip    how the edges are turned, 2^11 ways
slice   where the four middle edges are, and, if `ordered`, which is which but for a half turn of
        the whole cube

A turn's effect on each depends on that number alone. U and D leave all three at their goal, and so
do the 16 symmetries that keep that axis: tables hold one slice of each symmetry class.

A *view* is the position (0..2) or its inverse (3..5), held with one of its three axes upright.
"""

from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus_cube.cubies import CORNERS, EDGES
from puzzlebus_cube.geometry import NO_TURN, SYMMETRIES, Bytes, D, U
from puzzlebus_cube.whole.positions import (
    CUBIES,
    DESTINATION,
    HOME,
    SLOT,
    TWIST,
    conjugated,
    inverted,
)

Words = NDArray[np.int64]
Shorts = NDArray[np.uint16]

TWISTS, FLIPS = 3**7, 2**11
FLIP_SHIFT, SLICE_SHIFT = 12, 24
"""A word holds a view's three numbers."""
CLASS_SHIFT, SYMMETRY_SHIFT = 16, 12
"""A *reduction* holds a slice's class, a symmetry that leads there, and flips to toggle."""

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


def _weight(cubie: Bytes, facelet: Bytes) -> Words:
    number, slot, twist = (a.astype(np.int64) for a in (cubie, SLOT[facelet], TWIST[facelet]))
    edge, middle = np.maximum(slot - 8, 0), np.maximum(number - 16, 0)
    weight: Words = (
        (slot < 7) * twist * 3 ** np.minimum(slot, 7)
        + ((slot >= 8) & (slot < 19)) * (twist << edge << FLIP_SHIFT)
        + (number >= 16) * (edge * 12**middle << SLICE_SHIFT)
    )
    return weight


def _oriented(slots: Bytes, first: int) -> Bytes:
    """A position for each twist or each flip, in order, with every cubie in its own slot."""
    count, base = slots.shape
    digits = np.array(list(product(range(base), repeat=count - 1)))[:, ::-1]
    digits = np.column_stack([digits, -digits.sum(axis=1) % base])
    where = np.tile(HOME, (len(digits), 1))
    where[:, first : first + count] = slots[np.arange(count), digits]
    return where


def _slices(ordered: bool) -> tuple[Bytes, Shorts]:
    """A position for each slice, with no edge flipped; and each slice field's number."""
    places = np.array(list(permutations(range(12), 4)))
    powers = 12 ** np.arange(4)
    keys = np.sort(places) @ powers
    if ordered:
        keys = np.minimum(places @ powers, np.roll(places, 2, axis=1) @ powers)
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    number = np.zeros(12**4, np.uint16)
    number[places @ powers] = numbers
    taken = (places[firsts, :, None] == np.arange(12)).any(axis=1)
    others = np.argsort(taken, axis=1, kind="stable")[:, :8]
    where = np.tile(HOME, (len(firsts), 1))
    where[:, 8:] = EDGES[np.column_stack([others, places[firsts]]), 0]
    return where, number


@cache
def derive(ordered: bool) -> tuple[Coordinates, Classes]:
    pairs = CUBIES[:, None], np.arange(54, dtype=np.uint8)[None]
    turned = [_weight(CUBIES[:, None], row[None]) for row in DESTINATION]
    mirrored = [_weight(*conjugated(*pairs, symmetry)) for symmetry in UPRIGHT]

    def words(weights: list[Words], where: Bytes) -> Words:
        """[position, turn or symmetry]"""
        stacked = np.stack(weights, axis=-1)
        return np.asarray(sum(stacked[cubie, where[:, cubie]] for cubie in CUBIES))

    def shorts(values: Words, limit: int = 1 << FLIP_SHIFT) -> Shorts:
        return np.ascontiguousarray(values % limit, np.uint16)

    twists, flips = _oriented(CORNERS, 0), _oriented(EDGES, 8)
    slices, number = _slices(ordered)
    slice_after = number[words(turned, slices) >> SLICE_SHIFT]
    seen = words(mirrored, slices)
    images = number[seen >> SLICE_SHIFT]
    least = images.min(axis=1)
    own, classes = np.unique(least, return_inverse=True)
    # A quarter turn of the whole cube flips an edge if either it or its slot is a middle one.
    ways = classes[:, None] << CLASS_SHIFT | np.arange(16) << SYMMETRY_SHIFT
    ways = np.where(images == least[:, None], ways | (seen >> FLIP_SHIFT) % FLIPS, -1)
    views = [[_weight(*conjugated(*p, axis)) for axis in AXES] for p in (pairs, inverted(*pairs))]
    coordinates = Coordinates(
        weights=np.ascontiguousarray(np.moveaxis(np.array(views), 1, -1)),
        view_turns=np.array([axis.turns for axis in AXES]),
        twist_after=shorts(words(turned, twists)),
        flip_after=shorts(words(turned, flips) >> FLIP_SHIFT),
        slice_number=number,
        reduction_after=ways.max(axis=1)[slice_after].astype(np.int32),
        twist_image=shorts(words(mirrored, twists).T),
        flip_image=shorts(words(mirrored, flips).T >> FLIP_SHIFT),
    )
    goal = classes[number[_weight(CUBIES, HOME).sum() >> SLICE_SHIFT]]
    return coordinates, Classes(ways[slice_after[own, :NO_TURN]].astype(np.int32), int(goal))
