"""Tells a portrait from a scene, and paints it as one."""

import numpy as np
from PIL import Image

from puzzlebus.messages.mosaic import PictureOptions
from puzzlebus_image import adjusting, framing, planes
from puzzlebus_image.framing import Frame
from puzzlebus_image.painting import Painting
from puzzlebus_image.palette import Palette
from puzzlebus_image.photos import backdrop, portrait, scene
from puzzlebus_image.photos.faces import GUESS, Face
from puzzlebus_image.planes import Mask
from puzzlebus_image.styles import named

STUDY_PIXELS = 15_000
SMALL_FACES = 0.06
"""Faces that cover less of the picture may be those of people in a landscape."""
WHOLE = Face(0.5, 0.5, 1.42, 1.42, GUESS)
"""With no face, the subject is an oval that holds the whole picture."""
MUTED = 0.1
"""A warm picture with more chroma than this, such as a sunset, has colours of its own to keep."""


def paint(
    image: Image.Image, frame: Frame, found: list[Face], palette: Palette, options: PictureOptions
) -> Painting:
    in_frame = (face.within(frame.box) for face in found)
    faces = [face for face in in_frame if 0 <= face.x <= 1 and 0 <= face.y <= 1]
    picture = frame.fit(image, Image.Resampling.LANCZOS)
    adjusted = adjusting.adjust(picture, options)
    study = portrait.Study.of(framing.part(image, frame.box, STUDY_PIXELS), faces)
    backdrops = backdrop.find(study.lit, faces) if faces else []

    def as_portrait(faces: list[Face], backdrops: list[Mask], strength: float) -> Painting:
        ramp = named.ramp(palette, options)
        return portrait.paint(picture, adjusted, study, faces, backdrops, ramp, strength)

    is_asked_for = options.subject == "portrait" or options.ramp
    if is_asked_for or (not options.subject and _is_portrait(study.image, faces, backdrops)):
        return as_portrait(faces or [WHOLE], backdrops, options.strength or 0)
    painting = scene.paint(picture, adjusted, palette, options.strength)
    # A mixture would blot out a face's features.
    if people := [face for face in faces if face.is_seen]:
        heads = np.any([face.distance(picture.size) < 1.2 for face in people], axis=0)
        return scene.inlaid(painting, as_portrait(people, [], 0), heads)
    return painting


def _is_portrait(study: Image.Image, faces: list[Face], backdrops: list[Mask]) -> bool:
    """Whether a ramp of colours suits it: faces, and anything that is grey or in muted warm hues."""
    _, red, yellow = planes.lab(study)
    chroma, hue = np.hypot(red, yellow), np.degrees(np.arctan2(yellow, red)) % 360
    is_warm = (hue > 10) & (hue < 85)
    if any(face.is_seen for face in faces):
        is_cool = (hue > 100) & (hue < 300) & (chroma > 0.03) & ~np.any(backdrops, axis=0)
        return sum(f.width * f.height for f in faces) > SMALL_FACES or bool(is_cool.mean() < 0.25)
    is_skin = is_warm & (chroma > 0.015) & (chroma < 0.13)
    for face in faces:
        from_focus = face.distance(study.size)
        if is_skin[from_focus <= max(0.4, from_focus.min())].mean() > 0.7:
            return True
    return bool(np.mean((chroma < 0.012) | (is_warm & (chroma < MUTED))) > 0.95)
