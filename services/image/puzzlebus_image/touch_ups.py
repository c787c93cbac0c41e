"""Stickers that the user has placed by hand.

Those of a saved wall belong to its picture, so they follow that to another size, crop or turn.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from puzzlebus.messages.mosaic import MosaicHead, Sheet
from puzzlebus.messages.mosaic_values import Edit
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image import framing
from puzzlebus_image.framing import Box
from puzzlebus_image.palette import LETTERS, Bytes
from puzzlebus_image.planes import Mask

UNTOUCHED = 255
LEFT_OUT = "Touch-ups that are now outside the wall were left out: {:,}."


class Placed(Protocol):
    """A wall, and where its picture is on it."""

    @property
    def columns(self) -> int: ...
    @property
    def rows(self) -> int: ...
    @property
    def crop(self) -> tuple[float, float, float, float] | None: ...
    @property
    def covers(self) -> tuple[int, int, int, int] | None: ...


def apply(stickers: Bytes, edits: Sequence[Edit], option: str = "edits") -> Mask:
    """Changes the stickers, and returns where."""
    height, width = stickers.shape
    touched = np.zeros(stickers.shape, np.bool_)
    for column, row, colour in edits:
        if not (1 <= column <= width and 1 <= row <= height):
            raise BadInput(
                f"{option}: {column},{row} is outside the wall's {width}x{height} stickers"
            )
        stickers[height - row, column - 1] = LETTERS.index(colour)
        touched[height - row, column - 1] = True
    return touched


def extent(wall: Placed) -> Box:
    """Of the whole wall, in fractions of its picture. A border lies beyond them."""
    size = 3 * np.array([wall.columns, wall.rows])
    corner, span = np.reshape(wall.crop or (0, 0, 1, 1), (2, 2))
    margins, inner = np.reshape(wall.covers or (0, 0, *size), (2, 2))
    left, top = corner - margins * span / inner
    width, height = size * span / inner
    return left, top, left + width, top + height


def _counterparts(count: int, box: Box, others: int, other: Box, axis: int) -> NDArray[np.intp]:
    """For each sticker along one axis of a box, the one under its middle in another box, or -1."""
    middles = box[axis] + (np.arange(count) + 0.5) / count * framing.span(box)[axis]
    found = np.floor((middles - other[axis]) / framing.span(other)[axis] * others).astype(np.intp)
    return np.where((found >= 0) & (found < others), found, -1)


class Layer(NamedTuple):
    """Some of a wall's stickers, and where that wall lies on the picture."""

    stickers: Bytes
    """UNTOUCHED for the rest."""
    extent: Box = framing.WHOLE

    @classmethod
    def of(cls, stickers: Bytes, where: Mask) -> Self:
        return cls(np.where(where, stickers, np.uint8(UNTOUCHED)))

    @classmethod
    def from_sheet(cls, sheet: Sheet, rotate: int) -> "Layer":
        stickers = np.full((3 * sheet.rows, 3 * sheet.columns), UNTOUCHED, np.uint8)
        apply(stickers, sheet.edits, "sheets")
        return cls(stickers, sheet.extent).turned(rotate - sheet.rotate)

    def as_sheet(self, rotate: int) -> Sheet:
        rows, columns = (side // 3 for side in self.stickers.shape)
        facts = {"columns": columns, "rows": rows, "rotate": rotate, "extent": self.extent}
        return Sheet.parse(facts | {"edits": self.edits})

    def fits(self, wall: Placed) -> bool:
        has_its_size = self.stickers.shape == (3 * wall.rows, 3 * wall.columns)
        return has_its_size and np.allclose(self.extent, extent(wall))

    @property
    def mask(self) -> Mask:
        return np.asarray(self.stickers != UNTOUCHED)

    def turned(self, degrees: int) -> "Layer":
        """Clockwise, with its picture."""
        stickers, (left, top, right, bottom) = self
        for _ in range(degrees % 360 // 90):
            stickers = np.rot90(stickers, -1)
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return Layer(stickers, (left, top, right, bottom))

    def _targets(self, wall: Placed) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The row and the column that each of its stickers has on that wall, or -1."""
        (height, width), box = self.stickers.shape, extent(wall)
        ys, xs = np.nonzero(self.mask)
        return (
            _counterparts(height, self.extent, 3 * wall.rows, box, axis=1)[ys],
            _counterparts(width, self.extent, 3 * wall.columns, box, axis=0)[xs],
        )

    def on(self, wall: Placed) -> "Layer":
        (height, width), box = self.stickers.shape, extent(wall)
        rows = _counterparts(3 * wall.rows, box, height, self.extent, axis=1)
        columns = _counterparts(3 * wall.columns, box, width, self.extent, axis=0)
        moved = np.pad(self.stickers, (0, 1), constant_values=UNTOUCHED)[np.ix_(rows, columns)]
        # On a smaller wall, a lone sticker may lie under the middle of none.
        ys, xs = self._targets(wall)
        stays = (ys >= 0) & (xs >= 0)
        moved[ys[stays], xs[stays]] = self.stickers[self.mask][stays]
        return Layer(moved, box)

    def outside(self, wall: Placed) -> int:
        return int(np.count_nonzero(np.minimum(*self._targets(wall)) < 0))

    @property
    def edits(self) -> list[Edit]:
        height = len(self.stickers)
        places = np.argwhere(self.mask).tolist()
        return [(x + 1, height - y, LETTERS[self.stickers[y, x]]) for y, x in places]


def carried(saved: Sequence[Layer], wall: Placed, given: Sequence[Edit]) -> list[Edit]:
    """Those of a saved wall in their places on this one, and then the new ones."""
    return [*(edit for layer in saved for edit in layer.on(wall).edits), *given]


def notes(saved: Sequence[Layer], wall: Placed) -> list[str]:
    outside = sum(layer.outside(wall) for layer in saved)
    return [LEFT_OUT.format(outside)] if outside else []


def as_made(shown: Layer, saved: MosaicHead) -> list[Layer]:
    """A saved wall's touch-ups: those of its sheets, and then any that were made on it."""
    rotate = saved.options.get("rotate", 0)
    layers = [Layer.from_sheet(sheet, rotate) for sheet in saved.sheets or ()]
    from_sheets = np.full_like(shown.stickers, UNTOUCHED)
    apply(from_sheets, carried(layers, saved, []))
    own = Layer.of(shown.stickers, shown.stickers != from_sheets)._replace(extent=extent(saved))
    return [*layers, own] if own.mask.any() else layers
