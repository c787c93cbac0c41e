"""Writes the file behind `puzzlebus.turn_counts`, from the tables of shortest sequences."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from puzzlebus import turn_counts
from puzzlebus.colours import NAMES
from puzzlebus.geometry import CENTRES, NO_TURN, Bytes
from puzzlebus_cube.grips import COLOURS, FACE_OF_COLOUR, GRIPS_BY_FRONT, STICKERS
from puzzlebus_cube.patterns.tables import Table

# The library numbers its colours in the order of NAMES, and this service by their faces.
_OURS = np.array([COLOURS.index(letter) for letter in NAMES], np.uint8)
_THEIRS = np.argsort(_OURS).astype(np.uint8)


def _to_white_centre() -> Bytes:
    grips = GRIPS_BY_FRONT[_OURS, 0]
    colour_on_face = STICKERS[grips[0], CENTRES]
    return np.asarray(_THEIRS[colour_on_face[FACE_OF_COLOUR[grips][:, _OURS]]])


def _counts(table: Table) -> Bytes:
    rims = np.indices(turn_counts.SHAPE, np.uint8).reshape(len(turn_counts.RIM), -1).T
    patterns = _OURS[np.insert(rims, turn_counts.CENTRE, 0, axis=1)]
    solved = (table.solve(chunk)[1] for chunk in np.split(patterns, 216))
    counts = np.concatenate([np.count_nonzero(turns != NO_TURN, axis=1) for turns in solved])
    return counts.astype(np.uint8).reshape(turn_counts.SHAPE)


def write(tables: Mapping[int, Table], path: Path) -> None:
    np.savez_compressed(
        path,
        to_white_centre=_to_white_centre(),
        sides_1=_counts(tables[1]),
        sides_2=_counts(tables[2]),
    )
