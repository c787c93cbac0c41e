"""How a picture becomes a wall. Each stage has a folder, and uses only the stages before it.

A wall has one *side*, or two if its back has a picture of its own. Another way to choose stickers
is a *painter*: write it in `painters`, and list it in `painters.PAINTERS`.
"""

from puzzlebus.messages.mosaic import WallOptions
from puzzlebus.runtime.work import Context
from puzzlebus_image import cubes, describing, framing, painters, sources, touch_ups
from puzzlebus_image.describing import Design
from puzzlebus_image.subject.analysing import Analysis


def design(options: WallOptions, context: Context) -> Design:
    """All that is decided before any cube is solved. A preview and a job both call this."""
    # Decode the uploads, and settle each side's options.
    inputs = sources.load(options, context)

    # Find the subjects. That is slow, so each is looked for only when a later stage asks.
    analyses = [Analysis(side, context) for side in inputs.sides]

    # Decide which cubes there are, and which part of each picture they show.
    layout = framing.choose_layout(analyses[0], inputs.old_wall)
    framed = [framing.frame(analysis, layout) for analysis in analyses]

    # Give every sticker a colour.
    painted = [painters.paint(side) for side in framed]

    # Change stickers where that saves turns, or where no cube could show both sides.
    draft = cubes.choose(painted)
    if inputs.before:  # A saved wall is being adjusted, and may be partly built.
        as_it_was = painters.paint(framing.frame(Analysis(inputs.before.side, context), layout))
        draft = cubes.keeping_saved(draft, inputs.before.stickers, cubes.choose([as_it_was]))

    # Add the user's own stickers. They come last, so that nothing else moves them.
    finished = touch_ups.apply(draft)

    return describing.describe(finished, inputs)


def check(options: WallOptions, context: Context) -> None:
    """Refuses what `design` would. Most requests need only the first stage for that."""
    sides = sources.load(options, context).sides
    if options.after or any(side.may_not_fit for side in sides):
        is_quick = len(sides) == 1 and not sides[0].source.saved
        design(options.model_copy(update={"simplify": 0}) if is_quick else options, context)
    elif options.back:
        framing.choose_layout(Analysis(sides[0], context), None)
