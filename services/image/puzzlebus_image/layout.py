"""Which cubes a wall has, and where a picture lies on it."""

import math
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from puzzlebus.messages.mosaic import WallFacts
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box

T = TypeVar("T", bound=np.generic)

DEFAULT_CUBES = 600


def cells(plane: NDArray[T]) -> NDArray[T]:
    """A view of [y, x, ...] as [cube down, cube across, y, x, ...]."""
    height, width, *rest = plane.shape
    return plane.reshape(height // 3, 3, width // 3, 3, *rest).swapaxes(1, 2)


class Layout(NamedTuple):
    """The cubes of a wall. Their *building order* is row by row, from the bottom left."""

    columns: int
    rows: int

    def __str__(self) -> str:
        return f"{self.columns}x{self.rows}"

    @classmethod
    def of_wall(cls, facts: WallFacts) -> Self:
        return cls(facts.columns, facts.rows)

    @classmethod
    def holding(cls, width: int, height: int) -> Self:
        """The smallest that has room for so many stickers."""
        return cls(math.ceil(width / 3), math.ceil(height / 3))

    @property
    def cubes(self) -> int:
        return self.columns * self.rows

    @property
    def stickers(self) -> tuple[int, int]:
        """Across and down."""
        return 3 * self.columns, 3 * self.rows

    @property
    def places(self) -> list[tuple[int, int]]:
        """Each cube's row and column, from 1, in building order."""
        return [(row + 1, column + 1) for row, column in np.ndindex(self.rows, self.columns)]

    def faces(self, plane: NDArray[T]) -> NDArray[T]:
        """[y, x, ...] as [cube in building order, sticker, ...]."""
        return cells(plane)[::-1].reshape(self.cubes, 9, *plane.shape[2:])

    def joined(self, faces: NDArray[T]) -> NDArray[T]:
        """The reverse of `faces`."""
        cubes = faces.reshape(self.rows, self.columns, 3, 3)
        return cubes[::-1].swapaxes(1, 2).reshape(self.stickers[::-1])


class Frame(NamedTuple):
    layout: Layout
    box: Box
    """The part of the picture that is used."""
    inner: tuple[int, int]
    """The stickers that it covers, across and down. The rest is border."""
    on_floor: bool = False
    """Any border is above it and not below, so that people do not float."""

    @classmethod
    def of_wall(cls, facts: WallFacts) -> Self:
        layout = Layout.of_wall(facts)
        left, top, width, height = facts.crop or (0, 0, 1, 1)
        _, above, across, down = facts.covers or (0, 0, *layout.stickers)
        box = left, top, left + width, top + height
        return cls(layout, box, (across, down), above + down == layout.stickers[1])

    def fit(self, image: Image.Image, resample: Image.Resampling) -> Image.Image:
        return image.resize(self.inner, resample, boxes.in_pixels(self.box, image))

    def fit_labels(self, labels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.asarray(self.fit(Image.fromarray(labels), Image.Resampling.NEAREST))

    def fit_mask(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self.fit_labels(mask.astype(np.uint8)) > 0

    def border(self, plane: NDArray[T], value: ArrayLike) -> NDArray[T]:
        """A plane of the picture's stickers, [y, x, ...], in its place on the whole wall."""
        whole = np.full((*self.layout.stickers[::-1], *plane.shape[2:]), value, plane.dtype)
        left, top, across, down = self.covers
        whole[top : top + down, left : left + across] = plane
        return whole

    @property
    def covers(self) -> tuple[int, int, int, int]:
        """Left, top, width and height of the picture's stickers."""
        (width, height), (across, down) = self.layout.stickers, self.inner
        return (width - across) // 2, (height - down) // (1 if self.on_floor else 2), across, down

    @property
    def span(self) -> tuple[float, float]:
        """The box's width and height."""
        return boxes.span(self.box)

    @property
    def crop(self) -> tuple[float, float, float, float]:
        """Its box as the option takes it."""
        left, top, width, height = np.clip((*self.box[:2], *self.span), 0, 1).round(6).tolist()
        return left, top, width, height

    @property
    def extent(self) -> Box:
        """Of the whole wall, in fractions of the picture. A border lies beyond them."""
        corner, span = np.reshape(self.crop, (2, 2))
        left, top = corner - span * self.covers[:2] / self.inner
        width, height = span * self.layout.stickers / self.inner
        return left, top, left + width, top + height

    def centred_on(self, x: float, y: float, limits: Box) -> "Frame":
        """With its box slid as near to that as the limits allow."""
        width, height = self.span
        left = max(limits[0], min(x - width / 2, limits[2] - width))
        top = max(limits[1], min(y - height / 2, limits[3] - height))
        return self._replace(box=(left, top, left + width, top + height))
