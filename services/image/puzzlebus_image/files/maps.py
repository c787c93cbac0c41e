"""Maps of the whole wall, in as many parts as keep them legible."""

import math
from collections.abc import Iterator
from itertools import product
from statistics import fmean
from typing import NamedTuple

from puzzlebus.languages import _
from puzzlebus_image.files import lots, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.files.drawing import BLACK, GREY, PALE, WHITE
from puzzlebus_image.files.lots import Lot
from puzzlebus_image.wall import Cube

MOST_COLUMNS, MOST_ROWS = 36, 44
LARGEST_CUBE, LABEL = 40, 16


class _Part(NamedTuple):
    columns: range
    rows: range
    step: float
    """A cube's side."""
    bottom: float

    def corner(self, cube: Cube) -> tuple[float, float]:
        across, up = cube.column - self.columns[0], cube.row - self.rows[0]
        return MARGIN + LABEL + self.step * across, self.bottom + self.step * up

    def cubes(self, book: Booklet) -> list[Cube]:
        return [c for c in book.wall.cubes if c.row in self.rows and c.column in self.columns]

    def draw_the_wall(self, book: Booklet) -> None:
        up, across = (slice(3 * span[0] - 3, 3 * span[-1]) for span in (self.rows, self.columns))
        stickers = book.wall.shown("front")[::-1][up, across][::-1]
        book.pen.wall(MARGIN + LABEL, self.bottom, self.step / 3, stickers)


def _spans(length: int, most: int) -> list[range]:
    each = math.ceil(length / math.ceil(length / most))
    return [range(start + 1, min(start + each, length) + 1) for start in range(0, length, each)]


def _parts(book: Booklet, title: str, beneath: str) -> Iterator[_Part]:
    """Each with its heading, and its rows and columns numbered. Low ones share a page."""
    head = book.wall.head
    spans = list(product(_spans(head.rows, MOST_ROWS), _spans(head.columns, MOST_COLUMNS)))
    book.new_page()
    for number, (rows, columns) in enumerate(spans, 1):
        step = min(LARGEST_CUBE, (book.width - LABEL) / len(columns))
        if step * len(rows) + 90 > book.room:
            book.new_page()
        of_several = _(
            "{title}, part {number} of {parts}", title=title, number=number, parts=len(spans)
        )
        book.title(of_several if len(spans) > 1 else title)
        where = _("{area}, seen from the front.", area=wording.area(rows, columns))
        book.paragraph(f"{where} {beneath}", ink=GREY)
        step = min(step, (book.room - 2 * LABEL) / len(rows))
        part = _Part(columns, rows, step, book.y - 8 - step * len(rows))
        size = min(8, 1.7 * step / len(str(columns[-1])))
        for place, column in enumerate(columns):
            x = MARGIN + LABEL + step * (place + 0.5)
            book.pen.text(x, part.bottom - 10, str(column), size, centred=True)
        for place, row in enumerate(rows):
            y = part.bottom + step * (place + 0.5) - 3
            book.pen.text(MARGIN + LABEL / 2 - 3, y, str(row), 8, centred=True)
        yield part
        book.y = part.bottom - LABEL - 8


def of_lots(book: Booklet, all_lots: list[Lot]) -> None:
    lot_at = {(cube.row, cube.column): lot.number for lot in all_lots for cube in lot.cubes}
    title, advice = (
        _("Map of the blocks"),
        _("Give each builder a block, and build from the bottom up."),
    )
    if all_lots[0].is_a_share:
        title, advice = _("Map of the builders"), _("Each number is a builder.")
    for part in _parts(book, title, advice):
        cubes, step = part.cubes(book), part.step
        part.draw_the_wall(book)
        borders = []
        for cube in cubes:
            (x, y), own = part.corner(cube), lot_at[cube.row, cube.column]
            if lot_at.get((cube.row, cube.column + 1), own) != own:
                borders.append((x + step, y, x + step, y + step))
            if lot_at.get((cube.row + 1, cube.column), own) != own:
                borders.append((x, y + step, x + step, y + step))
        for ink, width in ((WHITE, 3.2), (BLACK, 1.6)):
            book.canvas.setStrokeColorRGB(*ink)
            book.canvas.setLineWidth(width)
            book.canvas.lines(borders)
        for cube in map(_middle, _patches(cubes, lot_at)):
            x, y = part.corner(cube)
            _number(book, lot_at[cube.row, cube.column], x + step / 2, y + step / 2, step)


