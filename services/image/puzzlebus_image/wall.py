"""A wall of cubes: its stickers, their geometry, and the two files that it is saved in."""

import io
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from puzzlebus.colours import letters
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Data
from puzzlebus_image.palette import Bytes, Palette, numbers, spell
from puzzlebus_image.saved_head import read_head

FORMAT, VERSION = "puzzlebus-mosaic", 1
_PNG_KEY = "puzzlebus"

T = TypeVar("T", bound=np.generic)


def cells(plane: NDArray[T]) -> NDArray[T]:
    """A view of [y, x, ...] as [cube down, cube across, y, x, ...]."""
    height, width, *rest = plane.shape
    return plane.reshape(height // 3, 3, width // 3, 3, *rest).swapaxes(1, 2)


def _joined(patterns: Sequence[str], columns: int) -> Bytes:
    """Stickers from the cubes' patterns in building order."""
    cubes = numbers("".join(patterns)).reshape(-1, columns, 3, 3)
    return cubes[::-1].swapaxes(1, 2).reshape(-1, 3 * columns)


class Cube(NamedTuple):
    """A `MosaicCube`, light enough to have 100,000 of. Its fields are the columns of moves.csv."""

    row: int
    column: int
    front: str
    back: str
    hold_front: str
    hold_up: str
    moves: str
    algorithm: str

    @classmethod
    def of(cls, data: Data) -> Self:
        place, hold = (data["row"], data["column"]), (data["hold"]["front"], data["hold"]["up"])
        return cls(*place, data["front"], data["back"], *hold, data["moves"], data["algorithm"])


@dataclass(frozen=True)
class Wall:
    """Building order is row by row from the bottom left. Stickers run from the top left."""

    head: MosaicHead
    front: Bytes
    solutions: Sequence[Data] = ()
    """Each `MosaicCube` as plain data, in building order, once they are solved."""

    @cached_property
    def cubes(self) -> list[Cube]:
        return [Cube.of(solution) for solution in self.solutions]

    @property
    def back(self) -> Bytes:
        """As seen from behind, where the columns reverse."""
        stickers = _joined([cube.back for cube in self.cubes], self.head.columns)
        return stickers.reshape(len(stickers), -1, 3)[:, ::-1].reshape(stickers.shape)

    @property
    def palette(self) -> Palette:
        return Palette(self.head.palette)

    @property
    def total_moves(self) -> int:
        return sum(len(solution["moves"].split()) for solution in self.solutions)

    def patterns(self) -> str:
        """Every cube's front in building order, run together."""
        return spell(cells(self.front)[::-1])

    @classmethod
    def solved(cls, head: MosaicHead, cubes: Sequence[Data]) -> Self:
        front = _joined([cube["front"] for cube in cubes], head.columns)
        return cls(head, front, cubes)

    @classmethod
    def from_result(cls, result: Data) -> Self:
        return cls.solved(MosaicHead.parse(result), result["cubes"])

    def result(self) -> Data:
        """A `MosaicResult` as plain data: models would cost more than solving does."""
        return {**self.head.model_dump(), "total_moves": self.total_moves, "cubes": self.solutions}

    def to_json(self) -> bytes:
        return json.dumps(self.result(), separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        """Its stickers are solved again, so a file that was edited by hand gets the right moves."""
        try:
            document = json.loads(content)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno:,}, column {error.colno:,}"
            raise BadInput(f"the file is broken JSON, or cut short, at {place}") from None
        except (ValueError, RecursionError) as error:
            raise BadInput(f"the file is broken JSON: {error}") from None
        if document.get("format") != FORMAT:
            raise BadInput("the file is JSON, but not a mosaic.json")
        if document.get("version") not in (VERSION, str(VERSION)):
            advice = "upgrade Puzzlebus" if "version" in document else "the file gives no version"
            raise BadInput(f"this release reads mosaic.json version {VERSION}; {advice}")
        head = read_head(document)
        return cls(head, _joined(_fronts(document.get("cubes"), head), head.columns))

    def to_png(self) -> bytes:
        """One pixel a sticker, with the head in a note. It is meant to be edited, so has no options."""
        note, file = PngImagePlugin.PngInfo(), io.BytesIO()
        note.add_itxt(_PNG_KEY, self.head.model_dump_json(exclude={"options"}))
        self.palette.paint(self.front).save(file, "PNG", pnginfo=note)
        return file.getvalue()

    @staticmethod
    def head_in_png(image: Image.Image) -> MosaicHead | None:
        """The note in a stickers.png, unless an editor has since changed the picture's size."""
        try:
            head = read_head(json.loads(image.info.get(_PNG_KEY, "")))
        except (ValueError, TypeError, AttributeError, RecursionError, BadInput):
            return None
        return head if image.size == (3 * head.columns, 3 * head.rows) else None


def _fronts(cubes: object, head: MosaicHead) -> list[str]:
    """In building order, whatever the order of the file."""
    if not isinstance(cubes, list) or len(cubes) != head.columns * head.rows:
        count = len(cubes) if isinstance(cubes, list) else "no"
        raise BadInput(f"mosaic.json has {count} cubes for {head.columns}x{head.rows} places")
    fronts = {}
    for cube in cubes:
        with suppress(TypeError, KeyError, ValueError, OverflowError):  # The place is named below.
            fronts[int(cube["row"]), int(cube["column"])] = letters(cube["front"])
    places = list(product(range(1, head.rows + 1), range(1, head.columns + 1)))
    for row, column in places:
        if len(fronts.get((row, column), "")) != 9:
            raise BadInput(f"mosaic.json has no whole cube at row {row}, column {column}")
    return [fronts[place] for place in places]
