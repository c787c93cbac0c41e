"""Finds a scene's sky, and makes it one field, in a colour that what stands against it shows on."""

import numpy as np
from PIL import Image

from puzzlebus_image import boxes, planes
from puzzlebus_image.painters.photos.fields import BLUE, WHITE, YELLOW, Fields, ruled
from puzzlebus_image.palette import Floats
from puzzlebus_image.planes import Mask

STUDY_PIXELS = 6000
SMOOTH, SAME = 0.026, 0.05
"""In Oklab: the most that a sky changes from one pixel of the study to the next, and the most that
a pixel beside it differs and is still sky."""
LEAST = 0.015
"""A patch's share of the picture."""
NIGHT = 0.47
"""A sky of less lightness is plain blue."""
GOLDEN = 0.05
"""A pale sky is yellow where it has so much of that."""
CLOUD = 0.2
"""So much lighter than a dark sky's usual grey is a cloud."""


def painted(fields: Fields, picture: Image.Image, greys: Floats) -> Fields:
    """`greys` are those that the wall should have, from 0 to 1."""
    lab = planes.lab(picture)
    sky = _find(picture, lab)
    if not sky.any():
        return fields
    grey, skyline = float(np.median(greys[sky])), planes.grown(sky, 2) & ~sky
    is_blue = np.median(lab[2][sky]) < -0.04
    # Blue is also black, so a dark tower would be lost in it.
    is_dark = (fields.stickers == BLUE) & (greys < min(grey - 0.1, 0.45))
    stands_dark = skyline.any() and np.mean(is_dark[skyline]) > 0.3
    stickers = np.full(sky.shape, BLUE, np.uint8)
    if grey > (0.62 if stands_dark else 0.95 if is_blue else 0.72):
        stickers[:] = np.where(planes.blur_within(lab[2], sky, 2) > GOLDEN, YELLOW, WHITE)
    elif grey > 0.6 and not is_blue:
        stickers = ruled(np.full_like(stickers, WHITE), sky, BLUE)
    else:
        if np.median(lab[0][sky]) > NIGHT and (stands_dark or not is_blue):
            stickers = ruled(stickers, sky, WHITE)
        whiteness = greys + (4 * lab[2].clip(-0.15, 0) if is_blue else 0)
        whiteness = planes.blur_within(whiteness, sky, 0.8)
        stickers[whiteness > np.median(whiteness[sky]) + CLOUD * (1 + is_blue)] = WHITE
    return Fields(np.where(sky, stickers, fields.stickers), np.where(sky, 1, fields.firmness))


def _find(picture: Image.Image, lab: Floats) -> Mask:
    """The smooth patches at the top that are blue, grey or white, right up to the skyline."""
    size = boxes.size_with(picture.size, min(STUDY_PIXELS, picture.width * picture.height))
    study = planes.lab(picture.resize(size, Image.Resampling.BOX))
    steps = np.max(
        [np.linalg.norm(other - study, axis=0) for other in planes.neighbours(study)], axis=0
    )
    scale = (STUDY_PIXELS / steps.size) ** 0.35
    lightness, red, yellow = study
    is_grey = np.hypot(red, yellow) < np.where(lightness > 0.78, 0.08, 0.04)
    has_its_colour = is_grey | ((yellow < 0) & (red < 0.035 - 0.5 * yellow))
    smooth = (steps < SMOOTH * scale) & has_its_colour & (lightness > 0.25)
    patches = [
        patch
        for patch in planes.pieces(smooth, LEAST * smooth.size)
        if patch[: max(2, len(patch) // 12)].any()
    ]
    if not patches:
        return np.zeros(lab.shape[1:], np.bool_)
    sky = planes.resized(np.any(patches, axis=0), picture.size) > 0.5
    for _ in range(3):
        alike = np.linalg.norm(lab - planes.blur_within(lab, sky, 1.5), axis=0) < SAME
        sky |= planes.grown(sky, 1 + picture.width // 100) & alike
    return sky
