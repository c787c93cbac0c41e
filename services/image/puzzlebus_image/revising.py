"""Adjusts a saved wall from its picture, as if its first command were given again with changes.

What the changes do not concern stays as it was saved: the frame, the ground, the touch-ups, and
every cube that they would not alter.
"""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic import MosaicHead, PictureOptions, WallOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Data
from puzzlebus_image import originals, quantizing, touch_ups, uploads, wall
from puzzlebus_image.framing import Frame
from puzzlebus_image.palette import LETTERS, Bytes
from puzzlebus_image.quantizing import Draft
from puzzlebus_image.source import Source

ANOTHER_PICTURE = (
    "The picture that came with the saved wall is not the one that it was made from, "
    "so it was not used."
)
UPLOADS = {"picture", "back", "after", "original", "original_back"}
KEEP_THE_STICKERS = {"edits", "back_edits", "cube_mm", "scheme", "sides", "palette"}
MOVE_THE_FRAME = {"cubes", "crop", "rotate", "fit", "framing", "focus", "ignore"}
FREE_UNLESS_GIVEN = {"fit", "background"}
OVERRULED = {"framing": "crop", "ramp": "thresholds", "without": "thresholds"}
"""A change to the first of each pair would have no effect, or not fit, beside the second."""


class Before(NamedTuple):
    """The saved wall's front, and the options that made it."""

    stickers: Bytes
    options: WallOptions


class Inputs(NamedTuple):
    """What a wall is made from."""

    front: Source
    back: Source | None
    options: WallOptions
    design: Data | None = None
    """From pictures: the options to record. `options` has more, which hold the wall as it was."""
    before: Before | None = None
    """If it is of one picture, which keeps its frame."""


def inputs(opened: Source, options: WallOptions, context: Context) -> Inputs | None:
    """None if the wall must be adjusted from its stickers."""
    saved = opened.saved
    if not (saved and saved.fingerprint and options.original):
        return None
    front = uploads.load(PictureOptions(picture=options.picture), context)
    back = None if options.back or options.sides == 1 else front.behind()
    pictures = [(front, options.original), *([(back, options.original_back)] if back else [])]
    if not all(_is_its_picture(side, upload, context) for side, upload in pictures):
        return Inputs(replace(opened, notes=[ANOTHER_PICTURE]), None, options)

    given = options.model_dump(include=set(WallOptions.model_fields), exclude_unset=True)
    recorded = _recorded(saved, has_back=bool(back))
    changes = _changes(given, recorded, saved)
    others = {name: given[name] for name in given.keys() & (UPLOADS | KEEP_THE_STICKERS)}
    if not (changes or options.back):
        return Inputs(front, None, WallOptions.parse(others))

    design = _merged(recorded, changes)
    others |= {"picture": options.original, "back": options.original_back if back else options.back}
    held = _held(saved, design, changes)
    if back and back.saved:
        held |= _prefixed(_held(back.saved, _of_back(design), _of_back(changes)))
    options = quantizing.filled_in(WallOptions.parse(design | held | others), saved)
    new_front = _in_place_of(front, options, changes, context)
    new_back = back and _in_place_of(back, options.of_back(), _of_back(changes), context)
    before = None
    if new_front.kept_frame and front.in_cube_colours and saved.pictures == 1 and not options.back:
        as_saved = WallOptions.parse(recorded | _held(saved, recorded, {}) | others)
        before = Before(front.in_cube_colours.stickers, quantizing.filled_in(as_saved, saved))
    return Inputs(new_front, new_back, options, design, before)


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


def _in_place_of(side: Source, options: PictureOptions, changes: Data, context: Context) -> Source:
    """The side's picture, with its touch-ups, and with its frame unless that is to move."""
    head = side.saved
    assert head and head.crop and head.covers
    turn = options.rotate - head.options.get("rotate", 0)
    layers = [layer.turned(turn) for layer in touch_ups.as_made(side.touch_ups[0], head)]
    left, top, width, height = head.crop
    box, (_, above, across, down) = (left, top, left + width, top + height), head.covers
    frame = Frame(head.columns, head.rows, box, (across, down), above + down == 3 * head.rows)
    kept_frame = None if changes.keys() & MOVE_THE_FRAME else frame
    return replace(uploads.load(options, context), touch_ups=layers, kept_frame=kept_frame)


def sparing(draft: Draft, before: Before | None, context: Context) -> Draft:
    """With the saved wall's own cube wherever the changes make no difference.

    That is judged by painting the picture both ways, so that neither the noise in its copy nor a
    newer painter alters a cube.
    """
    if before is None:
        return draft
    unchanged = quantizing.draft(draft.source, before.options, context).stickers == draft.stickers
    may_stay = unchanged & np.isin(before.stickers, draft.stickers)  # A colour may be left out now.
    stays = wall.cells(may_stay).all(axis=(2, 3)).repeat(3, axis=0).repeat(3, axis=1)
    return draft._replace(stickers=np.where(stays, before.stickers, draft.stickers))
