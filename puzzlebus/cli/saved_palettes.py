"""A builder's own sticker colours, saved under a name."""

import re
from pathlib import Path

import platformdirs

from puzzlebus.cli.text_files import read_text
from puzzlebus.colours import NAMES, PALETTES
from puzzlebus.runtime.problems import BadInput


def _path(name: str) -> Path | None:
    if not re.fullmatch(r"[\w -]{1,60}", name) or name.lower() in PALETTES:
        return None
    return platformdirs.user_config_path("puzzlebus") / "palettes" / f"{name.lower()}.txt"


def resolve(palette: str) -> str:
    """The text of a file or a saved palette. Anything else is for the request to judge."""
    for path in (_path(palette), Path(palette[:200])):
        if path and path.is_file():
            return read_text(str(path))
    return palette


def save(name: str, colours: dict[str, str] | None) -> None:
    path = _path(name)
    if colours is None or path is None:
        raise BadInput("save-palette: give --palette, and a new name of letters and digits")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{NAMES[letter]}={rgb}\n" for letter, rgb in colours.items()))
