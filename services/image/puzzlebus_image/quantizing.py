"""A source and its options, into the stickers of a wall."""

from typing import NamedTuple, TypeVar, cast

from puzzlebus import turn_counts
from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic import Letter, MosaicHead, PictureOptions, Preview
from puzzlebus.messages.mosaic_values import MAX_SEARCHED_CUBES
from puzzlebus.runtime.problems import TooLarge
from puzzlebus.runtime.work import Context
from puzzlebus.schemes import WESTERN
from puzzlebus.shares import HANDLING_TURNS, SECONDS_A_TURN
from puzzlebus_image import simplifying, touch_ups, wall
from puzzlebus_image.composing import Composition, compose
from puzzlebus_image.framing import Size
from puzzlebus_image.palette import LETTERS, Bytes, Palette, as_usual, order_of, spell
from puzzlebus_image.simplifying import Aim
from puzzlebus_image.source import Source
from puzzlebus_image.subject import tracing

Options = TypeVar("Options", bound=PictureOptions)

UNSEEN = 0.3
"""The simplifying that auto gives a photograph. Each painter's price is set so that it does not show."""


class Draft(NamedTuple):
    """A wall that lacks only its touch-ups."""

    stickers: Bytes
    source: Source
    composition: Composition
    options: PictureOptions
    """Filled in, and with the simplifying that was used."""


def quantize(source: Source, options: PictureOptions, context: Context) -> tuple[Bytes, Preview]:
    return finish(draft(source, options, context))


def draft(
    source: Source, options: PictureOptions, context: Context, size: Size | None = None
) -> Draft:
    options = filled_in(options, source.saved)
    palette, sides = Palette(options.palette or CLASSIC, options.without), options.sides or 2
    composition = compose(source, palette, options, context, size)
    frame, painting = composition.frame, composition.painting
    amount = options.simplify
    if amount is None:
        amount = UNSEEN if painting.aim and not source.saved else 0
    stickers = frame.border(painting.stickers, composition.border)
    if amount:
        order = order_of(options.scheme)
        stickers = _simplified(stickers, composition, palette, amount, sides, order)
    return Draft(stickers, source, composition, options.model_copy(update={"simplify": amount}))


def finish(draft: Draft) -> tuple[Bytes, Preview]:
    """Touch-ups come last, so that each changes its own sticker and no other."""
    stickers, source, composition, options = draft
    touch_ups.apply(stickers, touch_ups.carried(source.touch_ups, composition.frame, options.edits))
    patterns = wall.cells(as_usual(stickers, order_of(options.scheme))).reshape(-1, 9)
    turns = int(turn_counts.count(patterns, options.sides or 2).sum())
    return stickers, described(stickers, turns, source, composition, options)


def described(
    stickers: Bytes, turns: int, source: Source, composition: Composition, options: PictureOptions
) -> Preview:
    """The options are filled in, and have the simplifying that was used."""
    frame, painting = composition.frame, composition.painting
    palette = Palette(options.palette or CLASSIC)
    return Preview(
        columns=frame.columns,
        rows=frame.rows,
        width_mm=frame.columns * options.cube_mm,
        height_mm=frame.rows * options.cube_mm,
        palette=palette.colours,
        scheme=options.scheme or WESTERN,
        style=painting.style,
        subject=painting.subject,
        ground=None if painting.ground is None else cast(Letter, LETTERS[painting.ground]),
        simplify=options.simplify or 0,
        inks=painting.inks,
        notes=painting.notes + touch_ups.notes(source.touch_ups, frame),
        sides=options.sides or 2,
        stickers=[spell(row) for row in stickers],
        total_moves=turns,
        building_seconds=SECONDS_A_TURN * (turns + HANDLING_TURNS * frame.columns * frame.rows),
        crop=frame.crop,
        covers=frame.covers,
        focus=[(round(face.x, 3), round(face.y, 3)) for face in composition.faces],
        outline=tracing.loops(composition.matte) if composition.matte else None,
        strength=painting.strength,
        ramp=painting.ramp,
        thresholds=painting.thresholds,
    )


def filled_in(options: Options, saved: MosaicHead | None) -> Options:
    """What the user left out, a saved wall supplies."""
    if not saved:
        return options.model_copy(update={"sides": options.sides or 2})
    sides, palette = options.sides or saved.sides, options.palette or saved.palette
    cube_mm = options.cube_mm if options.gives("cube_mm") else saved.cube_mm
    kept = {"sides": sides, "palette": palette, "cube_mm": cube_mm}
    return options.model_copy(update={**kept, "scheme": options.scheme or saved.scheme})


def _simplified(
    stickers: Bytes,
    composition: Composition,
    palette: Palette,
    amount: float,
    sides: int,
    order: Bytes,
) -> Bytes:
    frame, painting, border, *_ = composition
    aim = (painting.aim or Aim.like(painting.stickers, palette)).bordered(frame, border)
    spared = composition.in_face
    usual, aim = as_usual(stickers, order), aim.reordered(order)
    return order[simplifying.simplify(usual, aim, amount, sides, frame.border(spared, 0))]


def require_searchable(cubes: int, what: str) -> None:
    if cubes > MAX_SEARCHED_CUBES:
        raise TooLarge(
            f"{cubes:,} cubes is more than the limit of {MAX_SEARCHED_CUBES:,} for {what}"
        )
