"""Pieces as a spreadsheet has them: a cube on each row, under a header."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing import columns, coordinates, drawings, headings
from puzzlebus_tiling.packing.columns import AXES, WHOLE_NUMBER, Header
from puzzlebus_tiling.packing.coordinates import Listing

Rows = dict[int, list[str]]
"""The cells of each, by its line's number."""


class Sheet(NamedTuple):
    header: Header
    listings: list[Listing]
    skipped: list[str]
    """The columns that were not read, though they hold numbers or stand before the names."""


def of(text: str) -> Sheet | None:
    lines = text.splitlines()
    headers = {n: found for n, line in enumerate(lines, 1) if (found := _header(line))}
    if not headers:
        return None
    start = min(headers, key=lambda number: headers[number].is_a_comment)
    header = headers[start]
    repeats = {number for number, each in headers.items() if each.places == header.places}
    lines = ["" if number in repeats else line for number, line in enumerate(lines, 1)]
    rows = dict(_rows(header, lines, start))
    begins_with_a_cube = bool(header.cube(next(iter(rows.values()), [])))
    if header.has_only_axes:
        listings = _in_order(header, "\n".join(lines), begins_with_a_cube)
        return Sheet(header, listings, []) if listings else None
    is_a_title_of_drawings = not begins_with_a_cube and not coordinates.of(text)
    if is_a_title_of_drawings or _are_a_plain_list(header, rows):
        return None
    if coordinates.of("\n".join(lines[: start - 1])):
        raise BadInput(f"line {start} is a header, but what stands above it reads as cubes")
    return Sheet(header, _by_name(header, rows), _skipped(header, rows))


def _header(line: str) -> Header | None:
    """A `#` may be part of a column's word, or begin a comment."""
    readings = map(columns.header, dict.fromkeys([line, coordinates.less_its_comment(line)]))
    return max(filter(None, readings), key=lambda header: len(header.places), default=None)


def _rows(header: Header, lines: list[str], start: int) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines[start:], start + 1):
        bare = coordinates.less_its_comment(line)
        if drawings.is_a_break(drawings.trimmed(bare)):
            continue
        cells = header.cells(bare)
        if bare != line and header.cube(header.cells(line)):  # Its `#` may be part of a cell.
            is_cut_in_a_remark = len(cells) - 1 not in header.places.values()
            if is_cut_in_a_remark or not header.cube(cells):
                cells = header.cells(line)
        yield number, cells


def _in_order(header: Header, text: str, is_sure: bool) -> list[Listing]:
    """It is a plain list, but for the order of its axes."""
    x, y, z = (header.places.get(axis, 2) for axis in AXES)
    return [replace(listing, axes=(x, y, z)) for listing in coordinates.of(text, is_sure)]


def _are_a_plain_list(header: Header, rows: Rows) -> bool:
    """So they are if none fits the header, or if those that do not are sound lines of a list."""
    misfits = [cells for cells in rows.values() if not header.cube(cells)]
    if len(misfits) == len(rows):
        return True
    return bool(misfits) and header.is_like_a_list and all(map(_is_a_line_of_a_list, misfits))


def _is_a_line_of_a_list(cells: list[str]) -> bool:
    """A name, any number of cubes, or both."""
    numbers = cells if WHOLE_NUMBER.fullmatch(cells[0]) else cells[1:]
    return len(numbers) != 1 and all(map(WHOLE_NUMBER.fullmatch, numbers))


def _by_name(header: Header, rows: Rows) -> list[Listing]:
    """Rows may come in any order. One with no name belongs with a row just above it."""
    found, details = dict[str | int, Listing](), dict[str | int, dict[str, str]]()
    piece: str | int = ""  # Its name, or else its first line.
    for number, cells in rows.items():
        row, cube = header.row(cells), header.cube(cells)
        is_only_a_heading = "name" in row and row.keys().isdisjoint(AXES)
        if not cube and not is_only_a_heading:
            raise BadInput(
                f"line {number} does not fit the header, with a whole number for each axis"
            )
        piece = row.get("name") or (piece if number - 1 in rows else number)
        listing, known = found.setdefault(piece, Listing(number)), details.setdefault(piece, {})
        if cube:
            listing.runs.append(cube)
        for column in ("name", "count", "colour"):
            if (
                column in row
                and known.setdefault(column, row[column]).lower() != row[column].lower()
            ):
                raise BadInput(
                    f"line {number} gives its piece a second {column}; "
                    "give each piece its own name, under the header Piece"
                )
    return [
        replace(listing, heading=_heading(details[piece], number, listing.line))
        for number, (piece, listing) in enumerate(found.items(), 1)
    ]


def _heading(details: dict[str, str], number: int, line: int) -> str:
    name, count, colour = (details.get(column, "") for column in ("name", "count", "colour"))
    copies = WHOLE_NUMBER.fullmatch(count.lstrip("xX\xd7"))
    if count and not (copies and int(copies[1]) > 0):
        raise BadInput(f"line {line}: the count {count[:30]!r} is no whole number from 1 up")
    if colour and not headings.is_a_colour(colour):
        raise BadInput(f"line {line}: the colour {colour[:30]!r} is none of {headings.ANY_COLOUR}")
    name = headings.with_its_number(name) or (f"P{number}" if details else "")
    return " ".join(filter(None, [name, copies and f"x{copies[1]}", colour]))


def _skipped(header: Header, rows: Rows) -> list[str]:
    numeric = {
        place
        for cells in rows.values()
        for place, cell in enumerate(cells)
        if WHOLE_NUMBER.fullmatch(cell)
    }
    suspects = numeric.union(range(header.places.get("name", 0))) - set(header.places.values())
    return [word for place, word in enumerate(header.words) if word and place in suspects]
