"""Stickers that the user has placed by hand.

Those of a saved wall belong to its picture, so they follow that to another size, crop or turn.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from puzzlebus.messages.mosaic import MosaicHead, Sheet
from puzzlebus.messages.mosaic_values import Edit
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box
from puzzlebus_image.layout import Frame
from puzzlebus_image.palette import LETTERS, Bytes
from puzzlebus_image.planes import Mask

UNTOUCHED = 255


def place(stickers: Bytes, edits: Sequence[Edit], option: str = "edits") -> Mask:
    """Changes the stickers, and returns where."""
    height, width = stickers.shape
    touched = np.zeros(stickers.shape, np.bool_)
    for column, row, colour in edits:
        if not (1 <= column <= width and 1 <= row <= height):
            raise BadInput("edit-outside", option, x=column, y=row, width=width, height=height)
        stickers[height - row, column - 1] = LETTERS.index(colour)
        touched[height - row, column - 1] = True
    return touched


def _counterparts(count: int, box: Box, others: int, other: Box, axis: int) -> NDArray[np.intp]:
    """For each sticker along one axis of a box, the one under its middle in another box, or -1."""
    middles = box[axis] + (np.arange(count) + 0.5) / count * boxes.span(box)[axis]
    found = np.floor((middles - other[axis]) / boxes.span(other)[axis] * others).astype(np.intp)
    return np.where((found >= 0) & (found < others), found, -1)


class Layer(NamedTuple):
    """Some of a wall's stickers, and where that wall lies on the picture."""

    stickers: Bytes
    """UNTOUCHED for the rest."""
    extent: Box = boxes.WHOLE

    @classmethod
    def from_mask(cls, stickers: Bytes, where: Mask) -> Self:
        return cls(np.where(where, stickers, np.uint8(UNTOUCHED)))

    @classmethod
    def from_sheet(cls, sheet: Sheet, rotate: int) -> "Layer":
        stickers = np.full((3 * sheet.rows, 3 * sheet.columns), UNTOUCHED, np.uint8)
        place(stickers, sheet.edits, "sheets")
        return cls(stickers, sheet.extent).turned(rotate - sheet.rotate)

    def as_sheet(self, rotate: int) -> Sheet:
        rows, columns = (side // 3 for side in self.stickers.shape)
        facts = {"columns": columns, "rows": rows, "rotate": rotate, "extent": self.extent}
        return Sheet.parse(facts | {"edits": self.edits})

    def fits(self, frame: Frame) -> bool:
        has_its_size = self.stickers.shape == frame.layout.stickers[::-1]
        return has_its_size and np.allclose(self.extent, frame.extent)

    @property
    def mask(self) -> Mask:
        return np.asarray(self.stickers != UNTOUCHED)

    def turned(self, degrees: int) -> "Layer":
        """Clockwise, with its picture."""
        return Layer(np.rot90(self.stickers, -degrees // 90), boxes.turned(self.extent, degrees))

    def _targets(self, frame: Frame) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The row and the column that each of its stickers has on that wall, or -1."""
        (height, width), box = self.stickers.shape, frame.extent
        ys, xs = np.nonzero(self.mask)
        return (
            _counterparts(height, self.extent, 3 * frame.layout.rows, box, axis=1)[ys],
            _counterparts(width, self.extent, 3 * frame.layout.columns, box, axis=0)[xs],
        )

    def on(self, frame: Frame) -> "Layer":
        (height, width), box = self.stickers.shape, frame.extent
        rows = _counterparts(3 * frame.layout.rows, box, height, self.extent, axis=1)
        columns = _counterparts(3 * frame.layout.columns, box, width, self.extent, axis=0)
        moved = np.pad(self.stickers, (0, 1), constant_values=UNTOUCHED)[np.ix_(rows, columns)]
        # On a smaller wall, a lone sticker may lie under the middle of none.
        ys, xs = self._targets(frame)
        stays = (ys >= 0) & (xs >= 0)
        moved[ys[stays], xs[stays]] = self.stickers[self.mask][stays]
        return Layer(moved, box)

    def outside(self, frame: Frame) -> int:
        return int(np.count_nonzero(np.minimum(*self._targets(frame)) < 0))

    @property
    def edits(self) -> list[Edit]:
        height = len(self.stickers)
        places = np.argwhere(self.mask).tolist()
        return [(x + 1, height - y, LETTERS[self.stickers[y, x]]) for y, x in places]


def carried(saved: Sequence[Layer], frame: Frame) -> list[Edit]:
    """A saved wall's touch-ups, in their places on another wall."""
    return [edit for layer in saved for edit in layer.on(frame).edits]


def as_made(shown: Layer, saved: MosaicHead) -> list[Layer]:
    """A saved wall's touch-ups: those of its sheets, and then any that were made on it."""
    rotate, frame = saved.options.get("rotate", 0), Frame.of_wall(saved)
    layers = [Layer.from_sheet(sheet, rotate) for sheet in saved.sheets or ()]
    from_sheets = np.full_like(shown.stickers, UNTOUCHED)
    place(from_sheets, carried(layers, frame))
    own = Layer.from_mask(shown.stickers, shown.stickers != from_sheets)._replace(
        extent=frame.extent
    )
    return [*layers, own] if own.mask.any() else layers
