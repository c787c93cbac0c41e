"""How large the wall is, and which part of the picture goes where on it."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from puzzlebus import sizes
from puzzlebus.messages.mosaic import PictureOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.runtime.problems import TooLarge

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the picture."""
Point = tuple[float, float]
Size = tuple[int, int]
"""Columns and rows of cubes."""
T = TypeVar("T", bound=np.generic)

WHOLE: Box = 0, 0, 1, 1
DEFAULT_CUBES = 600
SPECK = 1e-5
STRETCH = 0.045
"""Proportions that differ by less are met by scaling, which nobody sees, not by cropping."""


def span(box: Box) -> tuple[float, float]:
    """Its width and height."""
    return box[2] - box[0], box[3] - box[1]


def area(box: Box) -> float:
    return math.prod(max(0, side) for side in span(box))


def overlap(first: Box, second: Box) -> Box:
    """It has no area if they do not meet."""
    left, top = max(first[0], second[0]), max(first[1], second[1])
    return left, top, min(first[2], second[2]), min(first[3], second[3])


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def widened(box: Box, share: float) -> Box:
    """By that share of its own size, on each side."""
    across, down = (share * side for side in span(box))
    return box[0] - across, box[1] - down, box[2] + across, box[3] + down


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def point_within(box: Box, x: float, y: float) -> Point:
    """In fractions of the box."""
    width, height = span(box)
    return (x - box[0]) / width, (y - box[1]) / height


def box_within(outer: Box, box: Box) -> Box:
    """In fractions of the outer box."""
    return *point_within(outer, *box[:2]), *point_within(outer, *box[2:])


def box_of(mask: NDArray[np.bool_], part: Box = WHOLE) -> Box:
    """Around the pixels of a mask that covers that part of the picture. It must have some."""
    xs, ys = (np.flatnonzero(mask.any(axis=axis)) for axis in (0, 1))
    scale = np.divide(span(part), mask.shape[::-1])
    corners = np.array([(xs[0], ys[0]), (xs[-1] + 1, ys[-1] + 1)]) * scale + part[:2]
    left, top, right, bottom = corners.ravel().tolist()
    return left, top, right, bottom


def wall_size(cubes: str | None, aspect: float) -> tuple[int, int]:
    """Columns and rows. A bare number is the cubes that the builder owns, and is never passed."""
    if cubes and "x" in cubes:
        return sizes.sides(cubes)
    owned, shape_weight = (int(cubes), 0.9) if cubes else (DEFAULT_CUBES, 3.0)

    def cost(size: tuple[int, int]) -> float:
        unused = 1 - size[0] * size[1] / owned
        return unused + shape_weight * abs(math.log(size[0] / size[1] / aspect))

    def candidates(ratio: float) -> Iterator[tuple[int, int]]:
        """Each short side, with the other side that keeps the shape, and with the longest."""
        for short in range(1, math.isqrt(owned) + 1):
            longest = owned // short
            yield short, min(longest, max(1, round(short * ratio)))
            yield short, longest

    wide = [(columns, rows) for rows, columns in candidates(aspect)]
    return min([*candidates(1 / aspect), *wide], key=cost)


