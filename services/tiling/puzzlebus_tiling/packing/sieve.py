"""Algorithm X on plain lists, for a board of one word's cells and pieces that are all different.

Each depth has a list of the placements that still fit, sifted from that of the depth before, so
nothing is undone on the way back. The search branches on the cell that the fewest of them cover.

Two nodes in three leave a cell or a piece with no placement. One pass that only reads, and that the
compiler does many placements at a time, finds those before any list is written.
"""

from typing import NamedTuple

import numpy as np

from puzzlebus.runtime.kernels import inlined, kernel, unsigned
from puzzlebus_tiling.packing.cover import Cover, Ints
from puzzlebus_tiling.packing.search import DEPTH, FOUND, TOP, Stack, branch, record

POLL_NODES = 100_000
MAX_CELLS, MAX_KINDS = 64, 32
ALL_KINDS = (1 << MAX_KINDS) - 1


class Lists(NamedTuple):
    """The first list has every placement, in order."""

    cells: Ints
    """A bit for each that a placement covers."""
    tags: Ints
    """A bit for its kind, and above those its number."""
    bounds: Ints
    """A depth's list runs from its bound to the next."""
    empty: Ints
    """[depth]: the cells still to be filled."""
    unused: Ints
    """[depth]: the kinds still to be laid."""


def suits(cover: Cover) -> bool:
    are_all_different = bool((cover.counts == 1).all() and cover.least.all())
    return are_all_different and len(cover.cells) <= MAX_CELLS and len(cover.kinds) <= MAX_KINDS


def prepare(cover: Cover, counts: Ints) -> Lists:
    placements, depths = len(cover.kind), len(counts) + 1
    bits = np.append(1 << np.arange(len(cover.cells)), 0)
    cells, tags = np.zeros((2, placements * depths + 1), np.int64)
    bounds, empty, unused = np.zeros((3, depths + 1), np.int64)
    cells[:placements] = bits[cover.covered].sum(axis=1)
    tags[:placements] = np.arange(placements) << MAX_KINDS | 1 << cover.kind
    bounds[1], empty[0], unused[0] = placements, bits.sum(), (1 << len(counts)) - 1
    return Lists(cells, tags, bounds, empty, unused)


@kernel
def lay_path(lists: Lists, path: Ints) -> None:
    for depth in range(len(path)):
        cells, kind = _lay(lists, path[depth], depth)
        _sift(lists, cells, kind, depth)


@kernel
def advance(lists: Lists, stack: Stack, budget: int) -> None:
    depth, top = stack.at[DEPTH], stack.at[TOP]
    while top and budget and stack.at[FOUND] < len(stack.found):
        top, budget = top - 1, budget - 1
        depth = stack.depth[unsigned(top)] + 1
        stack.path[unsigned(depth - 1)] = placement = stack.placement[unsigned(top)]
        cells, kind = _lay(lists, placement, depth - 1)
        if not lists.empty[unsigned(depth)]:
            record(stack, depth)
        elif _leaves_a_chance(lists, cells, kind, depth - 1):
            _sift(lists, cells, kind, depth - 1)
            new_top = _push_covers(lists, _tightest(lists, depth), depth, stack, top)
            branch(stack, top, new_top, depth)
            top = new_top
    stack.at[DEPTH], stack.at[TOP] = depth, top


@inlined
def _list(lists: Lists, depth: int) -> range:
    return range(unsigned(lists.bounds[depth]), unsigned(lists.bounds[depth + 1]))


@inlined
def _lay(lists: Lists, placement: int, depth: int) -> tuple[int, int]:
    cells, kind = lists.cells[placement], lists.tags[placement] & ALL_KINDS
    lists.empty[depth + 1] = lists.empty[depth] & ~cells
    lists.unused[depth + 1] = lists.unused[depth] & ~kind
    return cells, kind


@inlined
def _leaves_a_chance(lists: Lists, cells: int, kind: int, depth: int) -> bool:
    covered = kinds = 0
    for k in _list(lists, depth):
        fits = -(lists.cells[k] & cells | lists.tags[k] & kind == 0)
        covered |= lists.cells[k] & fits
        kinds |= lists.tags[k] & fits
    return bool(covered == lists.empty[depth + 1] and kinds & ALL_KINDS == lists.unused[depth + 1])


@inlined
def _sift(lists: Lists, cells: int, kind: int, depth: int) -> None:
    end = lists.bounds[depth + 1]
    # Written whether it fits or not: a test that jumps would be mispredicted.
    for k in _list(lists, depth):
        its_cells, its_tag = lists.cells[k], lists.tags[k]
        lists.cells[unsigned(end)], lists.tags[unsigned(end)] = its_cells, its_tag
        end += its_cells & cells | its_tag & kind == 0
    lists.bounds[depth + 2] = end


@inlined
def _tightest(lists: Lists, depth: int) -> int:
    """The bit of the cell that the fewest cover. All are counted at once, a word for each digit."""
    ones = twos = fours = eights = sixteens = more = 0
    for k in _list(lists, depth):
        ones, carry = _add(ones, lists.cells[k])
        twos, carry = _add(twos, carry)
        fours, carry = _add(fours, carry)
        eights, carry = _add(eights, carry)
        sixteens, carry = _add(sixteens, carry)
        more |= carry
    least = lists.empty[depth]
    if least & ~more:
        for digit in (more, sixteens, eights, fours, twos, ones):
            least = least & ~digit if least & ~digit else least
    return int(least & -least)


@inlined
def _add(digit: int, carry: int) -> tuple[int, int]:
    return digit ^ carry, digit & carry


@inlined
def _push_covers(lists: Lists, cell: int, depth: int, stack: Stack, top: int) -> int:
    for k in _list(lists, depth):
        stack.placement[unsigned(top)] = lists.tags[k] >> MAX_KINDS
        top += lists.cells[k] & cell != 0
    return top
