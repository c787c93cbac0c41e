"""Decides what a picture is, and so how it is framed and which painter it goes to."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.colours import NAMES
from puzzlebus.messages.mosaic import MosaicHead, PictureOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus.runtime.work import Context
from puzzlebus_image import adjusting, framing, saved_parts
from puzzlebus_image.art import flat, lettering, matching
from puzzlebus_image.art.cube_colours import PixelArt
from puzzlebus_image.art.flat import Art
from puzzlebus_image.art.inks import Drawing
from puzzlebus_image.framing import Frame, Size
from puzzlebus_image.painting import Painting
from puzzlebus_image.palette import LETTERS, Bytes, Floats, Palette, channels
from puzzlebus_image.photos import cropping, photo, placing
from puzzlebus_image.planes import Mask
from puzzlebus_image.readjusting import readjust
from puzzlebus_image.simplifying import Aim
from puzzlebus_image.source import Source
from puzzlebus_image.styles import named
from puzzlebus_image.subject import faces
from puzzlebus_image.subject.analysing import Analysis
from puzzlebus_image.subject.faces import Face

BACKWARDS = "The back is a mirror image, so the lettering will read backwards from behind."
SCALED = "This was taken for a logo, and scaled. If it is pixel art, give its size in cubes."
TOO_FEW_CUBES = "There are too few cubes to keep this pixel art a pixel to a sticker."
FACE_CUT = (
    "The wall's shape cuts off a face, or part of one; another shape, or a border, would keep it."
)
SMALL_FACES = (
    "A face is only about {} stickers wide here, too few to be recognised. "
    "About {:,} cubes would do, or {}."
)
NOTHING_TO_CUT_OUT = "No subject was found to cut out. Point at one with the focus."
ALREADY_PAINTED = (
    "A saved wall has only its stickers, so its subject and its ground stay as they are. "
    "To change them, start again from the picture."
)


class Composition(NamedTuple):
    frame: Frame
    painting: Painting
    border: int
    faces: list[Face] = []
    """In fractions of the whole picture."""
    matte: Image.Image | None = None
    """Of a photograph's subject."""

    @property
    def in_face(self) -> Floats:
        """For each of the picture's stickers: 1 in a face, falling to 0 around it."""
        return faces.cover([face.within(self.frame.box) for face in self.faces], self.frame.inner)


def compose(
    source: Source,
    palette: Palette,
    options: PictureOptions,
    context: Context,
    size: Size | None = None,
) -> Composition:
    """`size` is the wall's columns and rows, if something other than this picture has set them."""
    if size:
        options = options.model_copy(update={"cubes": "{}x{}".format(*size)})
    analysis = Analysis(source, options, context)
    made = _composed(source, palette, options, analysis, size)
    notes = list(dict.fromkeys([*source.notes, *analysis.notes, *made.painting.notes]))
    return made._replace(painting=replace(made.painting, notes=notes))


def _composed(
    source: Source, palette: Palette, options: PictureOptions, analysis: Analysis, size: Size | None
) -> Composition:
    may_be_art = options.is_automatic and not options.ramp and options.subject in (None, "art")
    stickers = source.in_cube_colours
    if stickers and options.style == "exact" and not adjusting.is_adjusted(options):
        return _as_drawn(source, stickers, palette, options, analysis)
    if stickers and source.saved and _keeps_its_style(source.saved, options):
        return _as_saved(source, source.saved, stickers.stickers, palette, options, analysis)
    if may_be_art and (source.art or options.subject):
        return _art(source, source.as_art, palette, options, analysis, size)
    if options.inks:
        raise BadInput("inks: this seems a photograph; if it is flat art, give the subject art")
    if options.is_automatic:
        return _photo(source, palette, options, analysis)
    return _in_style(source, palette, options, analysis)


def _keeps_its_style(saved: MosaicHead, options: PictureOptions) -> bool:
    takes_the_ramp = saved.style == "tones" or not options.ramp
    takes_the_subject = options.subject in (None, "art", saved.subject)
    return options.is_automatic and takes_the_ramp and takes_the_subject


def _border(palette: Palette, options: PictureOptions) -> int:
    return matching.for_border(channels(options.background), palette)


def _frame(source: Source, options: PictureOptions) -> Frame:
    """A saved wall keeps its size."""
    if source.kept_frame:
        return source.kept_frame
    if source.saved and not options.cubes:
        return framing.pixel_for_pixel(source.size, framing.chosen_box(options))
    return framing.frame(source.size, options)


