"""Reads a builder's own sticker colours, from an option or from a file as people write it."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from puzzlebus.colours import CLASSIC, NAMES, PALETTES, rgb
from puzzlebus.runtime import plain_text
from puzzlebus.runtime.problems import Invalid

_NAME = "|".join(NAMES.values())
_CHANNELS = r"\b\d{1,3}[ \t,;]+\d{1,3}[ \t,;]+\d{1,3}\b|rgb\([^)]{0,40}\)"
_ENTRY = re.compile(
    rf"""\b({_NAME}|[wyorgb])\b["']?[\s=:,;|]+["']?({_CHANNELS}|[^\s,;|"']+)""", re.IGNORECASE
)
_SHADE_FIRST = re.compile(rf"^ *(#\w+|{_CHANNELS})[ \t=:,;|]+(\w+)[ \r]*$", re.MULTILINE)
_REMARKS = re.compile(
    rf""" (^|(?<=\w\ ))\ {{0,40}}(\#\ |//).*                  # a comment
        | \A(?!.*\b[a-f]{{6}}\b)(?!\w+\ (black|{_NAME})\b)    # a title, in words
          [a-z']+(\ [a-z']+){{2,}}(?=\ ?\r?\n)
        | ={{3,}}                                           # a rule under a title
        | \b(name|title|version)"?\ ?[=:]\ ?("[^"\n]*"|[^,=:\n]*(,|$))  # about the palette
        | \b(r\W{{1,4}}g\W{{1,4}}b|red\W{{1,4}}green\W{{1,4}}blue)\b  # the headings of columns
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SHADE = re.compile(
    rf"""  = | {_CHANNELS}
         | [:,;\t][ "']{{0,3}}(\#\w|[0-9a-f]{{6}}\b)
         | \#[0-9a-f]{{6}}\b | \#(?=\d{{0,2}}[a-f])[0-9a-f]{{3}}\b    # but not "set #123"
         | \b(?=\d{{0,5}}[a-f])(?=[a-f]{{0,5}}\d)[0-9a-f]{{6}}\b  # nor "facade", nor a date
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONE_ENTRY = re.compile(
    rf"\s*(\w+)([ \t]+(#[0-9a-f]{{3}}|[0-9a-f]{{6}})|: ?(black|{_NAME}))\s*", re.IGNORECASE
)
"""Inside a title these words mean nothing, but alone on a line they may be a misspelt entry."""
_READ = "\0"
"""Stands where an entry was."""


def _entries(text: str) -> list[tuple[str, str]]:
    """Titles and headings may stand around them, but no shade that belongs to no cube colour."""
    text = _REMARKS.sub("", text.replace(_READ, " "))
    text = _SHADE_FIRST.sub(r"\2=\1", text)
    for line in _ENTRY.sub(_READ, text).splitlines():
        for place, unread in enumerate(line.split(_READ)):
            _refuse_a_shade_in(unread, follows_an_entry=place > 0)
    return _ENTRY.findall(text)


def _refuse_a_shade_in(unread: str, follows_an_entry: bool) -> None:
    if entry := _LONE_ENTRY.fullmatch(unread):
        raise Invalid("palette-title", problem=_no_colour(entry[1]).fault)
    if not (shade := _SHADE.search(unread)):
        return
    if words_before := re.findall(r"\w+", unread[: shade.start()]):
        raise _no_colour(words_before[-1])
    if not follows_an_entry:  # Or else it is that entry's shade, in another notation.
        raise Invalid("shade-without-name")


def _no_colour(name: object) -> Invalid:
    return Invalid("not-a-colour-name", text=str(name)[:40], names=list(NAMES.values()))


def _letter(name: object) -> str:
    written = str(name).strip().lower()
    if written.upper() not in NAMES and written not in NAMES.values():
        raise _no_colour(name)
    return written[0].upper()


def palette(value: object) -> dict[str, str]:
    """A preset's name, or some colours as a mapping or as text such as `red=#c41e3a`."""
    if isinstance(value, str):
        value = plain_text.checked(value)
        if value.strip().lower() in PALETTES:
            return PALETTES[value.strip().lower()]
    entries = list(value.items()) if isinstance(value, dict) else _entries(str(value))
    if not entries:
        raise Invalid("palette-form", text=str(value)[:40], presets=list(PALETTES))
    given = {_letter(name): rgb(shade) for name, shade in entries}
    if len(given) < len(entries):
        raise Invalid("colour-given-twice")
    colours = CLASSIC | given
    if len(set(colours.values())) < len(colours):
        raise Invalid("same-shades")
    return colours


Palette = Annotated[
    dict[str, str], BeforeValidator(palette, json_schema_input_type=dict[str, str] | str)
]
