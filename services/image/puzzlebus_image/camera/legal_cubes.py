"""The likeliest cubes that turns can make, given what each photographed sticker might be.

A beam search fills the 20 slots one by one. It begins with every way of turning the six
photographs, and each step tries every cubie that is left, in every twist. The cubes that come out
must then have no twist or flip left over, and an even number of swaps.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from puzzlebus.cubies import CORNERS, EDGES
from puzzlebus.geometry import SOLVED
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.palette import Bytes

BEAM, MOST_COST = 6000, 16
_TURNED = np.array([np.rot90(np.arange(9).reshape(3, 3), turn).ravel() for turn in range(4)])
_SOURCES = (_TURNED[list(product(range(4), repeat=6))] + 9 * np.arange(6)[:, None]).reshape(-1, 54)
"""[way of turning the photographs, facelet]: which of their stickers is there."""


class Reading(NamedTuple):
    colours: Bytes
    """Of the 54 facelets."""
    sources: Whole
    """Each facelet's sticker, as 9 * photograph + its place there."""
    cost: float


class _Slot(NamedTuple):
    facelets: Bytes
    cubies: Whole
    """For each choice, the cubie's number. Corners come after the 12 edges."""
    twists: Whole
    """For each choice. Edges' flips count in the units, and corners' twists in the hundreds."""
    faces: Bytes
    """[choice, facelet]: the face whose colour it has."""


def _slots() -> Iterator[_Slot]:
    for kind, first, unit in ((EDGES, 0, 1), (CORNERS, 12, 100)):
        cubies, twists = np.indices(kind.shape).reshape(2, -1)
        faces = np.array([np.roll(SOLVED[kind[c]], t) for c, t in zip(cubies, twists, strict=True)])
        yield from (_Slot(facelets, first + cubies, unit * twists, faces) for facelets in kind)


_SLOTS = list(_slots())


def _choice_costs(costs: Reals, photos: Whole, colours: Bytes) -> Reals:
    """[slot, way of turning, choice]"""
    by_face = costs[photos][..., colours].reshape(54, 6)
    return np.array([by_face[_SOURCES[:, None, s.facelets], s.faces].sum(axis=2) for s in _SLOTS])


def _sources(photos: Whole, way: int) -> Whole:
    return np.asarray(9 * photos[_SOURCES[way] // 9] + _SOURCES[way] % 9)


def likeliest(costs: Reals, photos: Whole, colours: Bytes) -> list[Reading]:
    """Best first, each once. `photos` and `colours` say which belongs to each face."""
    choices = _choice_costs(costs, photos, colours)
    least = choices.min(axis=2)
    ways = np.arange(len(_SOURCES))
    # A bound is what the filled slots cost, and the least that the others can.
    bounds = least.sum(axis=0) + costs[photos, 4, colours].sum()
    used, twists, swaps = np.zeros((3, len(ways)), np.int64)
    chosen = np.zeros((len(ways), 0), np.intp)
    for number, slot in enumerate(_SLOTS):
        after = bounds[:, None] + choices[number, ways] - least[number, ways, None]
        before, choice = np.nonzero((after < MOST_COST) & (used[:, None] >> slot.cubies & 1 == 0))
        kept = np.argsort(after[before, choice], kind="stable")[:BEAM]
        before, choice = before[kept], choice[kept]
        swaps = swaps[before] + np.bitwise_count(used[before] >> slot.cubies[choice])
        used, twists = used[before] | 1 << slot.cubies[choice], twists[before] + slot.twists[choice]
        ways, bounds = ways[before], after[before, choice]
        chosen = np.column_stack([chosen[before], choice])

    legal = np.flatnonzero((swaps % 2 == 0) & (twists % 100 % 2 == 0) & (twists // 100 % 3 == 0))
    stickers = np.tile(SOLVED, (len(legal), 1))
    for slot, choice in zip(_SLOTS, chosen[legal].T, strict=True):
        stickers[:, slot.facelets] = slot.faces[choice]
    firsts = np.sort(np.unique(stickers, axis=0, return_index=True)[1])
    return [
        Reading(colours[stickers[n]], _sources(photos, ways[legal[n]]), bounds[legal[n]])
        for n in firsts
    ]


def as_it_looks(costs: Reals, photos: Whole, colours: Bytes) -> Reading:
    """Each sticker's likeliest colour, with the photographs turned so that most cubies exist."""
    misfits = _choice_costs(costs, photos, colours).min(axis=2).clip(0, 5).sum(axis=0)
    sources = _sources(photos, int(misfits.argmin()))
    seen = costs.reshape(54, 6)[sources].argmin(axis=1).astype(np.uint8)
    seen[4::9] = colours
    return Reading(seen, sources, float(misfits.min()))
