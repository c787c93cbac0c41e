"""A board as text and as a picture."""

from colorsys import hsv_to_rgb
from io import BytesIO

import numpy as np

from puzzlebus.messages.edges import Board, EdgesGenerateRequest, EdgesRequest, board_text
from puzzlebus.runtime.problems import NotFound
from puzzlebus.runtime.work import Context, Data
from puzzlebus_tiling.edges import checker, reading
from puzzlebus_tiling.edges.checker import Square
from puzzlebus_tiling.edges.halves import other_half
from puzzlebus_tiling.edges.puzzle import GREY

SQUARE, LABEL_LETTERS = 72, 6


def of_board(_: EdgesRequest, result: Data, name: str, __: Context) -> bytes:
    if not result["board"]:
        raise NotFound("no-board-to-draw", name=name)
    if name == "board.png":
        return picture(
            result["board"],
            result["colours"],
            result.get("colour_names"),
            bool(result.get("halves")),
        )
    facts = f"{result['score']} of {result['edges']} edges match.\n{result['link'] or ''}\n"
    return (board_text(result["board"]) + facts).encode()


def of_puzzle(_: EdgesGenerateRequest, result: Data, name: str, __: Context) -> bytes:
    if name == "solution.png":
        pieces = reading.piece_file(result["input"], "nesw").puzzle.pieces
        board = result["solution"]
        return picture(board, checker.laid_out(dict(enumerate(pieces, 1)), board))
    return str(result["input"] if name == "pieces.txt" else board_text(result["solution"])).encode()


def _paint(colour: int, name: str) -> tuple[int, ...]:
    """A name such as `red` is heeded. Otherwise steps of the golden angle keep hues apart."""
    from PIL import ImageColor

    if colour != GREY and name.lower() in ImageColor.colormap:
        return tuple(round(0.6 * part + 0.4 * 255) for part in ImageColor.getrgb(name))
    shade = hsv_to_rgb(colour * 0.382 % 1, (0.3, 0.5, 0.7)[colour % 3], 0.97)
    return (150, 150, 150) if colour == GREY else tuple(int(255 * part) for part in shade)


def picture(
    board: Board, rows: list[list[Square]], names: list[str] | None = None, has_halves: bool = False
) -> bytes:
    """Each piece with its number, and each side with its colour's number or name.

    A black and red bar marks every mismatch. The two halves of one picture have one colour.
    """
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (SQUARE * len(rows[0]) + 1, SQUARE * len(rows) + 1))
    longest = max(map(len, names[1:]), default=1) if names else 1
    font = ImageFont.load_default(SQUARE / 5.5 if longest < 4 else SQUARE / 8)
    draw, bars = ImageDraw.Draw(image), []
    for y, row in enumerate(rows):
        for x, square in enumerate(row):
            corners = SQUARE * np.array([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)])
            centre = corners.mean(axis=0)
            for side, colour in enumerate(square):
                ends = corners[[side, (side + 1) % 4]]
                name = names[colour] if names else str(colour)
                draw.polygon(
                    [*ends.ravel().tolist(), *centre],
                    _paint((colour + 1) // 2 if has_halves else colour, name),
                )
                label = tuple(0.3 * centre + 0.7 * ends.mean(axis=0))
                if colour != GREY:
                    draw.text(label, name[:LABEL_LETTERS], "black", font, "mm")
                facing = rows[y - 1][x][2] if side == 0 else row[x - 1][1]
                is_inner = (side == 0 and y > 0) or (side == 3 and x > 0)
                if is_inner and facing != (other_half(colour) if has_halves else colour):
                    bars.append(ends.ravel().tolist())
            draw.rectangle(corners[[0, 2]].ravel().tolist(), outline="black")
            number, radius = str(board[y][x][0]), SQUARE / 5
            draw.ellipse([*(centre - radius), *(centre + radius)], "white", "black")
            fitting = ImageFont.load_default(min(radius, 2.8 * radius / len(number)))
            draw.text(tuple(centre), number, "black", fitting, "mm")
    for bar in bars:
        draw.line(bar, "black", 11)
        draw.line(bar, "red", 5)
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()
