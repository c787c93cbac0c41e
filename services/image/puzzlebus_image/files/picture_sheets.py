"""Sheets for young builders. A cube's band shows its place, the cube at every turn, and a box to tick."""

import math

from puzzlebus import geometry
from puzzlebus_image.files import cube_pictures, maps, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.files.drawing import BLACK, GREY
from puzzlebus_image.files.entries import Entry
from puzzlebus_image.files.lots import Lot

PLACE, TICK = 52, 26
"""The widths of what is left and right of the pictures."""
PICTURE, ACROSS, LINE, HEAD = 64, 6, 94, 70
UPWARDS = [(4, 0), (8, 0), (8, 6), (12, 6), (6, 12), (0, 6), (4, 6)]
"""An arrow with a stem, since a triangle is the symbol of orange."""


def draw(book: Booklet, all_lots: list[Lot]) -> None:
    for lot in all_lots:
        bands(book, lot, [Entry.to_build(cube, book.wall) for cube in lot.cubes], book.options.link)


def bands(book: Booklet, lot: Lot, entries: list[Entry], link: str | None = None) -> None:
    """From the top of a new page."""
    book.new_page()
    for entry in entries:
        pictures = len(entry.moves) + 1 + bool(entry.before) + len(entry.after[:1])
        book.make_room(LINE * math.ceil(pictures / ACROSS))
        if book.y == book.top:
            _head(book, lot, link if entry is entries[0] else None)
        _band(book, entry)


def _head(book: Booklet, lot: Lot, link: str | None) -> None:
    top = book.y
    book.title(lot.name, 26, book.width - HEAD)
    if book.pen.has_symbols:
        book.key_to_colours(book.width - HEAD)
    book.y -= 6
    if link and lot.is_a_share:
        book.pen.qr_code(MARGIN + book.width - 62, top - 62, 62, wording.link_for(link, lot.number))
        book.y = min(book.y, top - HEAD)


def _band(book: Booklet, entry: Entry) -> None:
    pen, top = book.pen, book.y
    pen.rule(MARGIN, top, book.width)
    _place(book, entry)
    pitch, drawn = (book.width - PLACE - TICK) / ACROSS, 0

    def next_corner() -> tuple[float, float]:
        nonlocal drawn
        line, along = divmod(drawn, ACROSS)
        drawn += 1
        return MARGIN + PLACE + pitch * along + 4, top - LINE * line - 14 - PICTURE

    if entry.before:
        _face(book, *next_corner(), entry.before)
    stickers = _at_first(book, entry)
    cube_pictures.coloured(pen, *next_corner(), PICTURE, stickers)
    for move in entry.moves:
        x, y = next_corner()
        cube_pictures.coloured(pen, x, y, PICTURE, stickers, move)
        if move.endswith("2"):
            pen.text(x + 0.36 * PICTURE, y - 12, "\xd72", 13, bold=True, centred=True)
        stickers = geometry.after([move], stickers)
    if entry.after:
        x, y = next_corner()
        pen.text(x - 1, y + PICTURE / 2 - 9, "=", 18, bold=True, centred=True)
        _face(book, x + 8, y, entry.after[0])
    book.y = top - LINE * math.ceil(drawn / ACROSS)
    pen.tick_box(MARGIN + book.width - 22, book.y + 32, 22, entry.is_done)


def _face(book: Booklet, x: float, y: float, pattern: str) -> None:
    pen, step = book.pen, (PICTURE - 8) / 3
    for index, letter in enumerate(pattern):
        left, bottom = x + step * (index % 3), y + step * (2 - index // 3)
        fill, ink = pen.sticker_inks(letter)
        pen.patch(left, bottom, step, step, fill)
        pen.box(left, bottom, step, step, BLACK, 0.8)
        if pen.has_symbols:
            pen.symbol(left + step / 2, bottom + step / 2, 0.65 * step, letter, ink)


def _place(book: Booklet, entry: Entry) -> None:
    """So many up, and so many across."""
    pen, cube, top = book.pen, entry.cube, book.y
    maps.small(book, [cube], MARGIN, top - 8, PLACE - 8, 40)
    rightwards = [(across, above) for above, across in UPWARDS]
    for arrow, number, y in ((UPWARDS, cube.row, top - 67), (rightwards, cube.column, top - 86)):
        pen.polygon([(MARGIN + across, y + above) for across, above in arrow], GREY, 0.1)
        pen.text(MARGIN + 16, y, str(number), 16, True, BLACK, width=PLACE - 20)


def _at_first(book: Booklet, entry: Entry) -> str:
    solved = "".join(9 * colour for colour in book.scheme.faces)
    in_the_wall = geometry.after(entry.cube.algorithm.split(), solved)
    undoing = wording.undo(entry.cube.moves).split() if entry.after else []
    return geometry.after(undoing, in_the_wall)
