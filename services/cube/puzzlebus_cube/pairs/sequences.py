"""Every sequence of a few turns, but for those that merge or only reorder opposite faces."""

from functools import cache
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import IDENTITY, MAY_FOLLOW, NO_TURN, TURNS, Bytes

LONGEST = 5
"""There are 574,908 sequences of so many turns, in 34 MB."""


class Sequences(NamedTuple):
    turns: Bytes
    """[sequence, place]"""
    last: Bytes
    """[sequence]: its last turn, or NO_TURN."""
    origins: Bytes
    """[sequence, facelet]: where the sticker that ends there started."""


@cache
def of_length(length: int) -> Sequences:
    """In the order of their last turns."""
    if length == 0:
        return Sequences(
            np.empty((1, 0), np.uint8), np.full(1, NO_TURN, np.uint8), IDENTITY[None].copy()
        )
    shorter = of_length(length - 1)
    last, parents = np.nonzero(MAY_FOLLOW[shorter.last, :NO_TURN].T)
    origins = [shorter.origins[parents[last == t]].take(TURNS[t], axis=1) for t in range(NO_TURN)]
    turns = np.column_stack([shorter.turns[parents], last.astype(np.uint8)])
    return Sequences(turns, last.astype(np.uint8), np.vstack(origins))


def count(length: int) -> float:
    """About how many sequences have this length, for planning a search."""
    return 1.37 * 13.35**length if length else 1
