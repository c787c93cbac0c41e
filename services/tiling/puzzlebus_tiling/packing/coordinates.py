"""Pieces that are listed as coordinates: column, row and perhaps layer, for each cube.

A piece is a line, such as `0 0 0  1 0 0` or `L x2: (0, 0), (1, 0)`. Or it has a cube on each line,
and ends at an empty line or the next name.
"""

import re
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise
from typing import NamedTuple

from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing import drawings, headings
from puzzlebus_tiling.packing.headings import Sketch
from puzzlebus_tiling.packing.shapes import Cells, cornered, is_connected

_NUMBER = re.compile("-?[0-9]{1,18}")
_NAME_BEFORE_CUBES = r"(?i:piece [0-9]+(?=[,;\t]))|[^\W\d]\w*( x?[0-9]+(?= *[(\[]))?"
_LINE = re.compile(
    rf"(?:(?P<heading>[^:=]*)[:=]|(?P<name>{_NAME_BEFORE_CUBES})\b)?"
    r'(?P<cubes>[-0-9\s,;"()\[\]{}]*)'
)
_PIECE_END = re.compile(r"[\])}]\s*[\])}]")
_PIECE_START = re.compile(r"[\[({]\s*[\[({]")
_CUBE_END = re.compile(r"[\])}]|; | {2,}|(?<=[0-9],[0-9]) ")
_COMMENT = re.compile(r"(?<!\S)(#+\s|//).*")
_A_CUBE = re.compile(r"[(\[]-?[0-9]+ ?,|^-?[0-9]+[ ,]+-?[0-9]+\b")
_BITS = re.compile(r"[01]{1,5}|[01](([,;] ?|[ \t])[01]){1,4}")


@dataclass
class Listing(Sketch):
    runs: list[list[int]] = field(default_factory=list)
    """The numbers, as far as brackets, lines or wider spaces group them."""
    axes: tuple[int, int, int] = (0, 1, 2)
    """Where a cube has its column, its row and its layer."""
    follows_a_comment: bool = False

    @property
    def is_one_cube(self) -> bool:
        return sum(map(len, self.runs)) <= 3


class _Line(NamedTuple):
    text: str
    """Less its comment. A rule has none."""
    heading: str = ""
    cubes: str = ""
    is_a_comment: bool = False
    """It has nothing else, and names no piece."""


def of(text: str, is_sure: bool = False) -> list[Listing]:
    """Empty, if the pieces are in another form. With `is_sure`, none is taken for a size or a drawing."""
    written = list(map(drawings.trimmed, text.splitlines()))
    if any(map(drawings.DOTS.fullmatch, written)):
        return []
    lines = _lines(written)
    if not is_sure and _are_a_drawing(lines):
        raise BadInput(
            "they seem to be drawn in 1 and 0; draw with * for a cube and . for none, "
            "or put each cube's coordinates in brackets"
        )
    return _without_titles(_listed(lines)) if is_sure or _are_cubes(lines) else []


def less_its_comment(line: str) -> str:
    return _COMMENT.sub("", line)


def comments(text: str) -> dict[int, str]:
    """By their lines' numbers."""
    found = (_COMMENT.search(drawings.trimmed(line)) for line in text.splitlines())
    return {number: comment[0] for number, comment in enumerate(found, 1) if comment}


def _lines(written: list[str]) -> list[_Line]:
    """A comment may be the heading of what is below it, unless that has one."""
    lines = list(map(_line, written))
    for number, below in pairwise(n for n, line in enumerate(written) if line):
        if headings.is_in_a_comment(written[number]) and not lines[below].heading:
            lines[number] = _Line(written[number], heading=written[number])
    return lines


def _line(written: str) -> _Line:
    text = drawings.trimmed(less_its_comment(written))
    if drawings.is_a_break(text):
        return _Line("", is_a_comment=bool(_COMMENT.match(written)))
    parts = _LINE.fullmatch(text)
    if not parts or (parts["name"] and len(_NUMBER.findall(parts["cubes"])) < 2):
        return _Line(text, heading=text)
    return _Line(text, drawings.trimmed(parts["heading"] or parts["name"] or ""), parts["cubes"])


