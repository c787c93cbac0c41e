"""A mosaic job's first and last steps, and the calls behind the studio's sliders."""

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
from puzzlebus_image import changes, dealing, designing, recording, titles, uploads, variants
from puzzlebus_image.designing import Design, design
from puzzlebus_image.pairing import giving_way
from puzzlebus_image.palette import numbers, spell
from puzzlebus_image.wall import Wall, checksum


class AssembleWall(Step):
    service = "image"

    head: MosaicHead
    drawn: dict[Side, str] = {}
    """Flat art on a wall of two pictures, as it was wanted: its stickers, run together."""
    faces_before: bytes | None = None
    """Of a saved wall whose cubes are chosen anew."""


def cut_into_cells(request: MosaicRequest, context: Context) -> Round:
    made = design(request, context)
    saved = made.opened.saved
    usual_title = saved.title if saved else ""
    title = usual_title if request.title is None else request.title
    notes = [note for note in made.preview.notes if not note.startswith(titles.LEFT_OUT)]
    facts = dict(made.preview) | recording.facts(request, made)
    head = MosaicHead(
        **facts | {"notes": notes + titles.notes(title)},
        title=title,
        builders=_builders(request, made),
        solver=saved.solver if saved and not request.gives("solver") else request.solver,
    )
    drawn = {side: spell(art) for side, art in made.pair.drawn.items()} if made.pair else {}
    parts, head_start = dealing.deal(made, head)
    # The lists of stickers may be longer than an event has room for.
    notice = {"wall": head.model_dump(exclude={"options", "gave_way", "changed", "sheets"})}
    before = made.faces_before if made.preview.draft else None
    join = AssembleWall(
        head=head, drawn=drawn, faces_before=None if before is None else before.tobytes()
    )
    return Round("solving cubes", parts, join, notice, head_start)


def _builders(request: MosaicRequest, made: Design) -> int | None:
    saved, cubes = made.opened.saved, made.preview.columns * made.preview.rows
    if request.builders:
        shares.require_cubes_for(request.builders, cubes)
        return request.builders
    return min(saved.builders, cubes) if saved and saved.builders else None


def check(request: MosaicRequest, context: Context) -> None:
    designing.check(request, context)


def check_upload(call: InspectCall, context: Context) -> None:
    uploads.load(PictureOptions(picture=call.picture), context)


def assemble(step: AssembleWall, context: Context) -> Done:
    wall = Wall.solved(step.head, [cube for part in context.parts for cube in part["cubes"]])
    if step.drawn:
        drawn = {side: numbers(art).reshape(wall.front.shape) for side, art in step.drawn.items()}
        gave_way = giving_way.places(drawn, {"front": wall.front, "back": wall.back})
        facts = {"gave_way": gave_way, "notes": wall.head.notes + giving_way.notes(gave_way)}
        wall = wall.with_facts(facts)
    if step.faces_before:
        after = changes.faces(wall.front, wall.back, wall.head.sides, wall.head.scheme)
        before = np.frombuffer(step.faces_before, np.uint8).reshape(after.shape)
        wall = wall.with_facts(changes.described(wall.head, before, after))
    if wall.head.pictures == 2 or wall.head.after_wall is not None:
        checksums = " ".join(checksum(wall.head, cube) for cube in wall.solutions)
        wall = wall.with_facts({"checksums": checksums})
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
