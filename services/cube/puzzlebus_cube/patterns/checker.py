"""Replays answers on a solved cube. It knows nothing of tables, classes or symmetries."""

import numpy as np

from puzzlebus.geometry import IDENTITY, SOLVED, B, Bytes, F, opposite, origins
from puzzlebus_cube.grips import STICKERS

_BOTH_FACES = np.concatenate([IDENTITY[SOLVED == F], IDENTITY[SOLVED == B]])


class WrongAnswer(Exception):
    pass


def replay(fronts: Bytes, grips: Bytes, turns: Bytes, sides: int) -> Bytes:
    """The back of each cube, as seen from behind, once its turns are known to be right."""
    faces = STICKERS[grips[:, None], origins(turns, _BOTH_FACES)]
    backs = faces[:, 9:]
    wrong = faces[:, :9] != fronts
    if sides == 2:
        wrong |= backs != opposite(fronts.reshape(-1, 3, 3)[:, :, ::-1].reshape(-1, 9))
    if wrong.any():
        raise WrongAnswer(f"the turns for {fronts[wrong.any(axis=1)][0]} do not make it")
    return backs
