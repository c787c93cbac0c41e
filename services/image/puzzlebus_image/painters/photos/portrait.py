"""A subject in a ramp of colours from dark to light, which is spent on it alone.

tone  a sticker's place on the ramp, from 0 for the darkest colour to 4 for the lightest
"""

import math
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painters.aim import BARRED, Aim
from puzzlebus_image.painters.painting import Painting
from puzzlebus_image.painters.photos import hues
from puzzlebus_image.painters.styles.dithering import diffuse
from puzzlebus_image.palette import Bytes, Floats, spell
from puzzlebus_image.planes import Mask
from puzzlebus_image.subject.faces import Face, from_nearest

LIGHTEST = 4
STUDY_PIXELS = 15_000
SKIN_GREYS, SKIN_TONES = (100, 180), (1.8, 3.25)
"""Dark skin is mostly orange, and pale skin yellow and white."""
THING_GREYS, THING_TONES = (0, 35, 100, 160, 220), (0.2, 0.5, 2.3, 3.3, 3.9)
"""The usual tone of an animal or a thing, by its usual grey."""
NATURAL_GREYS, NATURAL_TONES = (0, 45, 85, 130, 175, 215), (-0.1, 0.5, 1.5, 2.4, 3.4, 4.1)
DIMMEST_WHITE = 168
SHARPNESS = 0.3
FEATURES, SHADING = 0.8, 0.31
"""Their standard deviations in a face, in tones. More shade would leave half of it in the dark."""
GREYS_A_TONE = 6, 25
"""The limits on that: noise is not blown up, and bold features are not flattened."""
FOLDS = 0.5
"""Their standard deviation in dark cloth and hair, in tones."""
TO_THE_CHEEKS = 1.28
"""A person's face is tuned over so much more than its box."""
PRICE = 8.5


class _Look(NamedTuple):
    local_contrast: float
    natural: float
    """From 0, where its own greys are stretched over the ramp, to 1, where they are taken as they are."""


ANIMAL_FACE, FUR, THING = _Look(0.8, 0.45), _Look(0.2, 0.6), _Look(0.5, 0.2)


class Sitting(NamedTuple):
    """The picture at a pixel a sticker, and what is known of it."""

    picture: Image.Image
    faces: list[Face]
    sitter: Mask
    """The subject, or all of the picture if it has none."""
    exposure: float
    white: float
    """The grey of the whole photograph's brightest part, after that exposure."""

    @classmethod
    def measured(
        cls, picture: Image.Image, faces: list[Face], coverage: Floats | None, white: float
    ) -> Self:
        sitter = np.ones(picture.size[::-1], np.bool_) if coverage is None else coverage > 0.5
        white = max(white, float(np.percentile(planes.grey(picture)[sitter], 99.7)))
        # A dim photograph is not dark skin: teeth, or the whites of eyes, are never so dark.
        is_lit = any(face.is_person for face in faces) or coverage is not None
        exposure = float(np.clip(DIMMEST_WHITE / (white + 1), 1, 4)) if is_lit else 1
        return cls(picture, faces, sitter, exposure, white * exposure)


class _Greys(NamedTuple):
    wall: Floats
    sharp: Floats
    """With more of the finest detail, such as an eyelid, which shrinking the picture has softened."""
    sitter: Mask
    white: float

    @property
    def size(self) -> tuple[int, int]:
        return self.wall.shape[1], self.wall.shape[0]

    def shading(self, reach: float) -> Floats:
        """Broad light and shade. On a large wall it is worked out on a smaller copy."""
        shrink = max(1, reach / 3)
        size = max(1, round(self.size[0] / shrink)), max(1, round(self.size[1] / shrink))
        weights = self.sitter + np.float32(1e-6)
        total, weight = (
            planes.blur(planes.resized(plane, size), reach / shrink)
            for plane in (self.wall * weights, weights)
        )
        return planes.resized(total, self.size) / planes.resized(weight, self.size)


class _Key(NamedTuple):
    """The greys that one face's tones are pinned to."""

    black: float
    skin: float
    white: float
    skin_tone: float

    def lightness(self, grey: Floats) -> Floats:
        """0 at black, and 1 at the skin's grey."""
        return (grey - self.black) / (self.skin - self.black)


def white_of(photograph: Image.Image) -> float:
    study = photograph.reduce(max(1, round((math.prod(photograph.size) / STUDY_PIXELS) ** 0.5)))
    return float(np.percentile(planes.grey(study), 99.7))


