"""The guide's drawings: faces, walls, grips and turns. Lengths are in points, and y points up."""

import math
import zlib
from itertools import groupby, pairwise, product

from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFStream
from reportlab.pdfgen.canvas import Canvas

from puzzlebus_image.palette import LETTERS, Bytes, Palette, spell

Point = tuple[float, float]
Rgb = tuple[float, float, float]

BLACK, GREY, PALE, WHITE = ((shade,) * 3 for shade in (0.0, 0.4, 0.75, 1.0))
_DEPTH = 0.36
"""How far the top and the side of a drawn cube lean back, as a share of its front."""

_ARC = [math.radians(degrees) for degrees in range(190, -41, -10)]
# For each face: its layer as (axis, index), and the points of its clockwise arrow on the drawn cube.
_ARROWS: dict[str, tuple[tuple[int, int], list[tuple[float, float, float]]]] = {
    "R": ((0, 2), [(2.5, 0.3, 0), (2.5, 2.7, 0)]),
    "L": ((0, 0), [(0.5, 2.7, 0), (0.5, 0.3, 0)]),
    "U": ((1, 2), [(2.7, 2.5, 0), (0.3, 2.5, 0)]),
    "D": ((1, 0), [(0.3, 0.5, 0), (2.7, 0.5, 0)]),
    "F": ((2, 0), [(1.5 + math.cos(angle), 1.5 + math.sin(angle), 0) for angle in _ARC]),
    "B": ((2, 2), [(2.7, 3, 2.5), (0.3, 3, 2.5)]),
}


