"""Paints a saved wall again from its stickers alone: at another size, or with sliders moved."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.sentences import message
from puzzlebus_image import planes
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.painters import adjusting
from puzzlebus_image.painters.aim import Aim
from puzzlebus_image.painters.art import flat
from puzzlebus_image.painters.painting import Painting, border_for
from puzzlebus_image.painters.styles import dithering
from puzzlebus_image.palette import LETTERS, Bytes, Palette, numbers, spell
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources import saved_parts

GREYS_A_TONE = 60
BACKDROP = 0.05
"""The least share of the wall that a backdrop has."""


def paint(framed: Framed) -> Painting:
    source, palette, options = framed.side.source, framed.side.palette, framed.options
    assert source.saved and source.in_cube_colours
    saved, stickers = source.saved, source.in_cube_colours.stickers
    kept = _not_painted(stickers, saved, options.rotate) | source.touch_ups[0].mask
    # An ink of the first picture now stands for the sticker that it became.
    became = {ink: palette.colours[sticker] for ink, sticker in saved.inks.items()}
    if framed.side.art:
        wishes = {became.get(ink, ink): sticker for ink, sticker in options.inks.items()}
        made = flat.paint(framed._replace(options=options.model_copy(update={"inks": wishes})))
    else:
        made = _adjusted(framed, saved, stickers, kept)

    is_same = np.array_equal(made.stickers, stickers) and options.sides == saved.sides
    notes = list(saved.coded_notes if is_same else made.notes)
    ground = LETTERS.index(saved.ground) if saved.ground else None
    wants_another_ground = options.gives("background") and ground not in (None, border_for(framed))
    if wants_another_ground or options.backdrop != "auto" or options.ignore:
        notes.append(message("already-painted"))
    ground = ground if ground in palette.allowed else None
    return replace(
        made,
        aim=Aim.like(made.stickers, palette, framed.frame.fit_mask(kept))
        if options.simplify
        else None,
        style=saved.style,
        subject=saved.subject,
        ground=ground,
        border=made.border if ground is None or options.gives("background") else ground,
        inks={ink: made.inks.get(became[ink], saved.inks[ink]) for ink in became},
        notes=notes,
    )


def _not_painted(stickers: Bytes, saved: MosaicHead, rotate: int) -> Mask:
    """The wall's border and ground."""
    unturned = np.rot90(stickers, rotate // 90)
    around = saved_parts.border(unturned, saved) | saved_parts.ground(unturned, saved)
    return np.rot90(around, -rotate // 90)


def _adjusted(framed: Framed, saved: MosaicHead, stickers: Bytes, kept: Mask) -> Painting:
    """At its own size and with no slider moved, no sticker changes. Those `kept` never do."""
    frame, palette, options = framed.frame, framed.side.palette, framed.options
    stand_ins = palette.nearest(palette.rgb)
    stickers = stand_ins[stickers]
    fitted = frame.fit_labels(stickers)
    ramp = _ramp(saved, stand_ins) if saved.style == "tones" else None
    painting = Painting(fitted, saved.style, ramp=ramp and (options.ramp or ramp))
    scale = frame.inner[0] / (frame.span[0] * stickers.shape[1])
    # Picking some of a mixture's stickers, or repeating them, gives another mixture.
    must_remix = saved.style in ("diffusion", "ordered") and abs(scale - 1) > 0.01
    if kept.all() or not (must_remix or options.is_adjusted or options.ramp):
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
