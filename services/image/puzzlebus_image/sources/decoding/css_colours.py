"""Rewrites an SVG's colours of newer kinds in plain sRGB. resvg would draw them black."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

PROPERTIES = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")
MOST_NESTING = 10

_DECLARATION = re.compile(
    rf"(?<![\w.#-])({'|'.join(PROPERTIES)})\s*:([^;{{}}!]*+)(?!{{)", re.IGNORECASE
)
_DARK_THEME = re.compile(r"prefers-color-scheme:\s*dark[^{]*+\{(?:[^{}]*+\{[^{}]*+\})*+")
_VARIABLE = re.compile(r"(?<![\w-])(--[\w-]+)\s*:([^;{}!]*)")
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_FUNCTION = re.compile(r"([\w-]+)\((.*)\)", re.DOTALL)
_KNOWN_TO_RESVG = re.compile(r"[^(]*|url\(.*|(rgb|hsl)a?\([\d\s.,%]*,[\d\s.%]*\)", re.DOTALL)


def make_plain(drawing: Element, stand_in: str) -> list[str]:
    """Returns the colours that cannot be worked out and have no fallback. They become `stand_in`."""
    sheets = [each for each in drawing.iter() if each.tag.rpartition("}")[2] == "style"]
    styles = [each.get("style", "") for each in drawing.iter()]
    colours = _Colours(";".join([*styles, *(sheet.text or "" for sheet in sheets)]), stand_in)
    for sheet in sheets:
        rules = _COMMENT.sub("", sheet.text or "").split("}")
        sheet.text = "}".join(colours.in_rule(rule, {}) for rule in rules)
    for element in drawing.iter():
        for name in element.attrib.keys() & PROPERTIES:
            element.set(name, colours.plain(element.attrib[name]))
        if style := element.get("style"):
            element.set("style", colours.in_rule(_COMMENT.sub("", style), dict(element.attrib)))
    return colours.unknown


class _Colours:
    def __init__(self, all_css: str, stand_in: str) -> None:
        self._stand_in, self.unknown = stand_in, list[str]()
        self._variables = defaultdict[str, set[str]](set)
        for name, value in _VARIABLE.findall(_DARK_THEME.sub("", _COMMENT.sub("", all_css))):
            self._variables[name].add(value.strip())

    def in_rule(self, css: str, fallbacks: dict[str, str]) -> str:
        """Each declaration is the fallback for the next of its property."""

        def declared(found: re.Match[str]) -> str:
            fallbacks[found[1]] = self.plain(found[2], fallbacks.get(found[1]))
            return f"{found[1]}:{fallbacks[found[1]]}"

        return _DECLARATION.sub(declared, css)

    def plain(self, written: str, fallback: str | None = None) -> str:
        colour = written.partition("icc-color(")[0].strip()
        for _ in range(MOST_NESTING):
            if _KNOWN_TO_RESVG.fullmatch(colour):
                return colour
            if not (meant := self._meant_by(colour)):
                break
            colour = meant
        if not fallback:
            self.unknown.append(written.strip())
        return fallback or self._stand_in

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
