"""guide.pdf: a cover, two pages for beginners, the maps, and then the sheets to build from."""

from puzzlebus import languages, lettering
from puzzlebus.languages import _
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.describing import titles
from puzzlebus_image.files import advice, lots, maps, picture_sheets, take_down, wording, worksheets
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.files.drawing import BLACK, GREY
from puzzlebus_image.wall import Wall

TITLE_SIZES = {28: 2, 20: 3, 14: 8}
"""Each with the most lines that it may take."""
QR_CODE = 90


def _title(book: Booklet) -> None:
    title = book.wall.head.title
    printed = lettering.printable(title)[0]
    if not printed:
        book.y -= 1.3 * 28
        book.pen.text(MARGIN, book.y + 0.3 * 28, wording.untitled(), 28, bold=True)
    for size, most in TITLE_SIZES.items():
        lines = lettering.wrapped(printed, book.width / size)
        if len(lines) <= most:
            break
    book.canvas.setFillColorRGB(*BLACK)
    for line in lines[:most]:
        book.y -= 1.3 * size
        lettering.headline(book.canvas, line, MARGIN, book.y + 0.3 * size, size, book.width)
    for note in titles.notes(title):
        book.paragraph(note.in_language(languages.spoken()), 8, GREY)
    book.y -= 6


def _facts(book: Booklet) -> None:
    top, link = book.y, book.options.link
    right = QR_CODE + 15 if link else 0
    for fact in wording.facts(book.wall):
        book.paragraph(fact, 13, right=right)
    book.y -= 4
    for words in wording.effort(book.wall):
        book.paragraph(words, right=right)
    if link:
        x = MARGIN + book.width - QR_CODE
        book.pen.qr_code(x, top - QR_CODE - 4, QR_CODE, link)
        book.pen.text(
            x + QR_CODE / 2,
            top - QR_CODE - 20,
            _("Scan it to build"),
            9,
            centred=True,
            width=QR_CODE,
        )
        book.y = min(book.y, top - QR_CODE - 20)


def _pictures(book: Booklet) -> None:
    sides = {_("Front"): book.wall.shown("front")}
    if book.wall.head.sides == 2:
        sides[_("Back, seen from behind")] = book.wall.shown("back")
    book.y -= 30
    x, width, height = MARGIN, book.width, book.room
    rows, columns = book.wall.front.shape
    beside = rows > 1.25 * columns
    if len(sides) == 2:
        width, height = (width / 2 - 8, height) if beside else (width, height / 2 - 16)
    if not beside:
        x += int(width - min(width, height * columns / rows)) // 2
    for name, stickers in sides.items():
        book.pen.text(x, book.y + 6, name, 11, bold=True)
        step = book.fitted(stickers, x, width, height)
        if beside:
            x += int(width) + 16
        else:
            book.y -= step * len(stickers) + 32


def render(wall: Wall, options: MosaicRequest) -> bytes:
    book, parts = Booklet(wall, options, _("Building guide")), lots.for_wall(wall, options)
    _title(book)
    _facts(book)
    _pictures(book)
    if wall.old_front is not None:
        advice.taking_the_old_wall_down(book, wall.old_front)
    advice.how_to_turn(book)
    advice.when_it_looks_wrong(book)
    maps.of_lots(book, parts)
    maps.of_unsupported_cubes(book)
    maps.of_plain_cubes(book)
    (picture_sheets if options.young else worksheets).draw(book, parts)
    if options.cards:
        worksheets.cards(book)
    if options.undo:
        take_down.draw(book)
    return book.finished()