class Pen:
    def __init__(self, canvas: Canvas, palette: Palette, black_and_white: bool) -> None:
        self.canvas, self._plain = canvas, black_and_white
        shades = palette.grey[:, None].repeat(3, axis=1) if black_and_white else palette.rgb
        inks = (shades / 255).round(3).tolist()
        self._inks: dict[str, Rgb] = dict(zip(LETTERS, map(tuple, inks), strict=True))
        self._is_dark = dict(zip(LETTERS, (palette.grey < 115).tolist(), strict=True))

    def turn_the_page(self) -> None:
        """ReportLab compresses pages only as it saves, and a vast wall has tens of thousands."""
        self.canvas.showPage()
        page = self.canvas._doc.Pages[-1]  # type: ignore[attr-defined]
        packed = PDFDictionary({"Filter": PDFName("FlateDecode")})
        page.Contents, page.stream = PDFStream(packed, zlib.compress(page.stream.encode())), None

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        bold: bool = False,
        ink: Rgb = BLACK,
        centred: bool = False,
    ) -> None:
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        self.canvas.setFillColorRGB(*ink)
        (self.canvas.drawCentredString if centred else self.canvas.drawString)(x, y, text)

    def box(
        self, x: float, y: float, width: float, height: float, ink: Rgb = PALE, line: float = 0.5
    ) -> None:
        self.canvas.setStrokeColorRGB(*ink)
        self.canvas.setLineWidth(line)
        self.canvas.rect(x, y, width, height)

    def _sticker_ink(self, letter: str) -> tuple[Rgb, Rgb]:
        """A sticker's fill, and the ink of a letter on it."""
        if self._plain:
            return WHITE, BLACK
        return self._inks[letter], WHITE if self._is_dark[letter] else BLACK

    def face(self, x: float, y: float, size: float, pattern: str) -> None:
        """Each sticker is a shared form, which keeps the file small."""
        step = size / 3
        self.canvas.saveState()
        self.canvas.transform(step, 0, 0, step, x, y)
        for index, letter in enumerate(pattern):
            self.canvas.addLiteral(f"q 1 0 0 1 {index % 3} {2 - index // 3} cm")
            self.canvas.doForm(letter)
            self.canvas.addLiteral("Q")
        self.canvas.restoreState()

    def define_stickers(self) -> None:
        for letter in LETTERS:
            fill, ink = self._sticker_ink(letter)
            self.canvas.beginForm(letter, -1, -1, 2, 2)
            self.canvas.setFillColorRGB(*fill)
            self.canvas.setLineWidth(0.05)
            self.canvas.rect(0, 0, 1, 1, fill=1)
            self.text(0.5, 0.3, letter, 0.58, self._plain, ink, centred=True)
            self.canvas.endForm()

    def wall(self, x: float, y: float, step: float, stickers: Bytes) -> None:
        """One path a colour, of runs of stickers. `step` is a sticker's side."""
        runs: dict[str, list[str]] = {letter: [] for letter in LETTERS}
        for row, colours in enumerate(stickers[::-1]):
            column = 0
            for letter, run in groupby(spell(colours)):
                length = len(list(run))
                runs[letter].append(f"{column} {row} {length} 1 re")
                column += length
        self.canvas.saveState()
        self.canvas.transform(step, 0, 0, step, x, y)
        for letter, rectangles in runs.items():
            if rectangles:
                self.canvas.setFillColorRGB(*self._inks[letter])
                self.canvas.addLiteral("\n".join(rectangles) + " f")
        self.canvas.restoreState()
        self.box(x, y, step * stickers.shape[1], step * stickers.shape[0], GREY)

    def _polygon(self, points: list[Point], fill: Rgb) -> None:
        path = self.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        path.close()
        self.canvas.setFillColorRGB(*fill)
        self.canvas.setStrokeColorRGB(*BLACK)
        self.canvas.setLineWidth(0.5)
        self.canvas.drawPath(path, fill=1)

    def grip(self, x: float, y: float, size: float, front: str, up: str) -> None:
        lean = 0.5 * size
        right, top = x + size, y + size
        back_left, back_right = (x + 0.6 * lean, top + lean), (right + 0.6 * lean, top + lean)
        self._polygon([(right, y), (back_right[0], y + lean), back_right, (right, top)], (0.9,) * 3)
        front_face = [(x, y), (right, y), (right, top), (x, top)]
        up_face = [(x, top), (right, top), back_right, back_left]
        for letter, points, middle in (
            (front, front_face, (x + size / 2, y + 0.36 * size)),
            (up, up_face, (x + 0.65 * size, top + 0.11 * size)),
        ):
            fill, ink = self._sticker_ink(letter)
            self._polygon(points, fill)
            self.text(*middle, letter, 0.4 * size, True, ink, centred=True)

    def turn(self, x: float, y: float, size: float, move: str) -> None:
        """A cube with the layer shaded, and an arrow that shows which way it goes."""

        def at(across: float, up: float, back: float) -> Point:
            return x + size / 3 * (across + _DEPTH * back), y + size / 3 * (up + _DEPTH * back)

        face, amount = move[0], move[1:]
        (axis, layer), clockwise = _ARROWS[face]
        square = ((0, 0), (1, 0), (1, 1), (0, 1))
        for a, b in product(range(3), repeat=2):
            for cubie, corners in (
                ((a, b, 0), [at(a + i, b + j, 0) for i, j in square]),
                ((a, 2, b), [at(a + i, 3, b + j) for i, j in square]),
                ((2, a, b), [at(3, a + i, b + j) for i, j in square]),
            ):
                self._polygon(corners, PALE if cubie[axis] == layer else WHITE)
        points = [at(*point) for point in clockwise]
        self._arrow(points[::-1] if amount == "'" else points, heads=2 if amount == "2" else 1)

    def _arrow(self, points: list[Point], heads: int) -> None:
        (from_x, from_y), (x, y) = points[-2:]
        angle = math.atan2(y - from_y, x - from_x)
        dx, dy = 7 * math.cos(angle), 7 * math.sin(angle)
        self.canvas.setLineWidth(2.2)
        self.canvas.lines([(*a, *b) for a, b in pairwise(points)])
        for head in range(heads):
            bx, by = x - (head + 0.55) * dx, y - (head + 0.55) * dy
            tip = bx + dx, by + dy
            self._polygon([tip, (bx - dy / 2, by + dx / 2), (bx + dy / 2, by - dx / 2)], BLACK)