class Frame(NamedTuple):
    columns: int
    rows: int
    box: Box
    """The part of the picture that is used."""
    inner: tuple[int, int]
    """The stickers that it covers, across and down. The rest is border."""
    on_floor: bool = False
    """Any border is above it and not below, so that people do not float."""

    def fit(self, image: Image.Image, resample: Image.Resampling) -> Image.Image:
        return image.resize(self.inner, resample, _in_pixels(self.box, image))

    def fit_labels(self, labels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.asarray(self.fit(Image.fromarray(labels), Image.Resampling.NEAREST))

    def fit_mask(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self.fit_labels(mask.astype(np.uint8)) > 0

    def border(self, plane: NDArray[T], value: ArrayLike) -> NDArray[T]:
        """A plane of the picture's stickers, [y, x, ...], in its place on the whole wall."""
        whole = np.full((3 * self.rows, 3 * self.columns, *plane.shape[2:]), value, plane.dtype)
        self.within_border(whole)[:] = plane
        return whole

    def within_border(self, whole: NDArray[T]) -> NDArray[T]:
        (left, top), (across, down) = self.margins, self.inner
        return whole[top : top + down, left : left + across]

    @property
    def margins(self) -> tuple[int, int]:
        """The stickers of border on the left, and at the top."""
        across, down = self.inner
        spare = 3 * self.rows - down
        return (3 * self.columns - across) // 2, spare if self.on_floor else spare // 2

    @property
    def covers(self) -> tuple[int, int, int, int]:
        return *self.margins, *self.inner

    @property
    def span(self) -> tuple[float, float]:
        """The box's width and height."""
        return span(self.box)

    @property
    def crop(self) -> tuple[float, float, float, float]:
        """Its box as the option takes it."""
        left, top, width, height = np.clip((*self.box[:2], *self.span), 0, 1).round(6).tolist()
        return left, top, width, height

    def centred_on(self, x: float, y: float, limits: Box) -> "Frame":
        """With its box slid as near to that as the limits allow."""
        width, height = self.span
        left = max(limits[0], min(x - width / 2, limits[2] - width))
        top = max(limits[1], min(y - height / 2, limits[3] - height))
        return self._replace(box=(left, top, left + width, top + height))


def _crop(options: PictureOptions) -> tuple[float, float, float, float]:
    """Never so small that rounding leaves nothing of it."""
    left, top, width, height = options.crop or (0, 0, 1, 1)
    return min(left, 1 - SPECK), min(top, 1 - SPECK), max(width, SPECK), max(height, SPECK)


def chosen_box(options: PictureOptions) -> Box:
    """The part of the picture that the user allows."""
    left, top, width, height = _crop(options)
    return left, top, left + width, top + height


def part(image: Image.Image, box: Box, pixels: int) -> Image.Image:
    """That part of the picture, scaled to about so many pixels."""
    width, height = image.width * (box[2] - box[0]), image.height * (box[3] - box[1])
    return scaled(image, box, size_with((width, height), pixels))


def size_with(proportions: tuple[float, float], pixels: int) -> tuple[int, int]:
    across = min(pixels, max(1, round((pixels * proportions[0] / proportions[1]) ** 0.5)))
    return across, max(1, round(pixels / across))


def scaled(image: Image.Image, box: Box, size: tuple[int, int]) -> Image.Image:
    """That part of the picture, for study. It is quicker than `Frame.fit`, and a little less exact."""
    return image.resize(size, Image.Resampling.BICUBIC, _in_pixels(box, image), reducing_gap=3)


def _in_pixels(box: Box, image: Image.Image) -> Box:
    left, top, right, bottom = (np.clip(box, 0, 1) * (*image.size, *image.size)).tolist()
    return left, top, right, bottom


def frame(size: tuple[int, int], options: PictureOptions) -> Frame:
    """Where the wall's shape crops the picture, this keeps the middle."""
    left, top, width, height = _crop(options)
    aspect = size[0] * width / (size[1] * height)
    columns, rows = wall_size(options.cubes, aspect)
    too_wide = aspect * rows / columns
    if abs(math.log(too_wide)) < STRETCH:
        too_wide = 1
    across, down = min(1, 1 / too_wide), min(1, too_wide)
    if options.fit == "border":
        inner = max(1, round(3 * columns * down)), max(1, round(3 * rows * across))
        return Frame(columns, rows, chosen_box(options), inner)
    left, top = left + width * (1 - across) / 2, top + height * (1 - down) / 2
    box = left, top, left + width * across, top + height * down
    return Frame(columns, rows, box, (3 * columns, 3 * rows))


def cut_out(plane: NDArray[T], box: Box) -> NDArray[T]:
    """The pixels in the box: at least one."""
    height, width = plane.shape
    box = overlap(box, WHOLE)
    left, top = min(width - 1, round(box[0] * width)), min(height - 1, round(box[1] * height))
    right, bottom = max(left + 1, round(box[2] * width)), max(top + 1, round(box[3] * height))
    return plane[top:bottom, left:right]


def _enlarged(size: tuple[int, ...], box: Box, factor: int) -> Frame:
    width = factor * max(1, round(size[0] * (box[2] - box[0])))
    height = factor * max(1, round(size[1] * (box[3] - box[1])))
    return Frame(math.ceil(width / 3), math.ceil(height / 3), box, (width, height))


def on_whole_pixels(size: tuple[int, int], box: Box) -> Box:
    width, height = _enlarged(size, box, 1).inner
    left = max(0, min(round(box[0] * size[0]), size[0] - width))
    top = max(0, min(round(box[1] * size[1]), size[1] - height))
    return left / size[0], top / size[1], (left + width) / size[0], (top + height) / size[1]


def pixel_for_pixel(size: tuple[int, ...], box: Box) -> Frame:
    frame = _enlarged(size, box, 1)
    if (cubes := frame.columns * frame.rows) > MAX_CUBES:
        raise TooLarge(
            f"a pixel to a sticker, this art needs {cubes:,} cubes, "
            f"more than the limit of {MAX_CUBES:,}; give a size with cubes"
        )
    return frame


def by_whole_factor(size: tuple[int, int], box: Box, owned: int) -> Frame | None:
    """Each pixel is as large a square of stickers as the cubes owned allow, if they allow any."""
    largest = math.isqrt(9 * owned // math.prod(_enlarged(size, box, 1).inner))
    frames = (_enlarged(size, box, factor) for factor in range(largest, 0, -1))
    return next((frame for frame in frames if frame.columns * frame.rows <= owned), None)


def on_wall(size: tuple[int, int], box: Box, wall: Size) -> Frame | None:
    """The same in the middle of a wall whose size is set."""
    width, height = _enlarged(size, box, 1).inner
    factor = min(3 * wall[0] // width, 3 * wall[1] // height)
    return Frame(*wall, box, (factor * width, factor * height)) if factor else None
