"""Checks solutions, as grids of piece numbers. It shares no geometry with the searches."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from puzzlebus.messages.packing import Cell, Shape
from puzzlebus.runtime.problems import Problem


def _cornered(cells: Iterable[Cell]) -> frozenset[Cell]:
    xs, ys, zs = zip(*cells, strict=True)
    left, back, bottom = min(xs), min(ys), min(zs)
    return frozenset((x - left, y - back, z - bottom) for x, y, z in zip(xs, ys, zs, strict=True))


@lru_cache(256)
def _rollings(cells: tuple[Cell, ...]) -> list[frozenset[Cell]]:
    """Whatever quarter turns about two axes can make of a piece."""
    found = [_cornered(cells)]
    for piece in found:
        spun, tipped = [(-y, x, z) for x, y, z in piece], [(x, -z, y) for x, y, z in piece]
        found += {_cornered(spun), _cornered(tipped)}.difference(found)
    return found


@lru_cache(4096)
def _is_piece(laid: tuple[Cell, ...], cells: tuple[Cell, ...]) -> bool:
    return bool(laid) and _cornered(laid) in _rollings(cells)


def check(grids: NDArray[np.int64], board: Sequence[Cell], pieces: Sequence[Shape]) -> None:
    """`grids` is [solution, layer, row, column], of places in `pieces`, and -1 off the board."""
    columns, rows, layers = np.array(board).T
    owners, laid = grids[:, layers, rows, columns], set[tuple[int, bytes]]()
    for number in range(len(pieces)):  # Solutions share most placements: look at each once.
        masks = np.ascontiguousarray(owners == number).view(f"V{len(board)}")
        laid.update((number, mask) for mask in set(masks.ravel().tolist()))
    is_filled = 0 <= owners.min() <= owners.max() < len(pieces)
    stays_on_board = np.count_nonzero(grids >= 0) == owners.size
    has_true_shapes = all(
        _is_piece(tuple(compress(board, mask)), tuple(pieces[number].cells))
        for number, mask in laid
    )
    if not (is_filled and stays_on_board and has_true_shapes):
        raise Problem("internal error: a solution does not fill its board")
