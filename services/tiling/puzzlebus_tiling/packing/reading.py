"""Boards and pieces from text."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from puzzlebus import xmpuzzle
from puzzlebus.messages.packing import SETS, Shape
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing import coordinates, drawings, piece_files, spreadsheets
from puzzlebus_tiling.packing.piece_files import Heading, Line
from puzzlebus_tiling.packing.shapes import (
    MAX_PIECE,
    MAX_SHAPES,
    Board,
    Cells,
    is_connected,
    nth_colour,
)

_UBONGO, _PENTOMINOES = SETS[:2]
_ALSO_CALLED = {"ubongo": _UBONGO, "ubongo-3d": _UBONGO, "pentomino": _PENTOMINOES}

Found = list[tuple[int, Heading, Cells]]
"""Each piece, with the line on which it begins."""


def board(text: str) -> Board:
    lines = [line for line in piece_files.lines_of(text) if line.kind not in ("break", "comment")]
    while lines and lines[0].kind == "words":
        del lines[0]
    if not lines or not piece_files.SIZE.fullmatch(lines[0].text):
        raise BadInput("board-needs-a-size")
    if stray := next((line for line in lines[1:] if line.kind != "row"), None):
        raise BadInput("not-a-row", line=stray.number, text=stray.text[:30])
    return drawings.in_dots(piece_files.Written(lines[0].number, body=lines))


def pieces(text: str) -> list[Shape]:
    """From a set's name, a list of names, or a file."""
    if xmpuzzle.is_one(text):
        raise BadInput("burrtools-as-pieces", "pieces")
    name = text.strip().lower().replace("_", "-").replace(" ", "-")
    if (name := _ALSO_CALLED.get(name, name)) in SETS:
        return _built_in(name)
    lines = piece_files.lines_of(text)
    drawn = [line.text for line in lines if line.kind in ("row", "size", "cubes")]
    are_names = set(drawn) <= {"X"} or re.fullmatch(r"[Xx]([ ,;]+[Xx])+", text.strip())
    try:
        if are_names and not spreadsheets.header(text):
            return _named(text)
        return _shapes(_in_a_file(text, lines))
    except (BadInput, TooLarge) as fault:
        raise fault.about("pieces") from None


def _in_a_file(text: str, lines: list[Line]) -> Found:
    is_drawn = any(line.kind == "row" and line.text != "X" for line in lines)
    header, axes = None if is_drawn else spreadsheets.header(text), [0, 1, 2]
    if header and not header.axes:
        if above := [n for n in lines if n.kind == "cubes" and n.number < header.line]:
            raise BadInput("cubes-above-the-header", line=above[0].number)
        return spreadsheets.pieces(header, text)
    if header and header.axes:  # It only says in which order a list has its numbers.
        axes, repeats = header.axes, {line.text for line in lines if line.number == header.line}
        lines = [line._replace(kind="cubes") if line.kind == "size" else line for line in lines]
        lines = [line for line in lines if line.text not in repeats]
    else:
        _refuse_an_unknown_header(text, lines)
        coordinates.refuse_lookalikes(lines)
    written = piece_files.divided(lines)
    if len(written) > MAX_SHAPES:
        raise BadInput("number-of-pieces", count=len(written), most=MAX_SHAPES)
    headings = piece_files.headings(written)
    if empty := next((piece for piece in written if not piece.body), None):
        raise BadInput("no-cubes-below", line=empty.line, text=empty.words[:30])
    reader = coordinates if any(line.kind == "cubes" for line in lines) else drawings
    x, y, z = axes
    return [
        (piece.line, heading, tuple((cell[x], cell[y], cell[z]) for cell in cells))
        for piece, heading, cells in zip(written, headings, reader.pieces(written), strict=True)
    ]


def _refuse_an_unknown_header(text: str, lines: list[Line]) -> None:
    """Under a header that is not understood, a count could be taken for a coordinate."""
    first = next((line for line in lines if line.kind == "cubes"), None)
    if first is None or re.search(r"[(\[{]|\S  ", first.text):
        return
    rows = [re.findall(r"[^\s,;]+", row) for row in text.splitlines()[: first.number]]
    for number, row in enumerate(rows[:-1], 1):
        has_an_axis = any(re.fullmatch(r"(?i)d?[xy]|row|col", word) for word in row)
        if len(row) == len(rows[-1]) > 3 and has_an_axis:
            raise BadInput("unknown-header", line=number)


def _shapes(found: Found) -> list[Shape]:
    if not 0 < len(found) <= MAX_SHAPES:
        raise BadInput("number-of-pieces", count=len(found), most=MAX_SHAPES)
    shapes: dict[str, Shape] = {}
    for number, (line, (name, copies, colour), cells) in enumerate(found):
        if not cells:
            raise BadInput("no-cubes-below", line=line, text=name)
        if len(cells) > MAX_PIECE:
            raise TooLarge("piece-too-large", name=name, count=len(cells), most=MAX_PIECE)
        if len(set(cells)) < len(cells):
            raise BadInput("cube-twice", line=line)
        if not is_connected(cells):
            raise BadInput("not-in-one-piece", line=line, name=name)
        if name in shapes:
            raise BadInput("name-twice", line=line, name=name)
        colour = colour or nth_colour(number)
        shapes[name] = Shape(name=name, colour=colour, count=copies, cells=list(cells))
    return list(shapes.values())


@cache
def _built_in(name: str) -> list[Shape]:
    return pieces((Path(__file__).parent / "sets" / f"{name}.txt").read_text())


def _named(text: str) -> list[Shape]:
    """`Y1 B4 B4`, `Y1 B4x2`, or `soma: V L T`. With no set named, Ubongo's or the pentominoes."""
    prefix, _, listing = text.lower().rpartition(":")
    wanted = Counter[str]()
    for word in re.findall(r"[^\s,;]+", listing):
        repeated = re.fullmatch(r"(.+)[x*\xd7]([1-9]\d{0,3})", word)
        wanted[(repeated[1] if repeated else word).upper()] += int(repeated[2]) if repeated else 1
    if not wanted or (prefix and prefix.strip() not in SETS):
        raise BadInput("pieces-form", sets=SETS)
    are_letters = all(len(name) == 1 for name in wanted)
    source = prefix.strip() or (_PENTOMINOES if are_letters else _UBONGO)
    known = {shape.name: shape for shape in _built_in(source)}
    if unknown := [name for name in wanted if name not in known]:
        fault = BadInput(
            "unknown-piece", text=unknown[0][:30], set=source, names=" ".join(known), sets=SETS
        )
        raise fault.quoted_in("or-a-file") if "\n" in text.strip() else fault
    return [known[name].model_copy(update={"count": count}) for name, count in wanted.items()]
