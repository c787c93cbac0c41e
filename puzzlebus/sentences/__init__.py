"""Every note and problem is data: a code, perhaps an option, and values. Its sentence is made here.

The files in `en` have a template for each code. These are Python's format strings, with additions:

    {names}           a list is joined by commas; {names:and}, {names:or}, {names:;} and so on vary that
    {count:#is|are}   the first for 1, and otherwise the second
    {value:?yes|no}   the first if the value is true or not empty, and otherwise the second
    {problem}         a value may itself be a message; {problem:capital} begins it with a capital

A translation is in `puzzlebus.languages`, with the code as its context. After `#` it has as many
forms as its language has.
"""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from numbers import Integral
from string import Formatter
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from puzzlebus import languages
from puzzlebus.languages import Language


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    code: str
    option: str | None = None
    """The option that is at fault, or that would help."""
    values: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_stored_text(cls, given: object) -> object:
        return from_sentence(given).model_dump() if isinstance(given, str) else given

    def __str__(self) -> str:
        return self.in_language(languages.language(languages.ENGLISH))

    def in_language(self, language: Language) -> str:
        template = language.texts.pgettext(self.code, templates()[self.code])
        sentence = _Writer(language).vformat(template, (), self.values)
        if side := self.values.get("picture"):
            return message("of-one-picture", side=side, note=sentence).in_language(language)
        return sentence

    def of_picture(self, side: str) -> Self:
        """For a wall with two."""
        return self.model_copy(update={"values": self.values | {"picture": side}})


def message(code: str, option: str | None = None, /, **values: object) -> Message:
    return Message(code=code, option=option, values={k: _as_data(v) for k, v in values.items()})


def noted(notes: Sequence[Message]) -> dict[str, Any]:
    """A result's `notes` and `coded_notes`, each note once. Nothing, if there are none."""
    by_sentence = {str(note): note for note in notes}
    return {"notes": list(by_sentence), "coded_notes": list(by_sentence.values())} if notes else {}


def from_sentence(sentence: str) -> Message:
    """For a note that was stored as text alone. One that fits no template has the code `text`."""
    side, _, rest = sentence.partition(": ")
    if side in ("Front", "Back"):
        return _matched(rest).of_picture(side.lower())
    return _matched(sentence)


def _matched(sentence: str) -> Message:
    for code, template in templates("notes").items():
        parts = list(Formatter().parse(template))
        pattern = "".join(re.escape(text) + "(.*?)" * bool(name) for text, name, *_ in parts)
        if len(sentence) < 500 and (found := re.fullmatch(pattern, sentence)):
            values = dict(
                zip(filter(None, (part[1] for part in parts)), found.groups(), strict=True)
            )
            if str(note := Message(code=code, values=values)) == sentence:
                return note
    return message("text", text=sentence)


@cache
def templates(topic: str = "") -> dict[str, str]:
    """By their codes: those of one file, or of all."""
    chosen = [file for file in (files(__name__) / "en").iterdir() if file.name.startswith(topic)]
    return {k: v for file in chosen for k, v in tomllib.loads(file.read_text("utf-8")).items()}


def _as_data(value: object) -> object:
    """What JSON and msgpack can both hold."""
    match value:
        case None | bool() | float():
            return value
        case Integral():
            return int(value) if abs(int(value)) < 2**63 else f"{value:,}"
        case Message():
            return value.model_dump()
        case list() | tuple():
            return list(map(_as_data, value))
    return str(value).encode(errors="replace").decode()


class _Writer(Formatter):
    def __init__(self, language: Language) -> None:
        self._language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("#"):
            count = value if isinstance(value, int) else 2
            return format_spec[1:].split("|")[self._language.plural_form(count)]
        if format_spec.startswith("?"):
            first, _, second = format_spec[1:].partition("|")
            return first if value else second
        if value is None:
            return ""
        if isinstance(value, list):
            *most, last = [self.format_field(item, "") for item in value] or [""]
            if format_spec in ("and", "or") and most:
                return f"{', '.join(most)} {format_spec} {last}"
            return f"{format_spec if format_spec in (';', '.') else ','} ".join([*most, last])
        text = Message(**value).in_language(self._language) if isinstance(value, dict) else value
        if isinstance(text, str):
            text = self._language.texts.pgettext("word", text)  # A colour, or a side.
            return text[:1].upper() + text[1:] if format_spec == "capital" else text
        return self._language.format_field(value, format_spec)
