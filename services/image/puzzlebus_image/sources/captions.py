"""A saved wall with a caption, when its picture is not at hand.

The caption is among the wall's stickers, and stays there through touch-ups and sliders. Scaling,
turning or mirroring would spoil its letters. For those, the other stickers stand in for the picture,
and the caption is drawn anew from its recorded words.
"""

from dataclasses import replace

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.mosaic_options import PictureOptions, WallOptions
from puzzlebus.runtime.work import Data
from puzzlebus_image import boxes
from puzzlebus_image.layout import Layout
from puzzlebus_image.sources import designs
from puzzlebus_image.sources.inputs import Inputs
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
        return inputs._replace(options=options.model_copy(update={"caption": None}))

    # A size that was fixed holds. Otherwise the picture keeps its stickers, and the band adapts.
    is_fixed = "x" in str(recorded.get("cubes")) and not options.rotate % 180
    size = {"cubes": str(Layout.of_wall(saved))} if is_fixed and not options.cubes else {}
    return inputs._replace(
        options=options.model_copy(update={"caption": caption, "caption_at": at}),
        sides=[_without_the_band(side, size) for side in inputs.sides],
        band_rows=None if _is_resized(options, saved) else saved.caption_rows,
    )


def _place(saved: MosaicHead) -> str:
    return str(saved.options.get("caption_at", "below"))


def _is_resized(options: WallOptions, saved: MosaicHead) -> bool:
    layout = Layout.of_wall(saved)
    return options.cubes not in (None, str(layout), str(layout.cubes))


def _would_spoil_it(inputs: Inputs, saved: MosaicHead) -> bool:
    options, front, old = inputs.options, inputs.sides[0], inputs.old_wall
    has_words_behind = saved.sides == 2 and not saved.has_a_back_picture
    reasons = (
        _is_resized(options, saved),
        options.gives("shape") and options.shape != saved.options.get("shape", "rectangle"),
        any(side.options.crop or side.options.rotate for side in inputs.sides),
        old and old.layout != Layout.of_wall(saved),
        options.back,
        front.options.sides == 2 and not (front.is_paired or has_words_behind),
    )
    return any(reasons)


def _without_the_band(side: Side, size: Data) -> Side:
    saved = side.source.saved
    if not (saved and saved.caption_rows):  # It is a new picture for the back.
        return side
    options = {name: value for name, value in saved.options.items() if name not in OPTIONS}
    pictures = 2 if saved.has_a_back_picture else 1
    head = saved.model_copy(update={"caption_rows": None, "options": options, "pictures": pictures})
    return replace(
        side,
        source=replace(side.source, saved=head, words_behind=None),
        options=side.options.model_copy(update={"crop": _crop(saved, side.options)} | size),
    )


def _crop(saved: MosaicHead, options: PictureOptions) -> tuple[float, ...]:
    """The part of the chosen crop that is not on the band, or else all that is not."""
    share = (saved.caption_rows or 0) / saved.rows
    upright = (0, share, 1, 1) if _place(saved) == "above" else (0, 0, 1, 1 - share)
    picture = boxes.turned(upright, options.rotate)
    chosen = boxes.overlap(picture, boxes.chosen(options))
    box = chosen if boxes.area(chosen) > boxes.SPECK else picture
    return *box[:2], *boxes.span(box)
