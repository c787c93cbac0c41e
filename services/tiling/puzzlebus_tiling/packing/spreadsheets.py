"""Pieces as a spreadsheet has them: a cube on each row, under a header such as `Piece,Count,X,Y`."""

import csv
import re
from typing import NamedTuple

from puzzlebus.messages.packing import Cell
from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing import piece_files
from puzzlebus_tiling.packing.piece_files import COLOUR, COMMENT, Heading, trimmed
from puzzlebus_tiling.packing.shapes import COLOURS, Cells, cornered

_COLUMNS = {
    "name": ("name", "piece", "piece name", "piece #", "shape", "part", "label", "id"),
    "count": ("count", "copies", "quantity", "qty"),
    "colour": ("colour", "color"),
    "x": ("x", "column", "col"),
    "y": ("y", "row"),
    "z": ("z", "layer", "level", "height"),
}
"""What a header may call each. Of two, the earlier word wins."""
_WHOLE = re.compile(r"(-?[0-9]{1,18})(\.0+)?")


class Header(NamedTuple):
    line: int
    separator: str
    words: list[str]
    places: dict[str, int]

    @property
    def axes(self) -> list[int] | None:
        """If it has nothing else: the places of the column, the row and the layer."""
        has_only_axes = len(self.words) == len(self.places.keys() & {*"xyz"})
        return [self.places.get(axis, 2) for axis in "xyz"] if has_only_axes else None


def header(text: str) -> Header | None:
    """One in a comment counts only if there is no other."""
    lines = sorted(enumerate(text.splitlines(), 1), key=lambda line: line[1].startswith("#"))
    return next(filter(None, (_header(*line) for line in lines)), None)


def _header(number: int, line: str) -> Header | None:
    bare = re.sub(r"^(#+|//) *(?=\w)|  +(#|//).*", "", line)
    separator = next((sign for sign in ",;\t" if sign in bare), " ")
    words = [word.lower() for word in _cells(bare, separator)]
    known = {
        column: [word for word in names if word in words] for column, names in _COLUMNS.items()
    }
    places = {column: words.index(names[0]) for column, names in known.items() if names}
    is_prose = len(places) < len(words) and (separator == " " or bare != line)
    has_one_cube = {"x", "y"} <= places.keys() and words.count(known["x"][0]) == 1
    return Header(number, separator, words, places) if has_one_cube and not is_prose else None


def _cells(line: str, separator: str) -> list[str]:
    line = line.rstrip(" \t,;")[: csv.field_size_limit()]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def pieces(header: Header, text: str) -> list[tuple[int, Heading, Cells]]:
    """Each with its first line. A row with no name belongs with the row above it."""
    found = dict[str | int, tuple[int, dict[str, str], list[Cell]]]()
    name: str | int = ""
    for number, line in enumerate(text.splitlines()[header.line :], header.line + 1):
        if not trimmed(COMMENT.sub("", line)).strip("-=") or _header(number, line):
            name = ""
            continue
        row = _row(header, number, line)
        if not (name := row.get("name", name)) and "name" in header.places:
            raise BadInput("more-or-another-piece", line=number)
        if str(name).lower() in ("total", "totals", "sum"):
            raise BadInput("row-of-totals", line=number)
        _, details, cubes = found.setdefault(name := name or number, (number, {}, []))
        for column in row.keys() & {"name", "count", "colour"}:
            if details.setdefault(column, row[column]).lower() != row[column].lower():
                raise BadInput("second-detail", line=number, column=column)
        if row.keys() & {*"xyz"}:
            cubes.append(_cube(row, number))
    if len(found) > 1 and all(len(cubes) == 1 for *_, cubes in found.values()):
        raise BadInput("single-cubes", line=header.line + 1)
    return [
        (line, _heading(details, line, number), cornered(cubes) if cubes else ())
        for number, (line, details, cubes) in enumerate(found.values(), 1)
    ]


def _row(header: Header, number: int, line: str) -> dict[str, str]:
    """Its filled cells, by their columns."""
    cells = _cells(line, header.separator)
    if (len(cells) != len(header.words) and header.separator == " ") or cells[len(header.words) :]:
        raise BadInput("row-does-not-fit", line=number)
    for place, (word, cell) in enumerate(zip(header.words, cells, strict=False)):
        may_matter = _WHOLE.fullmatch(cell.lstrip("xX")) or (cell and "name" not in header.places)
        is_a_row_number = place == 0 and word in ("", "#", "id")
        if may_matter and place not in header.places.values() and not is_a_row_number:
            raise BadInput("unknown-column", line=header.line, column=word[:30])
    return {column: cells[at] for column, at in header.places.items() if any(cells[at : at + 1])}


def _cube(row: dict[str, str], line: int) -> Cell:
    x, y, z = (_WHOLE.fullmatch(row.get(axis, "0" * (axis == "z"))) for axis in "xyz")
    if not (x and y and z):
        raise BadInput("row-does-not-fit", line=line)
    return int(x[1]), int(y[1]), int(z[1])


def _heading(details: dict[str, str], line: int, number: int) -> Heading:
    count, colour = details.get("count", "1"), details.get("colour", "")
    if not (copies := _WHOLE.fullmatch(count.lstrip("xX\xd7"))) or int(copies[1]) < 1:
        raise BadInput("count-form", line=line, text=count[:30])
    if colour and not re.fullmatch(COLOUR, colour, re.IGNORECASE):
        raise BadInput("piece-colour", line=line, text=colour[:30], colours=list(COLOURS))
    name = re.sub(r" #?(?=[0-9]+$)", "", details.get("name", f"P{number}"))
    heading = piece_files.heading(f"{name} {colour}".strip(), line)
    return heading._replace(copies=int(copies[1]))
