"""guide.pdf: a cover, a key, a map of blocks, a page for each block, and cards if wanted."""

from itertools import product

from reportlab.lib import pagesizes
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from puzzlebus import lettering
from puzzlebus.colours import NAMES
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.files import wording
from puzzlebus_image.files.drawing import BLACK, GREY, WHITE, Pen
from puzzlebus_image.palette import Bytes
from puzzlebus_image.wall import Cube, Wall

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
MARGIN = 36
BLOCK_COLUMNS, BLOCK_ROWS = 3, 4
MAP_BLOCKS = 20
"""The most blocks across or up one page of the map, so that their numbers stay legible."""


class _Guide:
    def __init__(self, wall: Wall, options: MosaicRequest) -> None:
        self.wall, self.options = wall, options
        self.canvas = Canvas("guide.pdf", PAPERS[options.paper], invariant=True)
        self.canvas.setTitle(wording.title(wall))
        self.canvas.setAuthor("")
        self.canvas.setSubject("Building guide")
        self.canvas.setCreator("Puzzlebus")
        self.pen = Pen(self.canvas, wall.palette, options.black_and_white)
        self.width, self.top = (
            PAPERS[options.paper][0] - 2 * MARGIN,
            PAPERS[options.paper][1] - MARGIN,
        )
        self.front = wall.front
        self.across = -(-wall.head.columns // BLOCK_COLUMNS)
        self.up = -(-wall.head.rows // BLOCK_ROWS)

    def heading(self, text: str, beneath: str = "") -> None:
        key = str(self.canvas.getPageNumber())
        self.canvas.bookmarkPage(key)
        self.canvas.addOutlineEntry(text, key)
        self.pen.text(MARGIN, self.top - 18, text, 20, bold=True)
        self.pen.text(MARGIN, self.top - 34, beneath, 10, ink=GREY)

    def end_page(self) -> None:
        number = str(self.canvas.getPageNumber())
        self.pen.text(MARGIN + self.width / 2, MARGIN - 16, number, 8, ink=GREY, centred=True)
        self.pen.turn_the_page()

    def fitted(self, stickers: Bytes, x: float, top: float, width: float, height: float) -> float:
        """Draw a wall down from `top`, as large as fits; returns a sticker's side."""
        step: float = min(width / stickers.shape[1], height / stickers.shape[0])
        self.pen.wall(x, top - step * len(stickers), step, stickers)
        return step

    def cover(self) -> None:
        self.canvas.setFillColorRGB(*BLACK)
        lettering.headline(
            self.canvas, wording.title(self.wall), MARGIN, self.top - 28, 28, self.width
        )
        for line, fact in enumerate(wording.facts(self.wall)):
            self.pen.text(MARGIN, self.top - 56 - 18 * line, fact, 13)
        sides = {"Front": self.front}
        if self.wall.head.sides == 2:
            sides["Back, seen from behind"] = self.wall.back
        x, top, width, height = MARGIN, self.top - 130, self.width, self.top - 130 - MARGIN
        beside = len(self.front) > 1.25 * self.front.shape[1]
        if len(sides) == 2:
            width, height = (width / 2 - 8, height) if beside else (width, height / 2 - 16)
        if not beside:
            x += int(width - min(width, height * self.front.shape[1] / len(self.front))) // 2
        for name, stickers in sides.items():
            self.pen.text(x, top + 6, name, 11, bold=True)
            step = self.fitted(stickers, x, top, width, height)
            x, top = (x + int(width) + 16, top) if beside else (x, top - step * len(stickers) - 32)
        self.end_page()

    def key(self) -> None:
        self.heading("How to turn a cube", "You need not know how to solve one.")
        colours = ", ".join(f"{letter} {name}" for letter, name in NAMES.items())
        steps = [
            *wording.NOTATION,
            "Compare it with its picture. If it differs, undo the moves, last first.",
        ]
        lines = [f"{n}.  {step}" for n, step in enumerate(steps, 1)]
        for line, text in enumerate(
            [*lines, f"On stickers, the letters are colours: {colours}.", wording.SCHEME]
        ):
            self.pen.text(MARGIN, self.top - 60 - 15 * line, text, 10)
        top = self.top - 200
        pitch = (top - MARGIN) / len(wording.FACES)
        amounts = {"": "clockwise", "'": "anticlockwise", "2": "half turn"}
        for (row, face), (column, amount) in product(enumerate(wording.FACES), enumerate(amounts)):
            x, y = MARGIN + column * self.width / 3, top - pitch * (row + 1) + 14
            self.pen.turn(x, y, 52, face + amount)
            self.pen.text(x + 82, y + 38, face + amount, 22, bold=True)
            self.pen.text(x + 82, y + 22, f"{wording.FACES[face]} face,", 10)
            self.pen.text(x + 82, y + 10, amounts[amount], 10)
        self.end_page()

    def maps(self) -> None:
        for bottom, left in product(
            range(0, self.up, MAP_BLOCKS), range(0, self.across, MAP_BLOCKS)
        ):
            self.heading(
                "Map of the blocks",
                "Seen from the front. Give each builder a block, and build from the bottom up.",
            )
            rows = slice(3 * BLOCK_ROWS * bottom, 3 * BLOCK_ROWS * (bottom + MAP_BLOCKS))
            columns = slice(3 * BLOCK_COLUMNS * left, 3 * BLOCK_COLUMNS * (left + MAP_BLOCKS))
            part = self.front[::-1][rows, columns][::-1]
            top = self.top - 50
            step = self.fitted(part, MARGIN, top, self.width, top - MARGIN)
            for y, x in product(
                range(0, len(part), 3 * BLOCK_ROWS), range(0, part.shape[1], 3 * BLOCK_COLUMNS)
            ):
                number = (
                    (bottom + y // (3 * BLOCK_ROWS)) * self.across
                    + left
                    + x // (3 * BLOCK_COLUMNS)
                    + 1
                )
                size = min(3 * BLOCK_COLUMNS, part.shape[1] - x), min(3 * BLOCK_ROWS, len(part) - y)
                corner = MARGIN + step * x, top - step * (len(part) - y)
                self.map_block(number, *corner, step * size[0], step * size[1], min(14, 2.6 * step))
            self.end_page()

    def map_block(
        self, number: int, x: float, y: float, width: float, height: float, size: float
    ) -> None:
        self.pen.box(x, y, width, height, BLACK, 1)
        x, y, half = x + width / 2, y + height / 2, size * (0.2 + 0.28 * len(str(number)))
        self.canvas.setFillColorRGB(*WHITE)
        self.canvas.roundRect(x - half, y - 0.6 * size, 2 * half, 1.2 * size, 2, fill=1)
        self.pen.text(x, y - 0.35 * size, str(number), size, bold=True, centred=True)

    def blocks(self) -> None:
        columns, rows = self.wall.head.columns, self.wall.head.rows
        for number, (up, across) in enumerate(product(range(self.up), range(self.across)), 1):
            ys = range(up * BLOCK_ROWS, min(rows, (up + 1) * BLOCK_ROWS))
            xs = range(across * BLOCK_COLUMNS, min(columns, (across + 1) * BLOCK_COLUMNS))
            self.heading(
                f"Block {number} of {self.up * self.across}",
                f"Rows {ys[0] + 1} to {ys[-1] + 1}, columns {xs[0] + 1} to {xs[-1] + 1}, "
                "laid out as on the wall. Start at the bottom left.",
            )
            step = min(90 / columns, 40 / rows)
            left, bottom = MARGIN + self.width - step * columns, self.top - step * rows
            self.pen.box(left, bottom, step * columns, step * rows, GREY)
            self.canvas.setFillColorRGB(*BLACK)
            self.canvas.rect(
                left + step * xs[0], bottom + step * ys[0], step * len(xs), step * len(ys), fill=1
            )
            for y, x in product(ys, xs):
                self.cube(self.wall.cubes[y * columns + x], x - xs[0], y - ys[0])
            self.end_page()

    def cards(self) -> None:
        cubes, each = self.wall.cubes, BLOCK_COLUMNS * BLOCK_ROWS
        for start in range(0, len(cubes), each):
            self.heading(
                f"Cards {start + 1} to {min(start + each, len(cubes))}", "Cut along the dashes."
            )
            for place, cube in enumerate(cubes[start : start + each]):
                self.cube(
                    cube,
                    place % BLOCK_COLUMNS,
                    BLOCK_ROWS - 1 - place // BLOCK_COLUMNS,
                    cut_out=True,
                )
            self.end_page()

    def cube(self, cube: Cube, across: int, up: int, cut_out: bool = False) -> None:
        pen = self.pen
        width, height = self.width / BLOCK_COLUMNS, (self.top - 48 - MARGIN) / BLOCK_ROWS
        x, y = MARGIN + across * width, MARGIN + up * height
        self.canvas.setDash([4, 3] if cut_out else [])
        pen.box(x, y, width, height, GREY)
        self.canvas.setDash([])
        x, top = x + 8, y + height
        pen.text(x, top - 16, f"Row {cube.row}, column {cube.column}", 10, bold=True)
        pen.grip(x, top - 66, 24, cube.hold_front, cube.hold_up)
        pen.face(x + 43, top - 82, 60, cube.front)
        captions = {"hold": 14, "front": 73}
        if self.wall.head.sides == 2:
            pen.face(x + 111, top - 82, 45, cube.back)
            captions["back"] = 133
        for caption, middle in captions.items():
            pen.text(x + middle, top - 90, caption, 7, ink=GREY, centred=True)
        pen.text(x, top - 104, f"Hold {wording.grip(cube)}", 10)
        size = 13 if len(cube.moves.split()) <= 14 else 9.5
        lines = [
            (line, size)
            for line in simpleSplit(cube.moves or "No moves", "Helvetica-Bold", size, width - 16)
        ]
        if self.options.undo and cube.moves:
            undo = f"Undo: {wording.undo(cube.moves)}"
            lines += [(line, 7.5) for line in simpleSplit(undo, "Helvetica", 7.5, width - 16)]
        y = top - 107
        for line, line_size in lines:
            y -= line_size * 1.2
            pen.text(
                x,
                y,
                line,
                line_size,
                bold=line_size == size,
                ink=BLACK if line_size == size else GREY,
            )


def render(wall: Wall, options: MosaicRequest) -> bytes:
    guide = _Guide(wall, options)
    guide.pen.define_stickers()
    guide.cover()
    guide.key()
    guide.maps()
    guide.blocks()
    if options.cards:
        guide.cards()
    return bytes(guide.canvas.getpdfdata())  # type: ignore[no-untyped-call]
