"""Rectangles on a picture, measured in fractions of it."""

import math
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlebus.messages.mosaic_options import PictureOptions

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Point = tuple[float, float]
T = TypeVar("T", bound=np.generic)

WHOLE: Box = 0, 0, 1, 1
SPECK = 1e-5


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


def turned(box: Box, degrees: int) -> Box:
    """Clockwise, with its picture."""
    left, top, right, bottom = box
    for _ in range(degrees % 360 // 90):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    return left, top, right, bottom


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


def crop(options: PictureOptions) -> tuple[float, float, float, float]:
    """The option `crop`, but never so small that rounding would leave nothing of it."""
    left, top, width, height = options.crop or (0, 0, 1, 1)
    return min(left, 1 - SPECK), min(top, 1 - SPECK), max(width, SPECK), max(height, SPECK)


def chosen(options: PictureOptions) -> Box:
    """The part of the picture that the user allows."""
    left, top, width, height = crop(options)
    return left, top, left + width, top + height


def cut_out(plane: NDArray[T], box: Box) -> NDArray[T]:
    """The pixels in the box: at least one."""
    height, width = plane.shape
    box = overlap(box, WHOLE)
    left, top = min(width - 1, round(box[0] * width)), min(height - 1, round(box[1] * height))
    right, bottom = max(left + 1, round(box[2] * width)), max(top + 1, round(box[3] * height))
    return plane[top:bottom, left:right]


def part(image: Image.Image, box: Box, pixels: int) -> Image.Image:
    """That part of the picture, scaled to about so many pixels."""
    width, height = image.width * (box[2] - box[0]), image.height * (box[3] - box[1])
    return scaled(image, box, size_with((width, height), pixels))


def size_with(proportions: tuple[float, float], pixels: int) -> tuple[int, int]:
    across = min(pixels, max(1, round((pixels * proportions[0] / proportions[1]) ** 0.5)))
    return across, max(1, round(pixels / across))


def scaled(image: Image.Image, box: Box, size: tuple[int, int]) -> Image.Image:
    """That part of the picture, for study. It is quicker than `Frame.fit`, and a little less exact."""
    return image.resize(size, Image.Resampling.BICUBIC, in_pixels(box, image), reducing_gap=3)


def in_pixels(box: Box, image: Image.Image) -> Box:
    left, top, right, bottom = (np.clip(box, 0, 1) * (*image.size, *image.size)).tolist()
    return left, top, right, bottom
