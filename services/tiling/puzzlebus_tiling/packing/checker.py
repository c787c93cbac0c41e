"""Checks solutions, as grids of piece numbers. It shares no geometry with the searches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from puzzlebus.messages.packing import Cell
from puzzlebus.runtime.problems import Problem
from puzzlebus_tiling.packing.shapes import Puzzle


def _cornered(cells: Iterable[Cell]) -> frozenset[Cell]:
    xs, ys, zs = zip(*cells, strict=True)
    left, back, bottom = min(xs), min(ys), min(zs)
    return frozenset((x - left, y - back, z - bottom) for x, y, z in zip(xs, ys, zs, strict=True))


@lru_cache(256)
def _rollings(cells: tuple[Cell, ...], flips: bool) -> list[frozenset[Cell]]:
    """Whatever quarter turns about two axes, or only the upright one, can make of a piece."""
    found = [_cornered(cells)]
    for piece in found:
        spun, tipped = [(-y, x, z) for x, y, z in piece], [(x, -z, y) for x, y, z in piece]
        found += {_cornered(spun), _cornered(tipped if flips else spun)}.difference(found)
    return found


@lru_cache(4096)
def _is_piece(laid: tuple[Cell, ...], cells: tuple[Cell, ...], flips: bool) -> bool:
    return bool(laid) and _cornered(laid) in _rollings(cells, flips)


def check(grids: NDArray[np.int64], puzzle: Puzzle, names: Sequence[str]) -> None:
    """`grids` is [solution, layer, row, column], of places in `names`, and -1 where no piece is."""
    board, shapes = puzzle.board.cells, {shape.name: shape for shape in puzzle.shapes}
    columns, rows, layers = np.array(board).T
    owners, laid = grids[:, layers, rows, columns], set[tuple[str, bytes]]()
    for number, name in enumerate(names):  # Solutions share most placements: look at each once.
        masks = np.ascontiguousarray(owners == number).view(f"V{len(board)}")
        laid.update((name, mask) for mask in set(masks.ravel().tolist()))
    empty, copies = owners < 0, Counter(names)
    is_filled = set(compress(board, empty.sum(axis=0))) <= set(puzzle.board.optional)
    has_few_gaps = empty.sum(axis=1).max() <= puzzle.most_gaps
    stays_on_board = np.count_nonzero(grids >= 0) == np.count_nonzero(~empty)
    has_its_pieces = owners.max() < len(names) and all(
        shape.needed <= copies[name] <= shape.count for name, shape in shapes.items()
    )
    has_true_shapes = all(
        _is_piece(tuple(compress(board, mask)), tuple(shapes[name].cells), puzzle.flips)
        for name, mask in laid
    )
    if not (is_filled and has_few_gaps and stays_on_board and has_its_pieces and has_true_shapes):
        raise Problem("internal", what="a solution does not fill its board")
