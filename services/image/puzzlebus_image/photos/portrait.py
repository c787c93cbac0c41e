"""A portrait, in a ramp of colours from dark to light that is spent on the faces.

tone  a sticker's place on the ramp, from 0 for the darkest colour to 4 for the lightest
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageEnhance

from puzzlebus_image import planes
from puzzlebus_image.painting import Painting
from puzzlebus_image.palette import Bytes, Floats, spell
from puzzlebus_image.photos import backdrop
from puzzlebus_image.photos.faces import Face
from puzzlebus_image.planes import Mask
from puzzlebus_image.simplifying import BARRED, Aim
from puzzlebus_image.styles.dithering import diffuse

LIGHTEST = 4
SKIN_GREYS, SKIN_TONES = (100, 180), (1.8, 3.25)
"""Dark skin is mostly orange, and pale skin yellow and white."""
THING_PLACES, THING_TONES = (0, 0.3, 0.7, 1), (0, 2, 3.15, 4)
"""Any other subject's usual tone follows from its place between the picture's darkest and lightest."""
DIMMEST_WHITE = 168
SHARPNESS = 0.3
PRICE = 10


class _Gain(NamedTuple):
    features: float
    """The standard deviation in tone that they get."""
    greys_a_tone: tuple[int, int]
    """The limits on that: noise is not blown up, and bold features are not flattened."""
    shading: float
    """The standard deviation for broad light and shade."""


# Shade would leave half of a face in the dark. Any other subject needs it for its shape.
FOR_A_FACE, FOR_A_THING = _Gain(0.8, (9, 25), 0.35), _Gain(0.6, (16, 36), 0.9)


class Study(NamedTuple):
    """A small copy of the picture, and the same in enough light."""

    image: Image.Image
    lit: Image.Image
    exposure: float

    @classmethod
    def of(cls, image: Image.Image, faces: list[Face]) -> "Study":
        exposure = _exposure(image, faces)
        return cls(image, _lit(image, exposure), exposure)


class _Greys(NamedTuple):
    """The picture at a pixel a sticker, and the small study from which broad shading is taken."""

    wall: Floats
    sitter: Mask
    sharp: Floats
    """With more of the finest detail, such as an eyelid, which shrinking the picture has softened."""
    study: Floats
    sitter_in_study: Mask

    @property
    def size(self) -> tuple[int, int]:
        return self.wall.shape[1], self.wall.shape[0]


class _Key(NamedTuple):
    """The greys that one face's tones are pinned to."""

    black: float
    skin: float
    white: float
    skin_tone: float

    def lightness(self, grey: Floats) -> Floats:
        """0 at black, and 1 at the skin's grey."""
        return (grey - self.black) / (self.skin - self.black)


def paint(
    picture: Image.Image,
    adjusted: Image.Image,
    study: Study,
    faces: list[Face],
    backdrops: list[Mask],
    ramp: Bytes,
    strength: float,
) -> Painting:
    """Tones are tuned to the `picture`, and then follow the user's changes to it."""
    lit_picture = _lit(picture, study.exposure)
    behind = [backdrop.to_outline(mask, study.lit, lit_picture) for mask in backdrops]
    behind_in_study = [backdrop.to_outline(mask, study.lit, study.lit) for mask in backdrops]
    greys = _greys(picture, behind, study, behind_in_study)
    tones = _tones(greys, faces) + (planes.grey(adjusted) - planes.grey(picture)) / 40
    levels = np.linspace(0, LIGHTEST, len(ramp), dtype=np.float32)
    tones = tones.clip(-0.3, LIGHTEST + 0.3)
    if strength:
        tones = levels[diffuse(tones[..., None], levels[:, None], strength)]
    from_face = np.min([face.distance(picture.size) for face in faces], axis=0)
    for mask in behind:
        level = _level_behind(mask, tones, greys.sitter, from_face, levels)
        tones = np.where(mask, level, _outlined(tones, backdrop.outline(mask, lit_picture), level))

    misfit = np.full((*tones.shape, 6), BARRED)
    # On a plain backdrop one stray sticker shows, unless it only moves the outline.
    care = np.select([greys.sitter, planes.grown(greys.sitter)], [1, 2], 50)
    misfit[..., ramp] = (tones[..., None] - levels) ** 2 * care[..., None]
    stickers = misfit.argmin(axis=-1).astype(np.uint8)
    shades = np.zeros((6, 1), np.float32)
    shades[ramp, 0] = levels
    # With no face to spare, any detail may be what the picture is of.
    price = PRICE if any(face.is_seen for face in faces) else PRICE / 4
    aim = Aim(misfit, shades[stickers], shades, price, sight=0.8)
    thresholds = _like_thresholds(greys.wall / study.exposure, stickers, ramp)
    return Painting(stickers, "tones", "portrait", aim, strength, spell(ramp), thresholds)


def _lit(picture: Image.Image, exposure: float) -> Image.Image:
    """In dim light, hair is too like the wall behind it."""
    return ImageEnhance.Brightness(picture).enhance(exposure)


def _exposure(study: Image.Image, faces: list[Face]) -> float:
    """A dim photograph is not dark skin: teeth, or the whites of eyes, are never so dark."""
    if not any(face.is_seen for face in faces):
        return 1
    return float(np.clip(DIMMEST_WHITE / (np.percentile(planes.grey(study), 99.7) + 1), 1, 4))


def _sitter(backdrops: list[Mask], picture: Image.Image) -> Mask:
    sitter = np.ones(picture.size[::-1], np.bool_)
    for mask in backdrops:
        sitter &= ~mask
    return sitter if sitter.any() else ~sitter


