"""Turns that mean the same however the cube is held.

route  a list of turns in the first grip, where each face has the number of its centre's colour

Any cube is the route that makes it from a solved one, so going from cube to cube is adding routes.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from puzzlebus.geometry import (
    CENTRES,
    IDENTITY,
    NO_TURN,
    SOLVED,
    TURN_NAMES,
    TURNS,
    Bytes,
    merged,
    undoing,
)
from puzzlebus.runtime.problems import BadInput
from puzzlebus.schemes import Scheme
from puzzlebus_cube.grips import FACE_OF_COLOUR, GRIPS, STICKERS, numbers
from puzzlebus_cube.whole import legality, notation, quick

Route = list[int]

LONG = 20
"""No cube needs more turns."""


def permutation(route: Route) -> Bytes:
    """The home facelet of the sticker that the route brings to each facelet."""
    stickers = IDENTITY
    for turn in route:
        stickers = stickers[TURNS[turn]]
    return stickers


def shortened(turns: Iterable[int]) -> Route:
    """A route to the very same cube that is never much longer than `LONG`."""
    route = merged(turns)
    if len(route) <= LONG:
        return route
    return min(route, undoing(quick.solve(SOLVED[permutation(route)])), key=len)


def _grip_with(centres: Bytes) -> int | None:
    fitting = np.flatnonzero((STICKERS[:, CENTRES] == centres).all(axis=1))
    return int(fitting[0]) if len(fitting) else None


class Held(NamedTuple):
    """A route, and the grip in which a person follows it."""

    grip: int
    route: Route

    @classmethod
    def of_turns(cls, grip: int, turns: Iterable[int]) -> Self:
        """From turns that are named as the cube is held."""
        colours = STICKERS[grip, CENTRES].tolist()
        return cls(grip, [3 * colours[turn // 3] + turn % 3 for turn in turns if turn != NO_TURN])

    @classmethod
    def of_colours(cls, colours: str, scheme: Scheme) -> Self:
        """A cube of 54 colours."""
        faces = legality.cube_of(colours)
        grip = _grip_with(numbers(scheme.to_usual(colours[4::9])))
        if grip is None:
            raise BadInput("other-scheme", scheme=scheme.in_words, centres=colours[4::9])
        return cls.of_turns(grip, undoing(quick.solve(faces)))

    @classmethod
    def of_algorithm(cls, algorithm: str) -> Self:
        """The cube that any moves make. Rotations and then face turns are taken as they are."""
        cube = SOLVED[notation.permutation(algorithm)]
        grip = _grip_with(cube[CENTRES])
        assert grip is not None
        names = algorithm.removeprefix(GRIPS[grip].rotations).split()
        if set(names) <= set(TURN_NAMES):
            return cls.of_turns(grip, map(TURN_NAMES.index, names))
        return cls.of_turns(grip, undoing(quick.solve(FACE_OF_COLOUR[grip][cube])))

    @property
    def moves(self) -> str:
        faces = FACE_OF_COLOUR[self.grip].tolist()
        return " ".join(TURN_NAMES[3 * faces[turn // 3] + turn % 3] for turn in self.route)

    @property
    def algorithm(self) -> str:
        return f"{GRIPS[self.grip].rotations} {self.moves}".strip()
