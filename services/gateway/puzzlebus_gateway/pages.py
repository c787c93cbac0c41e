"""The pages. Each has a folder in `web`, with its HTML, its script and any style, named after it."""

import asyncio
import html
import json
from functools import cache, partial
from pathlib import Path
from string import Template
from typing import NamedTuple

from aiohttp import web

from puzzlebus import xmpuzzle
from puzzlebus.colours import NAMES, PALETTES, SHORT_NAMES, SYMBOLS
from puzzlebus.languages import ENGLISH
from puzzlebus.messages.catalogue import CALLS, REQUESTS
from puzzlebus.messages.options import Option, options_of
from puzzlebus.messages.sliding import GOALS
from puzzlebus.messages.walls import MAX_KEPT_CUBES
from puzzlebus.pictures import MAX_PICTURE_BYTES
from puzzlebus.runtime.events import ENDINGS
from puzzlebus.runtime.work import Data
from puzzlebus.schemes import WESTERN
from puzzlebus.shares import HANDLING_TURNS, SECONDS_A_TURN, SLOWEST_SECONDS_A_CUBE
from puzzlebus_gateway import translating

WEB = Path(__file__).parent / "web"


class Page(NamedTuple):
    name: str
    title: str
    in_menu: str = ""
    is_translated: bool = False


PAGES = {
    "/": Page("studio", "Mosaic studio", "Mosaic"),
    "/wall": Page("wall", "Your wall"),
    "/build": Page("build", "Building", is_translated=True),
    "/organise": Page("organise", "Building day", "Walls", is_translated=True),
    "/show": Page("show", "The wall, live", is_translated=True),
    "/pattern": Page("pattern", "One pattern", "Pattern"),
    "/cube": Page("cube", "Solve a cube", "Cube"),
    "/packing": Page("packing", "Packing puzzles", "Packing"),
    "/edges": Page("edges", "Edge matching", "Edges"),
    "/sliding": Page("sliding", "Sliding tiles", "Sliding"),
}
FRAMEABLE = "/show"
"""Trusted sites may put it in a frame. It has no button to trick a visitor into pressing."""
_FAILURE = Page("failure", "That did not work")


def routes() -> list[web.AbstractRouteDef]:
    pages = [web.get(path, partial(_serve, page)) for path, page in PAGES.items()]
    return [*pages, _text("/facts.js", _facts(), "text/javascript"), web.static("/static", WEB)]


def failure(problem_json: str) -> str:
    """For a person who has followed a link, and would be shown JSON."""
    return _spoken(_FAILURE, ENGLISH, problem=html.escape(problem_json))


def _text(path: str, text: str, media_type: str) -> web.RouteDef:
    async def serve(_: web.Request) -> web.Response:
        return web.Response(text=text, content_type=media_type)

    return web.get(path, serve)


async def _serve(page: Page, request: web.Request) -> web.Response:
    text = await asyncio.to_thread(_cached, page, translating.preferred(request))
    return web.Response(
        text=text, content_type="text/html", headers={"Vary": "Accept-Language, Cookie"}
    )


@cache
def _cached(page: Page, preferred: str) -> str:
    return _spoken(page, preferred)


def _spoken(page: Page, preferred: str, **blanks: str) -> str:
    code = preferred if page.is_translated else ENGLISH
    words = translating.for_scripts(code, preferred)
    content = Template(translating.page(framed(page), code))
    return content.substitute(blanks, language=code.replace("_", "-"), words=words)


def framed(page: Page) -> str:
    """In English, with blanks for the language and for its catalogue."""
    links = [
        f'<a href="{path}" aria-current="{"page" if other == page else "false"}">{other.in_menu}</a>'
        for path, other in PAGES.items()
        if other.in_menu
    ]
    stem = f"{page.name}/{page.name}"
    has_style = (WEB / f"{stem}.css").exists()
    return _template("frame").safe_substitute(
        page._asdict(),
        links="".join(links),
        style=f'<link rel="stylesheet" href="/static/{stem}.css">' if has_style else "",
        content=_template(stem).safe_substitute(printing=_template("shared/printing").template),
    )


def _template(stem: str) -> Template:
    return Template((WEB / f"{stem}.html").read_text("utf-8"))


def _for_a_field(option: Option) -> Data:
    """The limits are named as an HTML input's are."""
    limits = {"min": option.least, "max": option.most, "maxLength": option.longest}
    return {
        "usual": option.default,
        "choices": option.choices,
        "limits": {name: limit for name, limit in limits.items() if limit is not None},
    }


def _facts() -> str:
    """A module of the colours, file names and options that the pages share with the services."""
    facts = {
        "NAMES": NAMES,
        "SHORT_NAMES": SHORT_NAMES,
        "SYMBOLS": SYMBOLS,
        "WESTERN": WESTERN,
        "PACE": {
            "secondsATurn": SECONDS_A_TURN,
            "handlingTurns": HANDLING_TURNS,
            "slowestCube": SLOWEST_SECONDS_A_CUBE,
        },
        "MAX_KEPT_CUBES": MAX_KEPT_CUBES,
        "PALETTES": PALETTES,
        "MAX_PICTURE_BYTES": MAX_PICTURE_BYTES,
        "GOALS": GOALS,
        "XMPUZZLE": {"maxUnpacked": xmpuzzle.MAX_UNPACKED, "unneeded": xmpuzzle.UNNEEDED},
        "ENDINGS": ENDINGS,
        "FILES": {kind: model.files + model.extra_files for kind, model in REQUESTS.items()},
        "OPTIONS": {
            kind: {option.name: _for_a_field(option) for option in options_of(model)}
            for kind, model in (REQUESTS | CALLS).items()
        },
    }
    return "".join(f"export const {name} = {json.dumps(fact)};\n" for name, fact in facts.items())
