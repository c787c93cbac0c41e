"""The shapes of `colours.SYMBOLS`, one unit wide around the origin. Drawn, they need no font."""

import cmath
import math
from collections.abc import Iterable
from functools import cache


def _round(*radii: float, corners: int) -> list[complex]:
    """From the top. The radii take turns."""
    angles = (math.tau * (0.25 + corner / corners) for corner in range(corners))
    return [cmath.rect(radii[n % len(radii)], angle) for n, angle in enumerate(angles)]


def _heart() -> list[complex]:
    angles = (math.tau * step / 40 for step in range(40))
    return [
        complex(
            16 * math.sin(t) ** 3,
            2 + 13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t),
        )
        / 32
        for t in angles
    ]


_ARM = 0.5 - 0.16j, 0.5 + 0.16j, 0.16 + 0.16j
_OUTLINES: dict[str, list[list[complex]]] = {
    "W": [_round(0.45, corners=32), _round(0.33, corners=32)],
    "Y": [_round(0.56, 0.23, corners=10)],
    "O": [[point - 0.1j for point in _round(0.56, corners=3)]],
    "R": [_heart()],
    "G": [[point * 1j**quarter for quarter in range(4) for point in _ARM]],
    "B": [_round(0.52, 0.42, corners=4)],
}


def loop(points: Iterable[complex]) -> str:
    """A closed path, in PDF's operators."""
    first, *rest = (f"{point.real:.3f} {point.imag:.3f}" for point in points)
    return f"{first} m {' l '.join(rest)} l h"


@cache
def path(letter: str) -> str:
    return " ".join(map(loop, _OUTLINES[letter]))
