"""Drawings of boards and pieces.

A drawing is `width depth height` and then rows of `.` (a cell) and `#` (none): the footprint, to be
stacked to that height, or every layer from the table up. A flat piece needs no size.
"""

import re
from dataclasses import dataclass, field, replace
from math import prod

from puzzlebus.messages.packing import Cell
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing import headings
from puzzlebus_tiling.packing.headings import Sketch
from puzzlebus_tiling.packing.shapes import MAX_CELLS, Board

SIZE = re.compile(r"(\d{1,9})[\s,;x\xd7]+(\d{1,9})(?:[\s,;x\xd7]+(\d{1,9}))?", re.IGNORECASE)
DOTS = re.compile(r'[.#\s,;"]+')
LEGEND = "draw with . for a cell and # for none"
_EXCHANGE = str.maketrans(".#", "#.")


@dataclass
class Drawing(Sketch):
    size: Cell | None = None
    rows: dict[int, str] = field(default_factory=dict)
    """By their lines' numbers."""
    breaks: list[int] = field(default_factory=list)
    """The rows, after the first, that follow an empty line or a rule."""

    @property
    def is_empty(self) -> bool:
        return not (self.size or self.rows)

    @property
    def awaits_rows(self) -> bool:
        """It has a size, and is part of the way through a layer or has only just begun."""
        return bool(self.size and (not self.rows or len(self.rows) % max(1, self.size[1])))

    @property
    def is_double_spaced(self) -> bool:
        return len(self.breaks) == len(self.rows) - 1

    def exchanged(self) -> "Drawing":
        """Who draws in `#` may leave a row short."""
        width = min(max(map(len, self.rows.values())), MAX_CELLS // len(self.rows))
        rows = {n: row.translate(_EXCHANGE).ljust(width, "#") for n, row in self.rows.items()}
        return replace(self, rows=rows)


def trimmed(line: str) -> str:
    """Less what a spreadsheet puts around it."""
    return line.strip(' \t\xa0,;"')


def is_a_caption(line: str) -> bool:
    return bool(re.fullmatch(r"(?i)(layer|level) ?\d+:?|[-=]+", line))


def is_a_break(line: str) -> bool:
    return not line.strip("-=")


def size_of(line: str) -> Cell | None:
    size = SIZE.fullmatch(line)
    return (int(size[1]), int(size[2]), int(size[3] or 1)) if size else None


def are_used(text: str) -> bool:
    return bool(re.search("[.#]", text)) or any(map(size_of, text.splitlines()))


def of(text: str) -> list[Drawing]:
    found, is_parted = list[Drawing](), False
    for number, line in enumerate(map(trimmed, text.splitlines()), 1):
        row, last = re.sub(r'[\s,;"]', "", line), found[-1] if found else None
        if not row or is_a_caption(line):
            is_parted = is_a_break(row)
            continue
        if size := size_of(line):
            add_size(found, number, size, is_parted)
        elif not row.strip(".#"):
            add_row(found, number, row, is_parted)
        elif last and not last.is_empty and _is_like_a_row(row):
            raise BadInput(f"line {number}: {row.strip('.#')[0]!r} is in a row; {LEGEND}")
        else:
            found.append(Drawing(number, line))
        is_parted = False
    return without_titles(found)


def add_size(found: list[Drawing], number: int, size: Cell, follows_a_break: bool) -> None:
    """It belongs to a heading just above it, or else begins a drawing."""
    if not found or not found[-1].is_empty:
        found.append(Drawing(number))
    found[-1].size, found[-1].is_set_apart = size, follows_a_break


def add_row(found: list[Drawing], number: int, row: str, follows_a_break: bool) -> None:
    if not found:
        found.append(Drawing(number))
    drawing = found[-1]
    if drawing.is_empty:
        drawing.is_set_apart = follows_a_break
    elif drawing.rows and follows_a_break:
        drawing.breaks.append(number)
    drawing.rows[number] = row


def without_titles(found: list[Drawing]) -> list[Drawing]:
    """A heading with nothing under it is a title, if it comes first."""
    titles = next((index for index, each in enumerate(found) if not each.is_empty), len(found))
    return found[titles:]


def parted(found: list[Drawing]) -> list[Drawing]:
    """Where pieces have neither names nor sizes, a break parts them."""
    if not found:
        return found
    first, *others = found
    has_parts = bool(first.breaks) and not (first.size or first.is_double_spaced)
    headings.take_a_title(found, are_several=has_parts and not others)
    if first.heading or not has_parts:
        return found
    pieces, breaks = list[Drawing](), set(first.breaks)
    for number, row in first.rows.items():
        if not pieces or number in breaks:
            pieces.append(Drawing(number))
        pieces[-1].rows[number] = row
    pieces[0].title = first.title
    return pieces + others


def _is_like_a_row(text: str) -> bool:
    """A heading may have a `#` too, but only to start its colour."""
    return text.startswith("#") or "." in text.partition("#")[0]


def cells(drawing: Drawing) -> Board:
    rows = list(drawing.rows.values())
    width, depth, height = size = drawing.size or (len(rows[0]), len(rows), 1)
    if prod(size) > MAX_CELLS:
        raise TooLarge(
            f"line {drawing.line}: {width}x{depth}x{height} is {prod(size):,} cells, "
            f"and the limit is {MAX_CELLS:,}"
        )
    for number, row in drawing.rows.items():
        if len(row) != width:
            found = "1 cell" if len(row) == 1 else f"{len(row)} cells"
            raise BadInput(f"line {number} has {found}, but the width is {width}")
    if len(rows) not in (0, depth, depth * height):
        layered = f", or {depth * height} for every layer" if height > 1 else ""
        raise BadInput(
            f"line {drawing.line}: {len(rows)} rows follow, but the depth asks for {depth}{layered}"
        )
    drawn = tuple(
        (x, y, z)
        for z in range(height if prod(size) else 0)  # With a side of 0, the others may be huge.
        for y in range(depth)
        for x in range(width)
        if not rows or rows[(z * depth + y) % len(rows)][x] == "."
    )
    if not drawn:
        raise BadInput(f"line {drawing.line}: this drawing has no cell; {LEGEND}")
    return Board(size, drawn)
