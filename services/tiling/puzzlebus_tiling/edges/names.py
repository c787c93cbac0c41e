"""Piece files whose colours are letters or words, such as `XABX` or `grey red blue grey`."""

import re
from collections import Counter, defaultdict
from math import isqrt
from typing import NamedTuple

from puzzlebus.messages.edges import MAX_COLOURS, Match
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_tiling.edges import halves

USUAL_RIMS = ("0", "x", "*", "-", ".", "grey", "gray", "edge", "rim", "border", "a")
"""They settle a tie. The viewer at e2.bucas.name has `a`, but a capital A is just a colour."""
ALPHABET = 26


class _Row(NamedTuple):
    id: str
    colours: list[str]


class Numbered(NamedTuple):
    lines: list[list[str]]
    """Each line's words, with the colours as numbers. The rim is 0."""
    names: list[str] | None = None
    """By number."""
    has_halves: bool = False


def numbered(lines: list[list[str]], match: Match | None) -> Numbered:
    rows = {index: row for index, words in enumerate(lines) if (row := _row(words))}
    in_numbers = sum(len(words) >= 4 and "".join(words).isdigit() for words in lines)
    named = [row for row in rows.values() if not "".join(row.colours).isdigit()]
    are_signed = any(re.fullmatch(r"-\d+", name) for row in named for name in row.colours)
    if len(named) <= max(1, 0 if are_signed else in_numbers):
        if match == "halves":
            raise BadInput("not-halves", "match")
        return Numbered(lines)
    rows = _without_titles(rows, lines)
    used = {name for row in rows.values() for name in row.colours}
    check_count(len(used) - 1)
    pieces = [row.colours for row in rows.values()]
    in_halves = None if match == "colours" else halves.paired(used, is_certain=bool(match))
    if match == "halves" and not in_halves:
        raise BadInput("not-halves", "match")
    if in_halves and not match and min(_misses(pieces).values()) == 0:
        raise BadInput("halves-or-colours", "match")
    if not (names := in_halves):
        rim = _rim(pieces)
        names = [rim, *sorted(used - {rim})]
        if not match:
            _check_case(names)
    numbers = {name: str(number) for number, name in enumerate(names)}
    for index, row in rows.items():
        lines[index] = [*row.id.split(), *map(numbers.__getitem__, row.colours)]
    for index in range(min(rows) + 1, len(lines)):
        if lines[index] and index not in rows:
            found = " ".join(lines[index])[:30]
            raise BadInput("edge-piece-form", line=index + 1, text=found)
    return Numbered(lines, names, has_halves=bool(in_halves))


def check_count(colours: int) -> None:
    if colours > MAX_COLOURS:
        raise TooLarge("too-many-edge-colours", colours=colours, most=MAX_COLOURS)


def _row(words: list[str]) -> _Row | None:
    has_an_id = len(words) in (2, 5) and words[0].isdigit()
    colours = words[has_an_id:]
    if len(colours) == 1 and not (has_an_id and colours[0].isdigit()):
        colours = list(colours[0])
    return _Row(words[0] if has_an_id else "", colours) if len(colours) == 4 else None


def _without_titles(rows: dict[int, _Row], lines: list[list[str]]) -> dict[int, _Row]:
    """A piece's colours are on other pieces too. A title's words are not, or the size follows it."""
    counts = Counter(name for row in rows.values() for name in set(row.colours))
    size_lines = [index for index, words in enumerate(lines[:9]) if _is_a_size(words)]
    for index, row in rows.items():
        is_a_title = index < min(size_lines, default=0) or _is_a_heading(row, counts)
        if not is_a_title:
            return {later: row for later, row in rows.items() if later >= index}
    return rows


def _is_a_size(words: list[str]) -> bool:
    return len(words) <= 2 and bool(re.fullmatch("[0-9]{1,3}( [0-9]{1,3})?", " ".join(words)))


def _is_a_heading(row: _Row, counts: Counter[str]) -> bool:
    names_the_sides = "".join(row.colours).lower() in ("nesw", "nswe")
    return names_the_sides or sum(counts[name] == 1 for name in set(row.colours)) > 2


def _check_case(names: list[str]) -> None:
    folded = Counter(name.lower() for name in names)
    twin, times = folded.most_common(1)[0]
    if times > 1 and len(names) <= ALPHABET:
        raise BadInput("colour-in-both-cases", colour=twin)


def _misses(pieces: list[list[str]]) -> dict[str, int]:
    """How far each colour is from lying as a rectangle's rim does: twice on each corner, and so on."""
    count, tallies = len(pieces), defaultdict[str, Counter[int]](Counter)
    for piece in pieces:
        for name in set(piece):
            tallies[name][piece.count(name)] += 1
    rims = [_tally(side, count // side) for side in range(1, isqrt(count) + 1) if count % side == 0]
    return {
        name: min(((tally - rim) + (rim - tally)).total() for rim in rims)
        for name, tally in tallies.items()
    }


def _rim(pieces: list[list[str]]) -> str:
    misses = _misses(pieces)

    def doubt(name: str) -> tuple[int, int]:
        word = name if name == "A" else name.lower()
        return misses[name], USUAL_RIMS.index(word) if word in USUAL_RIMS else len(USUAL_RIMS)

    likeliest, *others = sorted(sorted(misses), key=doubt)
    if others and doubt(others[0]) == doubt(likeliest):
        raise BadInput("rim-unclear", first=likeliest[:20], second=others[0][:20])
    return likeliest


def _tally(short: int, long: int) -> Counter[int]:
    """How many of a rectangle's pieces have each number of sides on the rim."""
    if short == 1:
        return Counter({4: 1} if long == 1 else {3: 2, 2: long - 2})
    return Counter({2: 4, 1: 2 * (short + long - 4)})
