"""A board as a result, as text and as a picture."""

from colorsys import hsv_to_rgb
from io import BytesIO
from string import ascii_lowercase

import numpy as np

from puzzlebus.messages._edges import EdgesResult
from puzzlebus_tiling.edges import scorer
from puzzlebus_tiling.edges.puzzle import GREY, Puzzle
from puzzlebus_tiling.edges.scorer import Square

SQUARE = 72


def result(
    puzzle: Puzzle, tiles: list[int] | None, order: list[int], placements: int
) -> EdgesResult:
    board = rows = None
    if tiles:
        squares = [(puzzle.ids[tile // 4], tile % 4) for tile in tiles]
        board = [
            squares[first : first + puzzle.width] for first in range(0, len(tiles), puzzle.width)
        ]
        rows = scorer.laid_out(dict(zip(puzzle.ids, puzzle.pieces, strict=True)), board)
        scorer.require_clues(tiles, puzzle.clues)
    score = scorer.score(rows) if rows else 0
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
        link=link(rows) if rows else None,
    )


def link(rows: list[list[Square]]) -> str | None:
    sides = [colour for row in rows for square in row for colour in square]
    used = sorted({GREY, *sides})
    if len(used) > len(ascii_lowercase):
        return None
    numbers = used if used[-1] >= len(ascii_lowercase) else range(len(ascii_lowercase))
    letters = "".join(ascii_lowercase[numbers.index(colour)] for colour in sides)
    size = f"board_w={len(rows[0])}&board_h={len(rows)}"
    return f"https://e2.bucas.name/#puzzle=Puzzlebus&{size}&board_edges={letters}"


def _paint(colour: int) -> tuple[int, ...]:
    """Steps of the golden angle keep hues apart. The numbers tell the rest."""
    shade = hsv_to_rgb(colour * 0.382 % 1, (0.3, 0.5, 0.7)[colour % 3], 0.97)
    return (150, 150, 150) if colour == GREY else tuple(int(255 * part) for part in shade)


def picture(rows: list[list[Square]]) -> bytes:
    """Each side with its colour's number, and a black and red bar on every mismatch."""
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (SQUARE * len(rows[0]) + 1, SQUARE * len(rows) + 1))
    draw, font, bars = ImageDraw.Draw(image), ImageFont.load_default(SQUARE / 5.5), []
    for y, row in enumerate(rows):
        for x, square in enumerate(row):
            corners = SQUARE * np.array([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)])
            centre = corners.mean(axis=0)
            for side, colour in enumerate(square):
                ends = corners[[side, (side + 1) % 4]]
                draw.polygon([*ends.ravel().tolist(), *centre], _paint(colour))
                label = tuple(0.4 * centre + 0.6 * ends.mean(axis=0))
                draw.text(label, str(colour or ""), "black", font, "mm")
                facing = rows[y - 1][x][2] if side == 0 else row[x - 1][1]
                if side in (0, 3) and colour != GREY and colour != facing:
                    bars.append(ends.ravel().tolist())
            draw.rectangle(corners[[0, 2]].ravel().tolist(), outline="black")
    for bar in bars:
        draw.line(bar, "black", 11)
        draw.line(bar, "red", 5)
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()
