"""Boards and pieces from text. A file of pieces has, for each, a heading and its cubes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import SETS, Shape, Shapes
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing import coordinates, doubts, drawings, headings, marks, spreadsheets
from puzzlebus_tiling.packing.drawings import LEGEND, Drawing
from puzzlebus_tiling.packing.headings import Heading, Sketch
from puzzlebus_tiling.packing.shapes import (
    MAX_PIECE,
    MAX_SHAPES,
    Board,
    Cells,
    Doubts,
    Puzzle,
    as_notes,
    doubted,
    is_connected,
    nth_colour,
)

Form = TypeVar("Form", bound=Sketch)

_UBONGO, _PENTOMINOES = SETS[:2]
_FORMS = (
    f"{LEGEND}, or with * for a cell, or list each piece as in `L: (0,0) (1,0) (0,1)`, "
    "or a cube a row under the header Piece,X,Y,Z"
)


class _Pieces(NamedTuple):
    shapes: list[Shape]
    doubts: Doubts = ()


def board(text: str) -> Board:
    found = drawings.of(text)
    if not found or not found[0].size:
        raise BadInput("the board must start with its size, `width depth height`, such as 4 3 2")
    if len(found) > 1:
        what = repr(found[1].heading[:30]) if found[1].heading else "a second size"
        raise BadInput(f"line {found[1].line}: {what} is no row of the board; {LEGEND}")
    return drawings.cells(found[0])


def pieces(text: str) -> list[Shape]:
    """From a set's name, a list of names, drawings or coordinates."""
    return _pieces(text).shapes


def pieces_with_notes(text: str) -> Shapes:
    given = _pieces(text)
    return Shapes(shapes=given.shapes, notes=as_notes(given.doubts) or None)


def puzzle(board_text: str, pieces_text: str) -> Puzzle:
    space, given = board(board_text), _pieces(pieces_text)
    return Puzzle(space, given.shapes, doubts=given.doubts)


def _pieces(text: str) -> _Pieces:
    if xmpuzzle.is_one(text):
        raise BadInput("pieces: this is a BurrTools file; give it in place of the board")
    try:
        likelihood = marks.likelihood(text)
        if likelihood == "no":
            return _unmarked(text)
        if likelihood == "perhaps":  # They are names and titles, if the text can be read so.
            with suppress(BadInput):
                return _unmarked(text)
        found = drawings.parted(marks.drawn(text))
        _check_number(found)
        found = list(map(marks.in_dots, found))
        return _doubted(found, _drawn_cells, doubts.of_marks(found))
    except (BadInput, TooLarge) as fault:
        raise type(fault)(f"pieces: {fault}") from None


def _unmarked(text: str) -> _Pieces:
    if sheet := spreadsheets.of(text):
        return _doubted(sheet.listings, coordinates.cells, doubts.of_a_sheet(sheet, text))
    if listings := coordinates.of(text):
        return _doubted(listings, coordinates.cells, doubts.of_listings(listings, text))
    if drawings.are_used(text):
        found = drawings.parted(drawings.of(text))
        return _doubted(found, _drawn_cells, doubts.of_dots(found, text))
    key = text.strip().lower().replace("_", "-").replace(" ", "-")
    name = {"ubongo": _UBONGO, "ubongo-3d": _UBONGO, "pentomino": _PENTOMINOES}.get(key, key)
    return _Pieces(_built_in(name) if name in SETS else _named(text))


def _doubted(found: list[Form], cells_of: Callable[[Form], Cells], of_its_form: Doubts) -> _Pieces:
    its_doubts = doubts.of_headings(found) + of_its_form
    try:
        return _Pieces(_shapes(found, cells_of), its_doubts)
    except (BadInput, TooLarge) as fault:
        raise type(fault)(doubted(str(fault), its_doubts)) from None


@cache
def _built_in(name: str) -> list[Shape]:
    text = (Path(__file__).parent / "sets" / f"{name}.txt").read_text()
    return _shapes(drawings.of(text), _drawn_cells)


def _named(text: str) -> list[Shape]:
    """`Y1 B4 B4`, `Y1 B4x2`, or `soma: V L T`. With no set named, Ubongo's or the pentominoes."""
    prefix, _, listing = text.lower().rpartition(":")
    wanted = Counter[str]()
    for word in re.findall(r"[^\s,;]+", listing):
        repeated = re.fullmatch(r"(.+)[x*\xd7]([1-9]\d{0,3})", word)
        wanted[(repeated[1] if repeated else word).upper()] += int(repeated[2]) if repeated else 1
    if not wanted or (prefix and prefix.strip() not in SETS):
        raise BadInput(f"give names, or a set ({', '.join(SETS)}), or {_FORMS}")
    are_letters = all(len(name) == 1 for name in wanted)
    source = prefix.strip() or (_PENTOMINOES if are_letters else _UBONGO)
    known = {shape.name: shape for shape in _built_in(source)}
    if unknown := [name for name in wanted if name not in known]:
        forms = f". Or {_FORMS}" if "\n" in text.strip() else ""
        raise BadInput(
            f"{unknown[0][:30]!r} is unknown; {source} has {' '.join(known)}, "
            f"and the sets are {', '.join(SETS)}{forms}"
        )
    return [known[name].model_copy(update={"count": count}) for name, count in wanted.items()]


def _drawn_cells(drawing: Drawing) -> Cells:
    return () if drawing.is_empty else drawings.cells(drawing).cells


def _check_number(sketches: Sequence[Sketch]) -> None:
    if not sketches:
        raise BadInput(f"none is drawn; {_FORMS}")
    if len(sketches) > MAX_SHAPES:
        raise BadInput(f"{len(sketches)} are drawn, and there may be 1 to {MAX_SHAPES}")


def _shapes(sketches: Sequence[Form], cells_of: Callable[[Form], Cells]) -> list[Shape]:
    _check_number(sketches)
    shapes: dict[str, Shape] = {}
    for number, (sketch, heading) in enumerate(zip(sketches, headings.of(sketches), strict=True)):
        shape = _shape(sketch, heading, cells_of(sketch), number)
        if shapes.setdefault(shape.name, shape) is not shape:
            raise BadInput(
                f"line {sketch.line}: {shape.name} is drawn twice; write x2, "
                "or give each shape its own name, with no space in it"
            )
    return list(shapes.values())


def _shape(sketch: Sketch, heading: Heading | None, cells: Cells, number: int) -> Shape:
    is_drawn = isinstance(sketch, Drawing)
    if not (heading and heading.copies and cells):
        marked = ". A cube is drawn as a dot, or else as * or X" if is_drawn else ""
        raise BadInput(
            f"line {sketch.line}: expected {headings.FORM}, and then its cubes; "
            f"found {sketch.heading[:30]!r}{marked}"
        )
    name, colour = heading.name, heading.colour or nth_colour(number)
    if len(cells) > MAX_PIECE:
        raise TooLarge(f"{name} has {len(cells)} cubes, and the limit is {MAX_PIECE}")
    if not is_connected(cells):
        legend = f"; {LEGEND}" if is_drawn else ""
        raise BadInput(f"line {sketch.line}: {name} is not in one piece{legend}")
    return Shape(name=name, colour=colour, count=heading.copies, cells=list(cells))
