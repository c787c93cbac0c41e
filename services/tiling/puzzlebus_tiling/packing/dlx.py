"""Knuth's Algorithm X on dancing links: always branch on the column with the fewest rows.

The columns are the cells and the kinds, and a row is a placement. Node c heads column c, and row r
has the nodes from `(first_row + r) << shift` on. Hidden rows go on a trail, and come back in reverse
order. So a placement can be given up half laid, as soon as it leaves some column with no row.

A kind with several copies is a column that closes with its last copy, and is never branched on:
that would tell the copies apart. Nor is a kind that need not be used up.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.kernels import inlined, kernel, unsigned
from puzzlebus_tiling.packing.cover import Cover, Ints
from puzzlebus_tiling.packing.search import (
    DEPTH,
    FOUND,
    TOP,
    Stack,
    Surplus,
    branch,
    record,
    restock,
    surplus_of,
)

POLL_NODES = 2_000
SHORT = 24
CLOSED = 1 << 30
"""Added to the size of a column that is not to be branched on."""


class Links(NamedTuple):
    up: NDArray[np.uint32]
    down: NDArray[np.uint32]
    column: NDArray[np.uint16]
    width: NDArray[np.uint32]
    """[row]"""
    shift: int
    first_row: int
    size: NDArray[np.int32]
    left: Ints
    """[column]: how many more rows must cover it."""
    is_needed: NDArray[np.bool_]
    """[column]: whether they must, or only may."""
    surplus: Surplus
    trail: NDArray[np.uint32]
    marks: Ints
    """[depth]: the trail's length."""


def prepare(cover: Cover, counts: Ints) -> Links:
    cells, rows = len(cover.cells), len(cover.kind)
    left = np.append(np.ones(cells, np.int64), counts)
    width = cover.volumes[cover.kind] + 1
    shift = int(cover.volumes.max()).bit_length()
    first_row = (len(left) >> shift) + 1
    # A row's nodes are its cells, last first, and then its kind.
    row, offset = np.nonzero(np.arange(cover.covered.shape[1] + 1) < width[:, None])
    column = np.column_stack([cells + cover.kind, cover.covered])[row, width[row] - 1 - offset]
    node = np.append(range(len(left)), (first_row + row << shift) + offset)
    column = np.append(range(len(left)), column)
    order = np.argsort(column, kind="stable")
    node, column = node[order], column[order]
    # Each node links down to the next of its column, and the last to the column's head.
    below = np.where(np.roll(column, -1) == column, np.roll(node, -1), column)
    up, down, columns = (np.zeros(first_row + rows << shift, kind) for kind in ("u4", "u4", "u2"))
    down[node], up[below], columns[node] = below, node, column
    is_needed = np.append(np.ones(cells, np.bool_), cover.least == counts)
    size = np.bincount(column) - 1 + np.where(is_needed & (left == 1), 0, CLOSED)
    trail, marks = np.zeros(rows, np.uint32), np.zeros(cells + 1, np.int64)
    return Links(
        up,
        down,
        columns,
        width.astype(np.uint32),
        shift,
        first_row,
        size.astype(np.int32),
        left,
        is_needed,
        surplus_of(cover, counts),
        trail,
        marks,
    )


@kernel
def lay_path(links: Links, path: Ints) -> None:
    for depth in range(len(path)):
        _lay(links, path[depth], depth)


@kernel
def advance(links: Links, stack: Stack, budget: int) -> None:
    depth, top = stack.at[DEPTH], stack.at[TOP]
    while top and budget and stack.at[FOUND] < len(stack.found):
        top, budget = top - 1, budget - 1
        while depth > stack.depth[top]:
            depth -= 1
            _lift(links, stack.path[depth], depth)
        stack.path[depth] = stack.placement[top]
        depth += 1
        if not _lay(links, stack.path[depth - 1], depth - 1):
            continue
        column = _smallest(links.size)
        if links.size[column] >= CLOSED:
            record(stack, depth)
        else:
            new_top = _push_rows(links, column, stack, top)
            branch(stack, top, new_top, depth)
            top = new_top
    stack.at[DEPTH], stack.at[TOP] = depth, top


@inlined
def _smallest(size: NDArray[np.int32]) -> int:
    least, column = size[0], len(size) - 1
    for k in range(len(size)):
        least = min(least, size[k])
    while size[column] != least:
        column -= 1
    return column


@inlined
def _push_rows(links: Links, column: int, stack: Stack, top: int) -> int:
    node = links.up[column]
    while node != column:
        stack.placement[top] = (node >> links.shift) - links.first_row
        top, node = top + 1, links.up[node]
    return top


@inlined
def _nodes_of(links: Links, row: int) -> tuple[int, int]:
    first = links.first_row + row << links.shift
    return unsigned(first), unsigned(first + links.width[unsigned(row)])


@kernel
def _lay(links: Links, row: int, depth: int) -> bool:
    """Hide every row that clashes with this one. False as soon as an open column is empty."""
    up, down, size, trail = links.up, links.down, links.size, links.marks[depth]
    first, end = _nodes_of(links, row)
    _use(links, row, -1)
    emptied = -1 if links.surplus.room[0] < 0 else -_starves_a_column(links)
    for node in range(first, end):
        column = links.column[node]
        while emptied >= 0 and not links.left[column] and down[column] != column:
            clash = (down[column] >> links.shift) - links.first_row
            links.trail[unsigned(trail)] = clash
            trail += 1
            start, stop = _nodes_of(links, clash)
            for other in range(start, stop):
                above, below, its = up[other], down[other], links.column[other]
                down[above], up[below] = below, above
                size[its] = rows = size[its] - 1
                emptied |= rows - 1
    links.marks[depth + 1] = trail
    return emptied >= 0


@inlined
def _starves_a_column(links: Links) -> int:
    """1 if every row of some short column clashes. Looking is far cheaper than hiding them."""
    for column in range(len(links.size)):
        if links.size[column] <= SHORT:
            node = links.down[column]
            while node != column and _clashes(links, (node >> links.shift) - links.first_row):
                node = links.down[node]
            if node == column:
                return 1
    return 0


@inlined
def _clashes(links: Links, row: int) -> bool:
    start, stop = _nodes_of(links, row)
    closed = False
    for node in range(start, stop):
        closed |= links.left[links.column[node]] == 0
    return closed


@inlined
def _lift(links: Links, row: int, depth: int) -> None:
    up, down = links.up, links.down
    for k in range(links.marks[depth + 1] - 1, links.marks[depth] - 1, -1):
        start, stop = _nodes_of(links, links.trail[unsigned(k)])
        for other in range(start, stop):
            down[up[other]] = up[down[other]] = other
            links.size[links.column[other]] += 1
    _use(links, row, 1)


@inlined
def _use(links: Links, row: int, change: int) -> None:
    first, end = _nodes_of(links, row)
    own = links.column[end - unsigned(1)]
    restock(
        links.surplus, own - len(links.left) + len(links.surplus.copies), links.left[own], change
    )
    for node in range(first, end):
        column = links.column[node]
        links.left[column] += change
        is_open = links.is_needed[column] & (links.left[column] == 1)
        links.size[column] = links.size[column] % CLOSED + CLOSED * (1 - is_open)
