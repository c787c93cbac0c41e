"""Patterns as numbers.

A pattern is written in faces rather than colours, so its centre is always F. Its other eight
stickers are the digits of a base-6 number: the four corners, then the four edges.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlebus.geometry import IDENTITY, SOLVED, SYMMETRIES, B, Bytes, F

Numbers = NDArray[np.int32]

HALF = 6**4
COUNT = HALF * HALF

FRONT = IDENTITY[SOLVED == F]
BEHIND = IDENTITY[SOLVED == B].reshape(3, 3)[:, ::-1].ravel()
"""The facelet straight behind each front facelet."""
DIGITS = np.array([0, 2, 6, 8, 1, 3, 5, 7])
"""The sticker of the pattern that each digit stands for."""

FRONT_SYMMETRIES = [symmetry for symmetry in SYMMETRIES if symmetry.faces[F] == F]
_PLACE_VALUES = (6 ** np.arange(8)[::-1]).astype(np.int32)


def number(patterns: Bytes) -> Numbers:
    return np.asarray(patterns[..., DIGITS] @ _PLACE_VALUES, np.int32)


def pattern(numbers: Numbers) -> Bytes:
    patterns = np.full((len(numbers), 9), F, np.uint8)
    patterns[:, DIGITS] = numbers[:, None] // _PLACE_VALUES % 6
    return patterns


def mirrored_and_turned(patterns: Bytes) -> Numbers:
    """The numbers of the patterns' images: [..., front symmetry]."""
    images = [s.faces[patterns[..., s.permutation[FRONT] - FRONT[0]]] for s in FRONT_SYMMETRIES]
    return number(np.stack(images, axis=-2))


def classmates(patterns: Bytes) -> Numbers:
    """The 32 numbers that need as many turns as each pattern: 4 grips, in 8 symmetries."""
    grips = [s.faces[patterns] for s in FRONT_SYMMETRIES if not s.mirrors]
    return mirrored_and_turned(np.stack(grips, axis=1)).reshape(len(patterns), 32)
