"""How many turns each pattern needs, for services that choose stickers and solve nothing.

A pattern is nine colour numbers, row by row; a colour's number is its place in WYORGB.
The cube service's generator writes the file from its tables of shortest sequences.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

FILE = Path(__file__).with_name("turn_counts.npz")
CENTRE = 4
RIM = np.array([0, 1, 2, 3, 5, 6, 7, 8])
SHAPE = (6,) * len(RIM)
"""A table has an axis for each sticker around a white centre."""


@cache
def _array(name: str) -> Bytes:
    with np.load(FILE) as arrays:
        return np.asarray(arrays[name])


def _to_white_centre() -> Bytes:
    """[centre, colour]: the colour in its place once the cube is rolled to put white in front."""
    return _array("to_white_centre")


def count(patterns: Bytes, sides: int) -> Bytes:
    """The fewest turns for each pattern, which is the last axis."""
    rims = _to_white_centre()[patterns[..., CENTRE, None], patterns[..., RIM]]
    return np.asarray(_array(f"sides_{sides}")[tuple(np.moveaxis(rims, -1, 0))])


@cache
def within(turns: int, sides: int) -> Bytes:
    """Every pattern that needs at most so many turns."""
    rims = np.argwhere(_array(f"sides_{sides}") <= turns)
    around_white = np.insert(rims, CENTRE, 0, axis=1)
    from_white_centre = np.argsort(_to_white_centre()).astype(np.uint8)
    return from_white_centre[:, around_white].reshape(-1, 9)
