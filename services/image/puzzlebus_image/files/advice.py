"""The guide's pages for beginners: how to turn a cube, and what to do when it looks wrong."""

from itertools import product
from typing import NamedTuple

from puzzlebus.languages import N_, _
from puzzlebus_image.files import cube_pictures, entries, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.palette import Bytes


class Trick(NamedTuple):
    words: str
    moves: str


EDGE_FROM_TOP = Trick(N_("If it is in the top layer, hold it at the front, and turn:"), "F2")
EDGE_FROM_MIDDLE = Trick(N_("If it is in the middle layer, hold it at the front right:"), "R' D R")
EDGE_FACING_DOWN = Trick(N_("If the colour that you want faces down:"), "F2")
EDGE_FACING_YOU = Trick(N_("If that colour faces you:"), "D R F' R'")
CORNER_FROM_TOP = Trick(N_("If it is in the top layer, hold it at the front right:"), "R' D' R D")
CORNER_IN = Trick(
    N_("Repeat these four until its colour shows on top, at most five times:"), "R' D' R D"
)

_BY_HAND: list[str | Trick] = [
    N_(
        "Hold the face that has the right centre on top. Make the picture there: edges, then corners."
    ),
    N_(
        "For each edge, find a piece with two stickers that has the colour, and that you have not "
        "used yet. Bring it to the bottom layer."
    ),
    EDGE_FROM_TOP,
    EDGE_FROM_MIDDLE,
    N_(
        "Hold the cube with that edge's place at the front. Turn the bottom layer alone, until your "
        "piece is beneath its place."
    ),
    EDGE_FACING_DOWN,
    EDGE_FACING_YOU,
    N_(
        "For each corner, find a piece with three stickers that has the colour, and that you have not "
        "used yet. Bring it to the bottom layer."
    ),
    CORNER_FROM_TOP,
    N_(
        "Hold the cube with that corner's place at the front right. Turn the bottom layer alone, until "
        "your piece is beneath its place."
    ),
    CORNER_IN,
]
_SLIPS = (
    N_(
        "Check the grip. Are the two centre stickers that the sheet names still in front and on top?"
    ),
    N_("Do not undo the turns. After one wrong turn, that mixes the cube more."),
    N_(
        "On a phone, open that cube and choose “My cube looks wrong”. Show it a face or two, "
        "and it gives you the turns that put the cube right."
    ),
    N_("With no phone, take another solved cube and begin again. Keep the wrong one to be mended."),
    N_(
        "With no cube to spare, make its front by hand, as below. Its back and its take-down turns will "
        "then be wrong, so mark it. The Cube page of Puzzlebus solves any cube."
    ),
)


TRICK_WORDS = 330
"""The width of a trick's words, left of its pictures."""


def how_to_turn(book: Booklet) -> None:
    book.chapter(_("How to turn a cube"), _("You need not know how to solve one."))
    young = book.options.young
    steps = wording.young_steps(book.wall) if young else wording.steps(book.wall, by_pictures=True)
    for number, step in enumerate(steps, 1):
        book.step(number, step)
    _colours(book)
    _check_your_cubes(book)
    book.subtitle(_("The turns"))
    pitch, column_width = min(80, book.room / len(wording.FACES)), book.width / 3
    amounts = {"": _("clockwise"), "'": _("anticlockwise"), "2": _("half turn")}
    for (row, face), (column, amount) in product(enumerate(wording.FACES), enumerate(amounts)):
        x, y = MARGIN + column * column_width, book.y - pitch * (row + 1)
        cube_pictures.turn(book.pen, x, y, 0.72 * pitch, face + amount)
        x, width = x + 0.9 * pitch, column_width - 0.9 * pitch - 4
        book.pen.text(x, y + 28, face + amount, 18, bold=True)
        book.pen.text(x, y + 15, f"{_(wording.FACES[face])},", 10, width=width)
        book.pen.text(x, y + 3, amounts[amount], 10, width=width)


def _colours(book: Booklet) -> None:
    book.y -= 4
    book.paragraph(_("Stickers are marked like this. A capital letter is always a turn."))
    book.key_to_colours(book.width)


def _check_your_cubes(book: Booklet) -> None:
    book.subtitle(_("First, check your cubes"))
    up, right, front, down, _left, back = list(book.scheme.faces)
    top, x = book.y, MARGIN + book.width - 150
    cube_pictures.grip(book.pen, x, top - 62, 62, front + up + right)
    cube_pictures.grip(
        book.pen, x + 84, top - 62, 62, back + down + book.scheme.on_the_right(back, down)
    )
    otherwise = _(
        "Look at the centre stickers. If yours differ, make this guide again with their scheme: "
        "western if white is opposite yellow, japanese if it is opposite blue, or else their six "
        "colours on top, on the right, in front, below, on the left and behind."
    )
    book.paragraph(f"{wording.scheme(book.wall)} {otherwise}", right=165)
    book.y = min(book.y, top - 62)


def when_it_looks_wrong(book: Booklet) -> None:
    book.chapter(_("When a cube looks wrong"), _("It happens to everyone."))
    for number, step in enumerate(_SLIPS, 1):
        book.step(number, _(step))
    book.subtitle(_("Making one face by hand"))
    number = 0
    for item in _BY_HAND:
        if isinstance(item, Trick):
            _trick(book, item)
        else:
            number += 1
            book.step(number, _(item))


def _trick(book: Booklet, trick: Trick) -> None:
    book.make_room(entries.LINE)
    top = book.y
    entries.turns(book, MARGIN + TRICK_WORDS + 20, top, entries.WIDEST_TURN, trick.moves.split())
    book.y -= 14
    book.paragraph(_(trick.words), left=15, right=book.width - TRICK_WORDS - 10)
    book.y = top - entries.LINE


def taking_the_old_wall_down(book: Booklet, old_front: Bytes) -> None:
    book.chapter(_("Taking the old wall down"), _("So that no cube loses its place."))
    for number, step in enumerate(wording.TAKING_DOWN, 1):
        book.step(number, _(step))
    book.subtitle(_("The old wall, from the front"))
    book.fitted(old_front, MARGIN, book.width, book.room)
