"""A mosaic job's first and last steps, and the calls behind the studio's sliders."""

import numpy as np

from puzzlebus.messages.mosaic import (
    InspectCall,
    Inspection,
    MosaicHead,
    MosaicRequest,
    PictureOptions,
    Preview,
    PreviewCall,
)
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.messages.pattern import SolveCells
from puzzlebus.runtime.work import Context, Data, Done, Round, Step
from puzzlebus_image import uploads, variants
from puzzlebus_image.palette import Bytes
from puzzlebus_image.photos import faces
from puzzlebus_image.quantizing import quantize
from puzzlebus_image.source import Source
from puzzlebus_image.wall import Wall

CUBES_A_PART = {"optimal": 250, "kociemba": 6}
"""At most 250 cubes, and about a quarter of a second."""
SMALL_PARTS = {"optimal": 40, "kociemba": 3}
"""Under a second's work."""
MAX_PARTS = 4000


class AssembleWall(Step):
    service = "image"

    head: MosaicHead


def cut_into_cells(request: MosaicRequest, context: Context) -> Round:
    wall = _unsolved(request, uploads.load(request, context))
    head, patterns = wall.head, wall.patterns()
    cubes = head.columns * head.rows
    size = max(CUBES_A_PART[head.solver], -(-cubes // MAX_PARTS))
    parts = [
        SolveCells(
            patterns=patterns[9 * first : 9 * (first + size)],
            first=first,
            columns=head.columns,
            sides=head.sides,
            solver=head.solver,
        )
        for first in range(0, cubes, size)
    ]
    # The options may hold more touch-ups than an event has room for.
    notice = {"wall": head.model_dump(exclude={"options"})}
    return Round("solving cubes", parts, AssembleWall(head=head), notice, SMALL_PARTS[head.solver])


def _unsolved(request: MosaicRequest, source: Source) -> Wall:
    stickers, facts = quantize(source, request)
    saved = source.saved
    usual_title = saved.title if saved else ""
    head = MosaicHead(
        **dict(facts),
        title=usual_title if request.title is None else request.title,
        solver=saved.solver if saved and not request.gives("solver") else request.solver,
        options=_recorded(request, source, stickers, facts),
    )
    return Wall(head, stickers)


def _recorded(request: MosaicRequest, source: Source, stickers: Bytes, facts: Preview) -> Data:
    """A saved wall whose stickers are unchanged was made by the options that it was saved with."""
    beside_the_point = {"picture", "label", *request.file_options}
    given = request.model_dump(
        mode="json", exclude=beside_the_point, exclude_unset=True, exclude_none=True
    )
    saved, before = source.saved, source.in_cube_colours
    if not (saved and before and (saved.sides, saved.palette) == (facts.sides, facts.palette)):
        return given
    if not np.array_equal(before.stickers, stickers):
        return given
    return saved.options | {name: given[name] for name in ("cube_mm", "solver") if name in given}


def check(request: MosaicRequest, context: Context) -> None:
    source = uploads.load(request, context)
    is_vast = source.in_cube_colours and source.in_cube_colours.stickers.size > 8 * MAX_CUBES
    # Only these can be wrong for a picture that decodes, and quantizing takes time.
    if request.edits or request.thresholds or request.inks or is_vast:
        quantize(source, request.model_copy(update={"simplify": 0}))


def assemble(step: AssembleWall, context: Context) -> Done:
    cubes = [cube for part in context.parts for cube in part["cubes"]]
    return Done(Wall.solved(step.head, cubes).result())


def preview(call: PreviewCall, context: Context) -> Preview:
    return quantize(uploads.load(call, context), call)[1]


def inspect(call: InspectCall, context: Context) -> Inspection:
    source = uploads.load(PictureOptions(picture=call.picture, rotate=call.rotate), context)
    if not (source.in_cube_colours or source.art):
        faces.detector()  # Every upload is inspected, so its first preview does not wait for this.
    saved: Data = {}
    if head := source.saved:
        saved = head.model_dump(include={"sides", "palette", "title", "solver"})
        saved["cube_mm"] = head.cube_mm
    return Inspection(
        width=source.size[0],
        height=source.size[1],
        thumbnail=source.thumbnail() if call.thumbnail else None,
        saved=saved,
        variants=variants.leaving_out(call.without),
    )
