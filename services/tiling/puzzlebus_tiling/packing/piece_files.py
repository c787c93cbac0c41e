"""Divides a file into its pieces, by the grammar in docs/packing.md.

    file     titles, and then pieces
    piece    perhaps a heading, and then a drawing or coordinates
    heading  NAME [xCOUNT] [COLOUR]

An empty line, or the next heading, ends a piece. What could be meant in two ways is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from puzzlebus.runtime.problems import BadInput
from puzzlebus_tiling.packing.shapes import COLOURS

MARKS = "*Xx@\u2588\u25a0"
"""Each stands for a cube, as other programs draw them."""
NAME = r"\w[\w'+-]{0,11}"
COLOUR = "#[0-9a-f]{6}|gray|" + "|".join(COLOURS)
SIZE = re.compile(r"(\d{1,9})[\s,;x\xd7]+(\d{1,9})(?:[\s,;x\xd7]+(\d{1,9}))?", re.IGNORECASE)
COMMENT = re.compile(r"(?<!\S)(#+\s|//).*")
NUMBER = re.compile("-?[0-9]{1,18}")

_ROW = re.compile(rf'(?!#+ X\s*$)[{MARKS}.#_\s,;"-]+')
_HEADING = re.compile(
    rf"(?:(?:#+|piece) +)??(?P<name>{NAME}):?"
    rf"(?:(?P<sign>\W+[x\xd7]?)(?P<count>\d{{1,4}}))?(?:[\s,;]+(?P<colour>{COLOUR}))?",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"([^\W\d_]+) #?(?=[0-9]{1,3}\b)")
_COUNT = re.compile(
    r"(?<![\w'] )\b[2-9]x\b|(?<![0-9] )(?<!\w)[xX\xd7] ?(0|[2-9]|\d\d+)\b|\b\dx$|\dx\d+ x\d+$"
)
_REMARK = re.compile(r"\s(//|#+ +[^\W\d]{2}).*")
_TITLE = re.compile(r"([^\W\d_])(?!\1)[^\W\d_]{2}")
"""A title has a real word, unlike a name such as `L` or a row such as `.FFF`."""
_NAMING_COMMENT = re.compile(rf"#+ +\w( +(?i:{COLOUR}))?")
_CUBES = re.compile(
    r"(?:(?P<heading>[^:=]*)[:=]|(?P<name>[Pp]iece \d+(?=[,;\t])|[^\W\d]\w*( x?[0-9]+(?= *[(\[]))?)\b)?"
    r'(?P<cubes>[-0-9\s,;"()\[\]{}]*)'
)
_NEXT_LIST = re.compile(r"(?<=[\])}])\s*[\])}]")


class Line(NamedTuple):
    number: int
    kind: Literal["break", "comment", "words", "size", "row", "cubes"]
    text: str


class Heading(NamedTuple):
    name: str
    copies: int = 1
    colour: str = ""


@dataclass
class Written:
    """A piece as it stands in the file."""

    line: int
    words: str = ""
    body: list[Line] = field(default_factory=list)
    is_set_apart: bool = False
    """An empty line follows its words."""


def trimmed(line: str) -> str:
    """Without what a spreadsheet puts around it."""
    return line.strip(' \t\xa0,;"')


def lines_of(text: str) -> list[Line]:
    numbered = enumerate(re.split(r"\r*\n|\r", text), 1)
    lines = [line for number, written in numbered for line in _classified(number, written)]
    kinds = {line.kind for line in lines if line.text.strip().upper() != "X"}
    has_a_zero = any(line.kind == "size" and "0" in NUMBER.findall(line.text) for line in lines)
    if "row" not in kinds and ("cubes" in kinds or has_a_zero):  # Then no line is a size.
        return [line._replace(kind="cubes") if line.kind == "size" else line for line in lines]
    return [line._replace(kind="words") if line.kind == "cubes" else line for line in lines]


def _classified(number: int, written: str) -> Iterator[Line]:
    if _ROW.fullmatch(row := _REMARK.sub("", written)) and set(row) - set(" \t#"):
        written = row
    whole = trimmed(written)
    text = trimmed(COMMENT.sub("", whole))
    cubes = _CUBES.fullmatch(text)
    if not whole.strip("-="):
        yield Line(number, "break", "")
    elif _ROW.fullmatch(written):
        yield Line(number, "row", "X" if written.strip('"').rstrip(' \t,;"') in "Xx" else written)
    elif not text:  # `# L` and `# Tee x2` name the piece below.
        has_a_count = _COUNT.search(whole) and not re.search(r"\bx1\W+x2\b", whole)  # Or axes.
        is_a_heading = has_a_count or _NAMING_COMMENT.fullmatch(whole)
        yield Line(number, "words" if is_a_heading else "comment", whole)
    elif re.fullmatch(r"(?i)(layer|level) ?\d+:?", text):
        yield Line(number, "break", "")
    elif SIZE.fullmatch(text):
        yield Line(number, "size", text)
    elif cubes and len(NUMBER.findall(cubes["cubes"])) > 1:
        if words := trimmed(cubes["heading"] or cubes["name"] or ""):
            yield Line(number, "words", words)
        for listed in filter(NUMBER.search, _NEXT_LIST.split(cubes["cubes"])):
            yield Line(number, "cubes", listed)
    elif text.strip("[]{}()"):
        yield Line(number, "words", text)


def _is_surely_a_heading(words: str) -> bool:
    """It has a count or a colour, or is too short for a title."""
    found = _HEADING.fullmatch(words)
    return bool(found and (_COUNT.search(words) or found["colour"] or len(found["name"]) <= 2))


def divided(lines: list[Line]) -> list[Written]:
    lines = _single_spaced(_with_x_as_a_name(lines))
    found = list[Written]()
    after_comments = {b.number for a, b in pairwise(lines) if a.kind == "comment"}
    said = [line for line in lines if line.kind != "comment"]
    for above, line in pairwise([Line(0, "break", ""), *said]):
        last = found[-1] if found else None
        if line.kind == "break":
            continue
        if line.kind == "words":
            # A list with a cube on each line may repeat the name on each.
            if not (last and above.kind == "cubes" and last.words == line.text):
                found.append(Written(line.number, line.text))
            continue
        if last and not last.body:
            last.is_set_apart = above.kind == "break"
        elif not last or _begins_a_piece(line, above, last):
            found.append(Written(line.number))
        elif line.number in after_comments and last.body[0].kind != "size":
            raise BadInput("comment-inside-a-piece", line=line.number)
        found[-1].body.append(line)
    return _without_titles(found)


def _with_x_as_a_name(lines: list[Line]) -> list[Line]:
    """In drawings of X, a lone one is a name only where the other pieces have theirs."""
    is_drawn_in_x = any(
        b.kind == "row" and "X" in b.text.upper() and (b.text != "X" or a.kind == "size")
        for a, b in pairwise([Line(0, "break", ""), *lines])
    )
    are_named = any(a.kind == "words" and b.kind in ("row", "size") for a, b in pairwise(lines))
    have_sizes, blank = any(line.kind == "size" for line in lines), Line(0, "break", "")
    named = []
    for above, line, below in zip([blank, *lines], lines, [*lines[1:], blank], strict=False):
        begins = below.kind == "size" if have_sizes else are_named and above.kind == "break"
        is_a_name = line.text == "X" and (begins or not is_drawn_in_x)
        named.append(line._replace(kind="words") if is_a_name else line)
    return named


def _single_spaced(lines: list[Line]) -> list[Line]:
    """An empty line after every line means nothing, so long as headings part the pieces."""
    words = [line.text for line in lines if line.kind == "words"]
    has_headings = len(words) > 2 or any(_is_surely_a_heading(each) for each in words)
    if has_headings and all("break" in (a.kind, b.kind) for a, b in pairwise(lines)):
        return [line for line in lines if line.kind != "break"]
    return lines


def _begins_a_piece(line: Line, above: Line, last: Written) -> bool:
    if line.kind == "row":  # With a size, an empty line may part two layers.
        return above.kind == "break" and last.body[0].kind != "size"
    if line.kind == "size":
        if above.kind == "size" and not re.search("[xX\xd7]", line.text):
            raise BadInput("sizes-or-cubes", line=line.number)
        return True
    are_single = all(len(NUMBER.findall(each.text)) <= 3 for each in (line, last.body[-1]))
    opens_a_list = re.search(r"[\[({]\s*[\[({]", line.text)
    return bool(above.kind == "break" or not are_single or opens_a_list)


def _without_titles(found: list[Written]) -> list[Written]:
    """A title has an empty line or other words below it. It has no count, and no cubes."""
    while found and not found[0].body and _TITLE.search(words := found[0].words):
        if _COUNT.search(words) or re.search(r"[(\[]-?[0-9]+ ?,", words):
            break
        found = found[1:]
    if found and found[0].is_set_apart and not any(each.words for each in found[1:]):
        words = found[0].words
        is_a_lone_name = len(found) == 1 and _HEADING.fullmatch(words)
        if not (is_a_lone_name or _COUNT.search(words) or _is_surely_a_heading(words)):
            found[0].words = ""
    return found


def headings(found: list[Written]) -> list[Heading]:
    """The nameless are P1, P2 and so on. `Piece 2` is a name, and so is `Bar 2` beside `Bar 1`."""
    numbered = [match[1] if (match := _NUMBERED.match(each.words)) else "" for each in found]
    read = []
    for number, (piece, word) in enumerate(zip(found, numbered, strict=True), 1):
        follows_a_name = number > 1 and found[number - 2].words
        if not piece.words and follows_a_name and piece.body[0].kind != "size":
            raise BadInput("more-or-another-piece", line=piece.line)
        if not piece.words and piece.body[0].kind == "row" and found[-1].words:
            raise BadInput("name-all-or-none", line=piece.line)
        is_a_series = word and (word.lower() == "piece" or numbered.count(word) > 1)
        words = _NUMBERED.sub(r"\1", piece.words, 1) if is_a_series else piece.words
        read.append(heading(words or f"P{number}", piece.line))
    return read


def heading(words: str, line: int) -> Heading:
    found = _HEADING.fullmatch(words)
    if not found or (copies := int(found["count"] or 1)) == 0:
        raise BadInput("heading-form", line=line, text=words[:30])
    if copies > 1 and not found["sign"].strip(" #."):
        raise BadInput("count-or-name", line=line, name=found["name"], number=copies)
    if glued := re.fullmatch(r"(\w*[A-Z0-9]|)x([2-9]|\d\d+)", found["name"]):
        raise BadInput("count-without-a-space", line=line, name=glued[1] or "L", number=glued[2])
    colour = (found["colour"] or "").lower().replace("gray", "grey")
    return Heading(found["name"], copies, COLOURS.get(colour, colour))
