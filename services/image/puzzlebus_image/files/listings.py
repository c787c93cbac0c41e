"""moves.txt and moves.csv."""

import csv
import io

from puzzlebus_image.files import wording
from puzzlebus_image.wall import Cube, Wall


def text(wall: Wall, with_undo: bool) -> str:
    lines = [wording.title(wall), "", *wording.facts(wall), *wall.head.notes, ""]
    lines += ["Key: " + ", ".join(f"{face} {name}" for face, name in wording.FACES.items())]
    lines += [*wording.NOTATION, wording.SCHEME]
    for cube in wall.cubes:
        if cube.column == 1:
            lines += ["", f"Row {cube.row}" + (" (bottom)" if cube.row == 1 else "")]
        face = " ".join(cube.front[start : start + 3] for start in (0, 3, 6))
        line = f"  column {cube.column:<4} {face}  {wording.grip(cube):<25} "
        line += cube.moves or "(no moves)"
        if with_undo and cube.moves:
            line += f"   undo: {wording.undo(cube.moves)}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def table(wall: Wall) -> str:
    """It holds nothing that a user wrote, so no cell can be a formula."""
    file = io.StringIO()
    rows = csv.writer(file)
    rows.writerow([*Cube._fields, "undo"])
    rows.writerows([*cube, wording.undo(cube.moves)] for cube in wall.cubes)
    return file.getvalue()
