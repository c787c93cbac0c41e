"""Pieces as a spreadsheet has them: a cube on each row, under a header such as `Piece, Count, X, Y`."""

from dataclasses import replace
from typing import NamedTuple

from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing import coordinates, drawings, headings
from puzzlebus_tiling.packing.coordinates import Listing

_AXES = ("x", "y", "z")
_WORDS = {
    "name": ("name", "piece", "shape", "part", "id"),
    "count": ("count", "copies", "quantity", "qty"),
    "colour": ("colour", "color"),
    "x": ("x", "column", "col"),
    "y": ("y", "row"),
    "z": ("z", "layer", "level", "height"),
}
"""What a header may call each column. Of two, the earlier word wins."""


class _Header(NamedTuple):
    separator: str | None
    width: int
    places: dict[str, int]

    @property
    def has_only_axes(self) -> bool:
        return self.width == len(self.places.keys() & _AXES)

    def row(self, line: str) -> dict[str, str]:
        cells = dict(enumerate(_cells(line, self.separator)))
        return {column: cells.get(place, "") for column, place in self.places.items()}

    def cube(self, line: str) -> list[int]:
        """Empty, unless each axis has its number and nothing stands beyond the last column."""
        numbers = [cell for column, cell in self.row(line).items() if column in _AXES]
        fits = len(_cells(line, self.separator)) <= self.width
        are_numbers = all(map(coordinates.NUMBER.fullmatch, numbers))
        return list(map(int, numbers)) if fits and are_numbers else []


def of(text: str) -> list[Listing]:
    """Empty, if the pieces are in another form."""
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        if header := _header(line):
            if header.has_only_axes:
                return _in_order(header, lines)
            return _by_name(header, dict(enumerate(lines[number:], number + 1)))
    return []


def _header(line: str) -> _Header | None:
    separator = next((sign for sign in ",;\t" if sign in line), None)
    cells, places = _cells(line.lstrip("#/").lower(), separator), {}
    for column, words in _WORDS.items():
        if word := next((word for word in words if word in cells), None):
            places[column] = cells.index(word)
    has_one_cube = "x" in places and "y" in places and cells.count(cells[places["x"]]) == 1
    return _Header(separator, len(cells), places) if has_one_cube else None


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip(' \xa0"') for cell in line.rstrip(' \t,;"').split(separator)]


def _in_order(header: _Header, lines: list[str]) -> list[Listing]:
    """It is an ordinary list, but for the order of its axes. Each piece may repeat the header."""
    text = "\n".join("" if _header(line) == header else line for line in lines)
    x, y, z = (header.places.get(axis, 2) for axis in _AXES)
    return [replace(listing, axes=(x, y, z)) for listing in coordinates.of(text)]


def _by_name(header: _Header, lines: dict[int, str]) -> list[Listing]:
    """Rows may come in any order. One with no name belongs with the row above."""
    filled = {
        number: line
        for number, line in lines.items()
        if not drawings.is_a_break(coordinates.less_its_comment(line)) and _header(line) != header
    }
    if "name" not in header.places or not header.cube(next(iter(filled.values()), "")):
        return []
    found, details, name = dict[str, Listing](), dict[str, dict[str, str]](), ""
    for number, line in filled.items():
        row, cube = header.row(line), header.cube(line)
        if not cube:
            raise BadInput(f"line {number} does not have a number for each axis of the header")
        name = row["name"] or name
        found.setdefault(name, Listing(number)).runs.append(cube)
        known = details.setdefault(name, {})
        for column in ("count", "colour"):
            if row.get(column) and known.setdefault(column, row[column]) != row[column]:
                raise BadInput(f"line {number} gives its piece a second {column}")
    return [replace(found[name], heading=_heading(name, **details[name])) for name in found]


def _heading(name: str, count: str = "", colour: str = "") -> str:
    times = f"x{count}" if count.isdecimal() else count
    return " ".join(filter(None, [headings.with_its_number(name), times, colour]))
