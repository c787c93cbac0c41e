"""Pieces as a spreadsheet has them: a cube on each row, under a header such as `Piece, Count, X, Y`."""

import csv
import re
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
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,18})(\.0+)?")


class Table(NamedTuple):
    listings: list[Listing]
    skipped: list[str]
    """The columns that were not read, though they hold numbers or stand before the names."""


class _Header(NamedTuple):
    separator: str
    words: list[str]
    places: dict[str, int]

    @property
    def has_only_axes(self) -> bool:
        return len(self.words) == len(self.places.keys() & _AXES)

    @property
    def is_like_a_list(self) -> bool:
        """A name and then the axes, as a list with no header has them."""
        in_order = sorted(self.places, key=self.places.__getitem__)
        return len(in_order) == len(self.words) and in_order == ["name", *_AXES][: len(in_order)]

    def lists_cubes(self, line: str) -> bool:
        """Whether it is sound as a line of such a list: a name, any cubes, or both."""
        first, *others = _cells(line, self.separator)
        numbers = [first, *others] if _WHOLE_NUMBER.fullmatch(first) else others
        return len(numbers) != 1 and all(map(_WHOLE_NUMBER.fullmatch, numbers))

    def row(self, line: str) -> dict[str, str]:
        cells = dict(enumerate(_cells(line, self.separator)))
        return {column: cells.get(place, "") for column, place in self.places.items()}

    def cube(self, line: str) -> list[int]:
        """Empty, unless each axis has its number and nothing stands beyond the last column."""
        row = self.row(line)
        cells = row["x"], row["y"], row.get("z") or "0"
        numbers = [int(found[1]) for found in map(_WHOLE_NUMBER.fullmatch, cells) if found]
        fits = len(_cells(line, self.separator)) <= len(self.words)
        return numbers if fits and len(numbers) == len(cells) else []


def of(text: str) -> Table | None:
    lines = list(map(coordinates.less_its_comment, text.splitlines()))
    for number, line in enumerate(lines, 1):
        if header := _header(line):
            return _table(header, lines, number, text)
    return None


def _table(header: _Header, lines: list[str], start: int, text: str) -> Table | None:
    rows = {
        number: line
        for number, line in enumerate(lines[start:], start + 1)
        if not drawings.is_a_break(drawings.trimmed(line)) and line != lines[start - 1]
    }
    cubes = {number: header.cube(line) for number, line in rows.items()}
    if header.has_only_axes:
        return _in_order(header, text, is_sure=bool(next(iter(cubes.values()), None)))
    misfits = [rows[number] for number, cube in cubes.items() if not cube]
    is_a_list = misfits and header.is_like_a_list and all(map(header.lists_cubes, misfits))
    if is_a_list or len(misfits) == len(rows):
        return None
    if coordinates.of("\n".join(lines[: start - 1])):
        raise BadInput(f"line {start} is a header, but what stands above it reads as cubes")
    return Table(_by_name(header, rows, cubes), _skipped(header, next(iter(rows.values()))))


def _header(line: str) -> _Header | None:
    if not re.search("(?i)y|row", line):  # Most lines need no closer look.
        return None
    separator = next((sign for sign in ",;\t" if sign in line), " ")
    words, places = _cells(line, separator), {}
    lowered = [word.lower() for word in words]
    for column, known in _WORDS.items():
        if word := next((word for word in known if word in lowered), None):
            places[column] = lowered.index(word)
    others = [place for place in range(len(words)) if place not in places.values()]
    is_prose = separator == " " and bool(others)
    if is_prose or not {"x", "y"} <= places.keys() or lowered.count(lowered[places["x"]]) > 1:
        return None
    if others:  # Under any word, such as `Label`, the first of them may have the names.
        places.setdefault("name", next((place for place in others if words[place]), others[0]))
    return _Header(separator, words, places)


def _cells(line: str, separator: str) -> list[str]:
    line = line.rstrip(" \t,;")[: csv.field_size_limit()]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _in_order(header: _Header, text: str, is_sure: bool) -> Table | None:
    """It is an ordinary list, but for the order of its axes. Each piece may repeat the header."""
    text = "\n".join("" if _header(line) == header else line for line in text.splitlines())
    x, y, z = (header.places.get(axis, 2) for axis in _AXES)
    listings = [replace(each, axes=(x, y, z)) for each in coordinates.of(text, is_sure)]
    return Table(listings, []) if listings else None


def _by_name(header: _Header, rows: dict[int, str], cubes: dict[int, list[int]]) -> list[Listing]:
    """Rows may come in any order. One with no name belongs with a row just above it."""
    found, details = dict[str | int, Listing](), dict[str | int, dict[str, str]]()
    piece: str | int = ""  # Its name, or else its first line.
    for number, line in rows.items():
        if not cubes[number]:
            raise BadInput(
                f"line {number} does not fit the header, with a whole number for each axis"
            )
        row = header.row(line)
        piece = row.get("name") or (piece if number - 1 in rows else number)
        found.setdefault(piece, Listing(number)).runs.append(cubes[number])
        known = details.setdefault(piece, {})
        for column in ("name", "count", "colour"):
            cell = row.get(column)
            if cell and known.setdefault(column, cell).lower() != cell.lower():
                raise BadInput(f"line {number} gives its piece a second {column}")
    return [
        replace(listing, heading=_heading(details[piece], number, listing.line))
        for number, (piece, listing) in enumerate(found.items(), 1)
    ]


def _heading(details: dict[str, str], number: int, line: int) -> str:
    name, count, colour = (details.get(column, "") for column in ("name", "count", "colour"))
    copies = _WHOLE_NUMBER.fullmatch(count)
    if count and not (copies and int(copies[1]) > 0):
        raise BadInput(f"line {line}: the count {count[:30]!r} is no whole number from 1 up")
    if colour and not headings.is_a_colour(colour):
        raise BadInput(f"line {line}: the colour {colour[:30]!r} is none of {headings.ANY_COLOUR}")
    name = headings.with_its_number(name) or (f"P{number}" if details else "")
    return " ".join(filter(None, [name, copies and f"x{copies[1]}", colour]))


def _skipped(header: _Header, line: str) -> list[str]:
    cells = zip(header.words, _cells(line, header.separator), strict=False)
    return [
        word
        for place, (word, cell) in enumerate(cells)
        if word
        and place not in header.places.values()
        and (_WHOLE_NUMBER.fullmatch(cell) or place < header.places["name"])
    ]
