"""The wall that a new one comes `after`. Each of its cubes keeps its place."""

from puzzlebus import pictures, schemes, sizes
from puzzlebus.messages.mosaic_options import WallOptions
from puzzlebus.messages.mosaic_values import MAX_SEARCHED_CUBES
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus.runtime.work import Context
from puzzlebus_image.layout import Layout
from puzzlebus_image.sources import saved_wall
from puzzlebus_image.sources.saved_wall import SavedWall
from puzzlebus_image.sources.source import Source


def load(options: WallOptions, context: Context) -> SavedWall | None:
    if options.after is None:
        return None
    content = context.upload(options.after)
    if not pictures.is_json(content):
        raise BadInput("after-needs-json", "after")
    try:
        old = saved_wall.from_json(content)
    except BadInput as fault:
        raise fault.about("after") from None
    if len(old.cubes) > MAX_SEARCHED_CUBES:
        raise TooLarge("too-many-to-follow", cubes=len(old.cubes), most=MAX_SEARCHED_CUBES)
    return old


def in_scheme_of(old: SavedWall, options: WallOptions) -> WallOptions:
    scheme = old.head.scheme
    if options.scheme not in (None, scheme):
        raise BadInput(
            "old-scheme", "scheme", scheme=scheme, where=schemes.from_faces(scheme).in_words
        )
    return options.model_copy(update={"scheme": scheme})


def required_layout(old: SavedWall, front: Source, options: WallOptions) -> Layout | None:
    """The old wall's, unless the options or the picture have a size of their own."""
    if options.cubes and "x" in options.cubes:
        require_same(old, Layout(*sizes.sides(options.cubes), old.layout.gaps))
        return None
    if options.cubes:
        return old.layout.box if int(options.cubes) >= old.layout.cubes else None
    return None if front.own_layout else old.layout.box


def require_same(old: SavedWall, layout: Layout) -> None:
    if layout.box != old.layout.box:
        raise BadInput("after-size", "after", old=str(old.layout), new=str(layout))
    if layout != old.layout:
        raise BadInput("after-shape", "after")
