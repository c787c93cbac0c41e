"""A board as a result."""

from string import ascii_lowercase

import numpy as np

from puzzlebus.messages.edges import EdgesResult
from puzzlebus_tiling.edges import checker
from puzzlebus_tiling.edges.checker import Square
from puzzlebus_tiling.edges.puzzle import GREY, Puzzle

VIEWER_LETTERS = ascii_lowercase[:23]
"""The viewer has Eternity II's 22 colours and grey, and draws no others."""


def result(
    puzzle: Puzzle, tiles: list[int] | None, order: list[int], placements: int
) -> EdgesResult:
    board = rows = None
    if tiles:
        squares = [(puzzle.ids[tile // 4], tile % 4) for tile in tiles]
        board = [
            squares[first : first + puzzle.width] for first in range(0, len(tiles), puzzle.width)
        ]
        rows = checker.laid_out(dict(zip(puzzle.ids, puzzle.pieces, strict=True)), board)
        checker.require_clues(tiles, puzzle.clues)
    score = checker.score(rows, puzzle.has_halves) if rows else 0
    solved = bool(rows) and score == puzzle.edges
    return EdgesResult(
        solved=solved,
        score=score,
        edges=puzzle.edges,
        count=None,
        complete=solved,
        placements=placements,
        board=board,
        colours=rows,
        order=np.argsort(order).reshape(puzzle.height, -1).tolist(),
        link=link(rows) if rows and not puzzle.has_halves else None,
        colour_names=puzzle.colour_names,
        halves=puzzle.has_halves or None,
    )


def link(rows: list[list[Square]]) -> str | None:
    sides = [colour for row in rows for square in row for colour in square]
    used = sorted({GREY, *sides})
    if len(used) > len(VIEWER_LETTERS):
        return None
    numbers = used if used[-1] >= len(VIEWER_LETTERS) else range(len(VIEWER_LETTERS))
    letters = "".join(VIEWER_LETTERS[numbers.index(colour)] for colour in sides)
    size = f"board_w={len(rows[0])}&board_h={len(rows)}"
    return f"https://e2.bucas.name/#puzzle=Puzzlebus&{size}&board_edges={letters}"
