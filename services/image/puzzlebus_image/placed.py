"""Finds what a person placed on a saved wall, as against what was painted from the picture."""

import numpy as np

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus_image import planes
from puzzlebus_image.palette import LETTERS, Bytes
from puzzlebus_image.planes import Mask

RARE = 0.005
"""A colour with no greater share of the wall is taken for a touch-up, recorded or not."""


def by_hand(stickers: Bytes, saved: MosaicHead, rotate: int) -> Mask:
    """The border, the ground and the touch-ups. The stickers were turned by `rotate` after saving."""
    edited: Mask = np.zeros(stickers.shape, np.bool_)
    as_saved = np.rot90(edited, rotate // 90)
    height, width = as_saved.shape
    for column, row, _ in saved.options.get("edits", []):
        if 1 <= column <= width and 1 <= row <= height:
            as_saved[height - row, column - 1] = True
    placed = edited | _border(stickers, edited, was_asked_for=saved.options.get("fit") == "border")
    if saved.ground:
        regions = planes.regions(stickers == LETTERS.index(saved.ground))
        placed |= (stickers == LETTERS.index(saved.ground)) & np.isin(regions, planes.rim(regions))
    is_rare = np.bincount(stickers[~placed], minlength=6) <= RARE * np.count_nonzero(~placed)
    return np.asarray(placed | is_rare[stickers])


def _border(stickers: Bytes, edited: Mask, was_asked_for: bool) -> Mask:
    """Plain bands of one colour and one width, on opposite sides."""
    is_border = np.zeros(stickers.shape, np.bool_)
    is_like = edited | (stickers == stickers[0, 0])
    for lines, marks in ((is_like, is_border), (is_like.T, is_border.T)):
        is_plain = lines.all(axis=1)
        first, last = is_plain.argmin(), is_plain[::-1].argmin()
        # A backdrop has plain bands too, but goes on around the sitter.
        ends_there = was_asked_for or lines[[first, -last - 1]].mean() < 0.5
        if first and last and abs(first - last) <= 1 and ends_there:
            marks[:first] = marks[-last:] = True
    return is_border
