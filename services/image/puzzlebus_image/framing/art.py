"""Frames flat art. A sprite keeps its pixels whole, and a logo is not cut into."""

import numpy as np

from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.sentences import Message, message
from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box
from puzzlebus_image.framing import plain
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Frame, Layout
from puzzlebus_image.sources.art import grid, lettering
from puzzlebus_image.sources.art.inks import Drawing
from puzzlebus_image.sources.art.recognising import Art
from puzzlebus_image.subject.analysing import Analysis

LEAST_OF_A_FLAG = 0.8
"""The share that a crop must keep, across the stripes."""
MANY_USED = 0.85
"""With a smaller share of the cubes owned, a note says why the rest are left."""
A_STRIP, LEGIBLE = 4, 7
"""How many times wider than high a line of letters is, and the stickers that their height needs."""


def frame(analysis: Analysis, art: Art, options: PictureOptions, required: Layout | None) -> Framed:
    source, size = analysis.side.source, art.drawing.size
    owned = int(options.cubes) if options.cubes and options.cubes.isdecimal() else None
    box, on_grid = plain.on_whole_pixels(size, boxes.chosen(options)), None
    if (art.is_sprite or source.saved) and not options.cubes:
        on_grid = plain.pixel_for_pixel(size, box)
    elif art.is_sprite and required:
        on_grid = plain.on_wall(size, box, required)
    elif art.is_sprite and owned:
        on_grid = plain.by_whole_factor(size, box, owned)

    if on_grid and source.saved:
        has_some_to_spare = owned and on_grid.layout.cubes < MANY_USED * owned
        notes = [message("whole-factor", "cubes")] if has_some_to_spare else []
        return Framed(analysis, options, on_grid, notes)
    if on_grid:
        factor = round(on_grid.inner[0] / (size[0] * on_grid.span[0]))
        note = _pixel_art_note(on_grid, factor, art.enlarged)
        return Framed(analysis, options, on_grid, [note], is_on_grid=True)
    notes = []
    if art.is_sprite and (required or (owned and not source.saved)):
        notes = [message("too-few-for-pixel-art", "cubes")]
    elif not options.cubes and source.in_cube_colours and source.in_cube_colours.is_logo:
        notes = [message("taken-for-a-logo", "cubes")]
    if (strip := _strip_of_lettering(art.drawing)) and not (options.crop or source.saved):
        return _lettering(analysis, options, strip, notes)
    return Framed(analysis, options, _scaled(art.drawing, options), notes)


def _strip_of_lettering(drawing: Drawing) -> Box | None:
    """Around a line of letters on a plain ground."""
    if (ground := drawing.ground()) is None or (drawing.labels == ground).all():
        return None
    figure = boxes.box_of(drawing.labels != ground)
    width, height = np.multiply(boxes.span(figure), drawing.size)
    is_a_strip = width > A_STRIP * height and lettering.is_in(
        boxes.cut_out(drawing.labels, boxes.widened(figure, 0.1))
    )
    return figure if is_a_strip else None


def _lettering(
    analysis: Analysis, options: PictureOptions, strip: Box, notes: list[Message]
) -> Framed:
    """Its margins give way, so that the letters are as large as the cubes allow."""
    assert analysis.side.art
    drawing = analysis.side.art.drawing
    _, down = boxes.span(strip)
    margin = 0.1 * down * np.array([drawing.size[1] / drawing.size[0], 1])
    left, top, right, bottom = np.clip([*strip[:2] - margin, *strip[2:] + margin], 0, 1).tolist()
    close = options.model_copy(
        update={"crop": (left, top, right - left, bottom - top), "fit": "border"}
    )
    frame = plain.frame(drawing.size, close) if options.cubes else _scaled(drawing, options)
    if (height := round(frame.inner[1] * down / frame.span[1])) < LEGIBLE:
        notes = [*notes, message("letters-too-small", "cubes", height=height)]
    return Framed(analysis, options, frame, notes)


def frame_as_drawn(analysis: Analysis, options: PictureOptions) -> Framed:
    """For pixels that are already in cube colours, in the style exact."""
    source, pixels = analysis.side.source, analysis.side.source.in_cube_colours
    assert pixels
    if source.saved or analysis.side.kept_frame or options.cubes:
        return Framed(analysis, options, plain.frame_source(source, options))
    if pixels.is_logo:
        note = message("taken-for-a-logo", "cubes")
        return Framed(analysis, options, plain.frame(source.size, options), [note])
    on_grid = plain.pixel_for_pixel(pixels.stickers.shape[::-1], boxes.chosen(options))
    note = _pixel_art_note(on_grid, 1, pixels.enlarged)
    return Framed(analysis, options, on_grid, [note], is_on_grid=True)


def _pixel_art_note(frame: Frame, factor: int, enlarged: float) -> Message:
    code = "pixel-art-enlarged" if factor > 1 else "pixel-art-kept"
    saved_as = message("saved-enlarged", factor=enlarged) if enlarged > 1 else None
    width, height = frame.inner
    return message(code, width=width, height=height, factor=factor, saved=saved_as)


def _scaled(drawing: Drawing, options: PictureOptions) -> Frame:
    """A wall of another shape loses only plain ground, or else has a border."""
    cropped, limits = plain.frame(drawing.size, options), boxes.chosen(options)
    if options.focus:
        x, y = np.mean(options.focus, axis=0)
        return cropped.centred_on(x, y, limits)
    ground = drawing.ground()
    if ground is None:
        return _bordered(drawing, options) if _cuts_a_flag(drawing, cropped, limits) else cropped
    if (drawing.labels == ground).all():
        return cropped
    middle, fits = [], True
    for axis, side in enumerate(drawing.size):
        figure = np.flatnonzero((drawing.labels != ground).any(axis=axis))
        start = max(limits[axis], figure[0] / side)
        end = min(limits[axis + 2], (figure[-1] + 1) / side)
        middle.append((start + end) / 2)
        fits &= end - start <= cropped.span[axis] + 1e-6
    if fits or options.gives("fit"):
        return cropped.centred_on(middle[0], middle[1], limits)
    return _bordered(drawing, options)


def _cuts_a_flag(drawing: Drawing, cropped: Frame, limits: Box) -> bool:
    """Stripes may be shortened. Narrowing the outer ones a little is better than a sliver of border."""
    if not grid.is_flag(drawing.labels):
        return False
    between_rows, between_columns = grid.cuts_in(drawing.labels)
    kept_across, kept_down = np.divide(cropped.span, np.subtract(limits[2:], limits[:2]))
    is_too_narrow = len(between_columns) > 0 and kept_across < LEAST_OF_A_FLAG
    is_too_low = len(between_rows) > 0 and kept_down < LEAST_OF_A_FLAG
    return bool(is_too_narrow or is_too_low)


def _bordered(drawing: Drawing, options: PictureOptions) -> Frame:
    """The whole picture inside a border, unless the user asked for a crop."""
    fit = options.fit if options.gives("fit") else "border"
    return plain.frame(drawing.size, options.model_copy(update={"fit": fit}))
