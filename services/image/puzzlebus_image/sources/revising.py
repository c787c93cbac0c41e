"""Adjusts a saved wall from its picture, as if its first command were given again with changes.

What the changes do not concern stays as it was saved: the frame, the ground, the touch-ups, and
every cube that they would not alter.
"""

from contextlib import suppress
from dataclasses import replace

from puzzlebus.messages.mosaic import MosaicHead, PictureOptions, WallOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Data
from puzzlebus.sentences import message
from puzzlebus_image.layout import Frame, Layout
from puzzlebus_image.palette import LETTERS
from puzzlebus_image.sources import layers, originals, uploads
from puzzlebus_image.sources.inputs import AdjustedWall, Inputs
from puzzlebus_image.sources.side import Side
from puzzlebus_image.sources.source import Source

UPLOADS = {"picture", "back", "after", "original", "original_back"}
KEEP_THE_STICKERS = {"edits", "back_edits", "cube_mm", "scheme", "sides", "drop_back", "palette"}
MOVE_THE_FRAME = {"cubes", "crop", "rotate", "fit", "framing", "focus", "ignore"}
REARRANGE = {"shape", "caption", "text", "qr"}
"""A wall that has any of these is framed anew."""
MADE_OF = {"text", "qr"}
"""A wall that has either needs no picture to be made again."""
FREE_UNLESS_GIVEN = {"fit", "background"}
OVERRULED = {"framing": "crop", "ramp": "thresholds", "without": "thresholds"}
"""A change to the first of each pair would have no effect, or not fit, beside the second."""


def inputs(opened: Source, options: WallOptions, context: Context) -> Inputs:
    """Its sides are the wall's pictures if those came with it, and otherwise what was opened."""
    saved, as_opened = opened.saved, Side(opened, options, opened.touch_ups)
    is_made = bool(saved and saved.options.keys() & MADE_OF)
    if not (saved and (is_made or (saved.fingerprint and options.original))):
        return Inputs(opened, options, [as_opened])
    front = uploads.load(PictureOptions(picture=options.picture), context)
    back = front.behind() if options.keeps_a_saved_back else None
    pictures = [] if is_made else [(front, options.original)]
    pictures += [(back, options.original_back)] if back else []
    if is_made and back and not options.original_back:
        return Inputs(opened, options, [as_opened])
    if not all(_is_its_picture(side, upload, context) for side, upload in pictures):
        note = message("another-picture", "original")
        return Inputs(opened, options, [replace(as_opened, notes=[note])])

    given = options.model_dump(include=set(WallOptions.model_fields), exclude_unset=True)
    recorded = _recorded(saved, has_back=bool(back))
    changes = _changes(given, recorded, saved)
    others = {name: given[name] for name in given.keys() & (UPLOADS | KEEP_THE_STICKERS)}
    if not (changes or options.back or (saved.has_words and _changes_the_back(options, saved))):
        options = WallOptions.parse(others)
        return Inputs(opened, options, [Side(front, options, front.touch_ups)])

    design = _merged(recorded, changes)
    design = {name: value for name, value in design.items() if (name, value) != ("caption", "")}
    others["picture"] = None if is_made else options.original
    others["back"] = options.original_back if back else options.back
    held = {} if is_made else _held(saved, design, changes)
    outline = None
    if saved.after_wall is not None and not changes.keys() & {"cubes", "shape", "rotate"}:
        outline = Layout.of_wall(saved)  # Its old wall gave it that, and no option did.
        held["cubes"] = str(outline)
    if back and back.saved:
        held |= _prefixed(_held(back.saved, _of_back(design), _of_back(changes)))
    options = WallOptions.parse(design | held | others).filled_in(saved)
    sides, before = [_in_place_of(front, options, changes, context)], None
    if back:
        sides.append(_in_place_of(back, options.of_back(), _of_back(changes), context))
    if sides[0].kept_frame and front.in_cube_colours and saved.pictures == 1 and not options.back:
        size = {"cubes": str(Layout.of_wall(saved))} if "x" in str(recorded.get("cubes")) else {}
        as_saved = WallOptions.parse(
            recorded | size | _held(saved, recorded, {}) | others
        ).filled_in(saved)
        before = AdjustedWall(front.in_cube_colours.stickers, replace(sides[0], options=as_saved))
    return Inputs(opened, options, sides, design=design, adjusted_wall=before, outline=outline)


