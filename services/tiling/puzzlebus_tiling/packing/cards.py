"""`cards.pdf`: a card for each puzzle, with its footprint at real size, and then the solutions."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import BytesIO
from math import ceil

from reportlab.lib import pagesizes
from reportlab.lib.colors import Color, HexColor, black, white
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from puzzlebus.lettering import headline
from puzzlebus.messages.packing import Cell, PackGenerateRequest, PackPuzzle, Shape, copy_name
from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing.shapes import Board

MARGIN, PAD, TITLE = 12 * mm, 5 * mm, 9 * mm
PICTURE, VIEW = 24 * mm, 35 * mm
"""The room for a picture of a piece, and for one of the board."""
SHAPE_GREY = Color(0.93, 0.93, 0.93)
Point = tuple[float, float]
Picture = Callable[[float, float], None]
"""Draws itself, given its left and its bottom."""

# Seen from the front right and above: the top, the front and the right face of a cube.
_FACES = (
    (1.0, ((0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1))),
    (0.8, ((0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1))),
    (0.6, ((1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1))),
)


def project(x: float, y: float, z: float) -> Point:
    """Rows run down the page, so towards the viewer. Off the diagonal, so no cube hides another."""
    return 0.91 * x - 0.42 * y, 0.82 * z - 0.24 * x - 0.52 * y


def _plural(noun: str, count: int) -> str:
    return f"{noun}s" if count > 1 else noun


def _layer_name(z: int) -> str:
    return f"Layer {z + 1}" if z else "On the table"


class _Sheets:
    def __init__(self, request: PackGenerateRequest, board: Board, shapes: Iterable[Shape]) -> None:
        self._board, self._shapes = board, {shape.name: shape for shape in shapes}
        self._columns = sorted({(x, y) for x, y, _ in board.cells})
        self._cube, self.file = request.cube_mm * mm, BytesIO()
        self._rules = ["pieces face up"] if request.no_flip else []
        size = pagesizes.A4 if request.paper == "a4" else pagesizes.LETTER
        self._width, self._top = size[0] - 2 * MARGIN, size[1] - MARGIN
        self.canvas, self._y = Canvas(self.file, size, invariant=True), self._top
        self.canvas.setTitle("Packing puzzles")

    def _room(self, height: float) -> float:
        """The top of a band that high, on a new page if need be."""
        if self._y - height < MARGIN:
            self.end_page()
        self._y -= height
        return self._y + height

    def end_page(self) -> None:
        if self._y < self._top:
            self._text(f"Print at 100%: a square is {self._cube / mm:g} mm.", MARGIN, MARGIN / 2, 7)
            self.canvas.showPage()
        self._y = self._top

    def _text(self, text: str, x: float, y: float, size: float, width: float = 500) -> None:
        self.canvas.setFillColor(black)
        headline(self.canvas, text, x, y, size, width)

    def card(self, number: int, puzzle: PackPuzzle) -> None:
        columns, rows, height = self._board.size
        wide, deep, inner = columns * self._cube, rows * self._cube, self._width - 2 * PAD
        if wide > inner or deep + TITLE + 2 * PAD > self._top - MARGIN:
            raise BadInput(
                "card-too-large",
                "cube-mm",
                cube_mm=self._cube / mm,
                width=wide / mm,
                depth=deep / mm,
            )
        pieces = [partial(self._piece, *counted) for counted in Counter(puzzle.pieces).items()]
        beside = inner - wide - PAD >= 3 * PICTURE
        abreast = int((inner - (wide + PAD) if beside else inner) // PICTURE)
        pictures = ceil(len(pieces) / abreast) * PICTURE
        body = max(deep, pictures) if beside else deep + PAD + pictures
        views, views_abreast = self._views(), int(inner // VIEW)
        if views:
            body += PAD + ceil(len(views) / views_abreast) * VIEW
        top = self._room(min(TITLE + body + 2 * PAD, self._top - MARGIN))
        self.canvas.setLineWidth(0.4)
        self.canvas.roundRect(MARGIN, self._y, self._width, top - self._y, 3 * mm)
        facts = [f"Puzzle {number}", f"{height} {_plural('layer', height)} high", *self._rules]
        if puzzle.count:
            facts.append(f"{puzzle.count:,} {_plural('solution', puzzle.count)}")
            facts.append(f"difficulty {puzzle.difficulty}")
        self._text("   \xb7   ".join(facts), MARGIN + PAD, top - PAD - 4 * mm, 12)
        left, top = MARGIN + PAD, top - PAD - TITLE
        self._plan(0, left, top, self._cube)
        left, pieces_top = (left + wide + PAD, top) if beside else (left, top - deep - PAD)
        below = self._lay_out(pieces, PICTURE, left, pieces_top, abreast)
        self._lay_out(views, VIEW, MARGIN + PAD, min(below, top - deep) - PAD, views_abreast)
        self._y -= 3 * mm

    def _lay_out(
        self, pictures: Sequence[Picture], side: float, left: float, top: float, abreast: int
    ) -> float:
        """In rows, which go on to another page if need be. Returns the bottom of the last."""
        for first in range(0, len(pictures), abreast):
            if top - side < MARGIN:
                self.end_page()
                top = self._top
            top -= side
            self._y = min(self._y, top)
            for place, draw in enumerate(pictures[first : first + abreast]):
                draw(left + place * side, top)
        return top

    def _views(self) -> list[Picture]:
        """Where the layers differ, the whole shape, and each layer, since some cubes are hidden."""
        height = self._board.size[2]
        if len(self._board.cells) == height * len(self._columns):
            return []
        whole = partial(self._solid, self._board.cells, SHAPE_GREY, "The shape to build", VIEW)
        return [whole, *(partial(self._layer, z) for z in range(height))]

    def _plan(self, z: int, left: float, top: float, side: float) -> None:
        """One layer from above. Dashes show where only other layers have a cube."""
        filled = {(x, y) for x, y, layer in self._board.cells if layer == z}
        self.canvas.setFillGray(0.9)
        for x, y in self._columns:
            self.canvas.setDash([] if (x, y) in filled else [1, 2])
            self.canvas.rect(
                left + x * side, top - (y + 1) * side, side, side, fill=(x, y) in filled
            )
        self.canvas.setDash([])

    def _layer(self, z: int, left: float, bottom: float) -> None:
        columns, rows, _ = self._board.size
        side = min(7 * mm, (VIEW - 8 * mm) / max(columns, rows))
        self._plan(z, left, bottom + 5 * mm + rows * side, side)
        self._text(_layer_name(z), left, bottom + mm, 9)

    def _piece(self, name: str, copies: int, left: float, bottom: float) -> None:
        shape, caption = self._shapes[name], f"{name} x{copies}" if copies > 1 else name
        self._solid(shape.cells, HexColor(shape.colour), caption, PICTURE, left, bottom)

    def _solid(
        self,
        cells: Iterable[Cell],
        colour: Color,
        caption: str,
        side: float,
        left: float,
        bottom: float,
    ) -> None:
        faces = []
        for x, y, z in sorted(cells, key=sum):
            for light, corners in _FACES:
                faces.append((light, [project(x + a, y + b, z + c) for a, b, c in corners]))
        xs, ys = zip(*(point for _, points in faces for point in points), strict=True)
        scale = min(side / 4.8, (side - 6 * mm) / max(max(xs) - min(xs), max(ys) - min(ys)))
        for light, points in faces:
            path = self.canvas.beginPath()
            for corner, (across, up) in enumerate(points):
                step = path.lineTo if corner else path.moveTo
                step(left + (across - min(xs)) * scale, bottom + 5 * mm + (up - min(ys)) * scale)
            path.close()
            self.canvas.setFillColor(Color(*(light * part for part in colour.rgb())))
            self.canvas.drawPath(path, fill=1)
        self._text(caption, left, bottom + mm, 9, side - 2 * mm)

    def solution(self, number: int, puzzle: PackPuzzle) -> None:
        columns, rows, height = self._board.size
        side = min(9 * mm, self._width / columns, (self._top - MARGIN - 3 * TITLE) / rows)
        abreast = max(1, int(self._width // (columns * side + PAD)))
        for z in range(height):
            if z % abreast == 0:
                top = self._room(rows * side + TITLE + PAD) - TITLE
            left, bottom = MARGIN + z % abreast * (columns * side + PAD), top - rows * side
            if z == 0:
                self._text(f"Solution {number}", left, top + 2 * mm, 10)
            if height > 1:
                self._text(_layer_name(z), left, bottom - 3.5 * mm, 8, columns * side + PAD - mm)
            for x, y, _ in (cell for cell in self._board.cells if cell[2] == z):
                self._square(puzzle, (x, y, z), left + x * side, top - (y + 1) * side, side)

    def _square(self, puzzle: PackPuzzle, cell: Cell, x: float, y: float, side: float) -> None:
        column, row, layer = cell
        name = str(puzzle.solution and puzzle.solution[layer][row][column])
        colour = HexColor(self._shapes[name].colour)
        if puzzle.copies and puzzle.pieces.count(name) > 1:
            name = copy_name(name, puzzle.copies[layer][row][column] or 0)
        self.canvas.setFillColor(colour)
        self.canvas.rect(x, y, side, side, fill=1)
        self.canvas.setFillColor(black if colour.red + 2 * colour.green > 1.1 else white)
        headline(self.canvas, name, x + side / 8, y + side / 3, side / 2.4, 0.75 * side)


def render(
    request: PackGenerateRequest, board: Board, shapes: list[Shape], puzzles: list[PackPuzzle]
) -> bytes:
    sheets = _Sheets(request, board, shapes)
    for draw in (sheets.card, sheets.solution):
        for number, puzzle in enumerate(puzzles, 1):
            draw(number, puzzle)
        sheets.end_page()
    sheets.canvas.save()
    return sheets.file.getvalue()
