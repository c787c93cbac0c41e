"""`cards.pdf`: a card for each puzzle, with its footprint at real size, and then the solutions."""

from collections import Counter
from collections.abc import Iterable
from io import BytesIO
from math import ceil

from reportlab.lib import pagesizes
from reportlab.lib.colors import Color, HexColor, black, white
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from puzzlebus.lettering import headline
from puzzlebus.messages.packing import Cell, PackGenerateRequest, PackPuzzle, Shape
from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing.shapes import Board

MARGIN, PAD, TITLE = 12 * mm, 5 * mm, 9 * mm
PICTURE = 24 * mm
Point = tuple[float, float]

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


class _Sheets:
    def __init__(self, request: PackGenerateRequest, board: Board, shapes: Iterable[Shape]) -> None:
        self._board, self._shapes = board, {shape.name: shape for shape in shapes}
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
        pieces = Counter(puzzle.pieces)
        beside = inner - wide - PAD >= 3 * PICTURE
        abreast = int((inner - (wide + PAD) if beside else inner) // PICTURE)
        pictures = ceil(len(pieces) / abreast) * PICTURE
        body = max(deep, pictures) if beside else deep + PAD + pictures
        top = self._room(min(TITLE + body + 2 * PAD, self._top - MARGIN))
        self.canvas.setLineWidth(0.4)
        self.canvas.roundRect(MARGIN, self._y, self._width, top - self._y, 3 * mm)
        facts = [f"Puzzle {number}", f"{height} {_plural('layer', height)} high", *self._rules]
        if puzzle.count:
            facts.append(f"{puzzle.count:,} {_plural('solution', puzzle.count)}")
            facts.append(f"difficulty {puzzle.difficulty}")
        self._text("   \xb7   ".join(facts), MARGIN + PAD, top - PAD - 4 * mm, 12)
        left, top = MARGIN + PAD, top - PAD - TITLE
        self._footprint(left, top)
        left, top = (left + wide + PAD, top) if beside else (left, top - deep - PAD)
        for place, (name, copies) in enumerate(pieces.items()):
            if place and place % abreast == 0:
                top -= PICTURE
            if top - PICTURE < MARGIN:
                self.end_page()
                top = self._room(pictures)
            self._piece(self._shapes[name], copies, left + place % abreast * PICTURE, top - PICTURE)
        self._y -= 3 * mm

    def _footprint(self, left: float, top: float) -> None:
        """A square says which layers it has, unless that is all of them."""
        layers: dict[tuple[int, int], list[int]] = {}
        for x, y, z in self._board.cells:
            layers.setdefault((x, y), []).append(z + 1)
        for (x, y), levels in layers.items():
            corner = left + x * self._cube, top - (y + 1) * self._cube
            self.canvas.setFillGray(0.9)
            self.canvas.rect(*corner, self._cube, self._cube, fill=1)
            if len(levels) < self._board.size[2]:
                text = " ".join(map(str, levels))
                self._text(text, corner[0] + mm, corner[1] + mm, 8, self._cube - 2 * mm)

    def _piece(self, shape: Shape, copies: int, left: float, bottom: float) -> None:
        colour, faces = HexColor(shape.colour), []
        for x, y, z in sorted(shape.cells, key=sum):
            for light, corners in _FACES:
                faces.append((light, [project(x + a, y + b, z + c) for a, b, c in corners]))
        xs, ys = zip(*(point for _, points in faces for point in points), strict=True)
        scale = min(5 * mm, (PICTURE - 6 * mm) / max(max(xs) - min(xs), max(ys) - min(ys)))
        for light, points in faces:
            path = self.canvas.beginPath()
            for corner, (across, up) in enumerate(points):
                step = path.lineTo if corner else path.moveTo
                step(left + (across - min(xs)) * scale, bottom + 5 * mm + (up - min(ys)) * scale)
            path.close()
            self.canvas.setFillColor(Color(*(light * part for part in colour.rgb())))
            self.canvas.drawPath(path, fill=1)
        name = f"{shape.name} x{copies}" if copies > 1 else shape.name
        self._text(name, left, bottom + mm, 9, PICTURE - 2 * mm)

    def solution(self, number: int, puzzle: PackPuzzle) -> None:
        columns, rows, height = self._board.size
        side = min(7 * mm, self._width / columns, (self._top - MARGIN - 3 * TITLE) / rows)
        abreast = max(1, int(self._width // (columns * side + PAD)))
        title = f"Solution {number}: table" if height > 1 else f"Solution {number}"
        for z in range(height):
            if z % abreast == 0:
                top = self._room(rows * side + TITLE + PAD) - TITLE
            left = MARGIN + z % abreast * (columns * side + PAD)
            caption = f"Layer {z + 1}" if z else title
            self._text(caption, left, top + 2 * mm, 9, columns * side + PAD - mm)
            for x, y, _ in (cell for cell in self._board.cells if cell[2] == z):
                self._square(puzzle, (x, y, z), left + x * side, top - (y + 1) * side, side)

    def _square(self, puzzle: PackPuzzle, cell: Cell, x: float, y: float, side: float) -> None:
        column, row, layer = cell
        name = str(puzzle.solution and puzzle.solution[layer][row][column])
        colour = HexColor(self._shapes[name].colour)
        if puzzle.copies and puzzle.pieces.count(name) > 1:
            name += chr(ord("a") + (puzzle.copies[layer][row][column] or 0) % 26)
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
