"""Boards and pieces from text.

A drawing is `width depth height` and then rows of `.` (a cell) and `#` (none): the footprint, to be
stacked to that height, or every layer from the table up. A file of pieces has, for each, a line
`NAME [xCOUNT] [COLOUR]` and a drawing, whose size may be left out if it is flat.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from math import prod

from puzzlebus.messages.packing import SETS, Cell, Shape
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing.shapes import Board, Cells, is_connected

MAX_CELLS, MAX_SHAPES, MAX_PIECE = 4096, 63, 64
_UBONGO, _PENTOMINOES = SETS[:2]
_COLOURS = {"yellow": "#ffd500", "blue": "#2f7fe0", "red": "#e0392f", "green": "#2fae57"}
_COLOURS |= {"orange": "#ff8c1a", "purple": "#9b59d0", "pink": "#ff9ec7", "brown": "#9c6238"}
_COLOURS |= {"cyan": "#45d6d6", "lime": "#b4e04a", "navy": "#27408b", "grey": "#9aa0a8"}
_COLOURS |= {"white": "#f4f1e8", "black": "#3a3a3a"}

_SIZE = re.compile(r"(\d{1,9})[\s,;x\xd7]+(\d{1,9})(?:[\s,;x\xd7]+(\d{1,9}))?", re.IGNORECASE)
_HEADING = re.compile(
    rf"(?P<name>\w[\w'+-]{{0,11}}):?(?:\W+[x\xd7]?(?P<count>\d{{1,4}}))?"
    rf"(?:[\s,;]+(?P<colour>#[0-9a-f]{{6}}|{'|'.join(_COLOURS)}))?",
    re.IGNORECASE,
)
_LEGEND = "draw with . for a cell and # for none"


@dataclass
class _Drawing:
    line: int
    heading: str = ""
    size: Cell | None = None
    rows: dict[int, str] = field(default_factory=dict)


def _drawings(text: str) -> list[_Drawing]:
    """A heading with nothing under it is a title, if it comes first."""
    found: list[_Drawing] = []
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip(' \t\xa0,;"')
        row, last = re.sub(r'[\s,;"]', "", line), found[-1] if found else None
        if not row or re.fullmatch(r"(?i)(layer|level) ?\d+:?|[-=]+", line):
            continue
        if size := _SIZE.fullmatch(line):
            if not last or last.size or last.rows:
                found.append(_Drawing(number))
            found[-1].size = int(size[1]), int(size[2]), int(size[3] or 1)
        elif not row.strip(".#"):
            if not last:
                found.append(_Drawing(number))
            found[-1].rows[number] = row
        elif last and (last.size or last.rows) and _is_like_a_row(row):
            raise BadInput(f"line {number}: {row.strip('.#')[0]!r} is in a row; {_LEGEND}")
        else:
            found.append(_Drawing(number, line))
    while found and not (found[0].size or found[0].rows):
        del found[0]
    return found


def _is_like_a_row(text: str) -> bool:
    """A heading may have a `#` too, but only to start its colour."""
    return text.startswith("#") or "." in text.partition("#")[0]


def _cells(drawing: _Drawing) -> Board:
    rows = list(drawing.rows.values())
    width, depth, height = size = drawing.size or (len(rows[0]), len(rows), 1)
    if prod(size) > MAX_CELLS:
        raise TooLarge(
            f"line {drawing.line}: {width}x{depth}x{height} is {prod(size):,} cells, "
            f"and the limit is {MAX_CELLS:,}"
        )
    for number, row in drawing.rows.items():
        if len(row) != width:
            raise BadInput(f"line {number} has {len(row)} cells, but the width is {width}")
    if len(rows) not in (0, depth, depth * height):
        layered = f", or {depth * height} for every layer" if height > 1 else ""
        raise BadInput(
            f"line {drawing.line}: {len(rows)} rows follow, but the depth asks for {depth}{layered}"
        )
    cells = tuple(
        (x, y, z)
        for z in range(height if prod(size) else 0)  # With a side of 0, the others may be huge.
        for y in range(depth)
        for x in range(width)
        if not rows or rows[(z * depth + y) % len(rows)][x] == "."
    )
    if not cells:
        raise BadInput(f"line {drawing.line}: this drawing has no cell; {_LEGEND}")
    return Board(size, cells)


def board(text: str) -> Board:
    drawings = _drawings(text)
    if not drawings or not drawings[0].size:
        raise BadInput("the board must start with its size, `width depth height`, such as 4 3 2")
    if len(drawings) > 1:
        what = repr(drawings[1].heading[:30]) if drawings[1].heading else "a second size"
        raise BadInput(f"line {drawings[1].line}: {what} is no row of the board; {_LEGEND}")
    return _cells(drawings[0])


def pieces(text: str) -> list[Shape]:
    """From a set's name, a list of names, or drawings."""
    if re.search("[.#]", text) or any(_SIZE.fullmatch(line) for line in text.splitlines()):
        return _drawn(text)
    key = text.strip().lower().replace("_", "-").replace(" ", "-")
    name = {"ubongo": _UBONGO, "ubongo-3d": _UBONGO, "pentomino": _PENTOMINOES}.get(key, key)
    return _built_in(name) if name in SETS else _listed(text)


