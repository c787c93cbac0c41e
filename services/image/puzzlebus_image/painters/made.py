"""Paints words and QR codes, each in two colours that are easy to tell apart."""

from itertools import product
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus_image.framing import made
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Layout
from puzzlebus_image.painters import placing
from puzzlebus_image.painters.painting import Painting, border_for
from puzzlebus_image.palette import Bytes, Palette, opposites
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources import codes

BEHIND_COUNTS = 0.3
"""How much the contrast of the back's colours counts, beside the front's."""


class Inks(NamedTuple):
    ground: int
    ink: int

    def paint(self, mask: Mask) -> Bytes:
        return np.where(mask, self.ink, self.ground).astype(np.uint8)


def contrasting(palette: Palette, options: PictureOptions, ground: int | None = None) -> Inks:
    """Dark on light, unless the ground is given."""
    grey, behind = palette.grey, palette.grey[opposites(options.scheme)]

    def contrast(inks: Inks) -> tuple[float, bool]:
        front, back = (float(side[inks.ground] - side[inks.ink]) for side in (grey, behind))
        return abs(front) + BEHIND_COUNTS * abs(back) * (options.sides == 2) / 3, front > 0

    grounds = palette.allowed.tolist() if ground is None else [ground]
    return max((Inks(*pair) for pair in product(grounds, palette.allowed.tolist())), key=contrast)


def _inks(framed: Framed) -> Inks:
    ground = border_for(framed) if framed.options.gives("background") else None
    return contrasting(framed.side.palette, framed.options, ground)


def paint_words(framed: Framed) -> Painting:
    frame, text, inks = framed.frame, framed.side.source.words, _inks(framed)
    assert text
    block = made.words_in(Layout.holding(*frame.inner), text)
    is_two_sided = framed.options.sides == 2 and not framed.side.is_paired
    front, back = placing.on_both_sides(block.mask, frame.covers, is_two_sided)
    behind = opposites(framed.options.scheme)[inks.paint(back)] if is_two_sided else None
    return Painting(inks.paint(front), "exact", border=inks.ground, behind=behind)


def paint_code(framed: Framed) -> Painting:
    modules, inks = framed.side.source.code, _inks(framed)
    assert modules is not None
    stickers = framed.frame.fit_labels(inks.paint(np.pad(modules, codes.MARGIN)))
    return Painting(stickers, "exact", border=inks.ground)
