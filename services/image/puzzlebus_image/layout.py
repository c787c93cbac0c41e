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
GAP = 6
"""Stands for a colour where a wall that is shown has no cube."""

Place = tuple[int, int]
"""A row and a column, from 1 at the bottom left."""


def cells(plane: NDArray[T]) -> NDArray[T]:
    """A view of [y, x, ...] as [cube down, cube across, y, x, ...]."""
    height, width, *rest = plane.shape
    return plane.reshape(height // 3, 3, width // 3, 3, *rest).swapaxes(1, 2)


def by_sticker(cubes: NDArray[T]) -> NDArray[T]:
    """From [cube down, cube across]: each cube's value on all nine of its stickers."""
    return cubes.repeat(3, axis=0).repeat(3, axis=1)


def band_of(rows: int, is_above: bool) -> slice:
    """The stickers' rows of so many rows of cubes, at the top of a wall or at its bottom."""
    return slice(3 * rows) if is_above or not rows else slice(-3 * rows, None)


class Layout(NamedTuple):
    """The cubes of a wall. Their *building order* is row by row, from the bottom left."""

    columns: int
    rows: int
    gaps: frozenset[Place] = frozenset()
    """The places in its box that have no cube. Planes of stickers cover the whole box."""

    def __str__(self) -> str:
        return f"{self.columns}x{self.rows}"

    @classmethod
    def of_wall(cls, facts: WallFacts) -> Self:
        return cls(
            facts.columns, facts.rows, frozenset((row, column) for row, column in facts.gaps or ())
        )

    @classmethod
    def having(cls, exists: NDArray[np.bool_]) -> tuple[Self, tuple[int, int]]:
        """From [cube down, cube across], in its smallest box. Also how far across and down that begins."""
        ys, xs = np.nonzero(exists)
        box = exists[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
        gaps = frozenset((row + 1, column + 1) for row, column in np.argwhere(~box[::-1]).tolist())
        return cls(box.shape[1], len(box), gaps), (int(xs.min()), int(ys.min()))

    @classmethod
    def holding(cls, width: int, height: int) -> Self:
        """The smallest that has room for so many stickers."""
        return cls(math.ceil(width / 3), math.ceil(height / 3))

    @property
    def cubes(self) -> int:
        return self.columns * self.rows - len(self.gaps)

    @property
    def box(self) -> "Layout":
        return Layout(self.columns, self.rows)

    @property
    def mirrored(self) -> "Layout":
        """As seen from behind."""
        return self._replace(gaps=frozenset((row, self.columns + 1 - c) for row, c in self.gaps))

    @property
    def exists(self) -> NDArray[np.bool_]:
        """[cube down, cube across]"""
        exists = np.ones((self.rows, self.columns), np.bool_)
        for row, column in self.gaps:
            exists[-row, column - 1] = False
        return exists

    @property
    def in_gaps(self) -> NDArray[np.bool_]:
        """For each sticker of the box."""
        return ~by_sticker(self.exists)

    @property
    def unsupported(self) -> list[Place]:
        """The cubes that have a gap straight beneath them."""
        above = ((row + 1, column) for row, column in self.gaps if row < self.rows)
        return sorted(place for place in above if place not in self.gaps)

    @property
    def stickers(self) -> tuple[int, int]:
        """Across and down."""
        return 3 * self.columns, 3 * self.rows

    @property
    def places(self) -> list[Place]:
        """In building order."""
        return [(row + 1, column + 1) for row, column in np.argwhere(self.exists[::-1]).tolist()]

    def shown(self, stickers: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """With `GAP` where there is no cube."""
        return np.where(self.in_gaps, np.uint8(GAP), stickers)

    def faces(self, plane: NDArray[T]) -> NDArray[T]:
        """[y, x, ...] as [cube in building order, sticker, ...]."""
        return cells(plane)[::-1][self.exists[::-1]].reshape(self.cubes, 9, *plane.shape[2:])

    def joined(self, faces: NDArray[T]) -> NDArray[T]:
        """The reverse of `faces`. Gaps get 0."""
        cubes = np.zeros((self.rows, self.columns, 3, 3), faces.dtype)
        cubes[self.exists[::-1]] = faces.reshape(-1, 3, 3)
        return cubes[::-1].swapaxes(1, 2).reshape(self.stickers[::-1])


class Frame(NamedTuple):
    layout: Layout
    box: Box
    """The part of the picture that is used."""
    inner: tuple[int, int]
    """The stickers that it covers, across and down. The rest is border."""
    on_floor: bool = False
    """Any border is above it and not below, so that people do not float."""
    corner: tuple[int, int] | None = None
    """Its top left sticker, if it is not in the middle."""

    @classmethod
    def of_wall(cls, facts: WallFacts) -> Self:
        layout = Layout.of_wall(facts)
        left, top, width, height = facts.crop or (0, 0, 1, 1)
        beside, above, across, down = facts.covers or (0, 0, *layout.stickers)
        box = left, top, left + width, top + height
        return cls(layout, box, (across, down), above + down == layout.stickers[1], (beside, above))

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
        middle = (width - across) // 2, (height - down) // (1 if self.on_floor else 2)
        return *(self.corner or middle), across, down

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

    def moved(self, layout: Layout, across: int, down: int, limits: Box | None = None) -> "Frame":
        """On another wall at the same scale, so many stickers further from its top left.

        It shows as much of the picture as lies within `limits`, or else within its own box.
        """
        step = np.divide(self.span, self.inner)
        origin = self.box[:2] - step * np.add(self.covers[:2], (across, down))
        first, last = (np.reshape(limits or self.box, (2, 2)) - origin) / step
        start = np.ceil(first - 1e-6).clip(0, layout.stickers).astype(int)
        end = np.floor(last + 1e-6).clip(0, layout.stickers).astype(int)
        left, top, right, bottom = np.clip(
            [*origin + step * start, *origin + step * end], 0, 1
        ).tolist()
        (x, y), (width, height) = start.tolist(), (end - start).tolist()
        return Frame(layout, (left, top, right, bottom), (width, height), self.on_floor, (x, y))

    def centred_on(self, x: float, y: float, limits: Box) -> "Frame":
        """With its box slid as near to that as the limits allow."""
        width, height = self.span
        left = max(limits[0], min(x - width / 2, limits[2] - width))
        top = max(limits[1], min(y - height / 2, limits[3] - height))
        return self._replace(box=(left, top, left + width, top + height))
