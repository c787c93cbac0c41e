"""Pruning tables: how far each slice class, flip and twist is from the goal.

Nearly all entries lie within a few turns of each other, so two bits will do: the distance less
`base`, held to 0..3. Where that is 0, the *floor* says more: the least distance over all flips.

The two-phase search has an *exact* table of the same shape. Its two bits are the distance modulo 3,
which is enough for a search that knows the distance before each turn, or UNSEEN beyond `base`.

The entries of one class and flip make a *row*. A turn carries a row onto a row, so the
breadth-first fill stays in the processor's cache.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.geometry import Bytes
from puzzlebus.messages.cube import Metric
from puzzlebus.runtime import tables
from puzzlebus.runtime.kernels import inlined, kernel, signed, unsigned
from puzzlebus.runtime.work import Context
from puzzlebus_cube.whole import coordinates
from puzzlebus_cube.whole.coordinates import (
    CLASS_SHIFT,
    FLIPS,
    SYMMETRY_SHIFT,
    TWISTS,
    Classes,
    Coordinates,
    Shorts,
    Size,
)
from puzzlebus_cube.whole.positions import single_turns

VERSION = 1
ROW = (TWISTS + 3) // 4
UNSEEN = 3
BASES = {
    "htm": {"small": 7, "large": 8, "largest": 9},
    "qtm": {"small": 8, "large": 9, "largest": 10},
}
EXACT_TO = {"htm": 9, "qtm": 10}


class Pruning(NamedTuple):
    entries: Bytes
    floor: Bytes
    """[class, twist]"""
    base: int


def load(metric: Metric, size: Size, context: Context) -> tuple[Coordinates, Pruning] | None:
    """Once the large table is built, it replaces the small one."""

    def name(size: Size) -> str:
        return f"cube-{metric}-{size}-{VERSION}"

    if size == "small" and tables.path_of(name("large")).exists():
        size = "large"
    (moves, classes), base = coordinates.derive(size), BASES[metric][size]
    table = tables.cached(
        name(size),
        _size(classes),
        lambda empty: _fill(_parts(empty, classes, base), moves, classes, metric, is_exact=False),
        context,
        replaces=name("small") if size == "large" else None,
    )
    return None if table is None else (moves, _parts(table, classes, base))


def load_exact(metric: Metric, context: Context) -> Pruning | None:
    (moves, classes), base = coordinates.derive("small"), EXACT_TO[metric]
    table = tables.cached(
        f"cube-{metric}-phase-one-{VERSION}",
        _size(classes),
        lambda empty: _fill(_parts(empty, classes, base), moves, classes, metric, is_exact=True),
        context,
    )
    return None if table is None else _parts(table, classes, base)


def _size(classes: Classes) -> int:
    return len(classes.reductions) * (FLIPS * ROW + TWISTS)


def _parts(table: Bytes, classes: Classes, base: int) -> Pruning:
    split = len(classes.reductions) * FLIPS * ROW
    return Pruning(table[:split], table[split:].reshape(-1, TWISTS), base)


def _fill(
    table: Pruning, moves: Coordinates, classes: Classes, metric: Metric, *, is_exact: bool
) -> Iterator[float]:
    rows = table.entries.reshape(-1, FLIPS, ROW)
    rows[:], table.floor[:] = 0xFF, table.base
    rows[classes.goal, 0, 0] -= UNSEEN
    reached = np.zeros(rows.shape[:2], np.bool_)
    reached[classes.goal, 0] = True
    turns = single_turns(metric)
    twist_moves = np.ascontiguousarray(moves.twist_image[:, moves.twist_after.T])
    twists = np.empty(TWISTS + 1, np.uint16)
    depths = table.base if is_exact else table.base + 2
    for depth in range(depths):
        value = depth % 3 if is_exact else max(0, depth - table.base)
        for number in range(len(rows)):
            _spread(
                rows, table, reached, moves, twist_moves, classes.reductions[number], turns,
                number, depth, value, twists,
            )  # fmt: skip
            yield 2 ** (depth - depths) * (1 + number / len(rows))
        if depth < table.base and not is_exact:
            for block in rows:
                block &= block >> 1 | 0xAA  # 1 becomes 0


@kernel
def _spread(
    rows: Bytes,
    table: Pruning,
    reached: NDArray[np.bool_],
    moves: Coordinates,
    twist_moves: Shorts,
    reductions: NDArray[np.int32],
    turns: NDArray[np.int64],
    number: int,
    depth: int,
    value: int,
    twists: Shorts,
) -> None:
    """Mark the unseen neighbours of one class's entries at `depth`, which hold `value`."""
    floor, next_value = table.floor[number], (value + 1) % 3
    for flip in range(FLIPS):
        if not reached[number, flip]:
            continue
        count = _collect(rows[number, flip], value, twists)
        if depth < table.base:
            for k in range(count):
                floor[twists[k]] = min(floor[twists[k]], depth)
        for turn in turns:
            for symmetry in range(16):
                way = reductions[turn, symmetry]
                if way >= 0 and count:
                    image = moves.flip_image[symmetry, moves.flip_after[flip, turn]]
                    target = way >> CLASS_SHIFT, image ^ way % (1 << SYMMETRY_SHIFT)
                    reached[target] = True
                    _mark(rows[target], twist_moves[symmetry, turn], twists[:count], next_value)


@inlined
def _collect(row: Bytes, value: int, twists: Shorts) -> int:
    """List the twists whose entries hold `value`."""
    count = 0
    for byte in range(ROW):
        differs = signed(row[byte] ^ 0x55 * value)
        same = ~(differs | differs >> 1) & 0x55
        if same:
            for quarter in range(4):
                twists[unsigned(count)] = 4 * byte + quarter
                count += same >> 2 * quarter & 1
    return count


@inlined
def _mark(row: Bytes, images: Shorts, twists: Shorts, value: int) -> None:
    for k in range(len(twists)):
        twist = images[twists[k]]
        byte = unsigned(twist >> 2)
        unseen = row[byte] & row[byte] >> 1 & 1 << 2 * (twist & 3)
        row[byte] -= unseen * (UNSEEN - value)
