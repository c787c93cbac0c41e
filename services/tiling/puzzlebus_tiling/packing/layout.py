"""From tilings to checked grids of names."""

from collections.abc import Sequence

import numpy as np

from puzzlebus.messages.packing import Layers, Numbers
from puzzlebus_tiling.packing import checker
from puzzlebus_tiling.packing.cover import Cover, Ints


def names_of(cover: Cover, counts: Sequence[int]) -> list[str]:
    return [
        name for kind, n in zip(cover.kinds, counts, strict=True) if n for name in kind.names[:n]
    ]


def grids(cover: Cover, tilings: Ints) -> tuple[list[Layers], list[Numbers] | None]:
    """For tilings that all use the same pieces: their names, and their copies if any repeat."""
    if not len(tilings):
        return [], None
    names = names_of(cover, cover.set_of(tilings[0]).tolist())
    by_kind = np.take_along_axis(tilings, cover.kind[tilings].argsort(kind="stable"), axis=1)
    owners = np.full((len(tilings), len(cover.cells) + 1), -1)
    rows, pieces = np.ogrid[: len(tilings), : len(names)]
    owners[rows[..., None], cover.covered[by_kind]] = pieces[..., None]
    grid = np.full((len(tilings), *cover.board.size[::-1]), -1)
    grid[:, *cover.cells.T[::-1]] = owners[:, :-1]
    shapes = {shape.name: shape for shape in cover.shapes}
    checker.check(grid, cover.board.cells, [shapes[name] for name in names])
    solutions, copies = np.array([*names, None], object)[grid].tolist(), None
    if len(set(names)) < len(names):
        numbers = [number - names.index(name) for number, name in enumerate(names)]
        copies = np.array([*numbers, None], object)[grid].tolist()
    return solutions, copies
