"""Replays an answer as a person would read it. It knows nothing of routes or of searching."""

import numpy as np

from puzzlebus.geometry import CENTRES, SOLVED, B, Bytes, F, U
from puzzlebus.messages.pattern import Hold, Start
from puzzlebus_cube.grips import GRIPS, spell
from puzzlebus_cube.patterns.checker import WrongAnswer
from puzzlebus_cube.whole import notation


def face(cube: Bytes, which: int) -> str:
    return spell(cube[9 * which : 9 * which + 9])


def made_by(algorithm: str) -> Bytes:
    return SOLVED[notation.permutation(algorithm)]


def replay(start: Start | None, hold: Hold, moves: str, algorithm: str) -> tuple[str, str]:
    """The front and the back, once the moves and the algorithm are known to make one cube."""
    picked_up = made_by(start.algorithm if start else "")
    ways = (picked_up[grip.permutation] for grip in GRIPS)
    held = next(cube for cube in ways if spell(cube[CENTRES[[F, U]]]) == hold.front + hold.up)
    cube = held[notation.permutation(moves)]
    if not np.array_equal(cube, made_by(algorithm)):
        raise WrongAnswer(f"{algorithm} does not make the cube that the moves do")
    return face(cube, F), face(cube, B)
