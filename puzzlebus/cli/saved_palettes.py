"""A builder's own sticker colours, saved under a name."""

import re
from itertools import count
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


def check(name: str, colours: dict[str, str] | None) -> None:
    if colours is None or _path(name) is None:
        raise BadInput("palette-name", "save-palette")


def save(name: str, colours: dict[str, str]) -> str:
    """Says what was done. Other colours that had the name are kept, under a numbered one."""
    path, said = _path(name), f"Saved the palette {name!r}."
    assert path
    text = "".join(f"{NAMES[letter]}={rgb}\n" for letter, rgb in colours.items())
    if path.is_file() and path.read_bytes().split() != text.encode().split():
        numbered = (path.with_stem(f"{path.stem[:50]}-{number}") for number in count(1))
        earlier = path.rename(next(other for other in numbered if not other.exists()))
        said += f" The one that had that name is now {earlier.stem!r}."
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return said
