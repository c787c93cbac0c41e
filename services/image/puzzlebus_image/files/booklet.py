"""A PDF about one wall, written down the page."""

from collections.abc import Iterator
from contextlib import contextmanager

from reportlab.lib import pagesizes
from reportlab.pdfgen.canvas import Canvas

from puzzlebus import schemes
from puzzlebus.colours import NAMES, spoken_name
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.files import wording
from puzzlebus_image.files.drawing import BLACK, GREY, Pen, Rgb
from puzzlebus_image.palette import Bytes
from puzzlebus_image.wall import Wall

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
MARGIN = 32


class Booklet:
    def __init__(self, wall: Wall, options: MosaicRequest, subject: str) -> None:
        self.wall, self.options, self.scheme = wall, options, schemes.from_faces(wall.head.scheme)
        paper = PAPERS[options.paper]
        self.canvas = Canvas("guide.pdf", paper, invariant=True, lang=options.language)
        self.canvas.setTitle(wording.title(wall))
        self.canvas.setAuthor("")
        self.canvas.setSubject(subject)
        self.canvas.setCreator("Puzzlebus")
        self.pen = Pen(self.canvas, wall.palette, options)
        self.width, self.top = paper[0] - 2 * MARGIN, paper[1] - MARGIN
        self.y = self.top
        """How far down the page the writing has come."""

    @property
    def room(self) -> float:
        return self.y - MARGIN

    @property
    def page_room(self) -> float:
        return self.top - MARGIN

    def new_page(self) -> None:
        """Starts a new page, unless this one is still blank."""
        if self.y < self.top:
            number = str(self.canvas.getPageNumber())
            self.pen.text(MARGIN + self.width / 2, MARGIN - 14, number, 8, ink=GREY, centred=True)
            self.pen.turn_the_page()
            self.y = self.top

    @contextmanager
    def enlarged(self, scale: float) -> Iterator[None]:
        """From here down, as if the page were so much narrower."""
        width, top = self.width, self.y
        self.canvas.saveState()
        self.canvas.transform(scale, 0, 0, scale, MARGIN * (1 - scale), top * (1 - scale))
        self.width /= scale
        yield
        self.canvas.restoreState()
        self.width, self.y = width, top - scale * (top - self.y)

    def key_to_colours(self, width: float) -> None:
        self.y -= 22
        pitch = width / len(NAMES)
        for number, letter in enumerate(NAMES):
            x = MARGIN + number * pitch
            self.pen.sticker(x, self.y, 18, letter)
            self.pen.text(x + 23, self.y + 5, spoken_name(letter), 10.5, width=pitch - 27)

    def make_room(self, height: float) -> None:
        if height > self.room:
            self.new_page()

    def title(self, text: str, size: float = 20, width: float | None = None) -> None:
        """It is listed in the PDF's outline."""
        key = f"{self.canvas.getPageNumber()}-{self.y:.0f}"
        self.canvas.bookmarkPage(key)
        self.canvas.addOutlineEntry(text, key)
        self.y -= size + 4
        self.pen.text(MARGIN, self.y + 5, text, size, bold=True, width=width or self.width)

    def chapter(self, title: str, beneath: str) -> None:
        self.new_page()
        self.title(title)
        self.paragraph(beneath, ink=GREY)
        self.y -= 4

    def subtitle(self, text: str) -> None:
        self.y -= 26
        self.pen.text(MARGIN, self.y + 4, text, 13, bold=True, width=self.width)

    def paragraph(
        self, text: str, size: float = 10.5, ink: Rgb = BLACK, left: float = 0, right: float = 0
    ) -> None:
        for line in self.pen.typeface.lines(text, size, self.width - left - right):
            self.y -= 1.35 * size
            self.pen.text(MARGIN + left, self.y + 0.25 * size, line, size, ink=ink)

    def step(self, number: int, text: str) -> None:
        self.make_room(2 + 1.35 * 10.5 * len(self.pen.typeface.lines(text, 10.5, self.width - 15)))
        self.y -= 2
        self.pen.text(MARGIN, self.y - 1.1 * 10.5, f"{number}.", 10.5, bold=True)
        self.paragraph(text, left=15)

    def fitted(self, stickers: Bytes, x: float, width: float, height: float) -> float:
        """Draws a wall down from here, as large as fits. Returns a sticker's side."""
        step: float = min(width / stickers.shape[1], height / stickers.shape[0])
        self.pen.wall(x, self.y - step * len(stickers), step, stickers)
        return step

    def finished(self, is_numbered: bool = True) -> bytes:
        if is_numbered:
            self.new_page()
        return bytes(self.canvas.getpdfdata())  # type: ignore[no-untyped-call]
