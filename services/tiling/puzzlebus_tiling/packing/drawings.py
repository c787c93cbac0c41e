"""Drawings of boards and pieces.

A drawing is `width depth height` and then rows: the footprint, to be stacked to that height, or
every layer from the table up. A flat piece needs no size, and a full box no rows.
"""

import re
from math import prod

from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing.piece_files import MARKS, SIZE, Written
from puzzlebus_tiling.packing.shapes import MAX_CELLS, Board, Cells, extent, is_connected


def in_dots(drawing: Written, cell: str = ".") -> Board:
    """Each row has `.` for a cell, and `#` for none."""
    rows = {
        row.number: re.sub(r'[\s,;"]', "", row.text) for row in drawing.body if row.kind == "row"
    }
    for number, row in rows.items():
        if strange := row.strip(".#"):
            raise BadInput("sign-in-a-row", line=number, sign=strange[0])
    squares = {number: [sign == cell for sign in row] for number, row in rows.items()}
    return _board(drawing, squares, may_be_short=cell != ".")


def pieces(found: list[Written]) -> list[Cells]:
    rows = "".join(line.text for each in found for line in each.body if line.kind == "row")
    for line in (line for each in found for line in each.body if line.kind == "row"):
        if "." in rows and re.search(r"[^\s,;]{2} +[^\s,;]", line.text):
            raise BadInput("layers-need-a-size", line=line.number)
    if "#" not in rows and set(rows) & set(MARKS):
        return [_in_marks(each).cells for each in found]
    drawn = [each for each in found if each.body[-1].kind == "row"]
    odd = next((each for each in drawn if not _is_well_drawn(each, ".")), None)
    if odd and all(_is_well_drawn(each, "#") for each in drawn):
        raise BadInput("signs-exchanged", line=odd.line)
    for line in (line for each in drawn if each.body[0].kind == "row" for line in each.body):
        if "." not in line.text:
            raise BadInput("layers-need-a-size", line=line.number)
    return [in_dots(each).cells for each in found]


def _is_well_drawn(drawing: Written, cell: str) -> bool:
    """In one piece, with no empty margin."""
    try:
        size, cells = in_dots(drawing, cell)[:2]
    except (BadInput, TooLarge):
        return False
    return extent(cells) == size and is_connected(cells)


def _in_marks(drawing: Written) -> Board:
    """A space is a square only in a drawing that has no other sign for an empty one."""
    written = {n: text.rstrip().replace('"', "") for n, kind, text in drawing.body if kind == "row"}
    whole = "\n".join(written.values())
    if re.search(r"[,;]|\S\t", whole):
        rows = [re.split("[,;\t]", row) for row in written.values()]
    elif re.search("[._-]", whole):
        rows = [list("".join(row.split())) for row in written.values()]
    else:
        margin = min((len(row) - len(row.lstrip()) for row in written.values()), default=0)
        is_spaced_out = not any(row[margin + 1 :: 2].strip() for row in written.values())
        rows = [list(row[margin :: 2 if is_spaced_out else 1]) for row in written.values()]
    squares = [[bool(set(square) & set(MARKS)) for square in row] for row in rows]
    return _board(drawing, dict(zip(written, squares, strict=True)), may_be_short=True)


def _board(drawing: Written, rows: dict[int, list[bool]], may_be_short: bool) -> Board:
    lengths, line = [len(row) for row in rows.values()], drawing.line
    if given := SIZE.fullmatch(drawing.body[0].text):
        size = int(given[1]), int(given[2]), int(given[3] or 1)
    else:
        size = max(lengths) if may_be_short else lengths[0], len(rows), 1
    width, depth, height = size
    if prod(size) > MAX_CELLS:
        raise TooLarge("drawing-too-large", line=line, cells=prod(size), most=MAX_CELLS)
    for number, length in zip(rows, lengths, strict=True):
        if length != width and not (may_be_short and not any(rows[number][width:])):
            raise BadInput("row-width", line=number, count=length, width=width)
    if len(rows) not in (0, depth, depth * height):
        layered = depth * height if height > 1 else None
        raise BadInput("row-count", line=line, count=len(rows), depth=depth, layered=layered)
    squares = list(rows.values())
    cells = tuple(
        (x, y, z)
        for z in range(height if prod(size) else 0)  # With a side of 0, the others may be huge.
        for y in range(depth)
        for x in range(width)
        if not squares or any(squares[(z * depth + y) % len(squares)][x : x + 1])
    )
    if not cells:
        raise BadInput("no-cell", line=line)
    return Board(size, cells)
