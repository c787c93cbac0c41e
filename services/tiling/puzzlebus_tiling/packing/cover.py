"""A packing puzzle as exact cover.

kind        the pieces of one shape, which are not told apart
placement   one way to lay a kind on the board, by its number
tiling      the placements of a solution

Cells are numbered along the board's shortest side first, which keeps the edge of a partial tiling
short. Placements are in order of their first cell, and then their kind.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.messages.packing import Shape
from puzzlebus.runtime.problems import TooLarge
from puzzlebus_tiling.packing.shapes import ISOMETRIES, Board, Cells, orientations

Ints = NDArray[np.int64]

MAX_PLACED_CUBES = 5_000_000


class Kind(NamedTuple):
    names: tuple[str, ...]
    """One for each copy."""
    orientations: tuple[Cells, ...]

    @property
    def volume(self) -> int:
        return len(self.orientations[0])


def kinds_of(shapes: Sequence[Shape]) -> list[Kind]:
    names: dict[tuple[Cells, ...], list[str]] = {}
    for shape in shapes:
        names.setdefault(orientations(tuple(shape.cells)), []).extend([shape.name] * shape.count)
    return [Kind(tuple(copies), turned) for turned, copies in names.items()]


class Cover:
    def __init__(self, board: Board, shapes: Sequence[Shape]) -> None:
        self.board, self.shapes, self.kinds = board, shapes, kinds_of(shapes)
        self.counts = np.array([len(kind.names) for kind in self.kinds])
        self.volumes = np.array([kind.volume for kind in self.kinds])
        cells = np.array(board.cells)
        shortest_first = np.argsort(np.ptp(cells, axis=0), kind="stable")
        self.cells = cells[np.lexsort(cells.T[shortest_first])]
        self._numbers = np.full(board.size, -1)
        self._numbers[*self.cells.T] = range(len(cells))
        kind, covered = self._placements()
        order = np.lexsort((kind, covered[:, 0]))
        self.kind: Ints = kind[order]
        self.covered: Ints = covered[order]
        """[placement]: its cells in order, padded with the number of cells."""

    def _number(self, cells: Ints) -> Ints:
        """-1 off the board."""
        inside = np.asarray(((cells >= 0) & (cells < self.board.size)).all(axis=-1))
        x, y, z = np.moveaxis(np.where(inside[..., None], cells, 0), -1, 0)
        return np.where(inside, self._numbers[x, y, z], -1)

    def _placements(self) -> tuple[Ints, Ints]:
        found, total, widest = [], 0, self.volumes.max()
        for kind in self.kinds:
            turned = np.array(kind.orientations)
            turned = turned[(turned.max(axis=1) < self.board.size).all(axis=1)]
            laid = self._number(self.cells[:, None, None] + turned - turned[:, :1])
            laid = np.sort(laid[(laid >= 0).all(axis=-1)])
            total += len(laid)
            if total * widest > MAX_PLACED_CUBES:
                raise TooLarge(
                    f"pieces of up to {widest} cubes may have {MAX_PLACED_CUBES // widest:,} "
                    "placements on a board, and these have more"
                )
            padding = (0, 0), (0, widest - kind.volume)
            found.append(np.pad(laid, padding, constant_values=len(self.cells)))
        return np.repeat(range(len(found)), list(map(len, found))), np.concatenate(found)

    @cached_property
    def places(self) -> Ints:
        """How many placements each kind has."""
        return np.bincount(self.kind, minlength=len(self.kinds))

    @cached_property
    def symmetries(self) -> Ints:
        """[symmetry, placement]: its image. A reflection counts if it maps the pieces onto themselves."""
        # A placement is known by the sum of its cells' random marks.
        marks = np.random.default_rng(0).integers(-(2**63), 2**63, len(self.cells))
        keys = np.append(marks, 0)[self.covered].sum(axis=1)
        by_key, found = np.argsort(keys), []
        turned = self.cells @ ISOMETRIES
        moved = self._number(turned - turned.min(axis=1, keepdims=True) + self.cells.min(axis=0))
        for cells in np.unique(moved[(moved >= 0).all(axis=1)], axis=0):
            wanted = np.append(marks[cells], 0)[self.covered].sum(axis=1)
            images = by_key.take(np.searchsorted(keys, wanted, sorter=by_key), mode="clip")
            same_count = self.counts[self.kind[images]] == self.counts[self.kind]
            if (keys[images] == wanted).all() and same_count.all():
                found.append(images)
        return np.array(found)

    def anchors(self) -> Counter[int]:
        """One placement from each symmetry class of a single piece, with the size of its class.

        Every tiling is the image of one that holds an anchor. Empty if that saves nothing.
        """
        choices = []
        for kind in np.flatnonzero(self.counts == 1):
            images = self.symmetries[:, self.kind == kind]
            own = images[self.kind[images[:, 0]] == kind]
            if len(own) > 1:
                choices.append(Counter(own.min(axis=0).tolist()))
        return min(choices, key=len, default=Counter())

    def set_of(self, tiling: list[int]) -> Ints:
        """How many of each kind it uses."""
        return np.bincount(self.kind[tiling], minlength=len(self.kinds))

    def openers(self, counts: Ints) -> list[int]:
        """Every way to fill the first cell with these pieces."""
        return list(np.flatnonzero((self.covered[:, 0] == 0) & (counts[self.kind] > 0)).tolist())

    def images(self, tilings: Ints) -> Ints:
        """[symmetry, tiling], each with its placements in order."""
        return np.sort(self.symmetries[:, tilings])