def _are_a_drawing(lines: list[_Line]) -> bool:
    """Bare rows of 0 and 1 are, unless one is the origin. With no 0 at all, they are sizes."""
    rows = [line.text for line in lines if _NUMBER.search(line.cubes)]
    are_bits = all(_BITS.fullmatch(row) and "1" in row for row in rows)
    return len(rows) > 1 and are_bits and "0" in "".join(rows)


def _are_cubes(lines: list[_Line]) -> bool:
    """Two or three numbers alone are a drawing's size, but no size has a 0."""
    filled = [line for line in lines if line.text]
    numbers = [_NUMBER.findall(line.cubes) for line in filled]
    if not any(drawings.size_of(line.text) for line in filled):
        return any(len(each) > 1 for each in numbers)
    below_a_title = numbers[1:] if filled[0].heading else numbers
    return any(len(each) > 3 or (len(each) > 1 and "0" in each) for each in below_a_title)


def _listed(lines: list[_Line]) -> list[Listing]:
    found, is_open = list[Listing](), False
    for number, (_, heading, cubes, _) in enumerate(lines, 1):
        if heading and not (is_open and heading == found[-1].heading):  # A table repeats the name.
            found.append(Listing(number, heading))
        for part in _PIECE_END.split(cubes):
            is_open &= not _PIECE_START.search(part)
            runs = [list(map(int, _NUMBER.findall(run))) for run in _CUBE_END.split(part)]
            runs, is_one_cube = [run for run in runs if run], sum(map(len, runs)) <= 3
            if runs and (not found or (found[-1].runs and not (is_open and is_one_cube))):
                found.append(Listing(number))
            if runs:
                found[-1].runs += runs
            is_open = bool(runs) and is_one_cube
    padded = [_Line(""), *lines, _Line("")]
    for listing in found:
        above, own, below = padded[listing.line - 1 : listing.line + 2]
        listing.follows_a_comment = above.is_a_comment
        listing.is_set_apart = bool(own.heading) and not (own.cubes or below.text)
    return found


def _without_titles(found: list[Listing]) -> list[Listing]:
    """A mistyped piece has no cubes either, but it stays, so as to be refused."""
    pieces = list(dropwhile(lambda each: not (each.runs or _A_CUBE.search(each.heading)), found))
    if pieces and not _A_CUBE.search(pieces[0].heading):
        headings.take_a_title(pieces, are_several=len(pieces) > 1)
    return pieces


def cells(listing: Listing) -> Cells:
    numbers = [number for run in listing.runs for number in run]
    if not numbers:
        return ()
    lengths = {len(run) for run in listing.runs}
    widths = lengths if lengths in ({2}, {3}) else {w for w in (2, 3) if len(numbers) % w == 0}
    readings = [_in_groups(numbers, width) for width in sorted(widths, reverse=True)]
    if not readings:
        raise BadInput(f"line {listing.line} has {len(numbers)} numbers, and a cube has 2 or 3")
    whole = [cubes for cubes in readings if len(set(cubes)) == len(cubes) and is_connected(cubes)]
    if len(whole) > 1:
        raise BadInput(
            f"line {listing.line}: its cubes could have 2 numbers each, or 3; put each in brackets"
        )
    cubes = (whole or readings)[0]
    if len(set(cubes)) < len(cubes):
        raise BadInput(f"line {listing.line}: a cube is listed twice")
    x, y, z = listing.axes
    return tuple((cube[x], cube[y], cube[z]) for cube in cubes)


def _in_groups(numbers: list[int], width: int) -> Cells:
    layers = numbers[2::3] if width == 3 else [0] * (len(numbers) // 2)
    return cornered(zip(numbers[::width], numbers[1::width], layers, strict=True))
