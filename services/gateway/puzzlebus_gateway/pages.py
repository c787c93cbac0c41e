"""The pages. Each has a folder in `web`, with its HTML, its script and any style, named after it."""

import html
import json
from pathlib import Path
from string import Template
from typing import NamedTuple

from aiohttp import web

from puzzlebus import xmpuzzle
from puzzlebus.colours import NAMES, PALETTES, SHORT_NAMES
from puzzlebus.messages.catalogue import CALLS, REQUESTS
from puzzlebus.messages.options import Option, options_of
from puzzlebus.messages.sliding import GOALS
from puzzlebus.messages.walls import MAX_KEPT_CUBES
from puzzlebus.pictures import MAX_PICTURE_BYTES
from puzzlebus.runtime.events import ENDINGS
from puzzlebus.runtime.work import Data
from puzzlebus.schemes import WESTERN
from puzzlebus.shares import HANDLING_TURNS, SECONDS_A_TURN

WEB = Path(__file__).parent / "web"


class Page(NamedTuple):
    name: str
    title: str
    in_menu: str = ""


PAGES = {
    "/": Page("studio", "Mosaic studio", "Mosaic"),
    "/wall": Page("wall", "Your wall"),
    "/build": Page("build", "Building"),
    "/organise": Page("organise", "Building day", "Walls"),
    "/show": Page("show", "The wall, live"),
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
    pages = [_text(path, _framed(page), "text/html") for path, page in PAGES.items()]
    return [*pages, _text("/facts.js", _facts(), "text/javascript"), web.static("/static", WEB)]


def failure(problem_json: str) -> str:
    """For a person who has followed a link, and would be shown JSON."""
    return _framed(_FAILURE, problem=html.escape(problem_json))


def _text(path: str, text: str, media_type: str) -> web.RouteDef:
    async def serve(_: web.Request) -> web.Response:
        return web.Response(text=text, content_type=media_type)

    return web.get(path, serve)


def _framed(page: Page, **blanks: str) -> str:
    links = [
        f'<a href="{path}" aria-current="{"page" if other == page else "false"}">{other.in_menu}</a>'
        for path, other in PAGES.items()
        if other.in_menu
    ]
    stem = f"{page.name}/{page.name}"
    has_style = (WEB / f"{stem}.css").exists()
    return _template("frame").substitute(
        page._asdict(),
        links="".join(links),
        style=f'<link rel="stylesheet" href="/static/{stem}.css">' if has_style else "",
        content=_template(stem).substitute(blanks),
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
        "WESTERN": WESTERN,
        "PACE": {"secondsATurn": SECONDS_A_TURN, "handlingTurns": HANDLING_TURNS},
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
