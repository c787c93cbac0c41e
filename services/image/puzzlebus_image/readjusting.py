"""Resizes a saved wall, without its picture, and applies the sliders."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

from puzzlebus.messages.mosaic import MosaicHead, PictureOptions
from puzzlebus_image import adjusting, planes
from puzzlebus_image.framing import Frame
from puzzlebus_image.painting import Painting
from puzzlebus_image.palette import LETTERS, Bytes, Palette, numbers, spell
from puzzlebus_image.planes import Mask
from puzzlebus_image.styles import dithering

GREYS_A_TONE = 60
BACKDROP = 0.05
"""The least share of the wall that a backdrop has."""


def readjust(
    stickers: Bytes,
    kept: Mask,
    saved: MosaicHead,
    frame: Frame,
    palette: Palette,
    options: PictureOptions,
) -> Painting:
    """At its own size and with no slider moved, no sticker changes. Those `kept` never do."""
    stand_ins = palette.nearest(palette.rgb)
    stickers = stand_ins[stickers]
    fitted = frame.fit_labels(stickers)
    ramp = _ramp(saved, stand_ins) if saved.style == "tones" else None
    painting = Painting(fitted, saved.style, ramp=ramp and (options.ramp or ramp))
    scale = frame.inner[0] / (frame.span[0] * stickers.shape[1])
    # Picking some of a mixture's stickers, or repeating them, gives another mixture.
    must_remix = saved.style in ("diffusion", "ordered") and abs(scale - 1) > 0.01
    if kept.all() or not (must_remix or adjusting.is_adjusted(options) or options.ramp):
        return painting
    if ramp:
        made = _along_the_ramp(fitted, numbers(ramp), palette, options)
    else:
        unused = np.setdiff1d(numbers(LETTERS), stickers[~kept])
        colours = Palette(palette.colours, without=spell(unused))
        picture = palette.paint(stickers)
        greys = dithering.grey_range(picture)
        if must_remix:
            picture = picture.filter(ImageFilter.GaussianBlur(0.6))
        picture = adjusting.adjust(frame.fit(picture, Image.Resampling.BICUBIC), options)
        made = dithering.diffusion(picture, palette if options.hue else colours, 1, greys)
    return replace(painting, stickers=np.where(frame.fit_mask(kept), fitted, made))


def _ramp(saved: MosaicHead, stand_ins: Bytes) -> str:
    """Release 1.0 recorded only a ramp that was given. Otherwise it used the usual one."""
    usual = Palette(saved.palette, saved.options.get("without", "")).dark_to_light()
    steps = numbers(saved.ramp or saved.options.get("ramp") or spell(usual))
    return "".join(dict.fromkeys(spell(stand_ins[steps])))


def _along_the_ramp(
    stickers: Bytes, ramp: Bytes, palette: Palette, options: PictureOptions
) -> Bytes:
    """The lines between colours move, as they would have in the photograph. Touch-ups stay."""
    tone_of = np.interp(palette.grey, np.sort(palette.grey[ramp]), range(len(ramp)))
    tone_of[ramp] = range(len(ramp))
    tones = tone_of[stickers].astype(np.float32)
    # A sticker beside a lighter colour was nearly that colour. In a backdrop that would be a halo.
    is_backdrop = _backdrop(stickers)
    tones += np.where(is_backdrop, 0, planes.blur(tones, 0.6) - tones).clip(-0.4, 0.4)
    crisp = palette.paint(stickers)
    soft = crisp.filter(ImageFilter.GaussianBlur(0.6))
    soft.paste(crisp, mask=Image.fromarray(is_backdrop))
    tones += (planes.grey(adjusting.adjust(soft, options)) - planes.grey(soft)) / GREYS_A_TONE
    new_ramp = numbers(options.ramp) if options.ramp else ramp
    tones *= (len(new_ramp) - 1) / max(1, len(ramp) - 1)
    moved = new_ramp[tones.round().clip(0, len(new_ramp) - 1).astype(np.intp)]
    return np.where(np.isin(stickers, ramp), moved, stickers)


def _backdrop(stickers: Bytes) -> Mask:
    """The large plain patches in the top corners."""
    regions = planes.regions(stickers)
    is_large = np.bincount(regions.ravel()) > BACKDROP * stickers.size
    return np.asarray(np.isin(regions, regions[0, [0, -1]]) & is_large[regions])
