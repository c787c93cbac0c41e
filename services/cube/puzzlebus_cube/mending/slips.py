"""The usual ways for a beginner to go wrong, each as the route that the cube then takes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import INVERSE, NO_TURN, WHOLE, twist
from puzzlebus.sentences import Message, message
from puzzlebus_cube.grips import GRIPS
from puzzlebus_cube.pairs.routes import Held, Route

Turns = list[int]
"""Named as the cube is held."""

_GRIP_WITH = {grip.permutation.tobytes(): number for number, grip in enumerate(GRIPS)}
_ROLLS = np.array([twist(turn // 3, turn % 3 + 1, WHOLE) for turn in range(NO_TURN)])
"""For each turn, the whole cube turned with it."""


class Slip(NamedTuple):
    words: Message
    route: Route


def likely(grip: int, turns: Turns) -> Iterator[Slip]:
    """The likeliest first. Several may lead to the same cube."""
    for words, made in _wrong_turns(turns):
        yield Slip(words, Held.of_turns(grip, made).route)
    for words, before, new_grip, after in _lost_grips(grip, turns):
        yield Slip(words, Held.of_turns(grip, before).route + Held.of_turns(new_grip, after).route)


def _wrong_turns(turns: Turns) -> Iterator[tuple[Message, Turns]]:
    yield message("slip-none"), turns
    for count in range(len(turns)):
        yield message("slip-unfinished"), turns[:count]
    for place, turn in enumerate(turns):
        before, after, number = turns[:place], turns[place + 1 :], place + 1
        yield message("slip-reversed", turn=number), [*before, int(INVERSE[turn]), *after]
        for other in range(turn - turn % 3, turn - turn % 3 + 3):
            yield message("slip-amount", turn=number), [*before, other, *after]
        yield message("slip-left-out", turn=number), before + after
        yield message("slip-late", turn=number), [*before, *after[:1], turn, *after[1:]]
    yield message("slip-all-reversed"), INVERSE[turns].tolist()
    for other in range(NO_TURN):
        for place in range(len(turns)):
            wrong = [*turns[:place], other, *turns[place + 1 :]]
            yield message("slip-layer", turn=place + 1), wrong
    for other in range(NO_TURN):
        for place in range(len(turns) + 1):
            yield message("slip-extra"), [*turns[:place], other, *turns[place:]]


def _lost_grips(grip: int, turns: Turns) -> Iterator[tuple[Message, Turns, int, Turns]]:
    """Each with the turns before the grip changed, the new grip, and the turns after."""
    for place in range(len(turns)):
        words = message("slip-regripped", turn=place) if place else message("slip-grip")
        for other in range(len(GRIPS)):
            yield words, turns[:place], other, turns[place:]
    for place, turn in enumerate(turns):
        # Turning two layers is turning the opposite face, and then the whole cube.
        rolled = _GRIP_WITH[GRIPS[grip].permutation[_ROLLS[turn]].tobytes()]
        before = [*turns[:place], (turn + 9) % NO_TURN]
        yield message("slip-wide", turn=place + 1), before, rolled, turns[place + 1 :]
