"""Scores a board as the user gets it. It shares nothing with the searches."""

from collections.abc import Mapping
from itertools import pairwise

from puzzlebus.messages.edges import Board
from puzzlebus.runtime.problems import Problem

Square = tuple[int, int, int, int]


def laid_out(pieces: Mapping[int, tuple[int, ...]], board: Board) -> list[list[Square]]:
    def turned(piece: int, turns: int) -> Square:
        north, east, south, west = pieces[piece]
        for _ in range(turns):
            north, east, south, west = west, north, east, south
        return north, east, south, west

    if sorted(piece for row in board for piece, _ in row) != sorted(pieces):
        raise Problem("internal", what="a board does not use every piece once")
    return [[turned(*square) for square in row] for row in board]


def score(rows: list[list[Square]], has_halves: bool = False) -> int:
    def meet(one: int, other: int) -> bool:
        return (min(one, other) % 2, abs(one - other)) == (1, 1) if has_halves else one == other

    rim = [s[0] for s in rows[0]] + [s[2] for s in rows[-1]]
    if not has_halves and (any(rim) or any(row[0][3] or row[-1][1] for row in rows)):
        raise Problem("internal", what="a board's rim is not grey")
    across = sum(meet(left[1], right[3]) for row in rows for left, right in pairwise(row))
    columns = zip(*rows, strict=True)
    return across + sum(meet(up[2], down[0]) for column in columns for up, down in pairwise(column))


def require_clues(tiles: list[int], clues: Mapping[int, list[int]]) -> None:
    if any(tiles[square] not in allowed for square, allowed in clues.items()):
        raise Problem("internal", what="a board has moved a clue")