def paint(
    sitting: Sitting, adjusted: Image.Image, ramp: Bytes, strength: float, own_colours: Bytes | None
) -> Painting:
    """Tones are tuned to the picture, and then follow the user's changes to it.

    With `own_colours`, the strongly coloured parts of the subject take theirs from among those.
    """
    picture, faces, sitter = sitting.picture, sitting.faces, sitting.sitter
    grey = sitting.exposure * planes.grey(picture)
    sharp = grey + SHARPNESS * (grey - planes.blur_within(grey, sitter, 1))
    greys = _Greys(grey, sharp, sitter, sitting.white)
    tones = np.where(sitter, _tones(greys, faces), _behind(greys))
    tones += (planes.grey(adjusted) - planes.grey(picture)) / 40
    tones = tones.clip(-0.3, LIGHTEST + 0.3)
    levels = np.linspace(0, LIGHTEST, len(ramp), dtype=np.float32)
    if strength:
        tones = levels[diffuse(tones[..., None], levels[:, None], strength)]

    misfit = np.full((*tones.shape, 6), BARRED)
    # In a calm background one stray sticker shows.
    care = np.where(planes.grown(sitter), 1, 6)
    misfit[..., ramp] = (tones[..., None] - levels) ** 2 * care[..., None]
    if own_colours is not None:
        heads = from_nearest([face for face in faces if face.is_seen], picture.size) < 1.5
        misfit = hues.recoloured(misfit, adjusted, sitter & ~heads, own_colours, is_thing=not faces)
    stickers = misfit.argmin(axis=-1).astype(np.uint8)
    shades = np.full((6, 1), 1.5, np.float32)
    shades[ramp, 0] = levels
    # With no person's face to spare, any detail may be what the picture is of.
    price = PRICE if any(face.is_person for face in faces) else PRICE / 3
    aim = Aim(misfit, shades[stickers], shades, price, sight=0.8)
    thresholds = _like_thresholds(planes.grey(picture)[sitter], tones[sitter], levels)
    return Painting(stickers, "tones", "portrait", aim, strength, spell(ramp), thresholds)


def _tones(greys: _Greys, faces: list[Face]) -> Floats:
    """Each face has its own tuning, which reaches out until another face is nearer."""
    if not faces:
        return _of_a_thing(greys, greys.sitter, 0.1 * greys.sitter.sum() ** 0.5, THING)
    total, weights = np.zeros_like(greys.wall), np.zeros_like(greys.wall)
    for found in faces:
        face = found.enlarged(TO_THE_CHEEKS) if found.is_person else found
        distance = face.distance(greys.size)
        weight = 1 / (0.1 + distance**6)
        total += weight * _tones_for(face, distance, greys)
        weights += weight
    return total / weights


def _tones_for(face: Face, distance: Floats, greys: _Greys) -> Floats:
    nearness = np.where(greys.sitter, distance, np.inf)
    core = nearness <= max(0.85, nearness.min())
    reach = max(0.7, 0.11 * face.width * greys.size[0])
    if face.is_person:
        key = _key(core, greys)
        in_face, around = _in_face(core, greys, key, reach), _around(greys, key)
    else:
        in_face = _of_a_thing(greys, core, 1.5 * reach, ANIMAL_FACE)
        # Eyes and a nose show best in fur that is neither dark nor pure white.
        in_face += np.interp(np.median(in_face[core]), (0.8, 1.8, 3, 4), (0, 0.3, 0, -0.5))
        around = _of_a_thing(greys, greys.sitter, 1.5 * reach, FUR)
    outside = np.clip((distance - 1) / 0.6, 0, 1)
    return np.asarray(in_face + outside * (around - in_face), np.float32)


def _key(core: Mask, greys: _Greys) -> _Key:
    black = float(np.percentile(greys.wall[greys.sitter], 2))
    skin = float(np.percentile(greys.wall[core], 60))
    # Only half of the way to white: the picture's brightest spot need not be white at all.
    tone = np.interp(skin * (250 / max(greys.white, 1)) ** 0.5, SKIN_GREYS, SKIN_TONES)
    return _Key(min(black, skin - 40), skin, max(greys.white, skin + 40), float(tone))


