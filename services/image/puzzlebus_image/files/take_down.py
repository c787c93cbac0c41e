"""The sheets that leave every cube solved again."""

from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus_image.files import entries
from puzzlebus_image.files.booklet import Booklet
from puzzlebus_image.files.entries import Entry
from puzzlebus_image.wall import Wall

_STEPS = (
    "Work from the top row down, and take one cube at a time. Its turns fit only that place.",
    "Hold it just as it stood in the wall, and check its face and its two centres.",
    "Make its turns from left to right. It is then solved.",
)


def draw(book: Booklet) -> None:
    from_the_top = sorted(book.wall.cubes, key=lambda cube: (-cube.row, cube.column))
    to_solve = [entry for entry in map(Entry.to_take_down, from_the_top) if entry.moves]
    solved = len(from_the_top) - len(to_solve)
    rest = f" Those that are not listed, {solved:,} in all, are solved already." if solved else ""
    book.chapter("Taking the wall down", f"Undo: the turns that solve each cube again.{rest}")
    for number, step in enumerate(_STEPS, 1):
        book.step(number, step)
    book.y -= 6
    for entry in to_solve:
        if entry.height(book.width) > book.room:
            book.new_page()
        if book.y == book.top or entry is to_solve[0]:
            entries.legend(book, entry, "Its front")
        entries.draw(book, entry)


def render(wall: Wall, options: MosaicRequest) -> bytes:
    book = Booklet(wall, options, "Taking the wall down")
    draw(book)
    return book.finished()
