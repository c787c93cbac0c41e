"""A packing puzzle as exact cover.

kind        the pieces of one shape, which are not told apart
gap         a cell that stays empty. Gaps are a last kind, of one cube, that lies on optional cells
placement   one way to lay a kind on the board, by its number
tiling      the placements of a solution

Cells are numbered along the board's shortest side first, which keeps the edge of a partial tiling
short. Placements are in order of their first cell, and then their kind.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlebus.runtime.problems import TooLarge
from puzzlebus_tiling.packing.shapes import ISOMETRIES, MAX_SHAPES, Cells, Puzzle, orientations

Ints = NDArray[np.int64]

MAX_PLACED_CUBES = 5_000_000
BATCH_NUMBERS = 3_000_000
SMALL_BOARD = 64
"""On a larger one, any piece leaves the others about as much room."""
BLOCKING = 1.4
"""Fewer placements make fewer nodes, and also cheaper ones. This weight is fitted to the built-in
sets."""


class Kind(NamedTuple):
    names: tuple[str, ...]
    """One for each copy, those that must be used first. Gaps have none."""
    orientations: tuple[Cells, ...]
    least: int
    most: int

    @property
    def volume(self) -> int:
        return len(self.orientations[0])


def _kinds_of(puzzle: Puzzle) -> list[Kind]:
    names: dict[tuple[Cells, ...], tuple[list[str], list[str]]] = {}
    for shape in puzzle.shapes:
        needed, spare = names.setdefault(orientations(tuple(shape.cells), puzzle.flips), ([], []))
        needed += [shape.name] * shape.needed
        spare += [shape.name] * (shape.count - shape.needed)
    return [
        Kind((*needed, *spare), turned, len(needed), len(needed + spare))
        for turned, (needed, spare) in names.items()
    ]


def _gaps_of(puzzle: Puzzle) -> Kind:
    (least, most), cells = puzzle.volumes, len(puzzle.board.cells)
    gaps = min(len(puzzle.board.optional), cells - least, puzzle.most_gaps)
    return Kind((), (((0, 0, 0),),), min(gaps, max(0, cells - most)), gaps)


class Cover:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.board, self.shapes = puzzle, puzzle.board, puzzle.shapes
        self.kinds = _kinds_of(puzzle)
        self.gap = len(self.kinds)
        """The kind of the gaps, if there are any."""
        if (gaps := _gaps_of(puzzle)).most > 0:
            self.kinds.append(gaps)
        if len(self.kinds) > MAX_SHAPES:
            raise TooLarge("too-many-shapes-with-gaps", most=MAX_SHAPES - 1)
        self.counts = np.array([kind.most for kind in self.kinds])
        self.least = np.array([kind.least for kind in self.kinds])
        self.volumes = np.array([kind.volume for kind in self.kinds])
        cells = np.array(self.board.cells)
        shortest_first = np.argsort(np.ptp(cells, axis=0), kind="stable")
        self.cells = cells[np.lexsort(cells.T[shortest_first])]
        self._numbers = np.full(self.board.size, -1)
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

    def _laid(self, kind: Kind) -> Ints:
        """The cells of each of its placements."""
        turned = np.array(kind.orientations)
        starts = self.cells if kind.names else np.array(self.board.optional)
        corners = starts[:, None] - turned[:, 0]
        is_inside = ((corners >= 0) & (corners + turned.max(axis=1) < self.board.size)).all(axis=2)
        strides = np.array(self._numbers.strides) // self._numbers.itemsize
        origins, offsets = corners @ strides, turned @ strides
        pairs = np.argwhere(is_inside)
        batches = np.array_split(pairs, 1 + len(pairs) * kind.volume // BATCH_NUMBERS)
        tried = (
            self._numbers.take(origins[start, turn, None] + offsets[turn])
            for start, turn in map(np.transpose, batches)
        )
        return np.sort(np.concatenate([laid[(laid >= 0).all(axis=-1)] for laid in tried]))

    def _placements(self) -> tuple[Ints, Ints]:
        found, total, widest = [], 0, self.volumes.max()
        for kind in self.kinds:
            laid = self._laid(kind)
            total += len(laid)
            if total * widest > MAX_PLACED_CUBES:
                raise TooLarge(
                    "too-many-placements", widest=widest, most=MAX_PLACED_CUBES // widest
                )
            padding = (0, 0), (0, widest - kind.volume)
            found.append(np.pad(laid, padding, constant_values=len(self.cells)))
        return np.repeat(range(len(found)), list(map(len, found))), np.concatenate(found)

    @property
    def longest(self) -> int:
        """No tiling has more placements. Shorter ones are padded with -1."""
        return min(int(self.counts.sum()), len(self.cells))

    @cached_property
    def places(self) -> Ints:
        """How many placements each kind has."""
        return np.bincount(self.kind, minlength=len(self.kinds))

    @cached_property
    def symmetries(self) -> Ints:
        """[symmetry, placement]: its image, and then -1 for the padding of a short tiling.

        A reflection counts if it maps the pieces onto themselves.
        """
        # A placement is known by the sum of its cells' random marks, and one more for a gap.
        marks = np.random.default_rng(0).integers(-(2**63), 2**63, len(self.cells))
        is_a_gap = self.kind == self.gap
        keys = np.append(marks, 0)[self.covered].sum(axis=1) + is_a_gap
        copies = np.column_stack([self.least, self.counts])[self.kind]
        by_key, found = np.argsort(keys), []
        turned = self.cells @ ISOMETRIES
        moved = self._number(turned - turned.min(axis=1, keepdims=True) + self.cells.min(axis=0))
        for cells in np.unique(moved[(moved >= 0).all(axis=1)], axis=0):
            wanted = np.append(marks[cells], 0)[self.covered].sum(axis=1) + is_a_gap
            images = by_key.take(np.searchsorted(keys, wanted, sorter=by_key), mode="clip")
            if (keys[images] == wanted).all() and (copies[images] == copies).all():
                found.append(np.append(images, -1))
        return np.array(found)

    @cached_property
    def _classes(self) -> Ints:
        """[placement]: the least that a symmetry makes of it, without changing its kind."""
        images = self.symmetries[:, :-1]
        own = np.where(self.kind[images] == self.kind, images, len(self.kind))
        return np.asarray(own.min(axis=0))

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self._classes)[self._classes]

    @cached_property
    def anchors(self) -> list[int]:
        """One placement from each symmetry class of a single piece. Empty if that saves nothing.

        Every tiling is the image of one that holds an anchor. The best piece has few classes, and
        is in the others' way: for the pentominoes in 3x4x5, the X leaves half of the I's work.
        """
        choices = []
        for kind in np.flatnonzero((self.least == 1) & (self.counts == 1) & (self.places > 0)):
            images = self.symmetries[:, np.argmax(self.kind == kind)]
            if np.count_nonzero(self.kind[images] == kind) > 1:
                choices.append(np.unique(self._classes[self.kind == kind]).tolist())
        is_small = len(self.cells) <= SMALL_BOARD
        return min(choices, key=self._work_after if is_small else len, default=[])

    @cached_property
    def _masks(self) -> Ints:
        """[placement]: a bit for each of its cells, on a small board."""
        bits = np.append(1 << np.arange(len(self.cells)), 0)
        return np.asarray(np.bitwise_or.reduce(bits[self.covered], axis=1))

    def _work_after(self, anchors: list[int]) -> float:
        """Estimates the log of the work after this placement, from how many other placements it
        leaves free."""
        taken = self._masks[anchors, None]
        clear = [(taken & self._masks[self.kind == k] == 0).sum(1) for k in range(len(self.kinds))]
        shares = np.column_stack(clear) / self.places.clip(1)
        others = np.where(np.arange(len(self.kinds)) == self.kind[anchors[0]], 0, self.counts)
        return float(np.logaddexp.reduce(BLOCKING * np.log(shares + 1e-9) @ others))

    def set_of(self, tiling: list[int]) -> Ints:
        """How many of each kind it uses."""
        laid = [placement for placement in tiling if placement >= 0]
        return np.bincount(self.kind[laid], minlength=len(self.kinds))

    def openers(self, counts: Ints) -> list[int]:
        """Every way to fill the first cell with these pieces."""
        return list(np.flatnonzero((self.covered[:, 0] == 0) & (counts[self.kind] > 0)).tolist())

    def images(self, tilings: Ints) -> Ints:
        """[symmetry, tiling], each with its placements in order."""
        return np.sort(self.symmetries[:, tilings])
