"""A mosaic job's first and last steps, and the calls behind the studio's sliders."""

from dataclasses import replace

import numpy as np

from puzzlebus import shares
from puzzlebus.messages.mosaic import (
    InspectCall,
    Inspection,
    MosaicHead,
    MosaicRequest,
    PictureOptions,
    Preview,
    PreviewCall,
    Side,
)
from puzzlebus.runtime.work import Context, Data, Done, Round, Step
from puzzlebus_image import dealing, designing, titles, uploads, variants
from puzzlebus_image.designing import Design, design
from puzzlebus_image.pairing import giving_way
from puzzlebus_image.palette import numbers, spell
from puzzlebus_image.wall import Wall


class AssembleWall(Step):
    service = "image"

    head: MosaicHead
    drawn: dict[Side, str] = {}
    """Flat art on a wall of two pictures, as it was wanted: its stickers, run together."""


def cut_into_cells(request: MosaicRequest, context: Context) -> Round:
    made = design(request, context)
    saved = made.source.saved
    usual_title = saved.title if saved else ""
    title = usual_title if request.title is None else request.title
    notes = [note for note in made.preview.notes if not note.startswith(titles.LEFT_OUT)]
    # A saved wall that is used whole still shows the same part of its first picture.
    crop = saved.crop if saved and made.preview.crop == (0, 0, 1, 1) else made.preview.crop
    head = MosaicHead(
        **dict(made.preview) | {"notes": notes + titles.notes(title), "crop": crop},
        title=title,
        builders=_builders(request, made),
        solver=saved.solver if saved and not request.gives("solver") else request.solver,
        options=_recorded(request, made),
    )
    drawn = {side: spell(art) for side, art in made.pair.drawn.items()} if made.pair else {}
    parts, head_start = dealing.deal(made, head)
    # The lists of stickers may be longer than an event has room for.
    notice = {"wall": head.model_dump(exclude={"options", "gave_way"})}
    return Round("solving cubes", parts, AssembleWall(head=head, drawn=drawn), notice, head_start)


def _builders(request: MosaicRequest, made: Design) -> int | None:
    saved, cubes = made.source.saved, made.preview.columns * made.preview.rows
    if request.builders:
        shares.require_cubes_for(request.builders, cubes)
        return request.builders
    return min(saved.builders, cubes) if saved and saved.builders else None


def _recorded(request: MosaicRequest, made: Design) -> Data:
    """A saved wall whose stickers are unchanged was made by the options that it was saved with."""
    beside_the_point = {"picture", "back", "after", "label", *request.file_options}
    given = request.model_dump(
        mode="json", exclude=beside_the_point, exclude_unset=True, exclude_none=True
    )
    saved, before, facts = made.source.saved, made.source.in_cube_colours, made.preview
    if not (saved and before and (saved.sides, saved.palette) == (facts.sides, facts.palette)):
        return given
    if not np.array_equal(before.stickers, made.front) or request.back or request.given_for_back:
        return given
    return saved.options | {
        name: given[name] for name in ("cube_mm", "solver", "scheme") if name in given
    }


def check(request: MosaicRequest, context: Context) -> None:
    designing.check(request, context)


def assemble(step: AssembleWall, context: Context) -> Done:
    wall = Wall.solved(step.head, [cube for part in context.parts for cube in part["cubes"]])
    if step.drawn:
        drawn = {side: numbers(art).reshape(wall.front.shape) for side, art in step.drawn.items()}
        gave_way = giving_way.places(drawn, {"front": wall.front, "back": wall.back})
        facts = {"gave_way": gave_way, "notes": wall.head.notes + giving_way.notes(gave_way)}
        wall = replace(wall, head=wall.head.model_copy(update=facts))
    result, builders = wall.result(), step.head.builders
    return Done(shares.shared_out(result, builders) if builders else result)


def preview(call: PreviewCall, context: Context) -> Preview:
    return design(call, context).preview


def inspect(call: InspectCall, context: Context) -> Inspection:
    source = uploads.load(PictureOptions(picture=call.picture, rotate=call.rotate), context)
    saved: Data = {}
    if head := source.saved:
        saved = head.model_dump(include={"sides", "palette", "title", "solver", "scheme"})
        saved["cube_mm"] = head.cube_mm
        if head.pictures == 2:
            saved["pictures"] = 2
    back = source.behind(call.rotate) if call.thumbnail else None
    return Inspection(
        width=source.size[0],
        height=source.size[1],
        thumbnail=source.thumbnail() if call.thumbnail else None,
        saved=saved,
        variants=variants.leaving_out(call.without),
        back_thumbnail=back.thumbnail() if back else None,
    )
