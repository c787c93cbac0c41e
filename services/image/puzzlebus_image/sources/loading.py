"""From a request and its uploads to the sides of a wall."""

from dataclasses import replace

import numpy as np

from puzzlebus import sizes
from puzzlebus.messages.mosaic import MosaicHead
from puzzlebus.messages.mosaic_options import PictureOptions, WallOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.runtime.problems import BadInput, Invalid
from puzzlebus.runtime.work import Context
from puzzlebus_image import planes
from puzzlebus_image.layout import Layout
from puzzlebus_image.sources import captions, old_walls, revising, uploads
from puzzlebus_image.sources.art.cube_colours import PixelArt
from puzzlebus_image.sources.inputs import Inputs
from puzzlebus_image.sources.side import Side
from puzzlebus_image.sources.source import Source

BLEED = 6
"""In stickers."""


def load(options: WallOptions, context: Context) -> Inputs:
    inputs = captions.settled(_with_sides(options, context))
    if inputs.keeps_its_shape:
        inputs = inputs._replace(sides=list(map(_with_a_bleed, inputs.sides)))
    return inputs


def _with_a_bleed(side: Side) -> Side:
    """At another size, the cubes of a saved shape reach into its old gaps, which would show as white."""
    source = side.source
    if not (source.in_shape and source.in_cube_colours):
        return side
    stickers = planes.spread(
        source.in_cube_colours.stickers, np.asarray(source.in_shape) == 0, BLEED
    )
    return replace(side, source=replace(source, in_cube_colours=PixelArt(stickers)))


def _with_sides(options: WallOptions, context: Context) -> Inputs:
    opened = uploads.load(options, context)
    options, old = _in_cubes(options, opened), old_walls.load(options, context)
    options = old_walls.in_scheme_of(old, options) if old else options
    inputs = revising.inputs(opened, options, context)
    (front, *revised_back), options = inputs.sides, _in_cubes(inputs.options, opened)
    back = revised_back[0] if revised_back else _back(front.source, options, context)

    options = options.filled_in(opened.saved)
    if opened.saved and not (back or old or options.gives("max_turns")):
        options = options.model_copy(update={"max_turns": _recorded_cap(opened.saved)})
    if options.shape == "subject" and not (options.gives("backdrop") or front.source.saved):
        options = options.model_copy(update={"backdrop": "plain"})
    required = old_walls.required_layout(old, front.source, options) if old else None
    if old:
        inputs = inputs._replace(old_wall=old, outline=old.layout)
    if back is None:
        return inputs._replace(sides=[replace(front, options=options, required=required)])
    options = options.model_copy(update={"sides": 2})
    if not (required or options.cubes):
        required = _for_two_sprites(front.source, back.source)
    sides = [
        replace(front, options=options, is_paired=True, required=required),
        replace(back, options=options.of_back(), is_paired=True, name="back"),
    ]
    return inputs._replace(sides=sides)


def _in_cubes(options: WallOptions, opened: Source) -> WallOptions:
    """A space becomes the columns and rows that fit it."""
    if not options.cubes:
        return options
    try:
        cubes = sizes.in_cubes(options.cubes, options.filled_in(opened.saved).cube_mm, MAX_CUBES)
    except Invalid as error:
        raise BadInput.from_faults(error.fault).about("cubes") from None
    return options.model_copy(update={"cubes": cubes})


def _recorded_cap(saved: MosaicHead) -> int | None:
    """It still holds for new touch-ups."""
    return PictureOptions.parse({"max_turns": saved.options.get("max_turns")}).max_turns


def _back(front: Source, options: WallOptions, context: Context) -> Side | None:
    own = options.of_back()
    if options.back is None:
        source = front.behind(own.rotate) if options.keeps_a_saved_back else None
        if source is None and options.given_for_back:
            raise BadInput("no-back-picture", f"back-{options.given_for_back[0]}")
        return Side(source, own, source.touch_ups) if source else None
    if options.sides == 1:
        raise BadInput("back-needs-two-sides")
    try:
        source = uploads.load(own, context)
    except BadInput as fault:
        raise fault.about("back") from None
    return Side(source, own, source.touch_ups)


def _for_two_sprites(front: Source, back: Source) -> Layout | None:
    """A wall that holds either of them."""
    if not (front.sprite and back.sprite):
        return None
    return Layout.holding(*map(max, front.sprite.drawing.size, back.sprite.drawing.size))
