"""The tables for the second phase of the two-phase search.

In that phase no piece is twisted or flipped, and the four middle edges are in the middle. Only ten
turns keep that so: those of U and D, and the half turns of the other faces. A position is then
three permutations, each numbered in dictionary order: of the `corners`, of the eight other
`edges`, and of the `middle` edges.
"""

from collections.abc import Iterator
from itertools import count, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.cubies import SLOT
from puzzlebus.geometry import Bytes, D, U
from puzzlebus.messages.cube import Metric
from puzzlebus.runtime import tables
from puzzlebus.runtime.work import Context
from puzzlebus_cube.whole.coordinates import Shorts
from puzzlebus_cube.whole.positions import DESTINATION, HOME

VERSION = 1
TURNS = np.array([turn for turn in range(18) if turn // 3 in (U, D) or turn % 3 == 1], np.uint8)
EIGHTS, FOURS, OUTLINES = 40320, 24, 140
UNSEEN = 255


class PhaseTwo(NamedTuple):
    corners_after: Shorts
    """[corners, place in TURNS]"""
    edges_after: Shorts
    middle_after: Shorts
    outline: Shorts
    """[corners]: which four slots have the top corners, and whether the permutation is odd."""
    corner_distance: Bytes
    """[corners, middle]: the turns that solve just those."""
    edge_distance: Bytes
    """[edges, outline]"""
    costs: Bytes
    """[place in TURNS]"""


_SHAPES = (
    ((EIGHTS, len(TURNS)), np.uint16),
    ((EIGHTS, len(TURNS)), np.uint16),
    ((FOURS, len(TURNS)), np.uint16),
    ((EIGHTS,), np.uint16),
    ((EIGHTS, FOURS), np.uint8),
    ((EIGHTS, OUTLINES), np.uint8),
    ((len(TURNS),), np.uint8),
)


def load(metric: Metric, context: Context) -> PhaseTwo | None:
    ends = np.cumsum([np.prod(shape) * np.dtype(kind).itemsize for shape, kind in _SHAPES])

    def parts(table: Bytes) -> PhaseTwo:
        each = zip(np.split(table, ends[:-1]), _SHAPES, strict=True)
        return PhaseTwo._make(part.view(kind).reshape(shape) for part, (shape, kind) in each)

    name = f"cube-{metric}-phase-two-{VERSION}"
    table = tables.cached(name, int(ends[-1]), lambda empty: _fill(parts(empty), metric), context)
    return None if table is None else parts(table)


def _fill(table: PhaseTwo, metric: Metric) -> Iterator[float]:
    eights, fours = (np.array(list(permutations(range(size)))) for size in (8, 4))
    table.costs[:] = 1 + (metric == "qtm") * (TURNS % 3 == 1)
    table.corners_after[:] = _after(eights, first=0)
    table.edges_after[:] = _after(eights, first=8)
    table.middle_after[:] = _after(fours, first=16)

    is_odd = np.triu(eights[:, :, None] > eights[:, None, :]).sum(axis=(1, 2)) % 2
    keys = 2 * (1 << eights[:, :4]).sum(axis=1) + is_odd
    _, examples, table.outline[:] = np.unique(keys, return_index=True, return_inverse=True)
    outline_after = table.outline[table.corners_after[examples]]

    yield from _spread(table.corner_distance, table.corners_after, table.middle_after, table.costs)
    yield from _spread(table.edge_distance, table.edges_after, outline_after, table.costs)


def _after(orders: NDArray[np.int64], first: int) -> NDArray[np.intp]:
    """[permutation, turn], where a permutation has the slot of each cubie from `first` on."""
    size = orders.shape[1]
    slot_after = SLOT[DESTINATION[TURNS][:, HOME[first : first + size]]] - first
    digits = size ** np.arange(size)[::-1]
    return np.asarray(np.searchsorted(orders @ digits, (slot_after[:, orders] @ digits).T))


def _spread(distance: Bytes, rows: Shorts, columns: Shorts, costs: Bytes) -> Iterator[float]:
    """Outwards from the solved position, which is the first of both numbers."""
    distance[:], distance[0, 0] = UNSEEN, 0
    for depth in count():
        row, column = np.nonzero(distance == depth)
        if not (distance == UNSEEN).any() and depth >= distance.max():
            return
        for turn, cost in enumerate(costs):
            after = rows[row, turn], columns[column, turn]
            distance[after] = np.minimum(distance[after], depth + cost)
        yield depth / (depth + 8)
