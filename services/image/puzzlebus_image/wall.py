"""A wall of cubes: its stickers, their geometry, and the two files that it is saved in."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import PngImagePlugin

from puzzlebus.messages.mosaic import MosaicHead, Painted, Side
from puzzlebus.runtime.work import Data
from puzzlebus_image.palette import Bytes, Palette, numbers, spell

FORMAT, VERSION = "puzzlebus-mosaic", 1
PNG_KEY = "puzzlebus"

T = TypeVar("T", bound=np.generic)


def cells(plane: NDArray[T]) -> NDArray[T]:
    """A view of [y, x, ...] as [cube down, cube across, y, x, ...]."""
    height, width, *rest = plane.shape
    return plane.reshape(height // 3, 3, width // 3, 3, *rest).swapaxes(1, 2)


def joined(patterns: Sequence[str], columns: int) -> Bytes:
    """Stickers from the cubes' patterns in building order."""
    cubes = numbers("".join(patterns)).reshape(-1, columns, 3, 3)
    return cubes[::-1].swapaxes(1, 2).reshape(-1, 3 * columns)


def from_behind(stickers: Bytes) -> Bytes:
    """The cubes' faces in the other order along each row, each face as it is."""
    return stickers.reshape(len(stickers), -1, 3)[:, ::-1].reshape(stickers.shape)


def patterns(stickers: Bytes) -> str:
    """Every cube's face in building order, run together."""
    return spell(cells(stickers)[::-1])


class Cube(NamedTuple):
    """A `MosaicCube`, light enough to have 100,000 of. Its fields are columns of moves.csv."""

    row: int
    column: int
    front: str
    back: str
    hold_front: str
    hold_up: str
    moves: str
    algorithm: str
    old_front: str
    """Empty for a solved cube."""
    builder: int
    """0 unless the wall is shared out."""

    @classmethod
    def of(cls, data: Data) -> Self:
        place, hold = (data["row"], data["column"]), (data["hold"]["front"], data["hold"]["up"])
        faces, old_front = (data["front"], data["back"]), data.get("start", {}).get("front", "")
        moves = data["moves"], data["algorithm"]
        return cls(*place, *faces, *hold, *moves, old_front, data.get("builder", 0))


@dataclass(frozen=True)
class Wall:
    """Building order is row by row from the bottom left. Stickers run from the top left."""

    head: MosaicHead
    front: Bytes
    solutions: Sequence[Data]
    """Each `MosaicCube` as plain data, in building order."""

    @cached_property
    def cubes(self) -> list[Cube]:
        return [Cube.of(solution) for solution in self.solutions]

    @property
    def back(self) -> Bytes:
        """As seen from behind."""
        return from_behind(joined([cube.back for cube in self.cubes], self.head.columns))

    @cached_property
    def old_front(self) -> Bytes | None:
        """The wall whose cubes this one is made of."""
        if self.head.after_wall is None:
            return None
        return joined([cube.old_front for cube in self.cubes], self.head.columns)

    @property
    def palette(self) -> Palette:
        return Palette(self.head.palette)

    @property
    def total_moves(self) -> int:
        return sum(len(solution["moves"].split()) for solution in self.solutions)

    @classmethod
    def solved(cls, head: MosaicHead, cubes: Sequence[Data]) -> Self:
        front = joined([cube["front"] for cube in cubes], head.columns)
        return cls(head, front, cubes)

    @classmethod
    def from_result(cls, result: Data) -> Self:
        return cls.solved(MosaicHead.parse(result), result["cubes"])

    def result(self) -> Data:
        """A `MosaicResult` as plain data: models would cost more than solving does."""
        return {**self.head.model_dump(), "total_moves": self.total_moves, "cubes": self.solutions}

    def to_json(self) -> bytes:
        return json.dumps(self.result(), separators=(",", ":")).encode()

    def to_png(self, side: Side = "front") -> bytes:
        """One pixel a sticker, with the head in a note. It is meant to be edited, so has no options.

        With two pictures, the note has the other side's stickers too.
        """
        head, shown, other = self.head, self.front, self.back
        if side == "back":
            head, shown, other = turned_round(head), other, shown
        written = head.model_dump(mode="json", exclude={"options", "gave_way"})
        if head.pictures == 2:
            written["back"] = spell(other)
        note, file = PngImagePlugin.PngInfo(), io.BytesIO()
        note.add_itxt(PNG_KEY, json.dumps(written, separators=(",", ":"), ensure_ascii=False))
        self.palette.paint(shown).save(file, "PNG", pnginfo=note)
        return file.getvalue()


def turned_round(head: MosaicHead) -> MosaicHead:
    """The head of a wall of two pictures, with its back as the front."""
    front = Painted.of(head)
    back = head.back_painted or Painted(style="exact")
    own = {
        name.removeprefix("back_"): v
        for name, v in head.options.items()
        if name.startswith("back_")
    }
    return head.model_copy(update={**dict(back), "back_painted": front, "options": own})
