"""Which cubes of a saved wall an adjustment has changed. Part of that wall may be built.

faces  [cube in building order, side, sticker]
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from puzzlebus import schemes
from puzzlebus.messages.mosaic import WallFacts
from puzzlebus.runtime.work import Data
from puzzlebus_image import wall
from puzzlebus_image.palette import LETTERS, Bytes, numbers

ANY = 255
"""Stands for the stickers behind a one-sided wall."""
CHANGED = "Cubes that differ from the saved wall: "
MOST_NAMED = 30


def faces(front: Bytes, back: Bytes | None, sides: int, scheme: str) -> Bytes:
    """`back` is a picture of its own, as seen from behind."""
    if back is None and sides == 2:
        back = numbers(schemes.of(scheme).opposite(LETTERS))[front[:, ::-1]]
    behind = np.full_like(front, ANY) if back is None else wall.from_behind(back)
    return np.stack([wall.cells(side)[::-1].reshape(-1, 9) for side in (front, behind)], axis=1)


def described(facts: WallFacts, before: Bytes, after: Bytes) -> Data:
    """The changes to the facts of a wall that has the saved one's size."""
    differs = ((before != after) & (after != ANY)).any(axis=(1, 2))
    changed = (np.argwhere(differs.reshape(facts.rows, facts.columns)) + 1).tolist()
    if not changed:
        return {}
    which = "; ".join(by_row(changed)) if len(changed) <= MOST_NAMED else "moves.txt lists them"
    note = f"{CHANGED}{len(changed):,} of {len(differs):,} ({which})."
    return {"changed": list(map(tuple, changed)), "notes": [*facts.notes, note]}


def by_row(places: Sequence[Sequence[int]]) -> list[str]:
    lines = []
    for row, in_row in groupby(places, key=lambda place: place[0]):
        columns = [str(column) for _, column in in_row]
        lines.append(f"row {row}, column{'s' * (len(columns) > 1)} {', '.join(columns)}")
    return lines
