"""The shipped tables: one shortest sequence for each class of patterns."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from puzzlebus.geometry import NO_TURN, Bytes
from puzzlebus_cube.grips import FACE_OF_COLOUR, GRIPS_BY_FRONT
from puzzlebus_cube.patterns import numbering
from puzzlebus_cube.patterns.numbering import Numbers

FOLDER = Path(__file__).parent
FILES = {1: "one_sided.npz", 2: "two_sided.npz"}

_UNDO_SYMMETRY = np.array([np.argsort(s.turns) for s in numbering.FRONT_SYMMETRIES], np.uint8)


@dataclass(frozen=True)
class Table:
    """`turns[i]` makes the pattern `numbers[i]`, which stands for its whole class."""

    numbers: Numbers
    turns: Bytes

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(arrays["numbers"], arrays["turns"])

    def save(self, path: Path) -> None:
        order = np.argsort(self.numbers)
        np.savez_compressed(path, numbers=self.numbers[order], turns=self.turns[order])

    @cached_property
    def _row_of(self) -> Numbers:
        rows = np.full(numbering.COUNT, -1, np.int32)
        rows[self.numbers] = np.arange(len(self.numbers))
        return rows

    def solve(self, colours: Bytes) -> tuple[Bytes, Bytes]:
        """A grip and a row of turns for each pattern of nine colours."""
        grips = GRIPS_BY_FRONT[colours[:, 4]]
        as_held = FACE_OF_COLOUR[grips[:, :, None], colours[:, None, :]]
        rows = self._row_of[numbering.mirrored_and_turned(as_held)].reshape(len(colours), 32)
        # The table has one pattern of each class, and the others' rows are -1.
        grip, symmetry = np.divmod(rows.argmax(axis=1), 8)
        turns = _UNDO_SYMMETRY[symmetry[:, None], self.turns[rows.max(axis=1)]]
        return grips[np.arange(len(grips)), grip], turns

    def counts_by_length(self) -> list[int]:
        mates = np.sort(numbering.classmates(numbering.pattern(self.numbers)))
        class_sizes = 1 + np.count_nonzero(np.diff(mates), axis=1)
        lengths = np.count_nonzero(self.turns != NO_TURN, axis=1)
        return [int(count) for count in np.bincount(lengths, class_sizes)]


@cache
def shipped(sides: int) -> Table:
    return Table.load(FOLDER / FILES[sides])
