"""The six cube colours, and the ways that people write them."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator

from puzzlebus.languages import pgettext
from puzzlebus.runtime.problems import Invalid

Colour = Literal["W", "Y", "O", "R", "G", "B"]

NAMES = {"W": "white", "Y": "yellow", "O": "orange", "R": "red", "G": "green", "B": "blue"}
SHORT_NAMES = {"W": "wht", "Y": "yel", "O": "org", "R": "red", "G": "grn", "B": "blu"}
"""For a sticker that is shown beside moves, where R and B are faces."""
SYMBOLS = dict(zip(NAMES, "○★▲♥✚◆", strict=True))
"""In place of letters, for any language and for those who cannot tell the colours apart."""
OPPOSITE = str.maketrans("WYORGB", "YWROBG")

_PRESETS = {
    "classic": "#ffffff #ffd500 #ff5800 #b71234 #009b48 #0046ad",
    "bright": "#ffffff #ffff00 #ff9900 #ff0000 #00ff00 #0000ff",
}
PALETTES = {name: dict(zip(NAMES, rgb.split(), strict=True)) for name, rgb in _PRESETS.items()}
CLASSIC = PALETTES["classic"]


def spoken_name(letter: str) -> str:
    return pgettext("word", NAMES[letter])


def spoken_short_name(letter: str) -> str:
    return pgettext("short name of a colour", SHORT_NAMES[letter])


def spoken_letter(letter: str) -> str:
    return pgettext("letter of a colour", letter)


def letters(text: object) -> str:
    """Colours as letters or names, in any case, with or without separators."""
    if isinstance(text, list):
        text = " ".join(map(str, text))
    if not isinstance(text, str):
        raise Invalid("colours-as-text")
    named = re.sub("|".join(NAMES.values()), lambda name: name[0][0], text.lower())
    found = re.sub(r"[\s,;/|\ufeff-]", "", named).upper()
    if wrong := next((letter for letter in found if letter not in NAMES), None):
        # A word in small letters, such as black, was meant as a name.
        words = (word for word in re.findall(r"[A-Z]?[a-z]{3,20}", text) if wrong in word.upper())
        wrong = next((word for word in words if word.lower() not in NAMES.values()), wrong)
        raise Invalid("not-a-cube-colour", text=wrong)
    return found


def mirror_image(front: str) -> str:
    """The back of a two-sided cube with one picture, as seen from behind."""
    return "".join(front[row : row + 3][::-1] for row in (0, 3, 6)).translate(OPPOSITE)


def rgb(text: object) -> str:
    """A screen colour as #rrggbb."""
    written = str(text).strip().lower()
    by_name = {"black": "#000000"} | {NAMES[letter]: CLASSIC[letter] for letter in NAMES}
    if match := re.fullmatch(r"#?([0-9a-f]{6})", by_name.get(written, written)):
        return f"#{match[1]}"
    if match := re.fullmatch(r"#([0-9a-f]{3})", written):
        return "#" + "".join(2 * digit for digit in match[1])
    channels = re.fullmatch(r"(?:rgb)?\(?(\d{1,3})[\s,;]+(\d{1,3})[\s,;]+(\d{1,3})\)?", written)
    if channels and max(map(int, channels.groups())) < 256:
        return "#" + bytes(map(int, channels.groups())).hex()
    raise Invalid("not-a-colour", text=written[:40])


Letters = Annotated[str, BeforeValidator(letters)]
Rgb = Annotated[str, BeforeValidator(rgb)]
