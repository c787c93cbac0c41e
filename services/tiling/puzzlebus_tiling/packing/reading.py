"""Boards and pieces from text. A file of pieces has, for each, `NAME [xCOUNT] [COLOUR]` and its cubes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import SETS, Shape
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing import coordinates, drawings, marks
from puzzlebus_tiling.packing.coordinates import Listing
from puzzlebus_tiling.packing.drawings import LEGEND, Drawing
from puzzlebus_tiling.packing.shapes import (
    COLOURS,
    MAX_PIECE,
    MAX_SHAPES,
    NAME,
    Board,
    Cells,
    extent,
    is_connected,
    nth_colour,
)

Sketch = TypeVar("Sketch", Drawing, Listing)

EXCHANGED = "# and . seem exchanged"
_UBONGO, _PENTOMINOES = SETS[:2]
_FORMS = f"{LEGEND}, or with * for a cell, or list each piece as in `L: (0,0) (1,0) (0,1)`"
_HEADING = re.compile(
    rf"(?P<name>{NAME}):?(?:\W+[x\xd7]?(?P<count>\d{{1,4}}))?"
    rf"(?:[\s,;]+(?P<colour>#[0-9a-f]{{6}}|{'|'.join(COLOURS)}))?",
    re.IGNORECASE,
)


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
    if xmpuzzle.is_one(text):
        raise BadInput("pieces: this is a BurrTools file; give it in place of the board")
    try:
        if not marks.may_be_used(text):
            return _unmarked(text)
        if not marks.are_used(text):
            with suppress(BadInput):  # An X is a name, if the whole text can be read so.
                return _unmarked(text)
        return _shapes(marks.drawn(text), lambda drawing: _drawn_cells(marks.in_dots(drawing)))
    except (BadInput, TooLarge) as fault:
        hint = f". {EXCHANGED}" if seem_exchanged(text) else ""
        raise type(fault)(f"pieces: {fault}{hint}") from None


def _unmarked(text: str) -> list[Shape]:
    if coordinates.are_used(text):
        return _shapes(coordinates.listed(text), coordinates.cells)
    if _is_in_dots(text):
        return _shapes(drawings.of(text), _drawn_cells)
    key = text.strip().lower().replace("_", "-").replace(" ", "-")
    name = {"ubongo": _UBONGO, "ubongo-3d": _UBONGO, "pentomino": _PENTOMINOES}.get(key, key)
    return _built_in(name) if name in SETS else _named(text)


def _is_in_dots(text: str) -> bool:
    return bool(re.search("[.#]", text)) or any(map(drawings.size_of, text.splitlines()))


def seem_exchanged(text: str) -> bool:
    """Whether these pieces are all well drawn only if `#` is taken for their cubes."""
    try:
        found = [drawing for drawing in drawings.of(text) if drawing.rows][:MAX_SHAPES]
    except BadInput:
        return False
    is_well_drawn = all(map(_is_well_drawn, found))
    return not is_well_drawn and all(_is_well_drawn(drawing.exchanged()) for drawing in found)


def _is_well_drawn(drawing: Drawing) -> bool:
    """In one piece, with no empty margin."""
    try:
        size, cells = drawings.cells(drawing)[:2]
    except (BadInput, TooLarge):
        return False
    return extent(cells) == size and is_connected(cells)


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
        raise BadInput(
            f"{unknown[0][:30]!r} is unknown; {source} has {' '.join(known)}, "
            f"and the sets are {', '.join(SETS)}" + f". Or {_FORMS}" * ("\n" in text.strip())
        )
    return [known[name].model_copy(update={"count": count}) for name, count in wanted.items()]


def _drawn_cells(drawing: Drawing) -> Cells:
    return () if drawing.is_empty else drawings.cells(drawing).cells


def _shapes(sketches: Sequence[Sketch], cells_of: Callable[[Sketch], Cells]) -> list[Shape]:
    if not sketches:
        raise BadInput(f"none is drawn; {_FORMS}")
    if len(sketches) > MAX_SHAPES:
        raise BadInput(f"{len(sketches)} are drawn, and there may be 1 to {MAX_SHAPES}")
    shapes: dict[str, Shape] = {}
    for number, sketch in enumerate(sketches):
        shape = _shape(sketch, cells_of(sketch), number)
        if shapes.setdefault(shape.name, shape) is not shape:
            raise BadInput(
                f"line {sketch.line}: {shape.name} is drawn twice; write x2, "
                "or give each shape its own name, with no space in it"
            )
    return list(shapes.values())


def _shape(sketch: Sketch, cells: Cells, number: int) -> Shape:
    heading = _HEADING.fullmatch(sketch.heading or f"P{number + 1}")
    if not heading or not cells or int(heading["count"] or 1) == 0:
        raise BadInput(
            f"line {sketch.line}: expected a name of up to 12 letters, perhaps a count and "
            f"a colour (L x2 red), and then its cubes; found {sketch.heading[:30]!r}"
        )
    name, colour = heading["name"], (heading["colour"] or nth_colour(number)).lower()
    if len(cells) > MAX_PIECE:
        raise TooLarge(f"{name} has {len(cells)} cubes, and the limit is {MAX_PIECE}")
    if not is_connected(cells):
        legend = f"; {LEGEND}" if isinstance(sketch, Drawing) else ""
        raise BadInput(f"line {sketch.line}: {name} is not in one piece{legend}")
    count = int(heading["count"] or 1)
    return Shape(name=name, colour=COLOURS.get(colour, colour), count=count, cells=list(cells))
