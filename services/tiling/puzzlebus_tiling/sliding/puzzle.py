"""A sliding-tile puzzle, as the searches see it.

cell    row * width + column
board   for each cell, the cell where its tile belongs: so every goal is 0, 1, 2, ...
home    the blank's own cell, and so its name on a board
path    the cells that the blank visits
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

Board = tuple[int, ...]


class Puzzle(NamedTuple):
    width: int
    height: int
    board: Board
    home: int

    @classmethod
    def from_tiles(cls, width: int, tiles: Sequence[int], goal: Sequence[int]) -> "Puzzle":
        board = tuple(goal.index(tile) for tile in tiles)
        return cls(width, len(tiles) // width, board, goal.index(0))

    @property
    def blank(self) -> int:
        return self.board.index(self.home)

    @property
    def parity(self) -> int:
        """Of every solution's length."""
        return distances(self.width, self.height)[self.blank][self.home] % 2

    @property
    def solvable(self) -> bool:
        """Each move is an exchange, so the permutation's parity must be that of the moves."""
        board, exchanges = list(self.board), 0
        for cell in range(len(board)):
            while (tile := board[cell]) != cell:
                board[cell], board[tile] = board[tile], tile
                exchanges += 1
        return exchanges % 2 == self.parity

    def after(self, path: Sequence[int]) -> "Puzzle":
        board, blank = list(self.board), self.blank
        for cell in path:
            board[blank], board[cell], blank = board[cell], self.home, cell
        return self._replace(board=tuple(board))

    def seen_as(self, cells: Sequence[int], width: int) -> "Puzzle":
        """The puzzle on these cells, in this order: a reflection, or a part that holds its own tiles."""
        board = tuple(cells.index(self.board[cell]) for cell in cells)
        return Puzzle(width, len(cells) // width, board, cells.index(self.home))


@cache
def distances(width: int, height: int) -> list[list[int]]:
    places = [divmod(cell, width) for cell in range(width * height)]
    return [[abs(y - v) + abs(x - u) for v, u in places] for y, x in places]


@cache
def neighbours(width: int, height: int) -> list[list[int]]:
    return [[cell for cell, d in enumerate(row) if d == 1] for row in distances(width, height)]
