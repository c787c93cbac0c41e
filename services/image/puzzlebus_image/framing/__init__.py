"""The stages that choose a wall's layout, and the part of each picture that it shows."""

from puzzlebus import sizes
from puzzlebus.messages.mosaic import PictureOptions
from puzzlebus.messages.mosaic_values import MAX_SEARCHED_CUBES
from puzzlebus.runtime.problems import TooLarge
from puzzlebus_image import boxes
from puzzlebus_image.framing import art, cropping, photo, plain
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Layout
from puzzlebus_image.sources import old_walls
from puzzlebus_image.sources.saved_wall import SavedWall
from puzzlebus_image.subject.analysing import Analysis


def choose_layout(front: Analysis, old_wall: SavedWall | None) -> Layout:
    """The one that suits the front's picture, unless another is required."""
    layout, cubes = front.side.required, front.side.options.cubes or ""
    if layout is None and cubes.isdecimal():  # Refuse before looking for a subject, which is slow.
        _require_searchable(front, plain.layout_for(cubes, 1))
    if layout is None:
        layout = Layout(*sizes.sides(cubes)) if "x" in cubes else _framed(front, None).frame.layout
    if old_wall:
        old_walls.require_same(old_wall, layout)
    _require_searchable(front, layout)
    return layout


def _require_searchable(front: Analysis, layout: Layout) -> None:
    if front.side.is_paired and layout.cubes > MAX_SEARCHED_CUBES:
        raise TooLarge("too-many-for-two", cubes=layout.cubes, most=MAX_SEARCHED_CUBES)


def frame(analysis: Analysis, layout: Layout) -> Framed:
    side = analysis.side
    has_chosen_it = side.name == "front" and not side.required
    has_it_already = side.is_paired and side.source.saved and side.source.own_layout == layout
    is_free = has_chosen_it or (has_it_already and not side.options.crop)
    return _framed(analysis, None if is_free else layout)


def _framed(analysis: Analysis, required: Layout | None) -> Framed:
    side, options = analysis.side, analysis.side.options
    if required:
        options = options.model_copy(update={"cubes": str(required)})
    kept = (
        side.kept_frame if side.kept_frame and required in (None, side.kept_frame.layout) else None
    )
    if side.treatment == "photo":
        return photo.frame(analysis, options, kept)
    if side.art:
        framed = art.frame(
            analysis, side.art, options, None if side.treatment == "saved" else required
        )
    elif side.treatment == "drawn":
        framed = art.frame_as_drawn(analysis, options)
    else:
        framed = _plainly(analysis, options)
    faces = analysis.people if options.focus else framed.faces
    return framed._replace(frame=kept or framed.frame, faces=faces)


def _plainly(analysis: Analysis, options: PictureOptions) -> Framed:
    """For a named style, or a saved wall. A crop to the wall's shape keeps the faces."""
    source, limits = analysis.side.source, boxes.chosen(options)
    frame = plain.frame_source(source, options)
    if analysis.side.treatment == "saved" and options.cubes:
        frame = cropping.around_subject(frame, source.image, analysis.people, limits)
        return Framed(analysis, options, frame, faces=analysis.people)
    if analysis.side.treatment == "styled" and options.focus and analysis.people:
        frame = cropping.around_faces(frame, analysis.people, limits)
    return Framed(analysis, options, frame)
