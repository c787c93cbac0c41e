"""A picture on its way from a caller to a job."""

import os
from pathlib import Path
from typing import Any, Protocol

from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import Request

MAX_PICTURE_BYTES, MAX_SVG_BYTES = 64 * 2**20, 8 * 2**20

SAVED_WALLS = "mosaic.json", "stickers.png", "back-stickers.png"
PICTURE_FILES = "picture-exact.png", "picture.jpg"
"""The copies of a wall's picture, the better first. Only transparency or pixel art needs both."""
BACK_PICTURE_FILES = tuple(f"back-{name}" for name in PICTURE_FILES)
COPIES = PICTURE_FILES + BACK_PICTURE_FILES


class Pixels(Protocol):
    """A Pillow image or a NumPy array. To name their classes would load them for every command."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...


Picture = bytes | str | os.PathLike[str] | Pixels


def read(picture: Picture) -> bytes:
    if isinstance(picture, str | os.PathLike):
        path = Path(picture)
        try:
            with path.open("rb") as file:
                picture = file.read(MAX_PICTURE_BYTES + 1)
        except OSError as error:
            raise BadInput("cannot-read", name=path, reason=error.strerror) from None
    elif not isinstance(picture, bytes):
        from puzzlebus import in_memory  # It loads NumPy.

        picture = in_memory.as_png(picture)
    if len(picture) > MAX_PICTURE_BYTES:
        raise TooLarge("picture-too-large")
    return picture


def is_markup(content: bytes) -> bool:
    return _first_character(content) == b"<"


def is_json(content: bytes) -> bool:
    return _first_character(content) == b"{"


def _first_character(text: bytes) -> bytes:
    return text[:200].lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")[:1]


def given(**pictures: Picture | None) -> dict[str, Picture]:
    """With the pictures that lie beside a saved wall, unless others are given in their place."""
    found = {field: picture for field, picture in pictures.items() if picture is not None}
    front = found.get("picture", b"")
    return _beside(Path(front)) | found if isinstance(front, str | os.PathLike) else found


def paths(pictures: dict[str, Picture]) -> tuple[Path, ...]:
    """Those of them that are files, wherever the program's working folder later is."""
    named = (each for each in pictures.values() if isinstance(each, str | os.PathLike))
    return tuple(Path(name).absolute() for name in named)


def _beside(wall: Path) -> dict[str, Picture]:
    if wall.name not in SAVED_WALLS:
        return {}
    sides = [PICTURE_FILES, BACK_PICTURE_FILES][:: -1 if wall.name.startswith("back-") else 1]
    return {
        field: wall.with_name(name)
        for field, names in zip(("original", "original_back"), sides, strict=True)
        for name in reversed(names)
        if wall.with_name(name).is_file()
    }


def attach(request: Request, picture_id: str, field: str = "picture") -> Request:
    if "picture" not in type(request).model_fields:
        raise BadInput("takes-no-picture", kind=request.kind)
    return request.model_copy(update={field: picture_id})
