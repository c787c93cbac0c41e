"""guide.pdf: a cover, a key, a map of blocks, a page for each block, and cards if wanted."""

import math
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
BLOCK_WIDTH, BLOCK_HEIGHT = 3 * BLOCK_COLUMNS, 3 * BLOCK_ROWS
"""In stickers."""
MAP_BLOCKS = 20
"""The most blocks across or up one page of the map, so that their numbers stay legible."""


class _Guide:
    def __init__(self, wall: Wall, options: MosaicRequest) -> None:
        self.wall, self.options = wall, options
        paper = PAPERS[options.paper]
        self.canvas = Canvas("guide.pdf", paper, invariant=True)
        self.canvas.setTitle(wording.title(wall))
        self.canvas.setAuthor("")
        self.canvas.setSubject("Building guide")
        self.canvas.setCreator("Puzzlebus")
        self.pen = Pen(self.canvas, wall.palette, options.black_and_white)
        self.width, self.top = paper[0] - 2 * MARGIN, paper[1] - MARGIN
        self.across = math.ceil(wall.head.columns / BLOCK_COLUMNS)
        self.up = math.ceil(wall.head.rows / BLOCK_ROWS)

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
        title = wording.title(self.wall)
        lettering.headline(self.canvas, title, MARGIN, self.top - 28, 28, self.width)
        for line, fact in enumerate(wording.facts(self.wall)):
            self.pen.text(MARGIN, self.top - 56 - 18 * line, fact, 13)
        sides = {"Front": self.wall.front}
        if self.wall.head.sides == 2:
            sides["Back, seen from behind"] = self.wall.back
        x, top = MARGIN, self.top - 130
        width, height = self.width, top - MARGIN
        rows, columns = self.wall.front.shape
        beside = rows > 1.25 * columns
        if len(sides) == 2:
            width, height = (width / 2 - 8, height) if beside else (width, height / 2 - 16)
        if not beside:
            drawn_width = min(width, height * columns / rows)
            x += int(width - drawn_width) // 2
        for name, stickers in sides.items():
            self.pen.text(x, top + 6, name, 11, bold=True)
            step = self.fitted(stickers, x, top, width, height)
            x, top = (x + int(width) + 16, top) if beside else (x, top - step * len(stickers) - 32)
        self.end_page()

    def taking_down(self, old_front: Bytes) -> None:
        self.heading("Taking the old wall down", "So that no cube loses its place.")
        top = self.top - 45
        for number, step in enumerate(wording.TAKING_DOWN, 1):
            self.pen.text(MARGIN, top - 15, f"{number}.", 10)
            for line in simpleSplit(step, "Helvetica", 10, self.width - 15):
                top -= 15
                self.pen.text(MARGIN + 15, top, line, 10)
        self.pen.text(MARGIN, top - 30, "The old wall, from the front", 11, bold=True)
        self.fitted(old_front, MARGIN, top - 36, self.width, top - 36 - MARGIN)
        self.end_page()

    def key(self) -> None:
        self.heading("How to turn a cube", "You need not know how to solve one.")
        colours = ", ".join(f"{letter} {name}" for letter, name in NAMES.items())
        steps = [
            *wording.notation(self.wall),
            "Compare it with its picture. If it differs, undo the moves, last first.",
        ]
        lines = [f"{n}.  {step}" for n, step in enumerate(steps, 1)]
        lines += [f"On stickers, the letters are colours: {colours}.", wording.SCHEME]
        for line, text in enumerate(lines):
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
        for bottom in range(0, self.up, MAP_BLOCKS):
            for left in range(0, self.across, MAP_BLOCKS):
                self.map_page(bottom, left)

    def map_page(self, bottom: int, left: int) -> None:
        """From the block that is so many up and across."""
        self.heading(
            "Map of the blocks",
            "Seen from the front. Give each builder a block, and build from the bottom up.",
        )
        rows = slice(BLOCK_HEIGHT * bottom, BLOCK_HEIGHT * (bottom + MAP_BLOCKS))
        columns = slice(BLOCK_WIDTH * left, BLOCK_WIDTH * (left + MAP_BLOCKS))
        part = self.wall.front[::-1][rows, columns][::-1]
        height, width = part.shape
        top = self.top - 50
        step = self.fitted(part, MARGIN, top, self.width, top - MARGIN)
        for up, y in enumerate(range(0, height, BLOCK_HEIGHT), bottom):
            for across, x in enumerate(range(0, width, BLOCK_WIDTH), left):
                corner = MARGIN + step * x, top - step * (height - y)
                sides = step * min(BLOCK_WIDTH, width - x), step * min(BLOCK_HEIGHT, height - y)
                number = up * self.across + across + 1
                self.map_block(number, *corner, *sides, min(14, 2.6 * step))
        self.end_page()

    def map_block(
        self, number: int, x: float, y: float, width: float, height: float, size: float
    ) -> None:
        self.pen.box(x, y, width, height, BLACK, 1)
        x, y = x + width / 2, y + height / 2
        half = size * (0.2 + 0.28 * len(str(number)))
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
                down, across = divmod(place, BLOCK_COLUMNS)
                self.cube(cube, across, BLOCK_ROWS - 1 - down, cut_out=True)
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
        # Each drawing's left edge and size.
        places = {"hold": (0, 24), "front": (43, 60), "back": (111, 45)}
        if cube.old_front:
            places = {"old": (0, 33), "hold": (38, 22), "front": (72, 48), "back": (124, 33)}
        if self.wall.head.sides == 1:
            del places["back"]
        faces = {"old": cube.old_front, "front": cube.front, "back": cube.back}
        for name, (left, size) in places.items():
            if name == "hold":
                pen.grip(x + left, top - 66, size, cube.hold_front, cube.hold_up)
            else:
                pen.face(x + left, top - 82, size, faces[name])
            pen.text(x + left + size / 2, top - 90, name, 7, ink=GREY, centred=True)
        pen.text(x, top - 104, f"Hold {wording.grip(cube)}", 10)
        self.moves(cube, x, top - 107, width - 16)

    def moves(self, cube: Cube, x: float, y: float, width: float) -> None:
        size = 13 if len(cube.moves.split()) <= 14 else 9.5
        for line in simpleSplit(cube.moves or "No moves", "Helvetica-Bold", size, width):
            y -= size * 1.2
            self.pen.text(x, y, line, size, bold=True)
        if self.options.undo and (solving := wording.solving(cube)):
            label = "Solve" if cube.old_front else "Undo"
            for line in simpleSplit(f"{label}: {solving}", "Helvetica", 7.5, width):
                y -= 7.5 * 1.2
                self.pen.text(x, y, line, 7.5, ink=GREY)


def render(wall: Wall, options: MosaicRequest) -> bytes:
    guide = _Guide(wall, options)
    guide.pen.define_stickers()
    guide.cover()
    if wall.old_front is not None:
        guide.taking_down(wall.old_front)
    guide.key()
    guide.maps()
    guide.blocks()
    if options.cards:
        guide.cards()
    return bytes(guide.canvas.getpdfdata())  # type: ignore[no-untyped-call]