def _greys(
    picture: Image.Image, behind: list[Mask], study: Study, behind_in_study: list[Mask]
) -> _Greys:
    grey, sitter = study.exposure * planes.grey(picture), _sitter(behind, picture)
    # A sticker on the outline is part backdrop. Left so, it would be a fringe of a third colour.
    inner = planes.shrunk(sitter)
    inside, outside = (planes.blur_within(grey, side, 0.7) for side in (inner, ~sitter))
    is_mixed = sitter & ~inner & ((grey - inside) * (outside - grey) > 0)
    grey = np.where(is_mixed, inside, grey)
    sharp = grey + SHARPNESS * (grey - planes.blur_within(grey, sitter, 1))
    study_grey = study.exposure * planes.grey(study.image)
    return _Greys(grey, sitter, sharp, study_grey, _sitter(behind_in_study, study.image))


def _tones(greys: _Greys, faces: list[Face]) -> Floats:
    """Each face has its own tuning, which reaches out until another face is nearer."""
    total, weights = np.zeros_like(greys.wall), np.zeros_like(greys.wall)
    for face in faces:
        distance = face.distance(greys.size)
        weight = 1 / (0.1 + distance**6)
        total += weight * _tones_for(face, distance, greys)
        weights += weight
    return total / weights


def _tones_for(face: Face, distance: Floats, greys: _Greys) -> Floats:
    nearness = np.where(greys.sitter, distance, np.inf)
    core = nearness <= max(0.85, nearness.min())
    key = _key(face, core, greys)
    in_face, around = _in_face(face, core, greys, key), _around(greys, key)
    outside = np.where(greys.sitter, np.clip((distance - 1) / 0.6, 0, 1), 1)
    return np.asarray(in_face + outside * (around - in_face), np.float32)


def _key(face: Face, core: Mask, greys: _Greys) -> _Key:
    black = float(np.percentile(greys.wall[greys.sitter], 2))
    skin = float(np.percentile(greys.wall[core], 60))
    white = float(np.percentile(greys.study, 99.7))
    if face.is_seen:
        # Only half of the way to white: the picture's brightest spot need not be white at all.
        tone = np.interp(skin * (250 / max(white, 1)) ** 0.5, SKIN_GREYS, SKIN_TONES)
    else:
        place = (skin - black) / (white - black) if white - black > 10 else skin / 255
        tone = np.interp(place, THING_PLACES, THING_TONES)
    return _Key(min(black, skin - 40), skin, max(white, skin + 40), float(tone))


def _in_face(face: Face, core: Mask, greys: _Greys, key: _Key) -> Floats:
    """Features and broad shading are taken apart, and each gets its own gain."""
    reach = np.clip(0.11 * face.width * greys.study.shape[1], 1, 20)
    blurred = planes.blur_within(greys.study, greys.sitter_in_study, reach)
    shading = planes.resized(blurred, greys.size)
    features = greys.sharp - shading
    gain = FOR_A_FACE if face.is_seen else FOR_A_THING
    greys_a_tone = np.clip(features[core].std() / gain.features, *gain.greys_a_tone)
    shading_a_tone = np.clip(shading[core].std() / gain.shading, greys_a_tone, 85)
    # Eyes, brows and lips are darker than the skin, so the dark side gets the greater gain.
    tones = features * np.where(features < 0, 1.08, 1.0) / greys_a_tone + shading / shading_a_tone
    tones += key.skin_tone - np.percentile(tones[core], 58)
    # A soft shadow, beside the nose say, must not come out as dark as an eye.
    darkest = np.interp(key.lightness(greys.sharp), (0.38, 0.52, 0.7), (-0.3, 0.27, 0.55))
    return np.asarray(np.maximum(tones, key.skin_tone * darkest))


def _around(greys: _Greys, key: _Key) -> Floats:
    """Hair and clothes get the plain greys, from the darkest through the skin's to the lightest."""
    below_skin = key.lightness(greys.sharp).clip(0) ** 1.35 * (key.skin_tone + 0.2) - 0.2
    above_skin = np.interp(greys.sharp, (key.skin, key.white), (key.skin_tone, LIGHTEST + 0.6))
    return np.where(greys.sharp < key.skin, below_skin, above_skin)


def _level_behind(
    mask: Mask, tones: Floats, sitter: Mask, from_face: Floats, levels: Floats
) -> float:
    """One colour for a backdrop: near its own tone, but unlike the head that stands against it."""
    rim = planes.grown(mask, 2) & sitter
    own_tone = np.median(tones[mask]) if mask.any() else 0
    weights = 1 / (1 + from_face[rim] ** 2)
    # The two darkest colours are nearly one grey, and so are the two lightest.
    seen = np.interp(levels, (0, 1, 2, 3, 4), (0.4, 1.1, 2.2, 3.3, 4))
    seen_on_rim = seen[np.abs(tones[rim][:, None] - levels).argmin(axis=1)]
    clash = weights @ np.exp(-(((seen_on_rim[:, None] - seen) / 0.7) ** 2)) / (weights.sum() + 1e-6)
    return float(levels[(clash + 0.035 * (levels - own_tone) ** 2).argmin()])


def _outlined(tones: Floats, outline: Mask, level: float) -> Floats:
    """Where a head would melt into a light backdrop, a darker line keeps its shape."""
    if level < LIGHTEST / 2:
        return tones
    melts = np.abs(tones - level) < (1.3 if level == LIGHTEST else 0.55)
    return np.where(outline & melts, np.float32(min(level - 1, 2) - 0.1), tones)


def _like_thresholds(grey: Floats, stickers: Bytes, ramp: Bytes) -> list[int]:
    """The plain thresholds that would use as much of each colour."""
    shares = np.cumsum([np.mean(stickers == colour) for colour in ramp[:-1]]).clip(0, 1)
    return [int(threshold) for threshold in np.quantile(grey, shares)]
