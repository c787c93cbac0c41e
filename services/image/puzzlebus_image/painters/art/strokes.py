"""Scales flat art to the wall: a sticker takes the colour that covers most of it, or a thin stroke's."""

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.layout import Frame
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask

FAINTEST = 0.06
"""The least share of a sticker that is a stroke at all."""
FEW = 2
"""So many stickers of thin stroke may be only the tips of sharp corners."""


def scale(colours: Bytes, frame: Frame) -> tuple[Bytes, bool]:
    """The stickers, and whether some strokes are too thin for them."""
    used = np.flatnonzero(np.bincount(colours.ravel())).astype(np.uint8)
    cover = np.array([_cover(colours == colour, frame) for colour in used])
    numbers = np.arange(len(used))[:, None, None]
    leads = cover.argmax(axis=0) == numbers
    # Its neighbours settle a sticker that is half and half, which keeps a curve smooth.
    winners = (cover + 0.5 * planes.blur(leads.astype(np.float32))).argmax(axis=0)
    won = winners == numbers
    strokes, ridges = _crests(cover, won), _crests(cover, np.zeros_like(won))
    # A sticker that is itself the crest of a narrow shape, such as the gap in an e, is not given up.
    is_spare = ~(won & ridges).any(axis=0)
    boldest = np.where(strokes, cover, 0).argmax(axis=0)
    thickened = np.where(strokes.any(axis=0) & is_spare, boldest, winners)
    is_thin = (cover > FAINTEST / 4) & ~planes.grown(cover >= 0.5, 2)
    return used[thickened], int(is_thin.sum(axis=(1, 2)).max()) > FEW


def _cover(mask: Mask, frame: Frame) -> Floats:
    # Pillow's box filter counts a pixel wholly or not at all, so a sticker needs several.
    finer = int(np.clip(4 * frame.inner[0] / (mask.shape[1] * frame.span[0]), 1, 8))
    image = Image.fromarray(mask.astype(np.uint8) * 255)
    if finer > 1 and mask.size * finer**2 < 8e6:
        image = image.resize((image.width * finer, image.height * finer), Image.Resampling.NEAREST)
    return np.asarray(frame.fit(image, Image.Resampling.BOX), np.float32) / np.float32(255)


def _crests(cover: Floats, won: Mask) -> Mask:
    """Where a colour's cover peaks across a stroke that has won no sticker there."""
    upright = _upright_crests(cover, won)
    return upright | _upright_crests(cover.swapaxes(1, 2), won.swapaxes(1, 2)).swapaxes(1, 2)


def _upright_crests(cover: Floats, won: Mask) -> Mask:
    left, right, above, below = planes.neighbours(cover)
    won_left, won_right, won_above, won_below = planes.neighbours(won)
    is_peak = (cover > left) & (cover >= right) & (np.minimum(left, right) < cover / 2)
    # The top of a curve peaks too, but leads nowhere.
    is_bump = (won_above & (below < FAINTEST)) | (won_below & (above < FAINTEST))
    return np.asarray(is_peak & (cover > FAINTEST) & ~(won | won_left | won_right | is_bump))
