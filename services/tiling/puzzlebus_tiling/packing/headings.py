"""The line above a piece, `NAME [xCOUNT] [COLOUR]`, and how to tell it from a title or a comment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from puzzlebus_tiling.packing.shapes import COLOURS

FORM = "a name of up to 12 letters, perhaps a count and a colour (L x2 red)"
_NAME = re.compile(r"\w[\w'+-]{0,11}")
_HEADING = re.compile(
    r"(?:(?:#+|piece) +)??"
    rf"(?P<name>{_NAME.pattern}|\w+):?"  # One that is too long is read too, so as to be refused.
    r"(?:\W+[x\xd7]?(?P<count>\d{1,4}))?"
    rf"(?:[\s,;]+(?P<colour>#[0-9a-f]{{6}}|{'|'.join(COLOURS)}))?",
    re.IGNORECASE,
)
_PLAIN_COUNT = re.compile(r"[\s,;][xX\xd7][0-9]+\b")
_WORD_BEFORE_A_NUMBER = re.compile(r"[^\W\d_]+(?= [0-9])")


class Heading(NamedTuple):
    name: str
    copies: int | None
    colour: str | None

    @property
    def is_a_letter(self) -> bool:
        return len(self.name) == 1 and self.name.isalpha()


@dataclass
class Sketch:
    """A piece as it is written, in any form."""

    line: int
    heading: str = ""
    is_set_apart: bool = False
    """An empty line or a rule stands above its cubes."""
    title: str = ""
    """What stood above it, and was not taken for its heading."""

    @property
    def may_be_under_a_title(self) -> bool:
        """Not so if its name is as short as `L` or `B4`, or comes with a count or a colour."""
        if not (self.heading and self.is_set_apart) or _PLAIN_COUNT.search(self.heading):
            return False
        heading = read(self.heading)
        return not heading or (len(heading.name) > 2 and not heading.colour)


def read(line: str) -> Heading | None:
    found = _HEADING.fullmatch(line)
    if not found:
        return None
    return Heading(found["name"], int(found["count"]) if found["count"] else None, found["colour"])


def of(sketches: Sequence[Sketch]) -> list[Heading | None]:
    """Each one's, unless it is at fault. The nameless are P1, P2 and so on."""
    lines = [sketch.heading or f"P{number}" for number, sketch in enumerate(sketches, 1)]
    found = map(read, _with_numbers_in_names(lines))
    return [each if each and is_a_name(each.name) and each.copies != 0 else None for each in found]


def is_a_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def is_in_a_comment(line: str) -> bool:
    """`# L` and `# Tee x2` are headings. `# rods` and `# z = 1` are only remarks."""
    heading = read(line) if line.startswith("#") else None
    if not heading:
        return False
    return heading.is_a_letter if heading.copies is None else bool(_PLAIN_COUNT.search(line))


def _with_numbers_in_names(lines: list[str]) -> list[str]:
    """Beside `Piece 1`, `Piece 2` is a name and not two copies."""
    words = list(map(_word_before_a_number, lines))
    return [
        line.replace(" ", "", 1) if word and words.count(word) > 1 else line
        for line, word in zip(lines, words, strict=True)
    ]


def _word_before_a_number(line: str) -> str:
    """Its case counts, for `l` may be the mirror image of `L`; but `Piece` is `piece`."""
    found = _WORD_BEFORE_A_NUMBER.match(line)
    word = found[0] if found else ""
    return "piece" if word.lower() == "piece" else word
