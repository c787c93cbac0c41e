"""Scrambles as cubers write them: wide moves, slices, rotations, groups and commutators."""

import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from puzzlebus.runtime.problems import BadInput
from puzzlebus_cube.geometry import (
    FACES,
    IDENTITY,
    INVERSE,
    MIDDLE,
    OUTER,
    TURN_NAMES,
    WHOLE,
    WIDE,
    Bytes,
    twist,
)

_MOVES = {
    **{face: (face, OUTER) for face in FACES},
    **{name: (f, WIDE) for f in FACES for name in (f + "w", f + "W", f.lower(), f.lower() + "w")},
    **{name: (face, MIDDLE) for name, face in zip("MESmes", "LDF" * 2, strict=True)},
    **{name: (face, WHOLE) for name, face in zip("xyzXYZ", "RUF" * 2, strict=True)},
}
_PRIMES = "'`i\u2019\u2018\u2032\u00b4\u02bc"
_CLOSERS = {"(": ")", "[": "]"}
_TOKEN = re.compile(
    rf"""(?P<remark> (?://|\#).* | ^[ \t]*(?i:scramble|setup)\ *: | ^[ \t]*\d+[.)] | [.;] )
       | (?P<name> [URFDLB][wW]? | [urfdlb]w? | [MESmesxyzXYZ)\]] )
         (?P<before>[{_PRIMES}]?) (?P<times>[0-9]{{0,4}}) (?P<after>[{_PRIMES}]?)
       | \S""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass
class _Group:
    closer: str
    moves: Bytes = field(default_factory=IDENTITY.copy)
    setup: Bytes | None = None
    """The A of [A, B] or [A: B]."""
    commutes: bool = False

    def whole(self) -> Bytes:
        if self.setup is None:
            return self.moves
        conjugate = self.setup[self.moves][_inverse(self.setup)]
        return conjugate[_inverse(self.moves)] if self.commutes else conjugate


def _inverse(moves: Bytes) -> Bytes:
    return np.argsort(moves).astype(np.uint8)


def _power(moves: Bytes, times: int) -> Bytes:
    """By squaring, since a group may be repeated thousands of times."""
    power = IDENTITY
    for bit in f"{times:b}":
        power = power[power]
        if bit == "1":
            power = power[moves]
    return power


@cache
def _move(name: str) -> Bytes:
    face, layers = _MOVES[name]
    return twist(FACES.index(face), 1, layers)


def undone(scramble: str) -> list[int] | None:
    """The turns that reverse a scramble, if it is written in plain face turns."""
    names = scramble.split()
    if not set(names) <= set(TURN_NAMES):
        return None
    return [int(INVERSE[TURN_NAMES.index(name)]) for name in reversed(names)]


def permutation(scramble: str) -> Bytes:
    groups = [_Group(closer="")]
    for token in _TOKEN.finditer(scramble):
        group, text = groups[-1], token["name"] or token[0]
        if text in _MOVES or text == group.closer:
            moves = _move(text) if text in _MOVES else groups.pop().whole()
            moves = _inverse(moves) if token["before"] or token["after"] else moves
            groups[-1].moves = groups[-1].moves[_power(moves, int(token["times"] or 1))]
        elif text in _CLOSERS:
            groups.append(_Group(_CLOSERS[text]))
        elif text in (",", ":") and group.closer == "]" and group.setup is None:
            groups[-1] = _Group("]", setup=group.moves, commutes=text == ",")
        elif not token["remark"] and text != ",":
            before, after = scramble[: token.start() + 1], scramble[token.start() :]
            word = before.split()[-1][-10:-1] + after.split()[0][:10]
            raise BadInput(
                f"scramble: {word!r} is not a move; write moves such as R U' F2 Rw r M x"
            )
    if len(groups) > 1:
        raise BadInput(f"scramble: a closing {groups[-1].closer!r} is missing")
    return groups[0].moves
