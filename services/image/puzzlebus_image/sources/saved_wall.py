"""Reads a mosaic.json, or the note in a stickers.png.

Only the faces must be right. Moves are replayed before they are trusted, so a file that was edited
by hand gets the right ones.
"""

import json
from contextlib import suppress
from typing import NamedTuple

from PIL import Image

from puzzlebus.colours import letters
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.metadata.segments import PNG_NOTE
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data
from puzzlebus_image import wall
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import Bytes, numbers
from puzzlebus_image.sources.saved_head import read_head

MAX_ALGORITHM = 400
"""In characters. We write at most a quarter of that."""


class SavedCube(NamedTuple):
    """What the file lacks is None."""

    front: str
    back: str | None
    algorithm: str | None
    moves: str | None
    """After the rotations that give their grip."""
    old_front: str | None
    old_algorithm: str | None
    is_proven: bool
    """Whether its moves are still those that a search found to be the fewest."""


class SavedWall(NamedTuple):
    head: MosaicHead
    cubes: list[SavedCube]
    """In building order."""

    @property
    def layout(self) -> Layout:
        return Layout.of_wall(self.head)

    @property
    def front(self) -> Bytes:
        return wall.joined([cube.front for cube in self.cubes], self.layout)

    @property
    def back(self) -> Bytes | None:
        """As seen from behind, if it is a picture of its own."""
        return self.behind if self.head.pictures == 2 else None

    @property
    def behind(self) -> Bytes | None:
        """Whatever the file says is there, even by chance."""
        backs = [cube.back or "" for cube in self.cubes]
        if not all(backs):
            return None
        return wall.from_behind(wall.joined(backs, self.layout))


def from_json(content: bytes) -> SavedWall:
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        raise BadInput("json-cut-short", line=error.lineno, column=error.colno) from None
    except (ValueError, RecursionError) as error:
        raise BadInput("broken-json", error=error) from None
    if document.get("format") != wall.FORMAT:
        raise BadInput("not-a-mosaic")
    if document.get("version") not in (1, 2, "1", "2"):
        raise BadInput("saved-version", version=wall.VERSION, has_one="version" in document)
    head = read_head(document)
    checksums = set(str(document.get("checksums", "")).split())
    return SavedWall(head, _cubes(document.get("cubes"), head, checksums))


class PngNote(NamedTuple):
    head: MosaicHead
    front: Bytes | None
    """As it was saved. Release 1.0 did not note it."""
    back: Bytes | None


def in_png(image: Image.Image) -> PngNote | None:
    """None too if an editor has since changed the picture's size."""
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, BadInput):
        note = json.loads(image.info.get(PNG_NOTE, ""))
        head = read_head(note)

        def stickers(side: str) -> Bytes:
            return numbers(letters(note[side])).reshape(image.height, image.width)

        if image.size == Layout.of_wall(head).stickers:
            front = stickers("front") if "front" in note else None
            return PngNote(head, front, stickers("back") if head.pictures == 2 else None)
    return None


def _cubes(cubes: object, head: MosaicHead, checksums: set[str]) -> list[SavedCube]:
    """In building order, whatever the order of the file."""
    layout = Layout.of_wall(head)
    if not isinstance(cubes, list) or len(cubes) != layout.cubes:
        count = len(cubes) if isinstance(cubes, list) else 0
        raise BadInput("saved-cube-count", count=count, layout=str(layout))
    found = {}
    for cube in cubes:
        with suppress(TypeError, KeyError, ValueError, OverflowError):  # The place is named below.
            found[int(cube["row"]), int(cube["column"])] = _cube(cube, head, checksums)
    for row, column in layout.places:
        if (row, column) not in found:
            raise BadInput("saved-cube-missing", row=row, column=column)
    return [found[place] for place in layout.places]


def _cube(cube: Data, head: MosaicHead, checksums: set[str]) -> SavedCube:
    front, back = _face(cube["front"]), None
    if head.pictures == 2:
        back = _face(cube["back"])
    elif head.sides == 1:
        with suppress(KeyError, ValueError):
            back = _face(cube["back"])
    algorithm, moves = _moves(cube.get("algorithm")), _moves(cube.get("moves"))
    if moves is not None:
        rotations = [move for move in (algorithm or "").split() if move[0] in "xyz"]
        moves = " ".join([*rotations, moves]).strip()
    is_proven = bool(checksums) and "optimal" not in cube and wall.checksum(head, cube) in checksums
    if head.after_wall is None:
        return SavedCube(front, back, algorithm, moves, None, None, is_proven)
    start = _face(cube["start"]["front"]), _moves(cube["start"]["algorithm"])
    return SavedCube(front, back, algorithm, moves, *start, is_proven)


def _face(written: object) -> str:
    if len(face := letters(written)) != 9:
        raise ValueError("a face has 9 stickers")
    return face


def _moves(written: object) -> str | None:
    is_plain = isinstance(written, str) and written.isascii() and len(written) <= MAX_ALGORITHM
    return str(written) if is_plain else None
