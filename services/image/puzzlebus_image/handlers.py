"""A mosaic job's first and last steps, and the calls behind the studio's sliders."""

import threading

from puzzlebus.messages._mosaic import (
    MAX_CUBES,
    InspectCall,
    Inspection,
    MosaicHead,
    MosaicRequest,
    PictureOptions,
    Preview,
    PreviewCall,
)
from puzzlebus.messages._pattern import SolveCells
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context, Done, Round, Step
from puzzlebus_image import saved, source
from puzzlebus_image.quantizing import quantize
from puzzlebus_image.source import Source

CUBES_A_PART = {"optimal": 250, "kociemba": 6}
SMALL_PARTS = {"optimal": 40, "kociemba": 3}
"""Under a second's work."""
"""At most 250 cubes, and about a quarter of a second."""
MAX_PARTS = 4000
RECENT_SOURCES = 4

_recent: dict[str, Source] = {}
_decoding = threading.Lock()


class AssembleWall(Step):
    service = "image"

    head: MosaicHead


def _source(options: PictureOptions, context: Context) -> Source:
    if options.picture is None:
        raise BadInput("picture: it is missing; upload one, and give its id")
    key = repr((options.picture, options.background, options.palette))
    with _decoding:  # One at a time: a decoded photograph is hundreds of megabytes.
        if key not in _recent:
            content = context.upload(options.picture)
            _recent[key] = source.read(content, options.background, options.palette)
        _recent[key] = _recent.pop(key)
        if len(_recent) > RECENT_SOURCES:
            del _recent[next(iter(_recent))]
        return _recent[key]


def cut_into_cells(request: MosaicRequest, context: Context) -> Round:
    picture = _source(request, context)
    stickers, wall = quantize(picture, request)
    head = MosaicHead(
        **dict(wall),
        title=(picture.saved.title if picture.saved else "")
        if request.title is None
        else request.title,
        sides=request.sides or (picture.saved.sides if picture.saved else 2),
        solver=request.solver,
    )
    patterns, cubes = saved.cut(stickers), wall.columns * wall.rows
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
    notice, head_start = {"wall": head.model_dump()}, SMALL_PARTS[head.solver]
    return Round("solving cubes", parts, AssembleWall(head=head), notice, head_start)


def check(request: MosaicRequest, context: Context) -> None:
    picture = _source(request, context)
    # Only these can be wrong for a picture that decodes, and quantizing takes time.
    if (
        request.edits
        or request.thresholds
        or (picture.art and picture.art.stickers.size > 8 * MAX_CUBES)
    ):
        quantize(picture, request)


def assemble(step: AssembleWall, context: Context) -> Done:
    cubes = [cube for part in context.parts for cube in part["cubes"]]
    total = sum(len(cube["moves"].split()) for cube in cubes)
    return Done({**step.head.model_dump(), "total_moves": total, "cubes": cubes})


def preview(call: PreviewCall, context: Context) -> Preview:
    return quantize(_source(call, context), call)[1]


def inspect(call: InspectCall, context: Context) -> Inspection:
    picture = _source(PictureOptions(picture=call.picture), context)
    return Inspection(
        width=picture.size[0],
        height=picture.size[1],
        thumbnail=picture.thumbnail() if call.thumbnail else None,
        saved=picture.saved.model_dump(include={"sides", "palette", "title"})
        if picture.saved
        else {},
    )
