"""The building pages in their visitor's language, and the problems that those pages show."""

import html
import json
import re
from functools import cache

from aiohttp import web

from puzzlebus import languages
from puzzlebus.runtime.problems import Problem
from puzzlebus.runtime.work import Data

HEADER = "Puzzlebus-Language"
"""A translated page sends it. `Accept-Language` would also translate for the English pages."""
TEXT_IN_HTML = re.compile(
    r'(?<=>)[^<>$]*[A-Za-z]{2}[^<>$]*(?=<(?!/code))|(?:(?<=label=")|(?<=alt="))[^"]+'
)
COUNTS_WITH_A_FORM = 200
"""A larger count has the plural form of 100 plus its last two digits."""


def preferred(request: web.Request) -> str:
    """The link's choice, or else the switch's, or else the browser's, which lists its best first."""
    accepted = [
        tag.partition(";")[0] for tag in request.headers.get("Accept-Language", "").split(",")
    ]
    wishes = request.query.get("lang", ""), request.cookies.get("puzzlebus-language", ""), *accepted
    return next(filter(None, map(languages.nearest, wishes)), languages.ENGLISH)


def asked_for(request: web.Request) -> languages.Language:
    return languages.language(
        languages.nearest(request.headers.get(HEADER, "")) or languages.ENGLISH
    )


def page(content: str, code: str) -> str:
    def translated(found: re.Match[str]) -> str:
        text = found[0].strip()
        other = languages.language(code).texts.gettext(text)
        return found[0] if other == text else found[0].replace(text, html.escape(other))

    return TEXT_IN_HTML.sub(translated, content)


def problem(english: Problem, request: web.Request) -> Problem:
    if (language := asked_for(request)).code == languages.ENGLISH:
        return english
    faults = [
        fault.model_dump() | {"reason": fault.in_language(language)} for fault in english.faults
    ]
    return Problem.from_details(english.details() | {"faults": faults})


def for_scripts(code: str, preferred_code: str) -> str:
    """What `shared/language.js` reads, as JSON that can stand inside a page."""
    language, texts = languages.language(code), {}
    for entry in languages.catalogue(code) if code != languages.ENGLISH else ():
        english = entry.id if isinstance(entry.id, str) else entry.id[0]
        if english and not entry.fuzzy:
            texts[f"{entry.context}|{english}" if entry.context else english] = entry.string
    words: Data = {"code": code, "preferred": preferred_code, "names": _names(), "texts": texts}
    words["forms"] = [language.plural_form(count) for count in range(COUNTS_WITH_A_FORM)]
    return json.dumps(words, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


@cache
def _names() -> dict[str, str]:
    """Each language's own name for itself."""
    from babel import Locale

    return {
        code: (Locale.parse(code).display_name or code).capitalize() for code in languages.CODES
    }
