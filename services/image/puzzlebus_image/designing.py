"""All that the options decide about a wall before any cube is solved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from puzzlebus import schemes, sizes
from puzzlebus.messages.mosaic import Preview, WallOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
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

FROM_SOLVED = (
    "These moves begin from solved cubes. For the old wall's cubes, give its mosaic.json again."
)


@dataclass(frozen=True)
class Design:
    source: Source
    front: Bytes
    preview: Preview
    pair: Pair | None
    starts: Sequence[Start] = ()
    """Each cube of the old wall, if there is one, in building order."""
    saved: Sequence[SavedCube] = ()
    """Those whose moves may still serve."""


def design(options: WallOptions, context: Context) -> Design:
    front = uploads.load(options, context)
    back, old = _back(front, options, context), _old_wall(options, context)
    options = _in_scheme_of(old, options) if old else options
    size = _size_after(old, front, options) if old else None
    pair = pairs.pair(front, back, options, context, size) if back else None
    if pair:
        stickers, preview = drafting.by_side(pair.cubes)[0], pair.preview
    else:
        stickers, preview = quantizing.quantize(front, options, context, size)
    notes = [note for note in preview.notes if note != FROM_SOLVED]
    made = Design(front, stickers, preview.model_copy(update={"notes": notes}), pair)
    return _following(made, old) if old else _reopened(made)


def check(options: WallOptions, context: Context) -> None:
    """Raises what `design` would, and does as little of its work as that takes."""
    front = uploads.load(options, context)
    back = _back(front, options, context)
    is_vast = front.in_cube_colours and front.in_cube_colours.stickers.size > 8 * MAX_CUBES
    needs_a_draft = options.edits or options.gives("back_edits") or not options.back
    if options.after or (back and needs_a_draft):
        design(options, context)
    elif back:
        pairs.check(front, back, options, context)
    elif options.edits or options.thresholds or options.inks or is_vast:
        design(options.model_copy(update={"simplify": 0}), context)


def _following(made: Design, old: SavedWall) -> Design:
    _require_same_size(old, (made.preview.columns, made.preview.rows))
    starts = _starts(old.head.columns, [(cube.front, cube.algorithm) for cube in old.cubes])
    preview = made.preview.model_copy(update={"after_wall": old.head.title})
    return replace(made, preview=preview, starts=starts)


def _reopened(made: Design) -> Design:
    """A saved wall keeps its cubes' moves and starts, so long as they are the same cubes."""
    head, cubes, preview = made.source.saved, made.source.saved_cubes, made.preview
    if head is None:
        return made
    if (head.columns, head.rows, head.scheme) == (preview.columns, preview.rows, preview.scheme):
        made = replace(made, saved=cubes)
    if head.after_wall is None:
        return made
    if not made.saved:
        notes = [*preview.notes, FROM_SOLVED]
        return replace(made, preview=preview.model_copy(update={"notes": notes}))
    starts = _starts(head.columns, [(cube.old_front or "", cube.old_algorithm) for cube in cubes])
    preview = preview.model_copy(update={"after_wall": head.after_wall})
    return replace(made, preview=preview, starts=starts)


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


def _in_scheme_of(old: SavedWall, options: WallOptions) -> WallOptions:
    scheme = old.head.scheme
    if options.scheme not in (None, scheme):
        raise BadInput(
            f"scheme: the old wall's cubes are {scheme}, where {schemes.of(scheme).in_words}; "
            "leave it out"
        )
    return options.model_copy(update={"scheme": scheme})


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
            f"each cube keeps its place, so make it {columns}x{rows} too"
        )


def _starts(columns: int, cubes: Sequence[tuple[str, str | None]]) -> list[Start]:
    starts = []
    for number, (front, algorithm) in enumerate(cubes):
        if algorithm is None:
            row, column = (place + 1 for place in divmod(number, columns))
            raise BadInput(f"after: the old wall has no algorithm at row {row}, column {column}")
        starts.append(Start(front=front, algorithm=algorithm))
    return starts
