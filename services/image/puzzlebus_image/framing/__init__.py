"""The stages that choose a wall's layout, and the part of each picture that it shows."""

from typing import NamedTuple

from puzzlebus import sizes
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.messages.mosaic_values import MAX_SEARCHED_CUBES
from puzzlebus.runtime.problems import TooLarge
from puzzlebus.runtime.work import Data
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box
from puzzlebus_image.framing import arranging, art, cropping, made, photo, plain, shapes
from puzzlebus_image.framing.arranging import Band
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Layout
from puzzlebus_image.sources import old_walls
from puzzlebus_image.sources.inputs import Extras, Inputs
from puzzlebus_image.subject.analysing import Analysis


class Plan(NamedTuple):
    sides: list[Framed]
    """Each on the whole wall."""
    band: Band | None = None


def plan(analyses: list[Analysis], inputs: Inputs) -> Plan:
    """The layout that suits the front's picture, unless another is required, and each side on it."""
    front, extras, old = analyses[0], inputs.extras, inputs.old_wall
    if extras.shape == "rectangle" and not (extras.caption or extras.outline):
        layout = _rectangle(front)
        planned = Plan([frame(analysis, layout) for analysis in analyses])
    else:
        planned = _arranged(analyses, extras)
    layout = planned.sides[0].frame.layout
    if old:
        old_walls.require_same(old, layout)
    _require_searchable(front, layout, has_words=bool(planned.band or front.side.source.words))
    return planned


def _rectangle(front: Analysis) -> Layout:
    layout, cubes = front.side.required, front.side.options.cubes or ""
    if layout is None and cubes.isdecimal():  # Refuse before looking for a subject, which is slow.
        _require_searchable(front, plain.layout_for(cubes, 1))
    if layout is None:
        layout = Layout(*sizes.sides(cubes)) if "x" in cubes else _framed(front, None).frame.layout
    _require_searchable(front, layout)
    return layout


def _arranged(analyses: list[Analysis], extras: Extras) -> Plan:
    front, side = analyses[0], analyses[0].side

    def framer(cubes: str | None, part: Box | None = None) -> Framed:
        asked: Data = {"cubes": cubes} | (
            {"crop": (*part[:2], *boxes.span(part)), "fit": "border"} if part else {}
        )
        required = Layout(*sizes.sides(cubes)) if cubes and "x" in cubes else None
        return _framed(front, required, side.options.model_copy(update=asked))

    cubes = str(side.required) if side.required else side.options.cubes
    has_its_size = bool(side.source.own_layout) or side.treatment in ("words", "code")
    if side.source.saved and not side.art and extras.shape in shapes.BUILT_IN:
        # A saved photograph is cut to the shape, with no more cubes than it had.
        cubes, has_its_size = cubes or str(Layout.of_wall(side.source.saved).cubes), False
    arrangement = arranging.arrange(framer, extras, cubes, has_its_size)
    backs = (_framed(back, arrangement.picture.frame.layout.box) for back in analyses[1:])
    return Plan(list(map(arrangement.on_the_wall, [arrangement.picture, *backs])), arrangement.band)


def _require_searchable(front: Analysis, layout: Layout, has_words: bool = False) -> None:
    has_own_backs = front.side.is_paired or (has_words and front.side.options.sides == 2)
    if has_own_backs and layout.cubes > MAX_SEARCHED_CUBES:
        raise TooLarge("too-many-for-two", cubes=layout.cubes, most=MAX_SEARCHED_CUBES)


def frame(analysis: Analysis, layout: Layout) -> Framed:
    side = analysis.side
    has_chosen_it = side.name == "front" and not side.required
    has_it_already = side.is_paired and side.source.saved and side.source.own_layout == layout
    is_free = has_chosen_it or (has_it_already and not side.options.crop)
    return _framed(analysis, None if is_free else layout)


def _framed(
    analysis: Analysis, required: Layout | None, options: PictureOptions | None = None
) -> Framed:
    side, options = analysis.side, options or analysis.side.options
    if required:
        options = options.model_copy(update={"cubes": str(required)})
    kept = (
        side.kept_frame if side.kept_frame and required in (None, side.kept_frame.layout) else None
    )
    if side.source.words:
        return Framed(analysis, options, made.words(side.source.words, options))
    if side.treatment == "code" and side.source.code is not None:
        return Framed(analysis, options, made.code(side.source.code, options), is_on_grid=True)
    if side.treatment == "photo":
        if side.source.saved and not options.cubes:
            kept = plain.frame_source(side.source, options)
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