def _owned(options: PictureOptions) -> int | None:
    return int(options.cubes) if options.cubes and options.cubes.isdecimal() else None


def _as_drawn(
    source: Source, art: PixelArt, palette: Palette, options: PictureOptions, analysis: Analysis
) -> Composition:
    """Pixels in cube colours, in the style exact."""
    frame, border, notes = _frame(source, options), _border(palette, options), []
    has_a_size = source.saved or source.kept_frame or options.cubes
    if not has_a_size and art.is_logo:
        notes = [SCALED]
    elif not has_a_size:
        frame = framing.pixel_for_pixel(art.stickers.shape[::-1], framing.chosen_box(options))
        notes = _sprite_notes(frame, 1, art.enlarged, border)
    stand_ins = palette.nearest(palette.rgb)
    painting = Painting(stand_ins[frame.fit_labels(art.stickers)], "exact", notes=notes)
    is_sprite = not source.saved and not options.focus  # It has no face that the models would know.
    return Composition(
        frame, painting, border, [] if is_sprite else _faces_to_spare(options, analysis)
    )


def _as_saved(
    source: Source,
    saved: MosaicHead,
    stickers: Bytes,
    palette: Palette,
    options: PictureOptions,
    analysis: Analysis,
) -> Composition:
    kept = _not_painted(source, saved, stickers, options.rotate)
    # An ink of the first picture now stands for the sticker that it became.
    became = {ink: palette.colours[sticker] for ink, sticker in saved.inks.items()}
    if saved.style == "exact" or options.inks:
        used, labels = np.unique(stickers, return_inverse=True)
        art = Art(Drawing(labels.astype(np.uint8), palette.rgb[used]), is_sprite=True)
        wishes = {became.get(ink, ink): sticker for ink, sticker in options.inks.items()}
        made = _art(source, art, palette, options.model_copy(update={"inks": wishes}), analysis)
    else:
        made = _readjusted(source, saved, stickers, kept, palette, options, analysis)
    is_same = np.array_equal(made.painting.stickers, stickers) and options.sides == saved.sides
    kept_on_wall = made.frame.fit_mask(kept)
    notes = (
        [note for note in saved.notes if note != ALREADY_PAINTED]
        if is_same
        else made.painting.notes
    )
    ground = LETTERS.index(saved.ground) if saved.ground else None
    wants_another_ground = options.gives("background") and ground not in (
        None,
        _border(palette, options),
    )
    if wants_another_ground or options.backdrop != "auto" or options.ignore:
        notes = [*notes, ALREADY_PAINTED]
    painting = replace(
        made.painting,
        aim=Aim.like(made.painting.stickers, palette, kept_on_wall) if options.simplify else None,
        style=saved.style,
        subject=saved.subject,
        ground=ground if ground in palette.allowed else None,
        inks={ink: made.painting.inks.get(became[ink], saved.inks[ink]) for ink in became},
        notes=notes,
    )
    if painting.ground is not None and not options.gives("background"):
        made = made._replace(border=painting.ground)
    return made._replace(painting=painting)


