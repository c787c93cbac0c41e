"""Pieces that are listed as coordinates: a column, a row and perhaps a layer, for each cube."""

import re

from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing.piece_files import NUMBER, Line, Written
from puzzlebus_tiling.packing.shapes import Cells, cornered, is_connected

_CUBE_END = re.compile(r"[\])}]|; | {2,}|(?<=[0-9],[0-9]) ")
_BITS = re.compile(r"[01](([,;] ?|[ \t])[01]){1,4}")


def pieces(found: list[Written]) -> list[Cells]:
    return list(map(_cells, found))


def refuse_lookalikes(lines: list[Line]) -> None:
    """With no header, bare numbers may as well be a drawing in 1 and 0."""
    listed = [line for line in lines if line.kind == "cubes"]
    if len(listed) > 1 and all(_BITS.fullmatch(text) and "1" in text for *_, text in listed):
        raise BadInput("drawn-in-digits", line=listed[0].number)  # No cube is at the origin.


def _cells(piece: Written) -> Cells:
    """Brackets, lines or wider spaces group the numbers. Without them, only one way may fit."""
    runs = [NUMBER.findall(run) for line in piece.body for run in _CUBE_END.split(line.text)]
    numbers, lengths = [int(n) for run in runs for n in run], {len(run) for run in runs if run}
    widths = lengths if lengths in ({2}, {3}) else {w for w in (2, 3) if len(numbers) % w == 0}
    readings = [_in_groups(numbers, width) for width in sorted(widths, reverse=True)]
    if not readings:
        raise BadInput("cube-length", line=piece.line, count=len(numbers))
    whole = [cubes for cubes in readings if len(set(cubes)) == len(cubes) and is_connected(cubes)]
    if len(whole) > 1:
        raise BadInput("two-or-three-numbers", line=piece.line)
    return (whole or readings)[0]


def _in_groups(numbers: list[int], width: int) -> Cells:
    layers = numbers[2::3] if width == 3 else [0] * (len(numbers) // 2)
    return cornered(zip(numbers[::width], numbers[1::width], layers, strict=True))
