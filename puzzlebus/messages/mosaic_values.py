"""The values of a mosaic's options, and the ways that people write them."""

import re
import unicodedata
from functools import partial
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from puzzlebus import languages, sizes
from puzzlebus.colours import letters, rgb
from puzzlebus.runtime.problems import Invalid

MAX_CUBES = 100_000
MAX_SEARCHED_CUBES = 10_000
"""With two pictures, or after another wall."""
MAX_EDITS = 100_000
MAX_FOCUS = 16
MAX_INKS = 32
MOST_TURNS = 30
MAX_WORDS, MAX_QR = 200, 300
"""In characters."""
MAX_BLOCK_SIDE = 100
USUAL_CUBE_MM, MAX_CUBE_MM = 56, 1000


def _words(value: object) -> object:
    return re.findall(r"[^\s,;=:]+", value) if isinstance(value, str) else value


def _at_most(limit: int, value: object) -> object:
    if isinstance(value, list | tuple | dict) and len(value) > limit:
        raise Invalid("over-the-limit", count=len(value), most=limit)
    return value


def _edit(value: object) -> object:
    words = _words(value)
    if not isinstance(words, list | tuple) or len(words) != 3:
        raise Invalid("touch-up-form")
    return words[0], words[1], letters(words[2])


def _point(value: object) -> tuple[float, float]:
    words = _words(value)
    try:
        x, y = map(float, words if isinstance(words, list | tuple) else ())
    except (TypeError, ValueError, OverflowError):
        raise Invalid("point-form") from None
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise Invalid("point-form")
    return x, y


def _points(value: object) -> object:
    """One point alone stands for a list of one."""
    is_pair = isinstance(value, list | tuple) and value and isinstance(value[0], int | float)
    return [value] if is_pair or isinstance(value, str) else _at_most(MAX_FOCUS, value)


def inks(value: object) -> dict[str, str]:
    """A mapping, or entries such as `#7a28a0=R`."""
    _at_most(MAX_INKS, value)
    if isinstance(value, dict):
        entries = [f"{ink}={sticker}" for ink, sticker in value.items()]
    else:
        entries = list(map(str, value)) if isinstance(value, list | tuple) else [str(value)]
    chosen: dict[str, str] = {}
    for entry in entries:
        sides = re.split("[=:]", entry)
        if len(sides) != 2 or len(sticker := letters(sides[1])) != 1:
            raise Invalid("ink-form", text=entry[:40])
        if chosen.setdefault(rgb(sides[0]), sticker) != sticker:
            raise Invalid("ink-twice", ink=rgb(sides[0]))
    return chosen


def _rotation(value: object) -> int:
    written = re.fullmatch(r"[+-]?(0|90|180|270|360)(\.0)?", str(value).strip())
    if not written:
        raise Invalid("rotation-form")
    return int(float(written[0])) % 360


def _link(text: str) -> str:
    if not re.fullmatch(r"https?://[!-~]+", text):
        raise Invalid("link-form")
    return text


def _language(value: object) -> str:
    if code := languages.nearest(str(value)):
        return code
    raise Invalid("unknown-language", text=str(value)[:40], known=languages.CODES)


def _lines(text: str) -> str:
    """A typed \\n ends a line too, since a command line has no other way."""
    composed = unicodedata.normalize("NFC", text).replace("\\n", "\n").replace("\ufe0f", "")
    lines = (" ".join(line.split()) for line in composed.lstrip("\ufeff").splitlines())
    if not (words := "\n".join(filter(None, lines))):
        raise Invalid("no-words")
    return words


Words = Annotated[str, Field(max_length=MAX_WORDS), AfterValidator(_lines)]
Caption = Annotated[
    str, Field(max_length=MAX_WORDS), AfterValidator(lambda text: text and _lines(text))
]
Language = Annotated[str, BeforeValidator(_language)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[
    str, BeforeValidator(partial(sizes.of_wall, MAX_CUBES), json_schema_input_type=str | int)
]
Block = Annotated[str, BeforeValidator(partial(sizes.of_block, MAX_BLOCK_SIDE))]
Link = Annotated[str, Field(max_length=300), AfterValidator(_link)]
Crop = Annotated[tuple[Fraction, Fraction, Fraction, Fraction], BeforeValidator(_words)]
Rotation = Annotated[Literal[0, 90, 180, 270], BeforeValidator(_rotation)]
Focus = Annotated[
    list[Annotated[tuple[Fraction, Fraction], BeforeValidator(_point)]], BeforeValidator(_points)
]
Inks = Annotated[
    dict[str, str], BeforeValidator(inks, json_schema_input_type=dict[str, str] | list[str] | str)
]
Thresholds = Annotated[
    list[Annotated[int, Field(ge=0, le=256)]], Field(fail_fast=True), BeforeValidator(_words)
]
_Place = Annotated[int, Field(ge=-(10**9), le=10**9)]
Edit = Annotated[
    tuple[_Place, _Place, Annotated[str, Field(min_length=1, max_length=1)]], BeforeValidator(_edit)
]
Edits = Annotated[
    list[Edit],
    Field(max_length=MAX_EDITS, fail_fast=True),
    BeforeValidator(partial(_at_most, MAX_EDITS)),
]
