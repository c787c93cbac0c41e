"""The sheets that builders work from. Each has a plan of its cubes, and a line for each that is turned."""

from collections.abc import Iterator

from puzzlebus.languages import ENGLISH, _
from puzzlebus_image.files import entries, lots, maps, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.files.entries import Entry
from puzzlebus_image.files.lots import Lot
from puzzlebus_image.wall import Cube

WORDS, CORNER = 165, 72
"""The widths of what is left and right of the plan."""
CELL, LABEL, SKIP = 18, 11, 6
"""In a plan: a cube, its row's or column's number, and a gap where rows or columns are left out."""
LEAST_HEAD, LEGEND, BETWEEN = 104, 16, 14
MOST_ENLARGED, MOST_PLAN_COLUMNS = 1.4, 22


def _offsets(numbers: set[int]) -> dict[int, float]:
    offsets, at = dict[int, float](), 0.0
    for number in sorted(numbers):
        at += SKIP if offsets and number - 1 not in numbers else 0
        offsets[number] = at
        at += CELL
    return offsets


def _length(numbers: set[int]) -> float:
    runs = sum(number - 1 not in numbers for number in numbers)
    return LABEL + CELL * len(numbers) + SKIP * (runs - 1)


class _Sheet:
    def __init__(self, book: Booklet) -> None:
        self.book = book
        self.cubes: list[Cube] = []
        self.entries: list[Entry] = []
        self.rows: set[int] = set()
        self.columns: set[int] = set()
        self._entries_height = 0.0

    @property
    def height(self) -> float:
        return self._head(self.rows) + LEGEND + self._entries_height

    def _head(self, rows: set[int]) -> float:
        """Other languages may need a line or two more."""
        return max(LEAST_HEAD + (0 if self.book.options.language == ENGLISH else 26), _length(rows))

    @property
    def scale(self) -> float:
        """How much larger it can be, with a page to itself."""
        widths = [WORDS + _length(self.columns) + CORNER, *(e.full_width for e in self.entries)]
        fits = self.book.width / max(widths), self.book.page_room / self.height
        return max(1, min(MOST_ENLARGED, *fits))

    def takes(self, cube: Cube) -> bool:
        """Adds it, if it fits."""
        book, entry = self.book, Entry.to_build(cube, self.book.wall)
        rows, columns = self.rows | {cube.row}, self.columns | {cube.column}
        height = self._entries_height + (0 if lots.is_plain(cube) else entry.height(book.width))
        is_too_tall = self._head(rows) + LEGEND + height > book.page_room
        if self.cubes and (is_too_tall or len(columns) > MOST_PLAN_COLUMNS):
            return False
        self.rows, self.columns, self._entries_height = rows, columns, height
        self.cubes.append(cube)
        if not lots.is_plain(cube):
            self.entries.append(entry)
        return True

    def draw(self, lot: Lot, title: str) -> None:
        book, top = self.book, self.book.y
        book.title(title, 15, WORDS - 8)
        for words in self._words():
            book.paragraph(words, 9.5, right=book.width - WORDS + 8)
        scale = min(1, (book.width - WORDS - CORNER) / _length(self.columns))
        book.canvas.saveState()
        book.canvas.transform(scale, 0, 0, scale, MARGIN + WORDS, top - scale * _length(self.rows))
        self._plan()
        book.canvas.restoreState()
        self._corner(lot, MARGIN + book.width - CORNER, top)
        book.y = top - self._head(self.rows) - 4
        if self.entries:
            entries.legend(book, self.entries[0])
        for entry in self.entries:
            entries.draw(book, entry)

    def _words(self) -> Iterator[str]:
        yield _("{area}. Begin with the lowest row.", area=wording.area(self.rows, self.columns))
        if plain := lots.tally_in_words(self.cubes):
            yield _("No turning: {tally}. Put those in solved, as the plan shows.", tally=plain)

    def _plan(self) -> None:
        pen, across, up = self.book.pen, _offsets(self.columns), _offsets(self.rows)
        for column, left in across.items():
            pen.text(LABEL + left + CELL / 2, 2, str(column), 7, centred=True)
        for row, bottom in up.items():
            pen.text(2, LABEL + bottom + CELL / 2 - 3, str(row), 7, centred=True)
        for cube in self.cubes:
            corner = LABEL + across[cube.column] + 1, LABEL + up[cube.row] + 1
            if lots.is_plain(cube):
                pen.sticker(*corner, CELL - 2, cube.hold_front)
            else:
                pen.small_face(*corner, CELL - 2, cube.front)
            if cube.place in self.book.wall.placed:
                pen.tick(*corner, CELL - 2)

    def _corner(self, lot: Lot, x: float, top: float) -> None:
        """Any QR code, and where on the wall the sheet's cubes are."""
        pen, link = self.book.pen, self.book.options.link
        height = CORNER
        if link and lot.is_a_share:
            pen.qr_code(x + 10, top - 62, 62, wording.link_for(link, lot.number))
            top, height = top - 69, LEAST_HEAD - 69
        maps.small(self.book, self.cubes, x, top, CORNER, height)


def _sheets(book: Booklet, lot: Lot) -> list[_Sheet]:
    sheets = [_Sheet(book)]
    for cube in lot.cubes:
        if not sheets[-1].takes(cube):
            sheets.append(_Sheet(book))
            sheets[-1].takes(cube)
    return sheets


def draw(book: Booklet, all_lots: list[Lot]) -> None:
    """A block with nothing to turn is left to the map. Short sheets share a page, but builders do not."""
    book.new_page()
    for lot in all_lots:
        if lot.is_a_share:
            book.new_page()
        elif all(map(lots.is_plain, lot.cubes)):
            continue
        sheets = _sheets(book, lot)
        for number, sheet in enumerate(sheets, 1):
            if sheet.height + 2 * BETWEEN > book.room:
                book.new_page()
            elif book.y < book.top:
                book.pen.rule(MARGIN, book.y - BETWEEN, book.width, dashed=True)
                book.y -= 2 * BETWEEN
            which = _(
                "{name} ({number} of {sheets})", name=lot.name, number=number, sheets=len(sheets)
            )
            with book.enlarged(sheet.scale if lot.is_a_share and len(sheets) == 1 else 1):
                sheet.draw(lot, which if len(sheets) > 1 else lot.name)


def cards(book: Booklet) -> None:
    book.chapter(_("Cards"), _("One a cube. Cut along the dashes."))
    for cube in book.wall.cubes:
        entry = Entry.to_build(cube, book.wall)
        book.make_room(entry.height(book.width))
        entries.draw(book, entry, cut_out=True)
