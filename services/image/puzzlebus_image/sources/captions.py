"""A saved wall with a caption, when its picture is not at hand.

The caption is among the wall's stickers, and stays there through touch-ups and sliders. Scaling,
turning, mirroring or another style would spoil its letters. For those, the other stickers stand in
for the picture, and the caption is drawn anew from its recorded words.
"""

from dataclasses import replace

import numpy as np

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus_image import boxes
from puzzlebus_image.layout import Layout, band_of
from puzzlebus_image.sources import designs
from puzzlebus_image.sources.inputs import Inputs, SavedBand
from puzzlebus_image.sources.side import Side

OPTIONS = "caption", "caption_at"


def settled(inputs: Inputs) -> Inputs:
    """With the caption to draw, which is none if the saved one stays as it is."""
    options, saved = inputs.options, inputs.sides[0].source.saved
    if not (saved and saved.caption_rows):
        return inputs
    recorded = designs.recorded(saved)
    caption = recorded.get("caption") if options.caption is None else options.caption
    at = options.caption_at if options.gives("caption_at") else _place(saved)
    is_same = (caption, at) == (recorded.get("caption"), _place(saved))
    if is_same and not _would_spoil_it(inputs, saved):
        return inputs._replace(
            options=options.model_copy(update={"caption": None, "caption_at": at})
        )

    saved_band = SavedBand(
        rows=None if inputs.is_resized else saved.caption_rows,
        colours=_colours(inputs.sides[0], saved),
        most_cubes=None if inputs.is_resized else recorded.get("cubes"),
    )
    return inputs._replace(
        options=options.model_copy(update={"caption": caption, "caption_at": at}),
        sides=list(map(_without_the_band, inputs.sides)),
        saved_band=saved_band,
    )


def band(head: MosaicHead) -> slice:
    """The rows of stickers that have the wall's caption, if any."""
    return band_of(head.caption_rows or 0, _place(head) == "above")


def _colours(front: Side, saved: MosaicHead) -> tuple[int, int] | None:
    """The band's two commonest. None if an editor has left other colours in its stickers.png."""
    if front.source.in_cube_colours is None:
        return None
    upright = np.rot90(front.source.in_cube_colours.stickers, front.options.rotate // 90)
    ground, ink, *_ = np.argsort(-np.bincount(upright[band(saved)].ravel(), minlength=2))
    return int(ground), int(ink)


def _place(saved: MosaicHead) -> str:
    return str(saved.options.get("caption_at", "below"))


def _would_spoil_it(inputs: Inputs, saved: MosaicHead) -> bool:
    options, front, old = inputs.options, inputs.sides[0], inputs.old_wall
    has_words_behind = saved.sides == 2 and not saved.has_a_back_picture
    reasons = (
        inputs.is_resized,
        any(side.treatment in ("photo", "styled") for side in inputs.sides),
        options.gives("shape") and options.shape != saved.options.get("shape", "rectangle"),
        any(side.options.crop or side.options.rotate for side in inputs.sides),
        old and old.layout != Layout.of_wall(saved),
        options.back,
        front.options.sides == 2 and not (front.is_paired or has_words_behind),
    )
    return any(reasons)


def _without_the_band(side: Side) -> Side:
    saved = side.source.saved
    if not (saved and saved.caption_rows):  # It is a new picture for the back.
        return side
    options = {name: value for name, value in saved.options.items() if name not in OPTIONS}
    pictures = 2 if saved.has_a_back_picture else 1
    head = saved.model_copy(update={"caption_rows": None, "options": options, "pictures": pictures})
    return replace(
        side,
        source=replace(side.source, saved=head, words_behind=None),
        options=side.options.model_copy(update={"crop": _crop(saved, side.options)}),
    )


def _crop(saved: MosaicHead, options: PictureOptions) -> tuple[float, ...]:
    """The part of the chosen crop that is not on the band, or else all that is not."""
    share = (saved.caption_rows or 0) / saved.rows
    upright = (0, share, 1, 1) if _place(saved) == "above" else (0, 0, 1, 1 - share)
    picture = boxes.turned(upright, options.rotate)
    chosen = boxes.overlap(picture, boxes.chosen(options))
    box = chosen if boxes.area(chosen) > boxes.SPECK else picture
    return *box[:2], *boxes.span(box)
