"""How a picture becomes a wall. Each stage has a folder, and uses only the stages before it.

A wall has one *side*, or two if its back has a picture of its own. `design` ends when every sticker
is chosen. `handlers` then has the cubes solved, and `files` makes the guide.

A *painter* is a way to choose stickers: a function from `Framed` to `Painting`. Write a new one in
`painters`, list it in `painters.PAINTERS`, and have `Side.treatment` pick it.
"""

from puzzlebus.messages.mosaic import MosaicRequest
from puzzlebus.messages.mosaic_options import WallOptions
from puzzlebus.runtime.work import Context
from puzzlebus_image import capping, cubes, describing, framing, painters, touch_ups, words
from puzzlebus_image.describing import Design
from puzzlebus_image.sources import loading
from puzzlebus_image.subject.analysing import Analysis


def design(options: WallOptions, context: Context) -> Design:
    """All that is decided before any cube is solved. A preview and a job both call this."""
    # Decode the uploads, and settle each side's options.
    inputs = loading.load(options, context)

    # Find the subjects. That is slow, so each is looked for only when a later stage asks.
    analyses = [Analysis(side, context) for side in inputs.sides]

    # Decide which cubes there are, and which part of each picture they show.
    plan = framing.plan(analyses, inputs)

    # Give every sticker a colour.
    painted = [painters.paint(side) for side in plan.sides]

    # Change stickers where that saves turns, or where no cube could show both sides.
    draft = cubes.choose(painted)
    if built := inputs.adjusted_wall:
        # It may be partly built. Painting it with its old options shows which cubes need not change.
        old_framing = framing.frame(Analysis(built.side, context), draft.layout)
        old_draft = cubes.choose([painters.paint(old_framing)])
        draft = cubes.keeping_saved(draft, built.stickers, old_draft)

    # Add any caption, and then the user's own stickers. Nothing moves those after this.
    touched_up = touch_ups.apply(words.add(draft, plan.band))

    # Change other stickers of any cube that still needs more turns than the user allows.
    capped = capping.apply(touched_up, inputs)

    # Give words a back of their own, so that they can be read from behind.
    finished = words.turn_round(capped)

    return describing.describe(finished, inputs)


def check(request: MosaicRequest, context: Context) -> None:
    """Refuses a bad request before it is queued, by running as few of the stages as that takes."""
    inputs = loading.load(request, context)
    sides, is_a_saved_pair = inputs.sides, len(inputs.sides) == 2 and not request.back
    if request.after or is_a_saved_pair or any(side.options.edits for side in sides):
        is_quick = len(sides) == 1 and not sides[0].source.saved
        design(request.model_copy(update={"simplify": 0}) if is_quick else request, context)
    elif len(sides) == 2 or sides[0].may_not_fit or request.text or request.caption:
        for framed in framing.plan([Analysis(side, context) for side in sides], inputs).sides:
            if framed.side.may_not_fit:
                painters.paint(framed)
