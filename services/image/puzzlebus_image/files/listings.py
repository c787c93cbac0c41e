"""moves.txt and moves.csv."""

import csv
import io
from itertools import groupby

from puzzlebus import languages
from puzzlebus.colours import NAMES, SYMBOLS, spoken_letter, spoken_name
from puzzlebus.languages import _
from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus.sentences import from_sentence
from puzzlebus_image.describing import changes
from puzzlebus_image.files import wording
from puzzlebus_image.wall import Cube, Wall


def text(wall: Wall, options: MosaicRequest) -> str:
    language, head = languages.spoken(), wall.head
    marks = SYMBOLS if options.symbols else {letter: spoken_letter(letter) for letter in NAMES}
    notes = head.coded_notes or map(from_sentence, head.notes)
    lines = [wording.title(wall), "", *wording.facts(wall)]
    lines += [*(note.in_language(language) for note in notes), ""]
    faces = ", ".join(f"{face} {_(name)}" for face, name in wording.FACES.items())
    colours = ", ".join(f"{mark} {spoken_name(letter)}" for letter, mark in marks.items())
    lines += [_("Turns: {key}", key=faces), _("Stickers: {key}", key=colours)]
    lines += [*wording.steps(wall, by_pictures=False), wording.scheme(wall)]
    if wall.old_front is not None:
        lines += ["", _("Taking the old wall down"), *map(_, wording.TAKING_DOWN)]
    if head.changed:
        lines += ["", _("Changed from the saved wall")]
        lines += [row.in_language(language) for row in changes.by_row(head.changed)]
    for row, cubes in groupby(wall.cubes, lambda cube: cube.row):
        lines += ["", _("Row 1 (bottom)") if row == 1 else _("Row {row}", row=row)]
        lines += [_line(cube, wall, str.maketrans(marks), options.undo) for cube in cubes]
    return "\n".join(lines) + "\n"


def _line(cube: Cube, wall: Wall, marks: dict[int, str], with_undo: bool) -> str:
    def in_rows(face: str) -> str:
        return f"{face[:3]} {face[3:6]} {face[6:]}".translate(marks)

    faces = in_rows(cube.front)
    if cube.old_front:
        faces = _("old {old}  new {new}", old=in_rows(cube.old_front), new=faces)
    if wall.head.pictures == 2:
        faces += "  " + _("back {stickers}", stickers=in_rows(cube.back))
    column, grip = (
        _("column {column}", column=str(cube.column).ljust(4)),
        " ".join(wording.grip(cube)),
    )
    turns = cube.moves or _("(no moves)")
    parts = [f"  {column} {faces}  {grip:<25} {turns}"]
    if with_undo and (moves := wording.solving(cube)):
        parts.append(
            _("solve: {moves}", moves=moves) if cube.old_front else _("undo: {moves}", moves=moves)
        )
    if cube.builder:
        parts.append(_("builder {number}", number=cube.builder))
    if cube.place in wall.placed:
        parts.append("✓")
    return "   ".join(parts)


def table(wall: Wall) -> str:
    """It holds nothing that a user wrote, so no cell can be a formula."""
    file = io.StringIO()
    names = [name for name in Cube._fields if name not in ("old_front", "builder")] + ["undo"]
    if wall.old_front is not None:
        names.append("old_front")
    if wall.head.builders:
        names.append("builder")
    rows = csv.DictWriter(file, names, extrasaction="ignore")
    rows.writeheader()
    rows.writerows(cube._asdict() | {"undo": wording.solving(cube)} for cube in wall.cubes)
    return file.getvalue()
