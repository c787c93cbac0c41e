"""From tilings to checked grids of names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.packing import Cell, Layers, Numbers
from puzzlebus_tiling.packing import checker
from puzzlebus_tiling.packing.cover import Cover, Ints


class Grids(NamedTuple):
    solutions: list[Layers]
    copies: list[Numbers] | None
    gaps: list[list[Cell]] | None


def names_of(cover: Cover, counts: Sequence[int]) -> list[str]:
    return [name for kind, n in zip(cover.kinds, counts, strict=True) for name in kind.names[:n]]


def grids(cover: Cover, tilings: Ints) -> Grids:
    """The tilings may be padded with -1."""
    pieces = [(kind, n) for kind, each in enumerate(cover.kinds) for n in range(len(each.names))]
    names = names_of(cover, [len(kind.names) for kind in cover.kinds])
    copies = _earlier_namesakes(names)
    kinds = np.append(cover.kind, len(cover.kinds))[tilings]  # The padding comes last.
    order = kinds.argsort(kind="stable")
    by_kind, kinds = np.take_along_axis(tilings, order, 1), np.take_along_axis(kinds, order, 1)
    grid = np.empty((len(tilings), *cover.board.size[::-1]), np.int64)
    has_repeats = False
    for alike in _alike(kinds):
        counts = cover.set_of(tilings[alike[0]].tolist())
        used = [number for number, (kind, n) in enumerate(pieces) if n < counts[kind]]
        places = _checked(cover, by_kind[alike, : len(used)], [names[n] for n in used])
        grid[alike] = np.array([*used, -1])[places]
        has_repeats = has_repeats or any(copies[n] for n in used)
    return Grids(
        np.array([*names, None], object)[grid].tolist(),
        np.array([*copies, None], object)[grid].tolist() if has_repeats else None,
        _gaps(cover, tilings) if cover.board.optional else None,
    )


def _earlier_namesakes(names: list[str]) -> list[int]:
    counters = defaultdict[str, Iterator[int]](count)
    return [next(counters[name]) for name in names]


def _alike(kinds: Ints) -> list[list[int]]:
    """The rows that are the same."""
    groups: dict[bytes, list[int]] = {}
    for number, row in enumerate(kinds):
        groups.setdefault(row.tobytes(), []).append(number)
    return list(groups.values())


def _checked(cover: Cover, by_kind: Ints, names: list[str]) -> Ints:
    """[tiling, layer, row, column]: the piece there, by its place in `names`, or -1."""
    owners = np.full((len(by_kind), len(cover.cells) + 1), -1)
    rows, pieces = np.ogrid[: len(by_kind), : len(names)]
    owners[rows[..., None], cover.covered[by_kind]] = pieces[..., None]
    grid = np.full((len(by_kind), *cover.board.size[::-1]), -1)
    grid[:, *cover.cells.T[::-1]] = owners[:, :-1]
    checker.check(grid, cover.puzzle, names)
    return grid


def _gaps(cover: Cover, tilings: Ints) -> list[list[Cell]]:
    is_a_gap = np.append(cover.kind == cover.gap, False)
    cells = [(x, y, z) for x, y, z in cover.cells.tolist()]
    return [[cells[n] for n in cover.covered[row[is_a_gap[row]], 0].tolist()] for row in tilings]
