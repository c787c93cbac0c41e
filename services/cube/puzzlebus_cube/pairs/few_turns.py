"""The table of every front and back that a few turns make of a solved cube.

Both faces are numbered as patterns are, the back by the stickers straight behind the front's. Then
the 32 symmetries of a front act on its back in the same way, and one list of backs serves each
class of fronts. The table holds no moves, since at this depth the search finds them at once.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.geometry import MAY_FOLLOW, NO_TURN, SOLVED, Bytes
from puzzlebus.runtime import tables as stored
from puzzlebus.runtime.kernels import inlined, kernel
from puzzlebus.runtime.work import Context
from puzzlebus_cube.pairs import sequences
from puzzlebus_cube.pairs.goals import TABLED_TURNS
from puzzlebus_cube.patterns import numbering, tables
from puzzlebus_cube.patterns.numbering import BEHIND, COUNT, DIGITS, FRONT, HALF, Numbers

VERSION = 1
ENTRIES = 8_797_995
"""How many there turn out to be. A stored table's size is needed before it is built."""

# An entry is, from its lowest bit: the back's edges, its corners, and the turns.
FOUR_BITS = 11
FOUR_MASK, TURNS_SHIFT, CLASS_SHIFT = (1 << FOUR_BITS) - 1, 2 * FOUR_BITS, 32
SYMMETRIES, GRIPS = 32, 4
_HEAD = 4
"""Sequences are listed as a head of up to so many turns, and a tail."""


class Classes(NamedTuple):
    of_front: Numbers
    """[front]: SYMMETRIES times its class, plus the symmetry that makes it of the class's own."""
    corners: Numbers
    """[symmetry, corners]: their image."""
    edges: Numbers
    turns: Bytes
    """[front]: the fewest for it alone."""


class Table(NamedTuple):
    bounds: Numbers
    """Class c has `entries[bounds[c] : bounds[c + 1]]`, those of the fewest turns first."""
    entries: Numbers


@cache
def classes() -> Classes:
    fronts = tables.shipped(1)
    mates = numbering.classmates(numbering.pattern(fronts.numbers)).ravel()
    of_front = np.empty(COUNT, np.int32)
    of_front[mates] = np.arange(len(mates))
    alike = np.arange(HALF, dtype=np.int32) * (HALF + 1)
    corners, edges = np.divmod(numbering.classmates(numbering.pattern(alike)).T.copy(), HALF)
    turns = np.count_nonzero(fronts.turns != NO_TURN, axis=1).astype(np.uint8)
    return Classes(of_front, corners, edges, turns[of_front // SYMMETRIES])


def load(context: Context) -> Table | None:
    """None if the job is stopped first."""
    bounds = len(tables.shipped(1).numbers) + 1
    content = stored.cached(f"cube-pairs-{VERSION}", 4 * (bounds + ENTRIES), _fill, context)
    return None if content is None else Table(*np.split(content.view(np.int32), [bounds]))


def _fill(content: Bytes) -> Iterator[float]:
    found = []
    for share, pairs in listed(TABLED_TURNS):
        found.append(pairs)
        yield 0.8 * share
    table = tabled(np.concatenate(found))
    content.view(np.int32)[:] = np.concatenate(table)


def listed(most_turns: int) -> Iterator[tuple[float, NDArray[np.int64]]]:
    """Yields the share that is done, and a batch of entries with their classes. Entries may repeat."""
    images, own = classes(), tables.shipped(1).numbers
    # Of the symmetries, only the change of grip makes pairs that the first grip's turns do not.
    regrips = images.corners[:: SYMMETRIES // GRIPS].copy()
    class_of = np.full((COUNT, GRIPS), -1, np.int32)
    for grip, undone in enumerate(np.argsort(regrips)):
        class_of[undone[own // HALF] * HALF + undone[own % HALF], grip] = np.arange(len(own))
    for length in range(most_turns + 1):
        heads = sequences.of_length(min(length, _HEAD))
        tails = sequences.of_length(max(0, length - _HEAD))
        cubes, room = SOLVED[heads.origins], np.empty(GRIPS * len(heads.last), np.int64)
        for number, (turns, origins) in enumerate(zip(tails.turns, tails.origins, strict=True)):
            may_lead = MAY_FOLLOW[:, turns[0] if len(turns) else NO_TURN][heads.last]
            faces = origins[FRONT[DIGITS]], origins[BEHIND[DIGITS]]
            count = _list(cubes, may_lead, faces, class_of, regrips, room)
            share = (length == most_turns) * number / len(tails.last)
            yield share, room[:count] | length << TURNS_SHIFT


def tabled(pairs: NDArray[np.int64]) -> Table:
    """Each pair once, with its fewest turns."""
    turns_mask = 7 << TURNS_SHIFT
    by_pair = np.sort((pairs & ~turns_mask) << 3 | (pairs & turns_mask) >> TURNS_SHIFT)
    fewest = by_pair[np.diff(by_pair >> 3, prepend=-1) != 0]
    entries = np.sort(fewest >> 3 | (fewest & 7) << TURNS_SHIFT)
    bounds = np.searchsorted(entries >> CLASS_SHIFT, range(len(tables.shipped(1).numbers) + 1))
    return Table(bounds.astype(np.int32), entries.astype(np.int32))


@inlined
def _number(cube: Bytes, facelets: Bytes) -> int:
    number = 0
    for facelet in facelets:
        number = 6 * number + cube[facelet]
    return number


@kernel
def _list(
    cubes: Bytes,
    may_lead: NDArray[np.bool_],
    faces: tuple[Bytes, Bytes],
    class_of: Numbers,
    regrips: Numbers,
    room: NDArray[np.int64],
) -> int:
    """Note the back of each cube whose front, in some grip, is its class's own."""
    count = 0
    for head in range(len(cubes)):
        if not may_lead[head]:
            continue
        front = _number(cubes[head], faces[0])
        for grip in range(GRIPS):
            if class_of[front, grip] >= 0:
                corners, edges = divmod(_number(cubes[head], faces[1]), HALF)
                back = regrips[grip, corners] << FOUR_BITS | regrips[grip, edges]
                room[count] = class_of[front, grip] << CLASS_SHIFT | back
                count += 1
    return count
