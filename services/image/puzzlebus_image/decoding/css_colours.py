"""Rewrites an SVG's colours of newer kinds in plain sRGB. resvg would draw them black."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from puzzlebus.runtime.problems import BadInput

PROPERTIES = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")
MOST_NESTING = 10

_DECLARATION = re.compile(rf"(?<![\w-])({'|'.join(PROPERTIES)})\s*:([^;{{}}!]*)", re.IGNORECASE)
_VARIABLE = re.compile(r"(?<![\w-])(--[\w-]+)\s*:([^;{}!]*)")
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_FUNCTION = re.compile(r"([\w-]+)\((.*)\)", re.DOTALL)
_KNOWN_TO_RESVG = re.compile(r"[^(]*|url\(.*|(rgb|hsl)a?\([\d\s.,%]*,[\d\s.%]*\)", re.DOTALL)


def make_plain(drawing: Element) -> None:
    sheets = [each for each in drawing.iter() if each.tag.rpartition("}")[2] == "style"]
    styles = [each.get("style", "") for each in drawing.iter()]
    colours = _Colours(";".join([*styles, *(sheet.text or "" for sheet in sheets)]))
    for sheet in sheets:
        sheet.text = colours.in_css(sheet.text or "")
    for element in drawing.iter():
        for name, value in element.items():
            if name == "style":
                element.set(name, colours.in_css(value))
            elif name in PROPERTIES:
                element.set(name, colours.plain(value))


class _Colours:
    def __init__(self, all_css: str) -> None:
        self._variables = defaultdict[str, set[str]](set)
        for name, value in _VARIABLE.findall(_COMMENT.sub("", all_css)):
            self._variables[name].add(value.strip())

    def in_css(self, css: str) -> str:
        return _DECLARATION.sub(
            lambda found: f"{found[1]}:{self.plain(found[2])}", _COMMENT.sub("", css)
        )

    def plain(self, written: str) -> str:
        colour = written.strip()
        for _ in range(MOST_NESTING):
            if _KNOWN_TO_RESVG.fullmatch(colour):
                return colour
            if not (meant := self._meant_by(colour)):
                break
            colour = meant
        raise BadInput(
            f"the SVG's colour {written.strip()[:60]!r} cannot be worked out; "
            "save it with plain colours, or as a PNG"
        )

    def _meant_by(self, colour: str) -> str | None:
        if not (function := _FUNCTION.fullmatch(colour)):
            return None
        first, rest = _parted(function[2])
        if function[1].lower() == "light-dark":
            return first
        if function[1].lower() == "var":  # One with several values depends on where it is used.
            values = self._variables.get(first, {rest})
            return min(values) if len(values) == 1 else None
        return _in_srgb(colour)


def _parted(arguments: str) -> tuple[str, str]:
    """At the first comma outside any brackets."""
    depth = 0
    for place, character in enumerate(arguments):
        depth += (character == "(") - (character == ")")
        if character == "," and not depth:
            return arguments[:place].strip(), arguments[place + 1 :].strip()
    return arguments.strip(), ""


def _in_srgb(colour: str) -> str | None:
    from coloraide import Color

    if not (found := Color.match(colour, fullmatch=True)):
        return None
    # Clipped, as browsers do: it keeps the strength of a colour that sRGB cannot show.
    return found.color.convert("srgb").to_string(hex=True, fit="clip")
