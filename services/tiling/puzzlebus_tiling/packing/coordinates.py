"""Pieces that are listed as coordinates: column, row and perhaps layer, for each cube.

A piece is a line, such as `0 0 0  1 0 0` or `L x2: (0, 0), (1, 0)`. Or it has a cube on each line,
and ends at an empty line or the next name.
"""

import re
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing import drawings
from puzzlebus_tiling.packing.shapes import COLOUR, Cells, cornered, is_connected

_NUMBER = re.compile("-?[0-9]{1,18}")
_LINE = re.compile(
    r'(?:(?P<heading>[^:=]*)[:=]|(?P<name>[^\W\d]\w*)\b)?(?P<cubes>[-0-9\s,;"()\[\]{}]*)'
)
_PIECE_END = re.compile(r"[\])}]\s*[\])}]")
_PIECE_START = re.compile(r"[\[({]\s*[\[({]")
_CUBE_END = re.compile(r"[\])}]|; | {2,}|(?<=[0-9],[0-9]) ")
_COMMENT = re.compile(r"(?<!\S)(#+\s|//).*")
_COMMENT_AS_A_HEADING = re.compile(rf"#+ ([A-Za-z]|\w+ x[0-9]+( (?i:{COLOUR}))?)")
_A_CUBE = re.compile(r"[(\[]-?[0-9]+ ?,|^-?[0-9]+[ ,]+-?[0-9]+\b")
_BITS = re.compile(r"[01]{1,5}|[01](([,;] ?|[ \t])[01]){1,4}")


@dataclass
class Listing:
    line: int
    heading: str = ""
    runs: list[list[int]] = field(default_factory=list)
    """The numbers, as far as brackets, lines or wider spaces group them."""
    follows_a_comment: bool = False
    title: str = ""
    """What stood above it, and was not taken for its name."""


def are_used(text: str) -> bool:
    """Two or three numbers alone are a drawing's size, but no size has a 0."""
    if _has_dots(text):
        return False
    lines = list(filter(None, _lines(text)))
    numbers = [_NUMBER.findall(_split(line)[1]) for line in lines]
    if not any(map(drawings.size_of, lines)):
        return any(len(each) > 1 for each in numbers)
    title, _ = _split(lines[0])
    below = numbers[1:] if title else numbers
    return any(len(each) > 3 or (len(each) > 1 and "0" in each) for each in below)


def are_a_drawing(text: str) -> bool:
    """Bare rows of 0 and 1 are, unless one is the origin. With no 0 at all, they are sizes."""
    rows = [line for line in _lines(text) if re.search("[0-9]", _split(line)[1])]
    are_bits = all(_BITS.fullmatch(row) and "1" in row for row in rows)
    return len(rows) > 1 and are_bits and "0" in "".join(rows) and not _has_dots(text)


def _has_dots(text: str) -> bool:
    return any(drawings.DOTS.fullmatch(drawings.trimmed(line)) for line in text.splitlines())


def _lines(text: str) -> list[str]:
    """A comment or a rule leaves an empty one, but `# L` or `# Tee x2` may name what is below it."""
    written = list(map(drawings.trimmed, text.splitlines()))
    lines = [drawings.trimmed(_COMMENT.sub("", line)) for line in written]
    for number, below in pairwise(n for n, line in enumerate(written) if line):
        if _COMMENT_AS_A_HEADING.fullmatch(written[number]) and not _split(lines[below])[0]:
            lines[number] = written[number]
    return ["" if drawings.is_a_break(line) else line for line in lines]


def _split(line: str) -> tuple[str, str]:
    """Its heading, and its numbers."""
    parts = _LINE.fullmatch(line)
    if not parts or (parts["name"] and len(_NUMBER.findall(parts["cubes"])) < 2):
        return line, ""
    return drawings.trimmed(parts["heading"] or parts["name"] or ""), parts["cubes"]


def listed(text: str) -> list[Listing]:
    lines, found, is_open = _lines(text), list[Listing](), False
    for number, line in enumerate(lines, 1):
        heading, cubes = _split(line)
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
    comments = {n for n, line in enumerate(text.splitlines(), 1) if _COMMENT.match(line.strip())}
    for listing in found:
        listing.follows_a_comment = listing.line - 1 in comments
    return _without_titles(found, lines)


def _without_titles(found: list[Listing], lines: list[str]) -> list[Listing]:
    """A mistyped piece has no cubes either, but it stays, so as to be refused."""
    pieces = list(dropwhile(lambda each: not (each.runs or _A_CUBE.search(each.heading)), found))
    if len(pieces) > 1 and not any(each.heading for each in pieces[1:]):
        first = pieces[0]
        is_set_apart = lines[first.line - 1] == first.heading and not lines[first.line]
        if is_set_apart and drawings.may_be_a_title(first.heading):
            first.title, first.heading = first.heading, ""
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
    return cubes


def _in_groups(numbers: list[int], width: int) -> Cells:
    layers = numbers[2::3] if width == 3 else [0] * (len(numbers) // 2)
    return cornered(zip(numbers[::width], numbers[1::width], layers, strict=True))
