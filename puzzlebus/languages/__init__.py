"""The words of the printed files and of the building pages, in the language of their reader.

Each language has a gettext catalogue here, `CODE.po`. Text is written in English where it is used,
inside `_` or `ngettext`, and is looked up in the language that `speaking` has set.
"""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER, ENGLISH = Path(__file__).parent, "en"
CODES = (ENGLISH, *sorted(file.stem for file in FOLDER.glob("*.po")))


class Language(Formatter):
    """It also fills in a template, with numbers as this language writes them."""

    def __init__(self, code: str) -> None:
        self.code, self.texts = code, gettext.NullTranslations()
        self._separators: dict[int, str] = {}
        if code != ENGLISH:  # English does without Babel, which is slow to import.
            from babel import numbers
            from babel.messages.mofile import write_mo

            write_mo(compiled := io.BytesIO(), catalogue(code))
            self.texts = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
            group = numbers.get_group_symbol(code).replace("\u202f", "\xa0")  # Few fonts have it.
            self._separators = str.maketrans({",": group, ".": numbers.get_decimal_symbol(code)})

    def plural_form(self, count: int) -> int:
        return int(getattr(self.texts, "plural", lambda count: count != 1)(count))

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.translate(self._separators) if isinstance(value, int | float) else text


@cache
def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (FOLDER / f"{code}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@cache
def language(code: str) -> Language:
    return Language(code)


def nearest(tag: str) -> str | None:
    """Ours for a tag such as `pt-BR` or `de_DE.UTF-8`, if we have one."""
    written = tag.strip().lower().replace("-", "_").partition(".")[0]
    by_name = {code.lower(): code for code in CODES}
    return by_name.get(written) or by_name.get(written.partition("_")[0])


_spoken = ContextVar("language", default=ENGLISH)


def spoken() -> Language:
    return language(_spoken.get())


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(before)


def _(text: str, /, **values: object) -> str:
    return spoken().format(spoken().texts.gettext(text), **values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    return spoken().format(spoken().texts.ngettext(one, many, count), count=count, **values)


def pgettext(context: str, text: str) -> str:
    return spoken().texts.pgettext(context, text)


def N_(text: str) -> str:
    """Marks a text for the catalogues, where it is too early to translate it."""
    return text
