"""One picture of a wall, with all that was asked for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic import SideName
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.runtime.problems import BadInput
from puzzlebus.sentences import Message
from puzzlebus_image.layout import Frame, Layout
from puzzlebus_image.palette import Palette
from puzzlebus_image.sources.art.inks import Drawing
from puzzlebus_image.sources.art.recognising import Art
from puzzlebus_image.sources.layers import Layer
from puzzlebus_image.sources.source import Source

Treatment = Literal["photo", "art", "styled", "drawn", "saved", "words", "code"]


@dataclass(frozen=True)
class Side:
    source: Source
    options: PictureOptions
    """With what a saved wall supplies filled in."""
    touch_ups: Sequence[Layer] = ()
    """The touch-ups that a saved wall had."""
    kept_frame: Frame | None = None
    """The saved wall's frame, if the adjustment leaves it as it is."""
    notes: Sequence[Message] = ()
    name: SideName = "front"
    is_paired: bool = False
    """The other side has a picture of its own."""
    required: Layout | None = None
    """The wall's layout, if something other than this picture has set it."""

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.options.palette or CLASSIC, self.options.without)

    @cached_property
    def treatment(self) -> Treatment:
        """What the picture is treated as. That picks how it is framed, and which painter it gets."""
        source, options = self.source, self.options
        if source.words:
            return "words"
        is_left_to_us = options.style in ("auto", "exact") and not (options.subject or options.crop)
        if (source.is_made or is_left_to_us) and source.code is not None:
            return "code"
        if source.in_cube_colours and options.style == "exact" and not options.is_adjusted:
            return "drawn"
        if source.in_cube_colours and self._keeps_its_saved_style:
            return "saved"
        may_be_art = options.is_automatic and not options.ramp and options.subject in (None, "art")
        if may_be_art and (source.art or options.subject):
            return "art"
        if options.inks:
            raise BadInput("inks-of-a-photograph", "inks")
        return "photo" if options.is_automatic else "styled"

    @property
    def _keeps_its_saved_style(self) -> bool:
        saved, options = self.source.saved, self.options
        if not (saved and options.is_automatic):
            return False
        takes_the_ramp = saved.style == "tones" or not options.ramp
        return takes_the_ramp and options.subject in (None, "art", saved.subject)

    @cached_property
    def art(self) -> Art | None:
        """Its inks and shapes, if it is treated as flat art. A saved logo's stickers are treated so
        too."""
        saved, in_cube_colours = self.source.saved, self.source.in_cube_colours
        if self.treatment == "art":
            return self.source.as_art
        if not (self.treatment == "saved" and saved and in_cube_colours):
            return None
        used, labels = np.unique(in_cube_colours.stickers, return_inverse=True)
        drawing = Drawing(labels.astype(np.uint8), self.palette.rgb[used])
        return Art(drawing, is_sprite=True) if saved.style == "exact" or self.options.inks else None

    @property
    def may_not_fit(self) -> bool:
        """Whether its options could have a fault that shows only when it is framed or painted."""
        options, drawn = self.options, self.source.in_cube_colours
        is_vast = drawn and drawn.stickers.size > 8 * MAX_CUBES
        return bool(options.thresholds or options.inks or is_vast or self.treatment == "code")