def _not_painted(source: Source, saved: MosaicHead, stickers: Bytes, rotate: int) -> Mask:
    """A saved wall's border, ground and touch-ups."""
    unturned = np.rot90(stickers, rotate // 90)
    around = saved_parts.border(unturned, saved) | saved_parts.ground(unturned, saved)
    return np.asarray(np.rot90(around, -rotate // 90) | source.touch_ups[0].mask)


def _readjusted(
    source: Source,
    saved: MosaicHead,
    stickers: Bytes,
    kept: Mask,
    palette: Palette,
    options: PictureOptions,
    analysis: Analysis,
) -> Composition:
    frame = _frame(source, options)
    if options.cubes:
        found = analysis.people
        frame = cropping.around_subject(frame, source.image, found, framing.chosen_box(options))
    else:
        found = _faces_to_spare(options, analysis)
    painting = readjust(stickers, kept, saved, frame, palette, options)
    return Composition(frame, painting, _border(palette, options), found)


def _art(
    source: Source,
    art: Art,
    palette: Palette,
    options: PictureOptions,
    analysis: Analysis,
    size: Size | None = None,
) -> Composition:
    drawing, on_grid = art.drawing, _on_its_grid(source, art, options, size)
    frame = source.kept_frame or on_grid or flat.frame(drawing, options)
    painting = flat.paint(drawing, frame, palette, options)
    ground, border = drawing.ground(), _border(palette, options)
    if ground is not None and not options.gives("background"):
        letters = list(painting.inks.values())
        border = LETTERS.index(letters[ground])

    notes = []
    if not on_grid:
        notes = [TOO_FEW_CUBES] if size and art.is_sprite else _scaling_notes(source, art, options)
    elif not source.saved:
        factor = round(frame.inner[0] / (drawing.size[0] * frame.span[0]))
        notes = _sprite_notes(frame, max(1, factor), art.enlarged, border)
    notes += painting.notes
    if options.sides == 2 and lettering.is_in(framing.cut_out(drawing.labels, frame.box)):
        notes.append(BACKWARDS)
    spared = _faces_to_spare(options, analysis) if options.focus else []
    return Composition(frame, replace(painting, notes=notes), border, spared)


def _on_its_grid(
    source: Source, art: Art, options: PictureOptions, wall: Size | None
) -> Frame | None:
    """A frame in which each pixel is a sticker, or a square of them, if that is wanted and fits."""
    size = art.drawing.size
    box = framing.on_whole_pixels(size, framing.chosen_box(options))
    if (art.is_sprite or source.saved) and not options.cubes:
        return framing.pixel_for_pixel(size, box)
    if art.is_sprite and wall:
        return framing.on_wall(size, box, wall)
    if art.is_sprite and (owned := _owned(options)):
        return framing.by_whole_factor(size, box, owned)
    return None


def _scaling_notes(source: Source, art: Art, options: PictureOptions) -> list[str]:
    if art.is_sprite and _owned(options) and not source.saved:
        return [TOO_FEW_CUBES]
    if not options.cubes and source.in_cube_colours and source.in_cube_colours.is_logo:
        return [SCALED]
    return []


def _sprite_notes(frame: Frame, factor: int, enlarged: float, border: int) -> list[str]:
    width, height = frame.inner
    saved_as = f" (it was saved enlarged {enlarged:.3g} times)" if enlarged > 1 else ""
    made = "kept as" if factor == 1 else f"enlarged {factor} times, to"
    notes = [f"Pixel art: {made} {width}x{height} stickers{saved_as}."]
    if width % 3 or height % 3:
        notes.append(
            f"Its sides are not multiples of 3, so it was padded with {NAMES[LETTERS[border]]} "
            f"to {3 * frame.columns}x{3 * frame.rows}."
        )
    return notes


def _faces_to_spare(options: PictureOptions, analysis: Analysis) -> list[Face]:
    """Looking for them takes time, and only these options have a use for them."""
    return analysis.people if options.simplify or options.focus else []


def _in_style(
    source: Source, palette: Palette, options: PictureOptions, analysis: Analysis
) -> Composition:
    frame, found = _frame(source, options), _faces_to_spare(options, analysis)
    if options.focus and found and not source.kept_frame:
        frame = cropping.around_faces(frame, found, framing.chosen_box(options))
    picture = frame.fit(source.image, Image.Resampling.LANCZOS)
    painting = named.paint(picture, palette, options)
    return Composition(frame, painting, _border(palette, options), found)


def _photo(
    source: Source, palette: Palette, options: PictureOptions, analysis: Analysis
) -> Composition:
    subject = analysis.subject
    if subject and not photo.stands_out(subject, source, options):
        subject = None
    heads = analysis.faces or analysis.points
    frame = source.kept_frame or photo.frame(source, subject, heads, options)
    found = analysis.faces if subject else analysis.points
    painting = photo.paint(source, frame, subject, found, palette, options)
    border = _border(palette, options) if painting.ground is None else painting.ground
    if source.opacity and painting.ground is None and options.gives("background"):
        is_clear = np.asarray(frame.fit(source.opacity, Image.Resampling.BOX)) < 128
        painting = painting.with_ground(is_clear, border)
    notes = [FACE_CUT] if cropping.cuts_a_face(frame, found, framing.chosen_box(options)) else []
    if too_small := placing.too_small(found, frame):
        notes.append(
            SMALL_FACES.format(*too_small, "fewer people" if len(found) > 1 else "a closer crop")
        )
    if options.backdrop == "plain" and painting.ground is None and not analysis.notes:
        notes.append(NOTHING_TO_CUT_OUT)
    matte = subject.matte if subject else None
    return Composition(frame, replace(painting, notes=notes), border, found, matte)
