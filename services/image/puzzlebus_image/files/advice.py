"""The guide's pages for beginners: how to turn a cube, and what to do when it looks wrong."""

from itertools import product
from typing import NamedTuple

from puzzlebus.colours import NAMES, SHORT_NAMES
from puzzlebus_image.files import cube_pictures, entries, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.palette import Bytes


class Trick(NamedTuple):
    words: str
    moves: str


EDGE_FROM_TOP = Trick("If it is in the top layer, hold it at the front, and turn:", "F2")
EDGE_FROM_MIDDLE = Trick("If it is in the middle layer, hold it at the front right:", "R' D R")
EDGE_FACING_DOWN = Trick("If the colour that you want faces down:", "F2")
EDGE_FACING_YOU = Trick("If that colour faces you:", "D R F' R'")
CORNER_FROM_TOP = Trick("If it is in the top layer, hold it at the front right:", "R' D' R D")
CORNER_IN = Trick(
    "Repeat these four until its colour shows on top, at most five times:", "R' D' R D"
)

_BY_HAND: list[str | Trick] = [
    "Hold the face that has the right centre on top. Make the picture there: edges, then corners.",
    "For each edge, find a piece with two stickers that has the colour, and that you have not "
    "used yet. Bring it to the bottom layer.",
    EDGE_FROM_TOP,
    EDGE_FROM_MIDDLE,
    "Hold the cube with that edge's place at the front. Turn the bottom layer alone, until your "
    "piece is beneath its place.",
    EDGE_FACING_DOWN,
    EDGE_FACING_YOU,
    "For each corner, find a piece with three stickers that has the colour, and that you have not "
    "used yet. Bring it to the bottom layer.",
    CORNER_FROM_TOP,
    "Hold the cube with that corner's place at the front right. Turn the bottom layer alone, until "
    "your piece is beneath its place.",
    CORNER_IN,
]
_SLIPS = (
    "Check the grip. Are the two centre stickers that the sheet names still in front and on top?",
    "Do not undo the turns. After one wrong turn, that mixes the cube more.",
    "On a phone, open that cube and choose \u201cMy cube looks wrong\u201d. Show it a face or two, "
    "and it gives you the turns that put the cube right.",
    "With no phone, take another solved cube and begin again. Keep the wrong one to be mended.",
    "With no cube to spare, make its front by hand, as below. Its back and its take-down turns will "
    "then be wrong, so mark it. The Cube page of Puzzlebus solves any cube.",
)


def how_to_turn(book: Booklet) -> None:
    book.chapter("How to turn a cube", "You need not know how to solve one.")
    for number, step in enumerate(wording.by_pictures(book.wall), 1):
        book.step(number, step)
    names = ", ".join(f"{SHORT_NAMES[colour]} is {name}" for colour, name in NAMES.items())
    book.y -= 4
    book.paragraph(f"On stickers, {names}. The capital letters are always turns.")
    _check_your_cubes(book)
    book.subtitle("The turns")
    pitch = book.room / len(wording.FACES)
    amounts = {"": "clockwise", "'": "anticlockwise", "2": "half turn"}
    for (row, face), (column, amount) in product(enumerate(wording.FACES), enumerate(amounts)):
        x, y = MARGIN + column * book.width / 3, book.y - pitch * (row + 1)
        cube_pictures.turn(book.pen, x, y, 0.72 * pitch, face + amount)
        book.pen.text(x + pitch, y + 28, face + amount, 18, bold=True)
        book.pen.text(x + pitch, y + 15, f"{wording.FACES[face]} face,", 10)
        book.pen.text(x + pitch, y + 3, amounts[amount], 10)


def _check_your_cubes(book: Booklet) -> None:
    book.subtitle("First, check your cubes")
    up, right, front, down, _, back = list(book.scheme.faces)
    top, x = book.y, MARGIN + book.width - 150
    cube_pictures.grip(book.pen, x, top - 62, 62, front + up + right)
    cube_pictures.grip(
        book.pen, x + 84, top - 62, 62, back + down + book.scheme.on_the_right(back, down)
    )
    expected = f"The moves are for cubes like these: {book.scheme.in_words}."
    book.paragraph(f"{expected} {wording.OTHER_SCHEMES}", right=165)
    book.y = min(book.y, top - 62)


def when_it_looks_wrong(book: Booklet) -> None:
    book.chapter("When a cube looks wrong", "It happens to everyone.")
    for number, step in enumerate(_SLIPS, 1):
        book.step(number, step)
    book.subtitle("Making one face by hand")
    number = 0
    for item in _BY_HAND:
        if isinstance(item, Trick):
            book.pen.text(MARGIN + 15, book.y - 27, item.words, 10.5)
            entries.turns(book, MARGIN + 350, book.y, entries.WIDEST_TURN, item.moves.split())
            book.y -= entries.LINE
        else:
            number += 1
            book.step(number, item)


def taking_the_old_wall_down(book: Booklet, old_front: Bytes) -> None:
    book.chapter("Taking the old wall down", "So that no cube loses its place.")
    for number, step in enumerate(wording.TAKING_DOWN, 1):
        book.step(number, step)
    book.subtitle("The old wall, from the front")
    book.fitted(old_front, MARGIN, book.width, book.room)