def _in_face(core: Mask, greys: _Greys, key: _Key, reach: float) -> Floats:
    """Features and broad shading are taken apart, and each gets its own gain."""
    shading = greys.shading(reach)
    features = greys.sharp - shading
    greys_a_tone = np.clip(features[core].std() / FEATURES, *GREYS_A_TONE)
    shading_a_tone = np.clip(shading[core].std() / SHADING, greys_a_tone, 85)
    # Eyes, brows and lips are darker than the skin, so the dark side gets the greater gain.
    tones = features * np.where(features < 0, 1.08, 1.0) / greys_a_tone + shading / shading_a_tone
    tones += key.skin_tone - np.percentile(tones[core], 58)
    # A soft shadow, beside the nose say, must not come out as dark as an eye.
    darkest = np.interp(key.lightness(greys.sharp), (0.38, 0.52, 0.7), (-0.3, 0.27, 0.55))
    return np.asarray(np.maximum(tones, key.skin_tone * darkest))


def _of_a_thing(greys: _Greys, core: Mask, reach: float, look: _Look) -> Floats:
    """Tuned to the greys of its `core`. A black cat stays dark, but has eyes."""
    grey = greys.wall + look.local_contrast * (greys.wall - greys.shading(max(1, reach)))
    darkest, middle, lightest = np.percentile(grey[core], (3, 50, 97))
    # Its usual tone is mostly by how light it really is, and partly by where its own range lies.
    in_its_range = 4.6 * (middle - darkest) / max(lightest - darkest, 30)
    usual = 0.65 * np.interp(middle, THING_GREYS, THING_TONES) + 0.35 * in_its_range
    top = max(min(usual + 2.8, LIGHTEST + 0.2), np.interp(lightest, THING_GREYS, THING_TONES))
    # Greys to a tone on each side of that, but never so few that noise is blown up.
    below = max(10, (middle - darkest) / (usual + 0.2))
    above = max(4, (lightest - middle) / max(0.5, top - usual))
    tones = usual + (grey - middle) / np.where(grey < middle, below, above)
    # One that has both light and dark needs less of that stretching, and is calmer without it.
    natural = look.natural * np.clip((lightest - darkest - 40) / 50, 0, 1)
    tones += natural * (np.interp(grey, NATURAL_GREYS, NATURAL_TONES) - tones)
    # Fur and reflections would be a sprinkling of stickers. Eyes and window frames must stay.
    return planes.smoothed(tones.astype(np.float32), 0.7) - _dark_lines(greys)


def _dark_lines(greys: _Greys) -> Floats:
    """In tones: how much darker to make the few stickers that are well below their neighbours."""
    detail = planes.blur_within(greys.wall, greys.sitter, 1.5) - greys.wall
    usual = np.maximum(planes.blur_within(np.abs(detail), greys.sitter, 5), 5)
    return np.asarray(0.6 * np.maximum(0, detail / usual - 0.9), np.float32)


def _lifted(grey: Floats) -> Floats:
    """With the shadows spread out."""
    return np.asarray(255 * ((grey.clip(0) + 6) / 255) ** 0.7, np.float32)


def _around(greys: _Greys, key: _Key) -> Floats:
    """Hair and clothes get the plain greys, from the darkest through the skin's to the lightest."""
    below_skin = key.lightness(greys.sharp).clip(0) ** 1.35 * (key.skin_tone + 0.2) - 0.2
    above_skin = np.interp(greys.sharp, (key.skin, key.white), (key.skin_tone, LIGHTEST + 0.6))
    tones = np.where(greys.sharp < key.skin, below_skin, above_skin)
    # That leaves a dark coat all one colour, so its folds are brought out.
    is_dark = greys.sitter & (planes.blur(tones, 1) < 1.4)
    if is_dark.any():
        dark = greys._replace(wall=_lifted(greys.wall), sitter=is_dark)
        folds = planes.blur_within(dark.wall, is_dark, 0.6) - dark.shading(
            max(2, 0.05 * max(greys.size))
        )
        folds /= np.clip(folds[is_dark].std() / FOLDS, 5, 20)
        tones = np.where(is_dark, np.maximum(tones, 0.1) + folds.clip(-1, 1.1), tones)
    return planes.smoothed(tones.astype(np.float32), 0.5)


def _behind(greys: _Greys) -> Floats:
    """A background that is kept is softened into a few broad shapes, which cost few turns."""
    if greys.sitter.all():
        return greys.wall
    soft = greys._replace(sitter=~greys.sitter).shading(max(1.2, 0.03 * max(greys.size)))
    return np.asarray(np.interp(soft / max(greys.white, 1), (0.1, 0.85), (0, LIGHTEST)), np.float32)


def _like_thresholds(greys: Floats, tones: Floats, levels: Floats) -> list[int]:
    """The plain thresholds that would use as much of each colour."""
    shares = [np.mean(tones < between) for between in (levels[1:] + levels[:-1]) / 2]
    return [int(threshold) for threshold in np.quantile(greys, shares)]
