"""Scrambles as cubers write them and programs print them.

Moves are face turns, wide moves, slices and rotations. Brackets make these:

(A)3, (A)x3, (A)*3   A A A, as is (A) 3x
[A, B]               A B A' B'
[A: B]               A B A'
[A: B, C]            [A: [B, C]]
[A/B]                A B A2 B' A
[A, B, C]            A B C, as is any list whose items are in quotes
"""

import re
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from puzzlebus.geometry import (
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
from puzzlebus.runtime.problems import BadInput
from puzzlebus.sentences import Message, message

_MOVES = {
    **{face: (face, OUTER) for face in FACES},
    **{name: (f, WIDE) for f in FACES for name in (f + "w", f + "W", f.lower(), f.lower() + "w")},
    **{name: (face, MIDDLE) for name, face in zip("MESmes", "LDF" * 2, strict=True)},
    **{name: (face, WHOLE) for name, face in zip("xyzXYZ", "RUF" * 2, strict=True)},
}
_LOOKALIKES = {
    "'": "`\u2019\u2018\u2032\u00b4\u02bc",
    '"': "\u201c\u201d",
    "-": "\u2212\u2013\u207b",
    "*": "\u00d7",
    " ": "_\u200b",
    **dict(zip("123", "\u00b9\u00b2\u00b3", strict=True)),
}
_AS_TYPED = {ord(sign): plain for plain, signs in _LOOKALIKES.items() for sign in signs}
_CLOSERS = {"(": ")", "[": "]"}
_COMMENT = re.compile(r"(//|#).*|/\*[\s\S]*?(\*/|\Z)")
_QUOTED_ITEM = re.compile(
    r"""(?: ^ | (?<=[\[(,]) ) [ \t]*
        (?: " ([^,"]*) " | ' ((?: [^,"\n(\[] | [(\[](?![ \t]*') )*?) ' )  # A prime may be inside.
        (?: ([\s\])]*) , | (?=\s*[\])] | [ \t\r]*$) )  # The comma may follow an inner list.
    """,
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""(?P<remark> ^[ \t]*(?i:scramble|setup)\ *: | [.;]
                  | ^[ \t]*\d+[.)] (?:\ +[\d:]+\.\d+\+?)?  # A timer's list has a number and a time.
                  | \( (?:\ ?\d+\ ?(?i:[fqs]|[hqs]tm|moves?|turns?)\*?,?)+ \ ?\) )
      | (?P<name> [URFDLB][wW]? | [urfdlb]w? | [MESmesxyzXYZ)\]] )
        (?: (?<=[)\]]) (?P<repeats> [xX][0-9]{1,4} | \ +[xX]\ ?(?=[4-9]|[1-9][0-9])[0-9]{1,4}
                                  | \ +[0-9]{1,4}[xX] ) (?![0-9'i-])
          | (?P<amount> \^?['i-][0-9]{0,4} | \^?[0-9]{1,4}['i-]? | \+ )? )
        (?: \ *\*\ *(?P<factor>[0-9]{1,4}) )?
      | \S""",
    re.VERBOSE | re.MULTILINE,
)
_ROTATION_OR_REPEAT = re.compile(r"([ \t]*\(?)([xX][23])(?![0-9'i-])")
_BARE_X = re.compile(r"[xX](?![0-9'i-])")


class Scramble(NamedTuple):
    permutation: Bytes
    notes: list[Message]
    """How it was read, wherever it could have been meant in another way."""


@dataclass
class _Group:
    closer: str
    start: int = 0
    items: list[Bytes] = field(default_factory=lambda: [IDENTITY])
    marks: str = ""
    """What stands between the items."""

    def whole(self) -> Bytes:
        first, *rest = self.items
        if self.is_a_list:
            return _in_turn(*self.items)
        match self.marks:
            case ",":
                return _commutator(first, *rest)
            case "/":
                return _in_turn(first, rest[0], first, first, _inverse(rest[0]), first)
            case ":":
                return _in_turn(first, rest[0], _inverse(first))
            case ":,":
                return _in_turn(first, _commutator(*rest), _inverse(first))
        raise BadInput("marks-clash", marks=list(self.marks[:3]))

    @property
    def is_a_list(self) -> bool:
        return self.marks != "," and not self.marks.strip(",")


def _in_turn(*moves: Bytes) -> Bytes:
    return reduce(lambda before, move: before[move], moves)


def _inverse(moves: Bytes) -> Bytes:
    return np.argsort(moves).astype(np.uint8)


def _commutator(first: Bytes, second: Bytes) -> Bytes:
    return _in_turn(first, second, _inverse(first), _inverse(second))


def _power(moves: Bytes, times: int) -> Bytes:
    """By squaring, since a group may be repeated thousands of times."""
    power, moves = IDENTITY, _inverse(moves) if times < 0 else moves
    for bit in f"{abs(times):b}":
        power = power[power]
        if bit == "1":
            power = power[moves]
    return power


@cache
def _move(name: str) -> Bytes:
    face, layers = _MOVES[name]
    return twist(FACES.index(face), 1, layers)


def _times(token: re.Match[str]) -> int:
    """Negative for the inverse."""
    amount = token["repeats"] or token["amount"] or ""
    sign = -1 if re.search("['i-]", amount) else 1
    return sign * int(amount.strip("^+'i-xX ") or 1) * int(token["factor"] or 1)


def undone(scramble: str) -> list[int] | None:
    """The turns that reverse a scramble, if it is written in plain face turns."""
    names = scramble.split()
    if not set(names) <= set(TURN_NAMES):
        return None
    return [int(INVERSE[TURN_NAMES.index(name)]) for name in reversed(names)]


def permutation(scramble: str) -> Bytes:
    return read(scramble).permutation


def read(scramble: str) -> Scramble:
    try:
        return _read(unquoted(scramble))
    except BadInput as fault:
        raise fault.about("scramble") from None


def unquoted(scramble: str) -> str:
    """Items in quotes are a program's list, so its commas make no commutator."""
    uncommented = _COMMENT.sub(" ", scramble).translate(_AS_TYPED).replace("\\'", "'")
    return _QUOTED_ITEM.sub(r" \1\2 \3 ", uncommented)


def _read(text: str) -> Scramble:
    groups, names, notes = [_Group(closer="")], set[str](), dict[str, Message]()
    for token in _TOKEN.finditer(text):
        group, word = groups[-1], token["name"] or token[0]
        if word in _MOVES or word == group.closer:
            moves = _move(word) if word in _MOVES else groups.pop().whole()
            groups[-1].items[-1] = _in_turn(groups[-1].items[-1], _power(moves, _times(token)))
            names.add(word)
            notes = _doubts(token, group) | notes
        elif word in _CLOSERS:
            groups.append(_Group(_CLOSERS[word], token.start()))
        elif word in (",", ":", "/") and group.closer == "]":
            group.items.append(IDENTITY)
            group.marks += word
        elif not token["remark"] and word != ",":
            before, after = text[: token.start() + 1], text[token.start() :]
            around = before.split()[-1][-10:-1] + after.split()[0][:20]
            raise BadInput("not-a-move", text=around)
    if len(groups) > 1:
        raise BadInput("bracket-missing", bracket=groups[-1].closer)
    if names & set(FACES.lower()) and not any(name[0] in FACES for name in names):
        notes["case"] = message("small-letters")
    return Scramble(groups[0].whole(), sorted(notes.values(), key=str))


def _doubts(token: re.Match[str], group: _Group) -> dict[str, Message]:
    """Notes on a move, or on the group that the token closes, each under its kind."""
    text, move, notes = token.string, token[0], {}
    if move.endswith("-") and text[token.end() : token.end() + 1].isalpha():
        notes["dash"] = message("dash-as-prime", move=move)
    if re.fullmatch("[xX]([3-9]|[1-9][0-9]+)", move):
        notes["rotation"] = message("lone-rotation", move=move)
    if token["name"] != group.closer:
        return notes
    if token["repeats"]:
        notes["repeat"] = message("repeat-after-bracket", repeat=token["repeats"].strip())
    elif rotation := _ROTATION_OR_REPEAT.match(text, token.end()):
        gap, name = rotation.groups()
        after = message("rotation-after-bracket", move=name, before="" if gap else move)
        notes["rotation"] = message("rotation-in-brackets", move=name) if "(" in gap else after
    elif move[-1].isdigit() and _BARE_X.match(text, token.end()):
        notes["rotation"] = message("rotation-after-repeat", before=move)
    written = " ".join(text[group.start : min(token.start() + 1, group.start + 40)].split())
    if pair := re.fullmatch(r"\[ ?([^ ,]+) ?, ?([^ ,]+) ?\]", written):
        notes["pair"] = message("pair-as-commutator", text=written, first=pair[1], second=pair[2])
    elif group.is_a_list and group.marks:
        notes["list"] = message("commas-as-list")
    elif group.marks == ":,":
        notes["nested"] = message("nested-commutator")
    return notes
