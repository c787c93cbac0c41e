"""Applies the sliders to a saved wall, whose photograph is gone. With none moved, no sticker changes."""

import numpy as np
from PIL import ImageFilter

from puzzlebus.messages._mosaic import PictureOptions, Style
from puzzlebus_image import adjusting, planes
from puzzlebus_image.palette import Bytes, Palette
from puzzlebus_image.styles import dithering

GREYS_A_TONE = 60


def readjust(stickers: Bytes, style: Style, palette: Palette, options: PictureOptions) -> Bytes:
    stickers = palette.nearest(palette.rgb)[stickers]
    if not adjusting.is_adjusted(options):
        return stickers
    if style == "tones":
        return _along_the_ramp(stickers, palette, options)
    picture = palette.paint(stickers)
    adjusted = adjusting.adjust(picture, options)
    return dithering.diffusion(adjusted, palette, 1, dithering.grey_range(picture))


def _along_the_ramp(stickers: Bytes, palette: Palette, options: PictureOptions) -> Bytes:
    """The lines between colours move, as they would have in the photograph."""
    ramp = np.unique(stickers)
    ramp = ramp[np.argsort(palette.grey[ramp])]
    tone_of = np.zeros(6, np.float32)
    tone_of[ramp] = np.arange(len(ramp))
    tones = tone_of[stickers]
    # A sticker beside a lighter colour was nearly that colour.
    tones += (planes.blur(tones, 0.6) - tones).clip(-0.4, 0.4)
    soft = palette.paint(stickers).filter(ImageFilter.GaussianBlur(0.6))
    tones += (planes.grey(adjusting.adjust(soft, options)) - planes.grey(soft)) / GREYS_A_TONE
    return np.asarray(ramp[tones.round().clip(0, len(ramp) - 1).astype(np.intp)])
