"""An edge-matching puzzle.

side     0..3: north, east, south, west
square   row * width + column, from the top left
tile     a piece as it lies: 4 * its place in the file + its clockwise turns
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from puzzlebus_tiling.edges.halves import other_half

Ints = NDArray[np.int64]
Piece = tuple[int, ...]

GREY = 0
NORTH, WEST = 0, 3
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))


@dataclass(frozen=True, eq=False)
class Puzzle:
    width: int
    height: int
    pieces: list[Piece]
    ids: list[int]
    colour_names: list[str] | None = None
    """By number, if the file has letters or words."""
    has_halves: bool = False
    """A colour matches its `other_half`, and there is no rim."""
    clues: dict[int, list[int]] = field(default_factory=dict)
    """The tiles that a square may take: the turns of one piece. The first is the starter."""

    @property
    def size(self) -> int:
        return self.width * self.height

    @property
    def edges(self) -> int:
        return 2 * self.size - self.width - self.height

    @cached_property
    def colours(self) -> Ints:
        """[tile, side], renumbered without gaps; grey stays 0. Two sides match if these are equal.

        So a half that faces north or west is given as its other half, which is what it must meet.
        """
        known = (
            np.arange(np.max(self.pieces) + 2)
            if self.has_halves
            else np.union1d(self.pieces, [GREY])
        )
        dense = np.searchsorted(known, self.pieces)
        tiles = np.stack([np.roll(dense, turns, axis=1) for turns in range(4)], 1).reshape(-1, 4)
        if self.has_halves:
            tiles[:, [NORTH, WEST]] = np.vectorize(other_half)(tiles[:, [NORTH, WEST]])
        return tiles

    @cached_property
    def neighbours(self) -> Ints:
        """[square, side], with -1 beyond the rim."""
        grid = np.pad(np.arange(self.size).reshape(self.height, -1), 1, constant_values=-1)
        beside = [np.roll(grid, (-down, -right), (0, 1))[1:-1, 1:-1] for down, right in STEPS]
        return np.stack(beside, axis=-1).reshape(-1, 4)

    @cached_property
    def on_rim(self) -> NDArray[np.bool_]:
        return np.asarray((self.neighbours < 0).any(axis=1))

    @cached_property
    def fits(self) -> NDArray[np.bool_]:
        """[square, tile]: it is grey towards the rim and nowhere else, and breaks no clue."""
        bits = 1 << np.arange(4)
        rim_sides, grey_sides = (self.neighbours < 0) @ bits, (self.colours == GREY) @ bits
        fits = (rim_sides[:, None] == grey_sides) | self.has_halves
        for square, tiles in self.clues.items():
            unturned = tiles[0] // 4 * 4
            fits[:, unturned : unturned + 4] = fits[square] = False
            fits[square, tiles] = True
        return np.asarray(fits)

    def matches(self, tiles: Ints) -> int:
        """How many inner edges match, on a board with these tiles by square."""
        sides = self.colours[tiles].reshape(self.height, self.width, 4)
        across, down = sides[:, :-1, 1] == sides[:, 1:, 3], sides[:-1, :, 2] == sides[1:, :, 0]
        return int(across.sum() + down.sum())

    def colour_name(self, colour: int) -> str:
        return self.colour_names[colour][:20] if self.colour_names else str(colour)

    def name(self, square: int) -> str:
        row, column = divmod(square, self.width)
        return f"{chr(ord('A') + row)}{column + 1}"
