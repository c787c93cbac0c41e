"""Walls that Puzzlebus saved: mosaic.json, and the PNG of one pixel a sticker."""

import io
import json

import numpy as np
from PIL import Image, PngImagePlugin

from puzzlebus.messages._colours import Letters, Palette
from puzzlebus.messages._mosaic import MAX_CUBES
from puzzlebus.messages._pattern import Sides
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data, Model
from puzzlebus_image import palette
from puzzlebus_image.palette import Bytes

VERSION = 1
_PNG_KEY = "puzzlebus"


class Saved(Model):
    """What a saved wall remembers beside its stickers."""

    version: int
    columns: int
    rows: int
    sides: Sides
    palette: Palette
    title: str = ""


class _Cube(Model):
    row: int
    column: int
    front: Letters


class _Cubes(Model):
    cubes: list[_Cube]


def cut(stickers: Bytes) -> str:
    """The wall's patterns in building order, run together."""
    cells = stickers.reshape(len(stickers) // 3, 3, -1, 3)
    return palette.spell(cells[::-1].swapaxes(1, 2))


def join(patterns: str, columns: int) -> Bytes:
    """The stickers that `cut` was given."""
    cells = palette.numbers(patterns).reshape(-1, columns, 3, 3)
    return cells[::-1].swapaxes(1, 2).reshape(-1, 3 * columns)


def side(mosaic: Data, name: str) -> Bytes:
    """The `front` of a result, or its `back` as seen from behind, where the columns reverse."""
    stickers = join("".join(cube[name] for cube in mosaic["cubes"]), mosaic["columns"])
    if name == "front":
        return stickers
    return stickers.reshape(len(stickers), -1, 3)[:, ::-1].reshape(stickers.shape)


def is_json(content: bytes) -> bool:
    return content[:200].lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(b"{")


def from_json(content: bytes) -> tuple[Bytes, Saved]:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the file is broken JSON: {error}") from None
    if document.get("format") != "puzzlebus-mosaic":
        raise BadInput("the file is JSON, but not a mosaic.json")
    if document.get("version") != VERSION:
        raise BadInput(f"this release reads mosaic.json version {VERSION}; upgrade Puzzlebus")
    saved, cubes = Saved.parse(document), _Cubes.parse(document).cubes
    if not (saved.rows > 0 and 0 < len(cubes) == saved.rows * saved.columns <= MAX_CUBES):
        raise BadInput(
            f"mosaic.json has {len(cubes)} cubes for {saved.columns}x{saved.rows} places"
        )
    fronts = {(cube.row - 1, cube.column - 1): cube.front for cube in cubes}
    for row, column in np.ndindex(saved.rows, saved.columns):
        if len(fronts.get((row, column), "")) != 9:
            raise BadInput(f"mosaic.json has no whole cube at row {row + 1}, column {column + 1}")
    return join("".join(fronts[place] for place in sorted(fronts)), saved.columns), saved


def to_png(mosaic: Data) -> bytes:
    note = PngImagePlugin.PngInfo()
    note.add_itxt(_PNG_KEY, Saved.parse(mosaic).model_dump_json())
    file = io.BytesIO()
    palette.Palette(mosaic["palette"]).paint(side(mosaic, "front")).save(file, "PNG", pnginfo=note)
    return file.getvalue()


def from_png(image: Image.Image) -> Saved | None:
    """The note in a stickers.png, unless an editor has since changed the picture's size."""
    try:
        saved = Saved.model_validate_json(image.info.get(_PNG_KEY, ""))
    except ValueError:
        return None
    return saved if image.size == (3 * saved.columns, 3 * saved.rows) else None
