"""All that the options decide about a wall before any cube is solved."""

from collections.abc import Sequence
from dataclasses import dataclass

from puzzlebus import sizes
from puzzlebus.messages.mosaic import Preview, WallOptions
from puzzlebus.messages.pattern import Start
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_image import quantizing, saved_wall, source, uploads
from puzzlebus_image.framing import Size
from puzzlebus_image.pairing import drafting, pairs
from puzzlebus_image.pairing.pairs import Pair
from puzzlebus_image.palette import Bytes
from puzzlebus_image.saved_wall import SavedCube, SavedWall
from puzzlebus_image.source import Source


@dataclass(frozen=True)
class Design:
    source: Source
    front: Bytes
    preview: Preview
    pair: Pair | None
    starts: Sequence[Start]
    """Each cube of the old wall, if there is one, in building order."""
    saved: Sequence[SavedCube]
    """Those whose moves may still serve."""


def design(options: WallOptions, context: Context) -> Design:
    front = uploads.load(options, context)
    back, old = _back(front, options, context), _old_wall(options, context)
    size = _size_after(old, front, options) if old else None
    pair = pairs.pair(front, back, options, size) if back else None
    if pair:
        stickers, preview = drafting.by_side(pair.cubes)[0], pair.preview
    else:
        stickers, preview = quantizing.quantize(front, options, size)
    if old:
        _require_same_size(old, (preview.columns, preview.rows))
        starts = _starts(old.head.columns, [(cube.front, cube.algorithm) for cube in old.cubes])
        preview = preview.model_copy(update={"after_wall": old.head.title})
        return Design(front, stickers, preview, pair, starts, ())
    head, starts = front.saved, []
    if not (
        head and front.saved_cubes and (head.columns, head.rows) == (preview.columns, preview.rows)
    ):
        return Design(front, stickers, preview, pair, (), ())
    if head.after_wall is not None:
        olds = [(cube.old_front or "", cube.old_algorithm) for cube in front.saved_cubes]
        starts = _starts(head.columns, olds)
        preview = preview.model_copy(update={"after_wall": head.after_wall})
    return Design(front, stickers, preview, pair, starts, front.saved_cubes)


def _back(front: Source, options: WallOptions, context: Context) -> Source | None:
    if options.back is not None:
        if options.sides == 1:
            raise BadInput("back needs sides 2")
        try:
            return uploads.load(options.of_back(), context)
        except BadInput as fault:
            raise BadInput(f"back: {fault}") from None
    back = None if options.sides == 1 else front.behind(options.of_back().rotate)
    if back is None and options.given_for_back:
        raise BadInput(f"back-{options.given_for_back[0]} needs a picture for the back")
    return back


def _old_wall(options: WallOptions, context: Context) -> SavedWall | None:
    if options.after is None:
        return None
    content = context.upload(options.after)
    if not source.is_json(content):
        raise BadInput("after: give the old wall's mosaic.json; a picture does not have its moves")
    try:
        old = saved_wall.from_json(content)
    except BadInput as fault:
        raise BadInput(f"after: {fault}") from None
    quantizing.require_searchable(len(old.cubes), "a wall after another")
    return old


def _size_after(old: SavedWall, front: Source, options: WallOptions) -> Size | None:
    """The old wall's, unless the options or the picture have a size of their own."""
    size = old.head.columns, old.head.rows
    if options.cubes and "x" in options.cubes:
        _require_same_size(old, sizes.sides(options.cubes))
        return None
    if options.cubes:
        return size if int(options.cubes) >= len(old.cubes) else None
    return None if front.own_size else size


def _require_same_size(old: SavedWall, size: Size) -> None:
    columns, rows = old.head.columns, old.head.rows
    if size != (columns, rows):
        raise BadInput(
            f"after: the old wall is {columns}x{rows} cubes, and this one is {size[0]}x{size[1]}; "
            f"each cube keeps its place, so give cubes {columns}x{rows}"
        )


def _starts(columns: int, cubes: Sequence[tuple[str, str | None]]) -> list[Start]:
    starts = []
    for number, (front, algorithm) in enumerate(cubes):
        if algorithm is None:
            row, column = (place + 1 for place in divmod(number, columns))
            raise BadInput(f"after: the old wall has no algorithm at row {row}, column {column}")
        starts.append(Start(front=front, algorithm=algorithm))
    return starts
