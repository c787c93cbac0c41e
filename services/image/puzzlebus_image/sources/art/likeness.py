"""Which sticker colour a given colour most looks like."""

import numpy as np
from numpy.typing import NDArray

from puzzlebus.colours import PALETTES
from puzzlebus_image.palette import COLOURS, Bytes, Floats, Palette, numbers, oklab

Costs = NDArray[np.float64]

GREYISH = 0.04
"""An ink of less chroma has no hue to speak of."""


def _chroma(lab: Floats) -> Floats:
    return np.asarray(np.hypot(lab[:, 1], lab[:, 2]))


def _hue_turns(lab: Floats, palette: Palette) -> Floats:
    """[ink, colour]: the angle between their hues."""
    pure = Palette(PALETTES["bright"]).lab
    hue, sticker_hue, pure_hue = (np.arctan2(x[:, 2], x[:, 1]) for x in (lab, palette.lab, pure))
    # The classic orange is nearer to pure red than the classic red is, yet a red logo means red.
    lean = (pure_hue - sticker_hue) / 2
    sticker_hue += np.where(np.abs(lean) < 0.3, lean, 0)
    return np.asarray(np.abs((hue[:, None] - sticker_hue + np.pi) % (2 * np.pi) - np.pi))


def unlikeness(inks: Bytes, palette: Palette) -> Costs:
    """[ink, colour]: by hue if the ink has one, and by lightness if it is grey."""
    lab = oklab(inks)
    chroma, turn = _chroma(lab), _hue_turns(lab, palette)
    turn[:, _chroma(palette.lab) < GREYISH] = 7 * chroma[:, None]  # White suits a pastel.
    lightness = np.abs(lab[:, :1] - palette.lab[:, 0])
    # A grey is white, or else blue, which is what mosaics use for black.
    as_grey = lightness + np.where(np.isin(COLOURS, numbers("WB")), 0, 0.3)
    costs = np.where(chroma[:, None] < GREYISH, as_grey, 0.6 * turn + lightness)
    return np.where(np.isin(COLOURS, palette.allowed), costs, np.inf)


def for_border(background: Bytes, palette: Palette) -> int:
    """Unlike an ink, a border keeps even a pale hue: it was asked for by its colour."""
    lab, sticker_chroma = oklab(background[None]), _chroma(palette.lab)
    lightness = np.abs(lab[0, 0] - palette.lab[:, 0])
    if _chroma(lab)[0] < GREYISH:
        costs = lightness + sticker_chroma / 2
    else:
        costs = np.where(sticker_chroma < GREYISH, 1.5, _hue_turns(lab, palette)[0]) + lightness / 2
    return int(palette.allowed[costs[palette.allowed].argmin()])
