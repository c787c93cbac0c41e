"""Adjusts a saved wall from its picture, as if its first command were given again with changes.

What the changes do not concern stays as it was saved: the frame, the ground, the touch-ups, and
every cube that they would not alter.
"""

from contextlib import suppress
from dataclasses import replace

from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.mosaic_options import PictureOptions, WallOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Data
from puzzlebus.sentences import message
from puzzlebus_image.layout import Frame, Layout
from puzzlebus_image.sources import designs, layers, originals, uploads
from puzzlebus_image.sources.inputs import AdjustedWall, Inputs
from puzzlebus_image.sources.side import Side
from puzzlebus_image.sources.source import Source

MOVE_THE_FRAME = {"cubes", "crop", "rotate", "fit", "framing", "focus", "ignore"}
REARRANGE = {"shape", "caption", "text", "qr"}
"""A wall that has any of these is framed anew."""


def inputs(opened: Source, options: WallOptions, context: Context) -> Inputs:
    """Its sides are the wall's pictures if those came with it, and otherwise what was opened."""
    saved, as_opened = opened.saved, Side(opened, options, opened.touch_ups)
    if not (saved and (saved.is_drawn or (saved.fingerprint and options.original))):
        return Inputs(opened, options, [as_opened])
    front = uploads.load(PictureOptions(picture=options.picture), context)
    back = front.behind() if options.keeps_a_saved_back else None
    if saved.is_drawn and back and not options.original_back:
        return Inputs(opened, options, [as_opened])
    pictures = [] if saved.is_drawn else [(front, options.original)]
    pictures += [(back, options.original_back)] if back else []
    if not all(_is_its_picture(side, upload, context) for side, upload in pictures):
        note = message("another-picture", "original")
        return Inputs(opened, options, [replace(as_opened, notes=[note])])

    changes = designs.changed(_given(options), designs.recorded(saved, bool(back)), saved)
    if changes or options.back or _changes_the_back(options, saved):
        return _made_again(opened, front, back, options, changes, context)
    options = WallOptions.parse(_outside_the_design(options))
    return Inputs(opened, options, [Side(front, options, front.touch_ups)])


def _given(options: WallOptions) -> Data:
    return options.model_dump(include=set(WallOptions.model_fields), exclude_unset=True)


def _outside_the_design(options: WallOptions) -> Data:
    names = designs.UPLOADS | designs.KEEP_THE_STICKERS
    return {name: value for name, value in _given(options).items() if name in names}


def _made_again(
    opened: Source,
    front: Source,
    back: Source | None,
    asked: WallOptions,
    changes: Data,
    context: Context,
) -> Inputs:
    saved = opened.saved
    assert saved
    design = designs.merged(designs.recorded(saved, bool(back)), changes)
    others = _outside_the_design(asked) | {
        "picture": None if saved.is_drawn else asked.original,
        "back": asked.original_back if back else asked.back,
    }
    held = {} if saved.is_drawn else designs.held(saved, design, changes)
    outline = None
    if saved.after_wall is not None and not changes.keys() & {"cubes", "shape", "rotate"}:
        outline = Layout.of_wall(saved)  # Its old wall gave it that, and no option did.
        held["cubes"] = str(outline)
    back_changes = designs.of_back(changes)
    if back and back.saved:
        held |= designs.prefixed(designs.held(back.saved, designs.of_back(design), back_changes))

    options = WallOptions.parse(design | held | others).filled_in(saved)
    sides, before = [_in_place_of(front, options, changes, context)], None
    if back:
        sides.append(_in_place_of(back, options.of_back(), back_changes, context))
    if sides[0].kept_frame and front.in_cube_colours and saved.pictures == 1 and not options.back:
        as_saved = replace(sides[0], options=_as_saved(saved, others))
        before = AdjustedWall(front.in_cube_colours.stickers, as_saved)
    return Inputs(opened, options, sides, design=design, adjusted_wall=before, outline=outline)


def _as_saved(saved: MosaicHead, others: Data) -> WallOptions:
    """The options that paint a wall of one picture as it was."""
    recorded = designs.recorded(saved)
    size = {"cubes": str(Layout.of_wall(saved))} if "x" in str(recorded.get("cubes")) else {}
    held = designs.held(saved, recorded, {})
    return WallOptions.parse(recorded | size | held | others).filled_in(saved)


def _changes_the_back(options: WallOptions, saved: MosaicHead) -> bool:
    """Words and codes must then be given their backs anew."""
    if not (saved.has_words or saved.is_drawn):
        return False
    now = options.filled_in(saved)
    if now.sides == 1 and not saved.has_a_back_picture:
        return now.scheme != saved.scheme
    return options.drop_back or (now.scheme, now.sides) != (saved.scheme, saved.sides)


def _is_its_picture(side: Source, upload: str | None, context: Context) -> bool:
    head = side.saved
    if not (upload and side.in_cube_colours and head and head.crop and head.covers):
        return False
    with suppress(BadInput):  # The saved wall still opens beside a damaged picture.
        picture = uploads.load(PictureOptions(picture=upload, palette=head.palette), context)
        return originals.is_same(picture, head.fingerprint)
    return False


def _in_place_of(side: Source, options: PictureOptions, changes: Data, context: Context) -> Side:
    """The side's picture, with its touch-ups, and with its frame unless that is to move."""
    head = side.saved
    assert head
    turn = options.rotate - head.options.get("rotate", 0)
    touch_ups = [layer.turned(turn) for layer in layers.as_made(side.touch_ups[0], head)]
    moves = changes.keys() & (MOVE_THE_FRAME | REARRANGE) or head.options.keys() & REARRANGE
    kept_frame = None if moves or head.gaps else Frame.of_wall(head)
    return Side(uploads.load(options, context), options, touch_ups, kept_frame)
