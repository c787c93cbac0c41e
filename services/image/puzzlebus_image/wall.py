"""A wall of cubes: its stickers, its moves, and the two files that it is saved in."""

import hashlib
import io
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from PIL import Image, PngImagePlugin

from puzzlebus.messages.mosaic import MosaicHead, Painted, SideName
from puzzlebus.messages.mosaic_options import OF_A_PICTURE
from puzzlebus.metadata.segments import PNG_NOTE
from puzzlebus.runtime.work import Data
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import Bytes, Palette, numbers, opposites, spell

FORMAT, VERSION = "puzzlebus-mosaic", 2
ANY = 255
"""Stands for the stickers behind a one-sided wall."""


def joined(patterns: Sequence[str], layout: Layout) -> Bytes:
    """Stickers from the cubes' patterns in building order."""
    return layout.joined(numbers("".join(patterns)))


def from_behind(stickers: Bytes) -> Bytes:
    """The cubes' faces in the other order along each row, each face as it is."""
    return stickers.reshape(len(stickers), -1, 3)[:, ::-1].reshape(stickers.shape)


def faces(front: Bytes, back: Bytes | None, sides: int, scheme: str) -> Bytes:
    """[place in the box, side, sticker]. `back` is a picture of its own, seen from behind."""
    if back is None and sides == 2:
        back = opposites(scheme)[front[:, ::-1]]
    behind = np.full_like(front, ANY) if back is None else from_behind(back)
    layout = Layout.holding(*front.shape[::-1])
    return np.stack([layout.faces(front), layout.faces(behind)], axis=1)


def checksum(head: MosaicHead, cube: Data) -> str:
    """Of all that decides whether a cube's moves are the fewest."""
    own = [cube.get(part) for part in ("front", "back", "moves", "algorithm", "start", "optimal")]
    written = json.dumps([head.solver, head.scheme, head.sides, head.pictures, own], sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()[:6]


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

    @property
    def place(self) -> tuple[int, int]:
        return self.row, self.column

    @classmethod
    def from_data(cls, data: Data) -> Self:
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
    placed: Collection[tuple[int, int]] = ()
    """Of a kept wall: the row and column of each cube that is in it already."""

    @cached_property
    def layout(self) -> Layout:
        return Layout.of_wall(self.head)

    @cached_property
    def cubes(self) -> list[Cube]:
        return [Cube.from_data(solution) for solution in self.solutions]

    @property
    def back(self) -> Bytes:
        """As seen from behind."""
        return from_behind(joined([cube.back for cube in self.cubes], self.layout))

    def shown(self, side: SideName) -> Bytes:
        """With `GAP` where there is no cube."""
        if side == "front":
            return self.layout.shown(self.front)
        return self.layout.mirrored.shown(self.back)

    @cached_property
    def old_front(self) -> Bytes | None:
        """The wall whose cubes this one is made of."""
        if self.head.after_wall is None:
            return None
        stickers = joined([cube.old_front for cube in self.cubes], self.layout)
        return self.layout.shown(stickers)

    @property
    def palette(self) -> Palette:
        return Palette(self.head.palette)

    @property
    def total_moves(self) -> int:
        return sum(len(solution["moves"].split()) for solution in self.solutions)

    @classmethod
    def solved(cls, head: MosaicHead, cubes: Sequence[Data]) -> Self:
        front = joined([cube["front"] for cube in cubes], Layout.of_wall(head))
        return cls(head, front, cubes)

    @classmethod
    def from_result(cls, result: Data) -> Self:
        wall = cls.solved(MosaicHead.parse(result), result["cubes"])
        return replace(wall, placed=frozenset(map(tuple, result.get("placed", ()))))

    def result(self) -> Data:
        """A `MosaicResult` as plain data: models would cost more than solving does."""
        return {**self.head.model_dump(), "total_moves": self.total_moves, "cubes": self.solutions}

    def to_json(self) -> bytes:
        return json.dumps(self.result(), separators=(",", ":")).encode()

    def to_png(self, side: SideName = "front") -> bytes:
        """One pixel a sticker, with the head in a note.

        The note has the stickers too, so that any that are painted over count as touch-ups.
        """
        head, shown, other = self.head, self.front, self.back
        if side == "back":
            head, shown, other = turned_round(head), other, shown
        written = head.model_dump(mode="json", exclude={"gave_way", "changed", "checksums"})
        written["front"] = spell(shown)
        if head.pictures == 2:
            written["back"] = spell(other)
        note, file = PngImagePlugin.PngInfo(), io.BytesIO()
        note.add_itxt(PNG_NOTE, json.dumps(written, separators=(",", ":"), ensure_ascii=False))
        picture = self.palette.paint(shown)
        if head.gaps:
            picture.putalpha(Image.fromarray(~Layout.of_wall(head).in_gaps))
        picture.save(file, "PNG", pnginfo=note)
        return file.getvalue()


def turned_round(head: MosaicHead) -> MosaicHead:
    """The head of a wall of two pictures, with its back as the front."""
    front = Painted.from_facts(head)
    back = head.back_painted or Painted(style="exact")
    twins = {name: f"back_{name}" for name in OF_A_PICTURE}
    twins |= {twin: name for name, twin in twins.items()}
    options = {twins.get(name, name): value for name, value in head.options.items()}
    turned: Data = {"back_painted": front, "options": options}
    turned["gaps"] = sorted(Layout.of_wall(head).mirrored.gaps) or None
    return head.model_copy(update=dict(back) | turned)
