"""All that the options decide about a wall before any cube is solved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from puzzlebus import pictures, schemes, sizes
from puzzlebus.messages.mosaic import Preview, WallOptions
from puzzlebus.messages.mosaic_values import MAX_CUBES
from puzzlebus.messages.pattern import Start
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_image import changes, quantizing, revising, saved_wall, touch_ups, uploads
from puzzlebus_image.framing import Size
from puzzlebus_image.pairing import drafting, pairs
from puzzlebus_image.pairing.pairs import Pair
from puzzlebus_image.palette import Bytes
from puzzlebus_image.revising import Inputs
from puzzlebus_image.saved_wall import SavedCube, SavedWall
from puzzlebus_image.source import Source

FROM_SOLVED = (
    "These moves begin from solved cubes. For the old wall's cubes, give its mosaic.json again."
)
OF_ONE_RUN = FROM_SOLVED, revising.ANOTHER_PICTURE, changes.CHANGED, touch_ups.LEFT_OUT[:40]
"""How the notes begin that a saved wall does not keep, since they tell only of its making."""


@dataclass(frozen=True)
class Design:
    opened: Source
    """What was given as the picture."""
    inputs: Inputs
    front: Bytes
    preview: Preview
    pair: Pair | None
    starts: Sequence[Start] = ()
    """Each cube of the old wall, if there is one, in building order."""
    saved: Sequence[SavedCube] = ()
    """Those whose moves may still serve."""

    @property
    def faces_before(self) -> Bytes | None:
        """Of the saved wall, if this one has its size."""
        saved, size = self.opened.saved, (self.preview.columns, self.preview.rows)
        return self.opened.faces_as_saved if saved and (saved.columns, saved.rows) == size else None


def design(options: WallOptions, context: Context) -> Design:
    opened, inputs = _inputs(options, context)
    front, back, options = inputs[:3]
    old = _old_wall(options, context)
    options = _in_scheme_of(old, options) if old else options
    size = _size_after(old, front, options) if old else None
    pair = pairs.pair(front, back, options, context, size) if back else None
    if pair:
        stickers, preview = drafting.by_side(pair.cubes)[0], pair.preview
    else:
        draft = quantizing.draft(front, options, context, size)
        stickers, preview = quantizing.finish(revising.sparing(draft, inputs.before, context))
    made = Design(opened, inputs, stickers, preview, pair)
    return _compared(_following(made, old) if old else _reopened(made))


def check(options: WallOptions, context: Context) -> None:
    """Raises what `design` would, and does as little of its work as that takes."""
    front, back, own, *_ = _inputs(options, context)[1]
    is_vast = front.in_cube_colours and front.in_cube_colours.stickers.size > 8 * MAX_CUBES
    needs_a_draft = own.edits or own.gives("back_edits") or not own.back
    if own.after or (back and needs_a_draft):
        design(options, context)
    elif back:
        pairs.check(front, back, own, context)
    elif own.edits or own.thresholds or own.inks or is_vast:
        quantizing.quantize(front, own.model_copy(update={"simplify": 0}), context)


def _inputs(options: WallOptions, context: Context) -> tuple[Source, Inputs]:
    opened = uploads.load(options, context)
    inputs = revising.inputs(opened, options, context) or Inputs(opened, None, options)
    front = _without_passing_notes(inputs.front)
    back = inputs.back or _back(front, inputs.options, context)
    return opened, inputs._replace(front=front, back=back and _without_passing_notes(back))


def _without_passing_notes(source: Source) -> Source:
    if not source.saved:
        return source
    notes = [
        note
        for note in source.saved.notes
        if not note.removeprefix("Front: ").removeprefix("Back: ").startswith(OF_ONE_RUN)
    ]
    if notes == source.saved.notes:
        return source
    return replace(source, saved=source.saved.model_copy(update={"notes": notes}))


def _compared(made: Design) -> Design:
    """A draft's cubes are compared only when they have been chosen."""
    preview = made.preview
    if made.faces_before is None or preview.draft:
        return made
    back = drafting.by_side(made.pair.cubes)[1] if made.pair else None
    after = changes.faces(made.front, back, preview.sides, preview.scheme)
    facts = changes.described(preview, made.faces_before, after)
    return replace(made, preview=preview.model_copy(update=facts))


def _following(made: Design, old: SavedWall) -> Design:
    _require_same_size(old, (made.preview.columns, made.preview.rows))
    starts = _starts(old.head.columns, [(cube.front, cube.algorithm) for cube in old.cubes])
    preview = made.preview.model_copy(update={"after_wall": old.head.title})
    return replace(made, preview=preview, starts=starts)


def _reopened(made: Design) -> Design:
    """A saved wall keeps its cubes' moves and starts, so long as they are the same cubes."""
    head, cubes, preview = made.opened.saved, made.opened.saved_cubes, made.preview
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
    if not pictures.is_json(content):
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