def _changes_the_back(options: WallOptions, saved: MosaicHead) -> bool:
    """Words must then be given their backs anew."""
    now = options.filled_in(saved)
    return options.drop_back or (now.scheme, now.sides) != (saved.scheme, saved.sides)


def _is_its_picture(side: Source, upload: str | None, context: Context) -> bool:
    head = side.saved
    if not (upload and side.in_cube_colours and head and head.crop and head.covers):
        return False
    with suppress(BadInput):  # The saved wall still opens beside a damaged picture.
        picture = uploads.load(PictureOptions(picture=upload, palette=head.palette), context)
        return originals.is_same(picture, head.fingerprint)
    return False


def _recorded(saved: MosaicHead, has_back: bool) -> Data:
    names = WallOptions.model_fields.keys() - UPLOADS - KEEP_THE_STICKERS
    return {
        name: value
        for name, value in saved.options.items()
        if name in names and (has_back or not name.startswith("back_"))
    }


def _changes(given: Data, recorded: Data, saved: MosaicHead) -> Data:
    before = WallOptions.parse(recorded).model_dump()
    if given.get("cubes") == f"{saved.columns}x{saved.rows}":
        before["cubes"] = given["cubes"]
    return {
        name: value
        for name, value in given.items()
        if name not in UPLOADS | KEEP_THE_STICKERS
        and (
            value != before[name]
            or (name.removeprefix("back_") in FREE_UNLESS_GIVEN and name not in recorded)
            or (name.endswith("framing") and name.replace("framing", "crop") in recorded)
        )
    }


def _merged(recorded: Data, changes: Data) -> Data:
    """A recorded option stays unless it contradicts a change, as a ramp does another style."""
    overruled = {OVERRULED.get(name) for name in changes}
    overruled |= {f"back_{OVERRULED.get(name)}" for name in _of_back(changes)}
    merged = dict(changes)
    for name, value in recorded.items():
        is_inks = name.endswith("inks")
        if is_inks or not (name in changes or name in overruled):
            with_it = merged | {name: value | changes.get(name, {}) if is_inks else value}
            with suppress(BadInput):
                WallOptions.parse(with_it)
                merged = with_it
    return merged


def _of_back(options: Data) -> Data:
    own = {n.removeprefix("back_"): v for n, v in options.items() if n.startswith("back_")}
    return own | {name: options[name] for name in options.keys() & {"cubes"}}


def _prefixed(options: Data) -> Data:
    return {f"back_{name}": value for name, value in options.items()}


def _held(saved: MosaicHead, design: Data, changes: Data) -> Data:
    """What auto chose for the saved wall, as options, so that it does not now choose otherwise."""
    if changes.keys() & {"style", "subject", "thresholds", "backdrop"}:
        return {}
    if saved.subject == "art" and saved.inks and not design.get("ramp"):
        return {"subject": "art"} if design.get("style", "auto") == "auto" else {}
    if not saved.ground:
        return {}
    allowed = set(design.get("ramp") or LETTERS) - set(design.get("without", ""))
    if "background" in design or saved.ground not in allowed:
        return {"backdrop": "plain"}
    return {"backdrop": "plain", "background": saved.palette[saved.ground]}


def _in_place_of(side: Source, options: PictureOptions, changes: Data, context: Context) -> Side:
    """The side's picture, with its touch-ups, and with its frame unless that is to move."""
    head = side.saved
    assert head
    turn = options.rotate - head.options.get("rotate", 0)
    touch_ups = [layer.turned(turn) for layer in layers.as_made(side.touch_ups[0], head)]
    moves = changes.keys() & (MOVE_THE_FRAME | REARRANGE) or head.options.keys() & REARRANGE
    kept_frame = None if moves or head.gaps else Frame.of_wall(head)
    return Side(uploads.load(options, context), options, touch_ups, kept_frame)
