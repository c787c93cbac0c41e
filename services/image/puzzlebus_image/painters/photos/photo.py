"""Paints a photograph as a portrait or as a scene, and cuts its subject out."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.colours import CLASSIC
from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.sentences import message
from puzzlebus_image import planes
from puzzlebus_image.framing import placing
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Frame
from puzzlebus_image.painters import adjusting
from puzzlebus_image.painters.painting import Painting, border_for
from puzzlebus_image.painters.photos import grounds, portrait, scene
from puzzlebus_image.painters.styles import named
from puzzlebus_image.palette import LETTERS, Floats, Palette, channels
from puzzlebus_image.sources.art import likeness
from puzzlebus_image.sources.source import Source
from puzzlebus_image.subject.faces import Face, from_nearest
from puzzlebus_image.subject.found import Subject

SMALL_FACES = 0.06
"""Faces that cover less of the picture may be those of people in a landscape."""
MUTED = 0.1
"""A warm picture with more chroma than this, such as a sunset, has colours of its own to keep."""
LEAST_GROUND = 0.03
"""With less of the wall, a ground would be only a few odd corners."""

_GREEN = LETTERS.index("G")


class _View(NamedTuple):
    """What the frame holds, at a pixel a sticker."""

    picture: Image.Image
    faces: list[Face]
    coverage: Floats | None
    """The share of each sticker that is subject."""
    white: float
    """The grey of the whole photograph's brightest part."""


def paint(framed: Framed) -> Painting:
    side, options = framed.side, framed.options
    painting, is_given = _paint(framed, options), options.gives("background")
    if side.is_paired and painting.ground == _GREEN and not (is_given or side.source.saved):
        # With two pictures every ground is a mixture, and mixed green is too like dark hair.
        painting = _paint(framed, options.model_copy(update={"background": CLASSIC["W"]}))
    if painting.ground is not None:
        return replace(painting, border=painting.ground)
    if side.source.opacity and is_given:
        is_clear = np.asarray(framed.frame.fit(side.source.opacity, Image.Resampling.BOX)) < 128
        painting = painting.with_ground(is_clear, border_for(framed))
    if options.backdrop == "plain" and not framed.analysis.notes:
        return replace(painting, notes=[message("nothing-to-cut-out", "focus")])
    return painting


def _paint(framed: Framed, options: PictureOptions) -> Painting:
    source, palette = framed.side.source, framed.side.palette
    frame, subject = framed.frame, framed.subject
    coverage = _coverage(subject, frame)
    view = _View(
        frame.fit(source.image, Image.Resampling.LANCZOS),
        [face.within(frame.box) for face in framed.faces if face.area_in(frame.box)],
        coverage,
        portrait.white_of(source.on_grey or source.image),
    )
    if subject and coverage is not None and _is_cut_out(source, subject, coverage, options):
        return _cut_out(view, coverage, palette, options)
    is_asked_for = options.subject == "portrait" or options.ramp
    if is_asked_for or (not options.subject and _suits_a_ramp(view)):
        # A thing is painted with its background, so that a doubtful outline does not show.
        return _portrait(view if view.faces else view._replace(coverage=None), palette, options)
    return _scene(view, palette, options)


def _coverage(subject: Subject | None, frame: Frame) -> Floats | None:
    if subject is None:
        return None
    coverage = planes.grey(frame.fit(subject.matte, Image.Resampling.BOX)) / np.float32(255)
    return coverage if (coverage > 0.5).any() else None


def _is_cut_out(
    source: Source, subject: Subject, coverage: Floats, options: PictureOptions
) -> bool:
    if source.is_cut_out or options.backdrop != "auto":
        return source.is_cut_out or options.backdrop == "plain"
    has_room = np.mean(coverage < 0.5) >= LEAST_GROUND
    return bool(subject.is_clear and has_room and options.subject != "scene")


def _cut_out(view: _View, coverage: Floats, palette: Palette, options: PictureOptions) -> Painting:
    subject, behind = coverage > 0.5, planes.grey(view.picture)
    view = view._replace(picture=grounds.without_fringe(view.picture, coverage))
    painting = (_scene if options.subject == "scene" else _portrait)(view, palette, options)
    choices = palette
    if options.ramp:
        choices = Palette(palette.colours, "".join(set(LETTERS) - set(options.ramp)))
    if options.gives("background"):
        ground = likeness.for_border(channels(options.background), palette)
    else:
        least = placing.TOO_FEW / view.picture.width
        large = [face for face in view.faces if face.is_person and face.width >= least]
        from_face = from_nearest(large, view.picture.size)
        ground = grounds.choose(painting.stickers, subject, from_face, behind, choices)
    return replace(grounds.stood_on(painting, subject, ground, choices), ground=ground)


def _portrait(view: _View, palette: Palette, options: PictureOptions) -> Painting:
    sitting = portrait.Sitting.measured(view.picture, view.faces, view.coverage, view.white)
    keeps_colours = view.coverage is not None and not (options.ramp or options.subject)
    adjusted, ramp = adjusting.adjust(view.picture, options), named.ramp(palette, options)
    own_colours = palette.allowed if keeps_colours else None
    return portrait.paint(sitting, adjusted, ramp, options.strength or 0, own_colours)


def _scene(view: _View, palette: Palette, options: PictureOptions) -> Painting:
    adjusted = adjusting.adjust(view.picture, options)
    painting = scene.paint(view.picture, adjusted, palette, options.strength, view.coverage)
    # A mixture would blot out a face's features.
    if people := [face for face in view.faces if face.is_person]:
        heads = from_nearest(people, view.picture.size) < 1.3
        undithered = options.model_copy(update={"strength": 0})
        in_tones = _portrait(view._replace(faces=people), palette, undithered)
        return scene.inlaid(painting, in_tones, heads)
    return painting


def _suits_a_ramp(view: _View) -> bool:
    """Faces do, and anything that is grey or in muted warm hues."""
    _, red, yellow = planes.lab(view.picture)
    chroma, hue = np.hypot(red, yellow), np.degrees(np.arctan2(yellow, red)) % 360
    is_warm = (hue > 10) & (hue < 85)
    if any(face.is_seen for face in view.faces):
        is_cool = (hue > 100) & (hue < 300) & (chroma > 0.03)
        return sum(face.size**2 for face in view.faces) > SMALL_FACES or bool(is_cool.mean() < 0.25)
    is_skin = is_warm & (chroma > 0.015) & (chroma < 0.13)
    for face in view.faces:
        from_focus = face.distance(view.picture.size)
        if is_skin[from_focus <= max(0.4, from_focus.min())].mean() > 0.7:
            return True
    return bool(np.mean((chroma < 0.012) | (is_warm & (chroma < MUTED))) > 0.95)