def _patches(cubes: list[Cube], lot_at: dict[tuple[int, int], int]) -> Iterator[list[Cube]]:
    """The cubes of one lot that touch."""
    left = {(cube.row, cube.column): cube for cube in cubes}
    while left:
        first, cube = left.popitem()
        patch = [cube]
        for row, column in (each.place for each in patch):
            for place in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if place in left and lot_at[place] == lot_at[first]:
                    patch.append(left.pop(place))
        yield patch


def _middle(patch: list[Cube]) -> Cube:
    middle = fmean(cube.row for cube in patch), fmean(cube.column for cube in patch)
    return min(patch, key=lambda cube: math.dist(middle, (cube.row, cube.column)))


def _number(book: Booklet, number: int, x: float, y: float, step: float) -> None:
    size = min(13, 0.7 * step)
    half = size * (0.2 + 0.28 * len(str(number)))
    book.canvas.setFillColorRGB(*WHITE)
    book.canvas.setLineWidth(0.6)
    book.canvas.roundRect(x - half, y - 0.6 * size, 2 * half, 1.2 * size, 2, fill=1)
    book.pen.text(x, y - 0.35 * size, str(number), size, bold=True, centred=True)


def of_unsupported_cubes(book: Booklet) -> None:
    if not (unsupported := set(book.wall.layout.unsupported)):
        return
    advice = _(
        "The cubes with an arrow have nothing under them. Build the wall flat on a table, or in a "
        "frame that has a block in each gap. Columns are counted across the gaps too."
    )
    for part in _parts(book, _("Cubes that need support"), advice):
        part.draw_the_wall(book)
        for cube in part.cubes(book):
            if cube.place in unsupported:
                (x, y), side = part.corner(cube), part.step
                book.pen.box(x, y, side, side, BLACK, 1.5)
                arrow = (
                    (x + 0.5 * side, y),
                    (x + 0.2 * side, y - 0.6 * side),
                    (x + 0.8 * side, y - 0.6 * side),
                )
                book.pen.polygon(list(arrow), BLACK, 0.1)


def of_plain_cubes(book: Booklet) -> None:
    if not (tally := lots.tally_in_words(book.wall.cubes)):
        return
    advice = _(
        "Put in a solved cube with that colour in front. The whole wall has {tally}.", tally=tally
    )
    for part in _parts(book, _("Cubes that need no turning"), advice):
        for cube in part.cubes(book):
            x, y = part.corner(cube)
            if lots.is_plain(cube):
                book.pen.sticker(x, y, part.step, cube.hold_front)
                if cube.place in book.wall.placed:
                    book.pen.tick(x, y, part.step)
            else:
                book.pen.patch(x, y, part.step, part.step, PALE)


def small(
    book: Booklet, cubes: list[Cube], x: float, top: float, width: float, height: float
) -> None:
    """The wall's outline with those cubes in black, at the top right of that room."""
    head = book.wall.head
    step = min(width / head.columns, height / head.rows)
    left, bottom = x + width - step * head.columns, top - step * head.rows
    if head.gaps:
        book.pen.silhouette(left, bottom, step, book.wall.layout.exists)
    else:
        book.pen.box(left, bottom, step * head.columns, step * head.rows, GREY)
    for cube in cubes:
        corner = left + step * (cube.column - 1), bottom + step * (cube.row - 1)
        book.pen.patch(*corner, max(step, 1), max(step, 1), BLACK)
