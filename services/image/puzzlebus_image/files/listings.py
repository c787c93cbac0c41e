"""moves.txt and moves.csv."""

import csv
import io

from puzzlebus_image.describing import changes
from puzzlebus_image.files import wording
from puzzlebus_image.wall import Cube, Wall


def text(wall: Wall, with_undo: bool) -> str:
    lines = [wording.title(wall), "", *wording.facts(wall), *wall.head.notes, ""]
    lines += ["Key: " + ", ".join(f"{face} {name}" for face, name in wording.FACES.items())]
    lines += [*wording.notation(wall), wording.scheme(wall)]
    if wall.old_front is not None:
        lines += ["", "Taking the old wall down", *wording.TAKING_DOWN]
    if wall.head.changed:
        lines += ["", "Changed from the saved wall", *map(str, changes.by_row(wall.head.changed))]
    for cube in wall.cubes:
        if cube.column == 1:
            lines += ["", f"Row {cube.row}" + (" (bottom)" if cube.row == 1 else "")]
        faces = _in_rows(cube.front)
        if cube.old_front:
            faces = f"old {_in_rows(cube.old_front)}  new {faces}"
        if wall.head.pictures == 2:
            faces += f"  back {_in_rows(cube.back)}"
        line = f"  column {cube.column:<4} {faces}  {wording.grip(cube):<25} "
        line += cube.moves or "(no moves)"
        if with_undo and (solving := wording.solving(cube)):
            line += f"   {'solve' if cube.old_front else 'undo'}: {solving}"
        if cube.builder:
            line += f"   builder {cube.builder}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def _in_rows(face: str) -> str:
    return " ".join(face[start : start + 3] for start in (0, 3, 6))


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