@cache
def _built_in(name: str) -> list[Shape]:
    return _drawn((files(__package__) / "sets" / f"{name}.txt").read_text())


def _listed(text: str) -> list[Shape]:
    """`Y1 B4 B4`, `Y1 B4x2`, or `soma: V L T`. With no set named, Ubongo's or the pentominoes."""
    prefix, _, listing = text.lower().rpartition(":")
    wanted = Counter[str]()
    for word in re.findall(r"[^\s,;]+", listing):
        repeated = re.fullmatch(r"(.+)[x*\xd7]([1-9]\d{0,3})", word)
        wanted[(repeated[1] if repeated else word).upper()] += int(repeated[2]) if repeated else 1
    if not wanted or (prefix and prefix.strip() not in SETS):
        raise BadInput(f"pieces: give names, a file of drawings, or a set: {', '.join(SETS)}")
    are_letters = all(len(name) == 1 for name in wanted)
    source = prefix.strip() or (_PENTOMINOES if are_letters else _UBONGO)
    known = {shape.name: shape for shape in _built_in(source)}
    if unknown := [name for name in wanted if name not in known]:
        raise BadInput(
            f"pieces: {unknown[0][:30]!r} is unknown; {source} has {' '.join(known)}, "
            f"and the sets are {', '.join(SETS)}"
        )
    return [known[name].model_copy(update={"count": count}) for name, count in wanted.items()]


def _drawn(text: str) -> list[Shape]:
    shapes: dict[str, Shape] = {}
    try:
        drawings = _drawings(text)
        if not drawings:
            raise BadInput(f"none is drawn; {_LEGEND}")
        if len(drawings) > MAX_SHAPES:
            raise BadInput(f"{len(drawings)} are drawn, and there may be 1 to {MAX_SHAPES}")
        for number, drawing in enumerate(drawings):
            shape = _shape(drawing, number)
            if shapes.setdefault(shape.name, shape) is not shape:
                raise BadInput(f"line {drawing.line}: {shape.name} is drawn twice; write x2")
    except (BadInput, TooLarge) as fault:
        raise type(fault)(f"pieces: {fault}") from None
    return list(shapes.values())


def _shape(drawing: _Drawing, number: int) -> Shape:
    heading = _HEADING.fullmatch(drawing.heading or f"P{number + 1}")
    if not heading or not (drawing.size or drawing.rows) or int(heading["count"] or 1) == 0:
        raise BadInput(
            f"line {drawing.line}: expected a name of up to 12 letters, perhaps a count and "
            f"a colour (L x2 red), and then its drawing; found {drawing.heading[:30]!r}"
        )
    name, cells = heading["name"], _piece_cells(drawing, heading["name"])
    colour = (heading["colour"] or list(_COLOURS)[number % len(_COLOURS)]).lower()
    count = int(heading["count"] or 1)
    return Shape(name=name, colour=_COLOURS.get(colour, colour), count=count, cells=list(cells))


def _piece_cells(drawing: _Drawing, name: str) -> Cells:
    cells = _cells(drawing).cells
    if len(cells) > MAX_PIECE:
        raise TooLarge(f"{name} has {len(cells)} cubes, and the limit is {MAX_PIECE}")
    if not is_connected(cells):
        raise BadInput(f"line {drawing.line}: {name} is not in one piece; {_LEGEND}")
    return cells
