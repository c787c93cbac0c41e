"""The parts of a saved wall that were not painted from its picture, as its head records them."""

import numpy as np

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus_image import planes
from puzzlebus_image.palette import LETTERS, Bytes
from puzzlebus_image.planes import Mask


def touched(saved: MosaicHead) -> Mask:
    height, width = 3 * saved.rows, 3 * saved.columns
    is_touched = np.zeros((height, width), np.bool_)
    for column, row, _ in saved.options.get("edits", []):
        if 1 <= column <= width and 1 <= row <= height:
            is_touched[height - row, column - 1] = True
    return is_touched


def border(stickers: Bytes, saved: MosaicHead) -> Mask:
    if saved.covers is None:
        is_bordered = saved.options.get("fit") == "border"
        return _plain_bands((stickers == stickers[0, 0]) | touched(saved)) & is_bordered
    left, top, width, height = saved.covers
    is_border = np.ones(stickers.shape, np.bool_)
    is_border[top : top + height, left : left + width] = False
    return is_border


def _plain_bands(is_like: Mask) -> Mask:
    """Release 1.0 recorded that there is a border, but not its width. It is even on two sides."""
    is_band = np.zeros(is_like.shape, np.bool_)
    for lines, marks in ((is_like, is_band), (is_like.T, is_band.T)):
        is_plain = np.asarray(lines.all(axis=1))
        first, last = is_plain.argmin(), is_plain[::-1].argmin()
        if first and last and abs(first - last) <= 1:
            marks[:first] = marks[-last:] = True
    return is_band


def ground(stickers: Bytes, saved: MosaicHead) -> Mask:
    has_its_colour = stickers == (LETTERS.index(saved.ground) if saved.ground else -1)
    regions = planes.regions(has_its_colour)
    return np.asarray(has_its_colour & np.isin(regions, planes.rim(regions)))
