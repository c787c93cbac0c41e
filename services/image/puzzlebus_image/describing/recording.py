"""What a wall's head says of its design, so that it can be adjusted later with nothing lost."""

import numpy as np

from puzzlebus.messages.mosaic import MosaicHead, MosaicRequest, Painted, Preview
from puzzlebus.messages.mosaic_values import MAX_EDITS, Edit
from puzzlebus.runtime.problems import TooLarge
from puzzlebus.runtime.work import Data
from puzzlebus_image.describing import Design
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import numbers
from puzzlebus_image.sources import designs, layers, originals, saved_parts

OF_THE_CUBES = "cube_mm", "solver", "scheme", "sides", "palette"
"""These options change no sticker of a saved wall."""
OF_THE_PICTURE = "crop", "covers", "ramp", "fingerprint", "sheets"


def facts(request: MosaicRequest, made: Design) -> Data:
    """The options, and how each side was painted."""
    inputs, preview, saved = made.inputs, made.preview, made.inputs.opened.saved
    previews = filter(None, [preview, preview.back])
    sides = list(zip((side.framed for side in made.draft.sides), previews, strict=True))
    has_nothing_new = not (request.back or inputs.options.caption)
    is_as_saved = has_nothing_new and all(_is_only_touched_up(*side) for side in sides)

    left_out = designs.UPLOADS | {"label", "drop_back", *request.file_options}
    options = request.model_dump(exclude=left_out, exclude_unset=True, exclude_none=True)
    if saved and (is_as_saved or inputs.design is not None):
        options = _carried_on(saved, options, inputs.design, has_back=len(sides) == 2)
    for name, (framed, _) in zip(("edits", "back_edits"), sides, strict=False):
        if touched := framed.edits:
            options[name] = _once_each(touched, saved.options.get(name, []) if saved else [])

    options.pop("max_turns", None)
    if made.draft.max_turns is not None:
        options["max_turns"] = made.draft.max_turns
    if saved and inputs.design is None:
        options = _kept_extras(made, saved) | options
    front, *back = (_painted(*side, is_as_saved) for side in sides)
    written = MosaicRequest.parse(options).model_dump(mode="json", exclude_unset=True)
    return {**dict(front), "back_painted": back[0] if back else None, "options": written}


def _kept_extras(made: Design, saved: MosaicHead) -> Data:
    """Of a wall that was adjusted without its picture: the words and the shape that it still has."""
    extras, kept = made.inputs.extras, {}
    if made.draft.own_back is not None and "text" in saved.options:
        kept["text"] = saved.options["text"]
    if made.draft.caption_rows:
        kept["caption"] = extras.caption or saved.options["caption"]
        kept |= {"caption_at": "above"} if extras.is_above else {}
        kept |= {"cubes": cubes} if (cubes := designs.recorded(saved).get("cubes")) else {}
    if made.draft.layout.gaps and "shape" in saved.options and not made.inputs.options.rotate:
        kept["shape"] = saved.options["shape"]
    return kept


def _is_only_touched_up(framed: Framed, shown: Preview) -> bool:
    source, options = framed.side.source, framed.options
    if not (source.saved and source.in_cube_colours) or options.rotate:
        return False
    if shown.draft or framed.frame.layout != Layout.of_wall(source.saved):
        return False
    stickers = source.in_cube_colours.stickers.copy()
    layers.place(stickers, framed.edits)
    is_same = stickers.ravel() == numbers(shown.stickers)
    return bool((is_same | framed.frame.layout.in_gaps.ravel()).all())


def _carried_on(saved: MosaicHead, given: Data, design: Data | None, has_back: bool) -> Data:
    kept = saved.options
    if design is not None:
        kept = {name: kept[name] for name in OF_THE_CUBES if name in kept} | design
    changed = {n: given[n] for n in OF_THE_CUBES if n in given and given[n] != getattr(saved, n)}
    if "cube_mm" in changed and "cubes" in kept and design is None:
        changed["cubes"] = designs.recorded(saved)["cubes"]
    return {n: v for n, v in kept.items() if has_back or not n.startswith("back_")} | changed


def _once_each(edits: list[Edit], recorded: list[Edit]) -> list[Edit]:
    """The last for each sticker. Those that were recorded keep their order."""
    colours = {(column, row): colour for column, row, colour in edits}
    if len(colours) > MAX_EDITS:
        raise TooLarge("too-many-touch-ups", count=len(colours), most=MAX_EDITS)
    places = dict.fromkeys((column, row) for column, row, _ in (*recorded, *edits))
    return [(*place, colours[place]) for place in places if place in colours]


def _painted(framed: Framed, shown: Preview, is_as_saved: bool) -> Painted:
    source, options, touch_ups = framed.side.source, framed.options, framed.side.touch_ups
    painted, saved, art = Painted.from_facts(shown), source.saved, source.in_cube_colours
    if not (saved and art):
        fingerprint = originals.fingerprint(source, options.rotate)
        have_moved = not all(layer.fits(framed.frame) for layer in touch_ups)
        sheets = [layer.as_sheet(options.rotate) for layer in touch_ups if have_moved]
        return painted.model_copy(update={"fingerprint": fingerprint, "sheets": sheets or None})
    if is_as_saved:
        kept = {name: getattr(saved, name) for name in OF_THE_PICTURE}
        return painted.model_copy(update=kept)
    # Its stickers were adjusted without its picture, which could no longer make this wall.
    stickers = np.rot90(art.stickers, options.rotate // 90)
    inside = layers.Layer.from_mask(stickers, ~saved_parts.border(stickers, saved))
    ys, xs = np.nonzero(inside.turned(options.rotate).on(framed.frame).mask)
    update: Data = {"crop": saved.crop} if shown.crop == (0, 0, 1, 1) else {}
    if len(xs):
        update["covers"] = tuple(map(int, (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1)))
    return painted.model_copy(update=update)
