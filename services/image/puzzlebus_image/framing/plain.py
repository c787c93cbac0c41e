"""Frames that depend only on a picture's size, and not on what it shows."""

import math
from collections.abc import Iterator

from puzzlebus import sizes
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.runtime.problems import TooLarge
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box
from puzzlebus_image.layout import DEFAULT_CUBES, Frame, Layout
from puzzlebus_image.sources.source import Source

STRETCH = 0.045
"""Proportions that differ by less are met by scaling, which nobody sees, not by cropping."""


def layout_for(cubes: str | None, aspect: float) -> Layout:
    """A bare number is the cubes that the builder owns, so the layout never has more."""
    if cubes and "x" in cubes:
        return Layout(*sizes.sides(cubes))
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
    return Layout(*min([*candidates(1 / aspect), *wide], key=cost))


def frame(size: tuple[int, int], options: PictureOptions) -> Frame:
    """Where the wall's shape crops the picture, this keeps the middle."""
    left, top, width, height = boxes.crop(options)
    aspect = size[0] * width / (size[1] * height)
    columns, rows, _ = layout = layout_for(options.cubes, aspect)
    too_wide = aspect * rows / columns
    if abs(math.log(too_wide)) < STRETCH:
        too_wide = 1
    across, down = min(1, 1 / too_wide), min(1, too_wide)
    if options.fit == "border":
        inner = max(1, round(3 * columns * down)), max(1, round(3 * rows * across))
        return Frame(layout, boxes.chosen(options), inner)
    left, top = left + width * (1 - across) / 2, top + height * (1 - down) / 2
    box = left, top, left + width * across, top + height * down
    return Frame(layout, box, layout.stickers)


def frame_source(source: Source, options: PictureOptions) -> Frame:
    """The same, but a saved wall keeps its size."""
    if source.saved and not options.cubes:
        return pixel_for_pixel(source.size, boxes.chosen(options))
    return frame(source.size, options)


def _enlarged(size: tuple[int, ...], box: Box, factor: int) -> Frame:
    width = factor * max(1, round(size[0] * (box[2] - box[0])))
    height = factor * max(1, round(size[1] * (box[3] - box[1])))
    return Frame(Layout.holding(width, height), box, (width, height))


def on_whole_pixels(size: tuple[int, int], box: Box) -> Box:
    width, height = _enlarged(size, box, 1).inner
    left = max(0, min(round(box[0] * size[0]), size[0] - width))
    top = max(0, min(round(box[1] * size[1]), size[1] - height))
    return left / size[0], top / size[1], (left + width) / size[0], (top + height) / size[1]


def pixel_for_pixel(size: tuple[int, ...], box: Box) -> Frame:
    frame = _enlarged(size, box, 1)
    if (cubes := frame.layout.cubes) > MAX_CUBES:
        raise TooLarge("art-too-large", cubes=cubes, most=MAX_CUBES)
    return frame


def by_whole_factor(size: tuple[int, int], box: Box, owned: int) -> Frame | None:
    """Each pixel is as large a square of stickers as the cubes owned allow, if they allow any."""
    largest = math.isqrt(9 * owned // math.prod(_enlarged(size, box, 1).inner))
    frames = (_enlarged(size, box, factor) for factor in range(largest, 0, -1))
    return next((frame for frame in frames if frame.layout.cubes <= owned), None)


def on_wall(size: tuple[int, int], box: Box, layout: Layout) -> Frame | None:
    """The same, in the middle of a wall whose layout is already set."""
    width, height = _enlarged(size, box, 1).inner
    factor = min(3 * layout.columns // width, 3 * layout.rows // height)
    return Frame(layout, box, (factor * width, factor * height)) if factor else None
