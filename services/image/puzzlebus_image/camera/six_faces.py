"""Reads a whole cube from the colours of its six faces, in any order and turned any way."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from puzzlebus import schemes
from puzzlebus.geometry import SOLVED
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import hues, legal_cubes
from puzzlebus_image.camera.legal_cubes import Reading
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.palette import Floats, numbers

MOST_MENDED = 10
"""A cube whose stickers would have to be so unlikely is not the one in the photographs."""
AS_LIKELY = 2.5
UNDER_A_LOGO = 4
"""What it costs to take any centre for a white one."""
LEAST_APART = 5
"""In degrees. Two hues that are closer are one colour, twice over."""


class Cube(NamedTuple):
    readings: list[Reading]
    """The legal ones that are about as likely as the best."""
    closest: Reading
    """The best of those. If there is none, the stickers as they look."""
    costs: Reals
    """[photograph, sticker, colour]"""


def read(faces: Floats) -> Cube:
    """`faces` is [photograph, sticker, channel]."""
    faces = (faces / hues.light_on(faces, [SOLVED])).astype(np.float32)
    costs = _in_six_groups(faces)
    costs[:, 4, hues.WHITE] = np.minimum(costs[:, 4, hues.WHITE], UNDER_A_LOGO)
    centres = min(permutations(range(6)), key=lambda order: costs[range(6), 4, order].sum())
    failures = []
    for scheme in schemes.SCHEMES.values():
        colours = numbers(scheme)
        photos = np.argsort(centres)[colours]
        readings = legal_cubes.likeliest(costs, photos, colours)
        if readings and readings[0].cost < MOST_MENDED:
            likely = [each for each in readings if each.cost < readings[0].cost + AS_LIKELY]
            return Cube(likely, likely[0], costs)
        failures.append(legal_cubes.as_it_looks(costs, photos, colours))
    _refuse_a_repeat(faces)
    return Cube([], min(failures, key=lambda reading: reading.cost), costs)


def _in_six_groups(faces: Floats) -> Reals:
    """Learns this cube's own hues from the knowledge that it has nine stickers of each."""
    own, spreads = hues.USUAL, hues.SPREADS
    for _ in range(3):
        costs = np.array([hues.costs_in_any_light(face, own, spreads) for face in faces])
        groups = _nine_of_each(costs.reshape(54, 6))
        lit = [face / hues.likeliest_light(face, own, spreads) for face in faces]
        seen = hues.hue_and_saturation(np.concatenate(lit))[0]
        turns = [hues.turn(seen[groups == 1 + n], usual) for n, usual in enumerate(hues.USUAL)]
        shifts = np.array([np.median(turn) if len(turn) else 0 for turn in turns])
        own = hues.USUAL + shifts.clip(-2.5 * hues.SPREADS, 2.5 * hues.SPREADS)
        spreads = 0.6 * hues.SPREADS
    if own[hues.ORANGE - 1] - own[hues.RED - 1] < LEAST_APART:
        _refuse_a_repeat(faces)
    return np.array([hues.costs_in_any_light(face, own, spreads) for face in faces])


def _nine_of_each(costs: Reals) -> Whole:
    """Sinkhorn's method: a colour that has too many stickers is made dearer, again and again."""
    shares = np.exp(-np.minimum(2 * costs, 40))
    for _ in range(60):
        shares /= shares.sum(axis=0)
        shares /= shares.sum(axis=1, keepdims=True)
    return np.asarray(shares.argmax(axis=1))


def _refuse_a_repeat(faces: Floats) -> None:
    looks = [hues.costs_in_any_light(face).argmin(axis=1).reshape(3, 3) for face in faces]
    for first, second in combinations(range(6), 2):
        alike = max((looks[first] == np.rot90(looks[second], turn)).sum() for turn in range(4))
        if looks[first][1, 1] == looks[second][1, 1] and alike >= 8:
            raise BadInput("same-face-twice", first=first + 1, second=second + 1)
