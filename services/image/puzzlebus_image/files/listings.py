"""moves.txt and moves.csv."""

import csv
import io

from puzzlebus.runtime.work import Data
from puzzlebus_image.files import wording


def text(mosaic: Data, with_undo: bool) -> str:
    lines = [wording.title(mosaic), "", *wording.facts(mosaic), *mosaic["notes"], ""]
    lines += ["Key: " + ", ".join(f"{face} {name}" for face, name in wording.FACES.items())]
    lines += [*wording.NOTATION, wording.SCHEME]
    for cube in mosaic["cubes"]:
        if cube["column"] == 1:
            lines += ["", f"Row {cube['row']}" + (" (bottom)" if cube["row"] == 1 else "")]
        face = " ".join(cube["front"][start : start + 3] for start in (0, 3, 6))
        line = f"  column {cube['column']:<4} {face}  {wording.grip(cube):<25} "
        line += cube["moves"] or "(no moves)"
        if with_undo and cube["moves"]:
            line += f"   undo: {wording.undo(cube['moves'])}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def table(mosaic: Data) -> str:
    """It holds nothing that a user wrote, so no cell can be a formula."""
    file = io.StringIO()
    rows = csv.writer(file)
    rows.writerow(
        ["row", "column", "front", "back", "hold_front", "hold_up", "moves", "algorithm", "undo"]
    )
    for cube in mosaic["cubes"]:
        place = [cube[key] for key in ("row", "column", "front", "back")]
        moves = cube["moves"], cube["algorithm"], wording.undo(cube["moves"])
        rows.writerow([*place, cube["hold"]["front"], cube["hold"]["up"], *moves])
    return file.getvalue()
