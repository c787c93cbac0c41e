"""How else a file of pieces may have been meant."""

import re
from collections.abc import Sequence
from itertools import pairwise

from puzzlebus.messages.packing import Cell
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.packing import columns, coordinates, drawings, headings
from puzzlebus_tiling.packing.coordinates import Listing
from puzzlebus_tiling.packing.drawings import Drawing
from puzzlebus_tiling.packing.headings import Sketch
from puzzlebus_tiling.packing.shapes import MAX_SHAPES, Doubts, extent, is_connected
from puzzlebus_tiling.packing.spreadsheets import Sheet

EXCHANGED = "In the pieces, # and . seem exchanged: a dot is a cube"
MARKS = "In the pieces, each X or * was read as a cube, and each dot as none"
HEADER = "a header may have one each of Piece or Name, Count, Colour, X, Y and Z"
SINGLE_CUBES = "Each row was read as a piece of one cube; give the cubes of a piece one name"
SIZES = (
    "Each line of numbers was read as a box's size; "
    "put coordinates in brackets, or draw rows of cubes with *"
)
_SEPARATOR = re.compile("[,;\t]")
_TWO_NUMBERS = re.compile(r"[0-9]\W+[0-9]")


def of_dots(found: Sequence[Drawing], text: str) -> Doubts:
    found = found[:MAX_SHAPES]
    if _seem_exchanged(found):
        return (EXCHANGED,)
    are_plainly_sizes = re.search(r"(?m)^\W?[0-9]+[xX\xd7][0-9]+([xX\xd7][0-9]+)?\W?$", text)
    if _seem_no_sizes(found) and not are_plainly_sizes:
        return (SIZES,)
    return _of_skipped_lines(found)


def of_marks(found: Sequence[Drawing]) -> Doubts:
    return (MARKS,) if _seem_exchanged(found) else _of_skipped_lines(found)


def of_listings(found: Sequence[Listing], text: str) -> Doubts:
    return (
        _of_an_unread_header(found, text) + _of_nameless_listings(found) + _of_comments(found, text)
    )


def of_a_sheet(sheet: Sheet, text: str) -> Doubts:
    header, found, doubts = sheet.header, sheet.listings, []
    if header.guesses_names:
        doubts.append(f"Column {header.places['name'] + 1} was read as the pieces' names")
    doubts += [f"The column {word[:30]!r} was skipped" for word in sheet.skipped[:3]]
    if doubts:
        doubts[-1] += f"; {HEADER}"
    if len(found) > 1 and all(each.heading and each.is_one_cube for each in found):
        doubts.append(SINGLE_CUBES)
    return (*doubts, *_of_nameless_listings(found), *_of_comments(found, text))


def of_headings(found: Sequence[Sketch]) -> Doubts:
    return _of_a_title(found) + _of_bare_counts(found[:MAX_SHAPES])


def _of_an_unread_header(found: Sequence[Listing], text: str) -> Doubts:
    """Above bare numbers, a line may be one if it names the axes or has as many cells."""
    lines, start = list(map(drawings.trimmed, text.splitlines())), found[0].line - 1
    first = next(filter(_TWO_NUMBERS.search, lines[start:]), "")
    if not first or re.search(r"[(\[{]", first):
        return ()
    separators = len(_SEPARATOR.findall(first))
    for number, line in enumerate(lines[:start], 1):
        if columns.mentions_axes(line) or 0 < separators == len(_SEPARATOR.findall(line)):
            return (
                f"Line {number} was not read as a header, so every number is a coordinate; {HEADER}",
            )
    return ()


def _of_nameless_listings(found: Sequence[Listing]) -> Doubts:
    """A nameless one may be more of the piece above, if others have names or all are one cube.

    So may one that follows a comment, unless it starts at the origin.
    """
    nameless = [each for each in found[1:] if not each.heading]
    are_single_cubes = all(each.is_one_cube for each in found)
    if not (are_single_cubes or any(each.heading for each in found)):
        nameless = [each for each in nameless if each.follows_a_comment and any(each.runs[0])]
    if nameless:
        return (
            f"Line {nameless[0].line} was read as another piece; "
            "a piece is one line, or a cube a line with nothing between",
        )
    return ()


def _of_comments(found: Sequence[Listing], text: str) -> Doubts:
    naming = {each.line for each in found if each.heading.startswith("#")}
    for number, comment in coordinates.comments(text).items():
        if number not in naming and headings.hints_at_copies(comment):
            return (
                f"The comment on line {number} was skipped; for copies, write L x2: and the cubes",
            )
    return ()


def _of_a_title(found: Sequence[Sketch]) -> Doubts:
    if found and found[0].title:
        return (f"{found[0].title[:30]!r} was read as a title, and not as a piece's name",)
    return ()


def _of_bare_counts(found: Sequence[Sketch]) -> Doubts:
    for sketch, heading in zip(found, headings.of(found), strict=True):
        if heading and heading.has_a_bare_count and heading.copies > 1:
            name, copies = heading.name, heading.copies
            return (
                f"Line {sketch.line} was read as {copies} copies of {name}; "
                f"write {name} x{copies} to say so, or {name}{copies} for a name",
            )
    return ()


def _of_skipped_lines(found: Sequence[Drawing]) -> Doubts:
    """What follows an empty line or a caption may be another piece, or another layer."""
    for drawing in found:
        resumed = [number for above, number in pairwise(drawing.rows) if number > above + 1]
        is_plainly_one = drawing.heading and drawing.is_double_spaced and len(found) > 1
        if resumed and not drawing.size and not is_plainly_one:
            return (
                f"Line {resumed[0]} was read as more of the flat piece above it; "
                "give each piece a name, and one of several layers its size",
            )
    return ()


def _seem_exchanged(found: Sequence[Drawing]) -> bool:
    """Whether they are all well drawn only if `#` is taken for their cubes."""
    drawn = [drawing for drawing in found if drawing.rows]
    is_well_drawn = all(map(_is_well_drawn, drawn))
    return not is_well_drawn and all(_is_well_drawn(drawing.exchanged()) for drawing in drawn)


def _is_well_drawn(drawing: Drawing) -> bool:
    """In one piece, with no empty margin."""
    try:
        size, cells = drawings.cells(drawing)[:2]
    except (BadInput, TooLarge):
        return False
    return extent(cells) == size and is_connected(cells)


def _seem_no_sizes(found: Sequence[Drawing]) -> bool:
    """Whether all are boxes, whose sizes could be a name's cubes, or a row of them in ones."""
    pieces: list[list[Cell]] = []
    for drawing in found:
        if drawing.rows or not drawing.size:
            return False
        if drawing.heading or not pieces:
            pieces.append([])
        pieces[-1].append(drawing.size)
    are_all_ones = len(found) > 1 and all(drawing.size == (1, 1, 1) for drawing in found)
    hang_together = len(pieces) < len(found) and all(is_connected(tuple(each)) for each in pieces)
    return are_all_ones or hang_together
