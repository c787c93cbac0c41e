"""One cube's line on a sheet. It reads from left to right: its place, grip, turns and faces."""

import math
from itertools import pairwise
from typing import NamedTuple, Self

from puzzlebus.languages import _
from puzzlebus_image.files import cube_pictures, wording
from puzzlebus_image.files.booklet import MARGIN, Booklet
from puzzlebus_image.files.drawing import GREY
from puzzlebus_image.wall import Cube, Wall

LINE = 50
PLACE, FACE, GAP = 84, 42, 7
GRIP = FACE + GAP
WIDEST_TURN, NARROWEST_TURN = 42, 28
"""With the space after it."""


class Entry(NamedTuple):
    cube: Cube
    before: str
    """The face that it shows at first, if it is not solved."""
    moves: list[str]
    after: list[str]
    is_done: bool = False

    @classmethod
    def to_build(cls, cube: Cube, wall: Wall) -> Self:
        after = [cube.front, cube.back][: wall.head.sides]
        return cls(cube, cube.old_front, cube.moves.split(), after, cube.place in wall.placed)

    @classmethod
    def to_take_down(cls, cube: Cube) -> Self:
        return cls(cube, cube.front, wording.solving(cube).split(), [])

    @property
    def first_turn(self) -> float:
        return PLACE + (FACE + GAP if self.before else 0) + GRIP + GAP

    def room_for_turns(self, width: float) -> float:
        return width - self.first_turn - len(self.after) * (FACE + GAP)

    @property
    def full_width(self) -> float:
        """With its turns at their widest, on one line."""
        return self.first_turn + WIDEST_TURN * len(self.moves) + len(self.after) * (FACE + GAP)

    def lines(self, width: float) -> int:
        return math.ceil(len(self.moves) / (self.room_for_turns(width) // NARROWEST_TURN)) or 1

    def height(self, width: float) -> float:
        return LINE * self.lines(width)


def legend(book: Booklet, entry: Entry) -> None:
    """The heads of the columns, for entries like this one."""
    book.y -= 12
    heads = [(0.0, _("Place"))]
    if entry.before:
        heads.append((PLACE, _("Old face") if entry.after else _("Its front")))
    heads.append((entry.first_turn - GRIP - GAP, _("Hold")))
    heads.append((entry.first_turn, _("Turns. Two arrowheads: turn twice.")))
    for number, name in enumerate((_("Front"), _("Back"))[: len(entry.after)]):
        heads.append((_face_left(book, entry, number), name))
    for (left, head), (right, _next) in pairwise([*heads, (book.width + 3, "")]):
        book.pen.text(MARGIN + left, book.y + 3, head, 8, ink=GREY, width=right - left - 3)


def _face_left(book: Booklet, entry: Entry, number: int) -> float:
    return book.width - (len(entry.after) - number) * (FACE + GAP) + GAP


def draw(book: Booklet, entry: Entry, cut_out: bool = False) -> None:
    pen, cube, top = book.pen, entry.cube, book.y
    bottom = top - (LINE + FACE) / 2
    pen.rule(MARGIN, top, book.width, dashed=cut_out)
    place = _("Row {row}, column {column}", row=cube.row, column=cube.column)
    pen.text(MARGIN, top - 14, place, 9, bold=True, width=PLACE - 3)
    front, up = wording.grip(cube)
    pen.text(MARGIN, top - 28, front, 9, width=PLACE - 3)
    pen.text(MARGIN, top - 39, up, 9, width=PLACE - 21)
    pen.tick_box(MARGIN + PLACE - 19, top - 42, 10, entry.is_done)
    if entry.before:
        pen.face(MARGIN + PLACE, bottom, FACE, entry.before)
    seen = cube.hold_front + cube.hold_up + book.scheme.on_the_right(cube.hold_front, cube.hold_up)
    left = MARGIN + entry.first_turn - GRIP - GAP
    cube_pictures.grip(pen, left, bottom, FACE, seen, is_solved=not entry.before)
    _turns(book, entry)
    for number, face in enumerate(entry.after):
        pen.face(MARGIN + _face_left(book, entry, number), bottom, FACE, face)
    book.y -= entry.height(book.width)


def _turns(book: Booklet, entry: Entry) -> None:
    left = MARGIN + entry.first_turn
    if not entry.moves:
        book.pen.text(left, book.y - 29, _("No moves"), 11, ink=GREY)
        return
    each = math.ceil(len(entry.moves) / entry.lines(book.width))
    pitch = min(WIDEST_TURN, entry.room_for_turns(book.width) / each)
    for line, start in enumerate(range(0, len(entry.moves), each)):
        turns(book, left, book.y - LINE * line, pitch, entry.moves[start : start + each])


def turns(book: Booklet, x: float, top: float, pitch: float, moves: list[str]) -> None:
    """One line of pictures, each with its letter beneath."""
    size = min(31, 0.83 * pitch)
    for number, move in enumerate(moves):
        left = x + number * pitch
        cube_pictures.turn(book.pen, left, top - 21 - size / 2, size, move)
        book.pen.text(left + 0.38 * size, top - 46.5, f"{move} ", 10, bold=True, centred=True)
