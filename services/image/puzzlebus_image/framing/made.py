"""Frames what is made of whole stickers, and is never scaled by a fraction: words, and QR codes."""

import math

from puzzlebus import sizes
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image import boxes
from puzzlebus_image.layout import Frame, Layout
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources import codes
from puzzlebus_image.sources.words import setting
from puzzlebus_image.sources.words.setting import Block

PLEASING = 2
"""The proportions of a wall of words, if nothing else decides them."""


def _oddness(layout: Layout) -> float:
    return abs(math.log(layout.columns / layout.rows / PLEASING))


def words_in(layout: Layout, text: str) -> Block:
    """The most legible setting that the wall has room for."""
    choices, (width, height) = setting.blocks(text, "text"), layout.stickers
    scales = [min(width // block.size[0], height // block.size[1]) for block in choices]
    fitting = [block._replace(scale=n) for block, n in zip(choices, scales, strict=True) if n]
    if not fitting:
        raise setting.too_small(choices, "text")
    return max(fitting, key=lambda block: block.legibility)


def words(text: str, options: PictureOptions) -> Frame:
    choices = setting.blocks(text, "text")
    if not options.cubes:
        layout = max(choices, key=lambda block: (block.legibility, -_oddness(block.layout))).layout
    elif "x" in options.cubes:
        layout = Layout(*sizes.sides(options.cubes))
        words_in(layout, text)
    else:
        owned = int(options.cubes)
        enlarged = (each for block in choices for each in block.enlarged(30 * math.isqrt(owned)))
        if not (fitting := [block for block in enlarged if block.layout.cubes <= owned]):
            raise setting.too_small(choices, "text")
        layout = max(fitting, key=lambda b: b.legibility / (1 + 0.1 * _oddness(b.layout))).layout
    roomier = Layout(layout.columns, layout.rows + 1)
    cubes = options.cubes or str(roomier.cubes)
    if options.sides == 2 and cubes.isdecimal() and roomier.cubes <= int(cubes):
        layout = roomier  # The words can then be moved off the centres.
    return Frame(layout, boxes.WHOLE, layout.stickers)


def code(modules: Mask, options: PictureOptions) -> Frame:
    side, cubes = len(modules) + 2 * codes.MARGIN, options.cubes or ""
    smallest, fixed = (
        Layout.holding(side, side),
        Layout(*sizes.sides(cubes)) if "x" in cubes else None,
    )
    room = min(fixed.columns, fixed.rows) if fixed else math.isqrt(int(cubes or smallest.cubes))
    if not (factor := 3 * room // side):
        raise BadInput("code-does-not-fit", "cubes", cubes=smallest.cubes, size=str(smallest))
    inner = factor * side, factor * side
    return Frame(fixed or Layout.holding(*inner), boxes.WHOLE, inner)
