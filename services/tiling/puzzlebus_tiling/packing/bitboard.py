"""Bit-board search: always fill the first empty cell.

Every cell before it is filled, so the only candidates are the placements that start there. A
placement's mask holds the words from that of its first cell; on up to 64 cells that is one word.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.kernels import inlined, kernel, lowest_bit, unsigned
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

POLL_NODES = 300_000


class Bits(NamedTuple):
    masks: Ints
    """[word, placement]"""
    first_word: NDArray[np.uint32]
    kind: NDArray[np.uint32]
    starts: NDArray[np.uint32]
    """[cell, kind]: the first of those placements, which run up to the next."""
    filled: Ints
    left: Ints
    """Copies of each kind. One more entry has a bit for each kind that has any."""
    surplus: Surplus


def prepare(cover: Cover, counts: Ints) -> Bits:
    cells, kinds, covered = len(cover.cells), len(counts), cover.covered
    first_word = covered[:, 0] >> 6
    placement, column = np.nonzero(covered < cells)
    cell = covered[placement, column]
    word = (cell >> 6) - first_word[placement]
    masks = np.zeros((word.max(initial=0) + 1, len(covered)), np.int64)
    np.bitwise_or.at(masks, (word, placement), 1 << (cell & 63))
    slots = kinds * np.arange(cells)[:, None] + np.arange(kinds + 1)
    starts = np.searchsorted(covered[:, 0] * kinds + cover.kind, slots)
    return Bits(
        masks,
        first_word.astype(np.uint32),
        cover.kind.astype(np.uint32),
        starts.astype(np.uint32),
        np.zeros(cells // 64 + len(masks), np.int64),
        np.append(counts, (1 << np.flatnonzero(counts)).sum()),
        surplus_of(cover, counts),
    )


@kernel
def lay_path(bits: Bits, path: Ints) -> None:
    for placement in path:
        _toggle(bits, unsigned(placement), -1)


@kernel
def advance(bits: Bits, stack: Stack, budget: int) -> None:
    depth, top = stack.at[DEPTH], stack.at[TOP]
    while top and budget and stack.at[FOUND] < len(stack.found):
        top, budget = top - 1, budget - 1
        while depth > stack.depth[unsigned(top)]:
            depth -= 1
            _toggle(bits, unsigned(stack.path[unsigned(depth)]), 1)
        stack.path[unsigned(depth)] = placement = stack.placement[unsigned(top)]
        depth += 1
        _toggle(bits, placement, -1)
        if bits.surplus.room[0] < 0:
            continue
        word = 0
        while bits.filled[unsigned(word)] == -1:
            word += 1
        cell = 64 * word + lowest_bit(~bits.filled[unsigned(word)])
        if cell == len(bits.starts):
            record(stack, depth)
        else:
            new_top = _push_candidates(bits, cell, stack, top)
            branch(stack, top, new_top, depth)
            top = new_top
    stack.at[DEPTH], stack.at[TOP] = depth, top


@inlined
def _toggle(bits: Bits, placement: int, copies: int) -> None:
    for word in range(len(bits.masks)):
        bits.filled[unsigned(bits.first_word[placement] + word)] ^= bits.masks[word, placement]
    kind = bits.kind[placement]
    restock(bits.surplus, kind, bits.left[kind], copies)
    bits.left[kind] += copies
    bits.left[-1] = bits.left[-1] & ~(1 << kind) | (bits.left[kind] > 0) << kind


@inlined
def _push_candidates(bits: Bits, cell: int, stack: Stack, bottom: int) -> int:
    starts, masks, filled = bits.starts[unsigned(cell)], bits.masks, bits.filled[cell >> 6 :]
    top, kinds, near = bottom, bits.left[-1], filled[0]
    while kinds:
        kind = unsigned(lowest_bit(kinds))
        kinds &= kinds - 1
        # Written whether it fits or not: a test that jumps would be mispredicted.
        for placement in range(starts[kind], starts[kind + unsigned(1)]):
            stack.placement[unsigned(top)] = placement
            top += masks[0, unsigned(placement)] & near == 0
    for word in range(1, len(masks)):
        end, top = top, bottom
        for k in range(bottom, end):
            stack.placement[unsigned(top)] = candidate = stack.placement[k]
            top += masks[word, candidate] & filled[word] == 0
    return top
