"""The sheets that leave every cube solved again."""

from puzzlebus.languages import N_, _
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.files import entries, lots, picture_sheets
from puzzlebus_image.files.booklet import Booklet
from puzzlebus_image.files.entries import Entry
from puzzlebus_image.files.lots import Lot
from puzzlebus_image.wall import Cube, Wall

_STEPS = (
    N_("Work from the top row down, and take one cube at a time. Its turns fit only that place."),
    N_("Hold it just as it stood in the wall, and check its face and its two centres."),
    N_("Make its turns from left to right. It is then solved."),
)
_TOGETHER = N_(
    "Each builder takes down the cubes that they built. Wait until the one above is gone."
)


def draw(book: Booklet) -> None:
    wall, is_shared = book.wall, (book.wall.head.builders or 1) > 1
    solved = len(wall.cubes) - len(_to_solve(wall.cubes))
    book.chapter(_("Taking the wall down"), _("Undo: the turns that solve each cube again."))
    if solved:
        rest = _("Those that are not listed, {count:,} in all, are solved already.", count=solved)
        book.paragraph(rest)
    for number, step in enumerate([*_STEPS, *([_TOGETHER] if is_shared else [])], 1):
        book.step(number, _(step))
    book.y -= 6
    for lot in lots.for_wall(wall, book.options) if is_shared else [Lot(True, 1, wall.cubes)]:
        if book.options.young:
            picture_sheets.bands(book, lot, _to_solve(lot.cubes))
        else:
            _lines(book, _to_solve(lot.cubes), lot.name if is_shared else "")


def _to_solve(cubes: list[Cube]) -> list[Entry]:
    from_the_top = sorted(cubes, key=lambda cube: (-cube.row, cube.column))
    return [entry for entry in map(Entry.to_take_down, from_the_top) if entry.moves]


def _lines(book: Booklet, to_solve: list[Entry], builder: str) -> None:
    if builder and to_solve:
        book.new_page()
    for entry in to_solve:
        book.make_room(entry.height(book.width))
        if book.y == book.top or entry is to_solve[0]:
            if builder:
                book.title(builder, 15)
            entries.legend(book, entry)
        entries.draw(book, entry)


def render(wall: Wall, options: MosaicRequest) -> bytes:
    book = Booklet(wall, options, _("Taking the wall down"))
    draw(book)
    return book.finished()
