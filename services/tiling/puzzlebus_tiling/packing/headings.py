"""The line above a piece, `NAME [xCOUNT] [COLOUR]`, and how to tell it from a title or a comment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from puzzlebus_tiling.packing.shapes import COLOURS

FORM = "a name (one word of up to 12 letters), perhaps a count and a colour (L x2 red, or #ff8800)"
_COLOURS = COLOURS | {"gray": COLOURS["grey"]}
ANY_COLOUR = f"#rrggbb, {', '.join(COLOURS)}"
_COLOUR = re.compile("#[0-9a-f]{6}|" + "|".join(_COLOURS), re.IGNORECASE)
_NAME = re.compile(r"\w[\w'+-]{0,11}")
_HEADING = re.compile(
    r"(?:(?:#+|piece) +)??"
    rf"(?P<name>{_NAME.pattern}):?(?:(?P<sign>\W+[x\xd7]?)(?P<count>\d{{1,4}}))?"
    rf"(?:[\s,;]+(?P<colour>{_COLOUR.pattern}))?",
    re.IGNORECASE,
)
_TIMES = re.compile(r"(?<=[\s,;(])(?:[xX\xd7]|(?<![0-9] )[xX\xd7] )([0-9]+)\b")
_WORD_BEFORE_A_NUMBER = re.compile(r"([^\W\d_]+) (#(?=[0-9]{1,3}\b))?(?=[0-9])")


class Heading(NamedTuple):
    name: str
    copies: int
    colour: str
    """As `#rrggbb`, or empty."""
    sign: str
    """What stands between its name and its count, if it has one."""

    @property
    def has_a_bare_count(self) -> bool:
        """As in `Tee 2` or `No. 5`, where the number may be meant as part of the name."""
        return bool(self.sign) and not self.sign.strip(" #.")

    @property
    def is_a_letter(self) -> bool:
        return len(self.name) == 1 and self.name.isalpha()


@dataclass
class Sketch:
    """A piece as it is written, in any form."""

    line: int
    heading: str = ""
    is_set_apart: bool = False
    """An empty line or a rule follows its heading."""
    title: str = ""
    """What stood above it, and was not taken for its heading."""


def read(line: str) -> Heading | None:
    found = _HEADING.fullmatch(line)
    if not found:
        return None
    parts = found.groupdict(default="")
    colour = _COLOURS.get(parts["colour"].lower(), parts["colour"].lower())
    return Heading(parts["name"], int(parts["count"] or 1), colour, parts["sign"])


def of(sketches: Sequence[Sketch]) -> list[Heading | None]:
    """The nameless are P1, P2 and so on. Beside `Piece 1`, `Piece 2` is a name and not two copies."""
    lines = [sketch.heading or f"P{number}" for number, sketch in enumerate(sketches, 1)]
    words = list(map(_word_before_a_number, lines))
    return [
        read(with_its_number(line) if word and words.count(word) > 1 else line)
        for line, word in zip(lines, words, strict=True)
    ]


def _word_before_a_number(line: str) -> str:
    """Its case counts, for `l` may be the mirror image of `L`; but `Piece` is `piece`."""
    found = _WORD_BEFORE_A_NUMBER.match(line)
    word = found[1] if found else ""
    return "piece" if word.lower() == "piece" else word


def with_its_number(line: str) -> str:
    """`Piece 2` as the name `Piece2`."""
    found = _WORD_BEFORE_A_NUMBER.match(line)
    return found[1] + line[found.end() :] if found else line


def is_a_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def is_a_colour(text: str) -> bool:
    return bool(_COLOUR.fullmatch(text))


def hints_at_copies(line: str) -> bool:
    """It has an `x2` somewhere, though it may be no heading. `3 x 3` is a size, and `x1 x2` are axes."""
    counts = _TIMES.findall(line)
    return bool(counts) and "1" not in counts


def is_in_a_comment(line: str) -> bool:
    """`# L` and `# Tee x2` are headings. `# rods` and `# z = 1` are only remarks."""
    heading = read(line) if line.startswith("#") else None
    if not heading:
        return False
    return len(_TIMES.findall(line)) == 1 if heading.sign else heading.is_a_letter


def take_a_title(found: Sequence[Sketch], are_several: bool) -> None:
    """A file's only heading may be its title, if it is set apart and has no count.

    One that could be a name is a title only above several pieces, and never if it is as short as `B4`.
    """
    first, *others = found
    if not first.is_set_apart or any(each.heading for each in others):
        return
    heading = read(first.heading)
    is_its_name = heading and (not are_several or len(heading.name) <= 2 or heading.colour)
    if not is_its_name and not _TIMES.search(first.heading):
        first.title, first.heading = first.heading, ""
