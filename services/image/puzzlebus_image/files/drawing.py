"""The guide's flat drawings: words, faces and walls. Lengths are in points, and y points up."""

import zlib
from collections.abc import Callable
from itertools import groupby

import numpy as np
import segno
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFStream
from reportlab.pdfgen.canvas import Canvas

from puzzlebus.colours import spoken_short_name
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.files import symbols, typefaces
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import LETTERS, Bytes, Palette, spell
from puzzlebus_image.planes import Mask

Point = tuple[float, float]
Rgb = tuple[float, float, float]

BLACK, GREY, PALE, WHITE = ((shade,) * 3 for shade in (0.0, 0.4, 0.75, 1.0))


class Pen:
    def __init__(self, canvas: Canvas, palette: Palette, options: MosaicRequest) -> None:
        self.canvas, self.is_plain = canvas, options.black_and_white
        # The young builders' pictures are too small for colours' names.
        self.has_symbols = options.symbols or (options.young and self.is_plain)
        self.typeface = typefaces.for_language(options.language)
        shades = palette.grey[:, None].repeat(3, axis=1) if self.is_plain else palette.rgb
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
        width: float | None = None,
    ) -> None:
        """It is made smaller if it would be wider than `width`."""
        font = self.typeface.bold if bold else self.typeface.regular
        if width and text:
            size = min(size, width / self.canvas.stringWidth(text, font, 1))
        self.canvas.setFont(font, size)
        self.canvas.setFillColorRGB(*ink)
        (self.canvas.drawCentredString if centred else self.canvas.drawString)(x, y, text)

    def box(
        self, x: float, y: float, width: float, height: float, ink: Rgb = PALE, line: float = 0.5
    ) -> None:
        self.canvas.setStrokeColorRGB(*ink)
        self.canvas.setLineWidth(line)
        self.canvas.rect(x, y, width, height)

    def tick_box(self, x: float, y: float, size: float, is_ticked: bool) -> None:
        self.box(x, y, size, size, GREY, max(0.5, size / 25))
        if is_ticked:
            self.tick(x, y, size)

    def tick(self, x: float, y: float, size: float) -> None:
        outline = (0.1, 0.5), (0.4, 0.1), (0.95, 0.85), (0.82, 0.95), (0.4, 0.36), (0.22, 0.6)
        self.stamp("tick", lambda: self.polygon(list(outline), BLACK, 0.04, WHITE), x, y, size)

    def patch(self, x: float, y: float, width: float, height: float, ink: Rgb) -> None:
        self.canvas.setFillColorRGB(*ink)
        self.canvas.rect(x, y, width, height, stroke=0, fill=1)

    def rule(self, x: float, y: float, width: float, dashed: bool = False) -> None:
        self.canvas.setStrokeColorRGB(*(GREY if dashed else PALE))
        self.canvas.setLineWidth(0.5)
        self.canvas.setDash([4, 3] if dashed else [])
        self.canvas.line(x, y, x + width, y)
        self.canvas.setDash([])

    def polygon(self, points: list[Point], fill: Rgb, line: float, ink: Rgb = BLACK) -> None:
        path = self.canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        path.close()
        self.canvas.setFillColorRGB(*fill)
        self.canvas.setStrokeColorRGB(*ink)
        self.canvas.setLineWidth(line)
        self.canvas.drawPath(path, fill=1)

    def stamp(self, name: str, draw: Callable[[], None], x: float, y: float, size: float) -> None:
        """A drawing of about one unit that the file holds only once, however often it is used."""
        if not self.canvas.hasForm(name):
            self.canvas.beginForm(name, -1, -1, 3, 3)
            draw()
            self.canvas.endForm()
        self.canvas.addLiteral(f"q {size:.2f} 0 0 {size:.2f} {x:.2f} {y:.2f} cm")
        self.canvas.doForm(name)
        self.canvas.addLiteral("Q")

    def sticker_inks(self, letter: str) -> tuple[Rgb, Rgb]:
        """Its fill, and the ink of words on it."""
        if self.is_plain:
            return WHITE, BLACK
        return self._inks[letter], WHITE if self._is_dark[letter] else BLACK

    def sticker(self, x: float, y: float, size: float, letter: str) -> None:

        def draw() -> None:
            fill, ink = self.sticker_inks(letter)
            self.polygon([(0, 0), (1, 0), (1, 1), (0, 1)], fill, 0.04)
            self.mark(0.5, 0.5, 0.9, letter, ink)

        self.stamp(letter, draw, x, y, size)

    def mark(self, x: float, y: float, width: float, letter: str, ink: Rgb) -> None:
        """A colour's symbol, or else a short word, since the letters R and B are moves."""
        if self.has_symbols:
            self.symbol(x, y, 0.7 * width, letter, ink)
        else:
            name, size = spoken_short_name(letter), 0.51 * width
            self.text(x, y - 0.33 * size, name, size, self.is_plain, ink, True, width)

    def symbol(self, x: float, y: float, size: float, letter: str, ink: Rgb) -> None:
        """Around that point."""

        def draw() -> None:
            self.canvas.setFillColorRGB(*ink)
            self.canvas.addLiteral(symbols.path(letter) + " f*")

        self.stamp(f"symbol{letter}{ink == WHITE:d}", draw, x, y, size)

    def face(self, x: float, y: float, size: float, pattern: str) -> None:
        step = size / 3
        for index, letter in enumerate(pattern):
            self.sticker(x + step * (index % 3), y + step * (2 - index // 3), step, letter)

    def small_face(self, x: float, y: float, size: float, pattern: str) -> None:
        """Too small for words."""
        self._runs(x, y, size / 3, [pattern[:3], pattern[3:6], pattern[6:]], self._inks)
        self.box(x, y, size, size, BLACK)

    def wall(self, x: float, y: float, step: float, stickers: Bytes) -> None:
        """One path a colour, of runs of stickers. `step` is a sticker's side."""
        self._runs(x, y, step, [spell(row) for row in stickers], self._inks)
        if not (in_gaps := stickers == GAP).any():
            return self.box(x, y, step * stickers.shape[1], step * stickers.shape[0], GREY)
        # White cubes must be told from gaps, so a shape has a line all round it.
        exists, side, edges = np.pad(~in_gaps[::-3, ::3], 1), 3 * step, []
        for up, across in np.argwhere(exists[1:, 1:] != exists[1:, :-1]).tolist():
            edges.append((x + side * across, y + side * up, x + side * across, y + side * (up + 1)))
        for up, across in np.argwhere(exists[1:, 1:] != exists[:-1, 1:]).tolist():
            edges.append((x + side * across, y + side * up, x + side * (across + 1), y + side * up))
        self.canvas.setStrokeColorRGB(*GREY)
        self.canvas.setLineWidth(0.5)
        self.canvas.lines(edges)

    def silhouette(self, x: float, y: float, step: float, exists: Mask) -> None:
        self._runs(x, y, step, [spell(row.astype(np.uint8)) for row in exists], {LETTERS[1]: PALE})

    def qr_code(self, x: float, y: float, size: float, text: str) -> None:
        """It needs a clear margin of a tenth of its size."""
        rows = ["".join(map(str, row)) for row in segno.make_qr(text).matrix]
        self._runs(x, y, size / len(rows), rows, {"1": BLACK})

    def _runs(self, x: float, y: float, step: float, rows: list[str], inks: dict[str, Rgb]) -> None:
        runs: dict[str, list[str]] = {}
        for row, marks in enumerate(reversed(rows)):
            column = 0
            for mark, run in groupby(marks):
                length = len(list(run))
                runs.setdefault(mark, []).append(f"{column} {row} {length} 1 re")
                column += length
        self.canvas.saveState()
        self.canvas.transform(step, 0, 0, step, x, y)
        for mark, ink in inks.items():
            if mark in runs:
                self.canvas.setFillColorRGB(*ink)
                self.canvas.addLiteral("\n".join(runs[mark]) + " f")
        self.canvas.restoreState()
