"""A mosaic job's first and last steps, and the studio's calls."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from puzzlebus import shares
from puzzlebus.messages.mosaic import (
    InspectCall,
    Inspection,
    MosaicHead,
    MosaicRequest,
    Preview,
    PreviewCall,
    SideName,
)
from puzzlebus.messages.mosaic_options import PictureOptions, WallOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Data, Done, Round, Step
from puzzlebus_image import capping, pipeline, wall
from puzzlebus_image.cubes import dealing, giving_way
from puzzlebus_image.describing import changes, recording, titles
from puzzlebus_image.files import variants
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import numbers, spell
from puzzlebus_image.sources import captions, designs, uploads
from puzzlebus_image.wall import Wall


class AssembleWall(Step):
    service = "image"

    head: MosaicHead
    drawn: dict[SideName, str] = {}
    """Flat art on a wall of two pictures, as it was wanted: its stickers, run together."""
    faces_before: bytes | None = None
    """Of a saved wall whose cubes are chosen anew."""
    uncapped: list[str] = []
    """Both sides as they were drafted, if the cube workers have to keep within `max_turns`."""
    max_turns: int = 0


def cut_into_cells(request: MosaicRequest, context: Context) -> Round:
    made = pipeline.design(request, context)
    saved, draft = made.inputs.opened.saved, made.draft
    usual_title = saved.title if saved else titles.of_words(request.text)
    title = usual_title if request.title is None else request.title
    keeps_its_solver = saved and not request.gives("solver") and draft.max_turns is None
    head = MosaicHead(
        **dict(made.preview) | recording.facts(request, made),
        title=title,
        version=2 if draft.layout.gaps else 1,
        builders=_builders(request, saved, draft.layout),
        solver=saved.solver if saved and keeps_its_solver else request.solver,
    ).with_notes(titles.notes(title))
    drawn = {side: spell(art) for side, art in draft.pairing.drawn.items()} if draft.pairing else {}
    parts, head_start = dealing.deal(draft, made.origins, head)
    # The lists of stickers may be longer than an event has room for.
    notice = {"wall": head.model_dump(exclude={"options", "gaps", "gave_way", "changed", "sheets"})}
    before = None if draft.is_final else changes.faces_before(made.inputs, head)
    join = AssembleWall(
        head=head, drawn=drawn, faces_before=None if before is None else before.tobytes()
    )
    if draft.pairing and draft.max_turns is not None:
        capped = {"uncapped": list(map(spell, draft.stickers)), "max_turns": draft.max_turns}
        join = join.model_copy(update=capped)
    return Round("solving cubes", parts, join, notice, head_start)


def _builders(request: MosaicRequest, saved: MosaicHead | None, layout: Layout) -> int | None:
    if request.builders:
        shares.require_cubes_for(request.builders, layout.cubes)
        return request.builders
    return min(saved.builders, layout.cubes) if saved and saved.builders else None


def check_upload(call: InspectCall, context: Context) -> None:
    uploads.load(PictureOptions(picture=call.picture), context)


def assemble(step: AssembleWall, context: Context) -> Done:
    solved = Wall.solved(step.head, [cube for part in context.parts for cube in part["cubes"]])
    head, front = step.head, solved.front
    if step.drawn:
        drawn = {side: numbers(art).reshape(front.shape) for side, art in step.drawn.items()}
        gave_way = giving_way.places(drawn, [front, solved.back], solved.layout)
        head = head.model_copy(update={"gave_way": gave_way}).with_notes(giving_way.notes(gave_way))
    if step.uncapped:
        layouts = solved.layout, solved.layout.mirrored
        drafted = [
            numbers(side).reshape(front.shape) * ~layout.in_gaps
            for side, layout in zip(step.uncapped, layouts, strict=True)
        ]
        if (drafted[0] != front)[captions.band(head)].any():
            raise BadInput("words-over-the-cap", "max-turns", needed=None)
        edits = [head.options.get(name, []) for name in ("edits", "back_edits")]
        head = head.with_notes(
            capping.verdict(
                drafted, [front, solved.back], edits, step.max_turns, bool(head.simplify)
            )
        )
    if step.faces_before:
        after = wall.faces(front, solved.back, head.sides, head.scheme)
        before = np.frombuffer(step.faces_before, np.uint8).reshape(after.shape)
        head = changes.added_to(head, before, after)
    if head.pictures == 2 or head.after_wall is not None:
        checksums = " ".join(wall.checksum(head, cube) for cube in solved.solutions)
        head = head.model_copy(update={"checksums": checksums})
    result = replace(solved, head=head).result()
    return Done(shares.shared_out(result, head.builders) if head.builders else result)


def preview(call: PreviewCall, context: Context) -> Preview:
    return pipeline.design(call, context).preview


def inspect(call: InspectCall, context: Context) -> Inspection:
    source = uploads.load(PictureOptions(picture=call.picture, rotate=call.rotate), context)
    saved, back = source.saved, source.behind(call.rotate) if call.thumbnail else None
    return Inspection(
        width=source.size[0],
        height=source.size[1],
        thumbnail=source.thumbnail() if call.thumbnail else None,
        saved=_settings(saved) if saved else {},
        design=_design(saved, call.picture, context) if saved and call.design else None,
        variants=variants.leaving_out(call.without),
        back_thumbnail=back.thumbnail() if back else None,
    )


def _settings(head: MosaicHead) -> Data:
    """A form that left any of these at its default would change the wall."""
    settings = head.model_dump(include={"sides", "palette", "title", "solver", "scheme"})
    settings["cube_mm"] = head.cube_mm
    if head.has_a_back_picture:
        settings["pictures"] = 2
    is_drawn_anew = head.is_drawn and not head.has_a_back_picture
    names = {"caption", "caption_at"}
    if head.gaps:
        names.add("shape")
    if is_drawn_anew:
        names.add("without")
    return settings | {name: head.options[name] for name in names & head.options.keys()}


def _design(head: MosaicHead, upload: str, context: Context) -> Data | None:
    """Only if it gives the very same stickers, and the file holds nothing else that would be lost."""
    if not head.is_drawn or head.has_a_back_picture or head.builders or head.after_wall is not None:
        return None
    design = designs.recorded(head) | _settings(head) | {"edits": head.options.get("edits", [])}
    title, solver = design.pop("title"), design.pop("solver")
    with suppress(BadInput):
        drawn, saved = (
            pipeline.design(WallOptions.parse(options), context).preview
            for options in (design, {"picture": upload})
        )
        if (drawn.stickers, drawn.gaps) == (saved.stickers, saved.gaps):
            is_usual = title == titles.of_words(design.get("text"))
            return design | {"solver": solver, "title": "" if is_usual else title}
    return None
