"""A subject's strong colours. Each has a ramp of its own, so that a red car stays red."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painters.aim import BARRED
from puzzlebus_image.palette import LETTERS, Bytes, Floats
from puzzlebus_image.planes import Mask

LEAST_PATCH = 0.012
"""A smaller share of the subject in one hue is a reflection or a fleck."""
SHADING, GREYS_A_TONE = 0.95, (8, 34)
"""The standard deviation of a patch's tones, and the limits on the gain that gives it."""
GREYISH = 0.06
"""A coloured thing's parts of less chroma, such as windows, keep off its colour."""


class _Family(NamedTuple):
    hues: tuple[int, int]
    """In Oklab, as are the next two."""
    chroma: float
    """The least. Skin, fur and wood are weak oranges and have the usual ramp, so warm hues need more."""
    lightness: tuple[float, float]
    tones: dict[str, float]
    """For each sticker. A patch's usual tone is 0."""
    greys: str
    """The stickers for the grey parts of a thing that is mainly of this colour."""
    main_share: float = 0.1
    """How much of a thing makes it so."""

    @property
    def main(self) -> int:
        return next(LETTERS.index(letter) for letter, tone in self.tones.items() if tone == 0)


_FAMILIES = [
    _Family((330, 396), 0.085, (0, 0.7), {"B": -2.3, "R": 0, "O": 2.8, "W": 4.2}, "BW"),
    _Family((36, 64), 0.14, (0, 1), {"B": -3.8, "R": -1.8, "O": 0, "Y": 2.2, "W": 4}, "BW"),
    _Family((70, 112), 0.095, (0.55, 1), {"B": -4.2, "R": -3, "O": -1.8, "Y": 0, "W": 2.6}, "BRW"),
    _Family((112, 190), 0.05, (0, 1), {"B": -1.9, "G": 0, "Y": 2.4, "W": 3.8}, "BRW"),
    # Blue is the darkest colour, and red is the only one that can be its shadow.
    _Family((190, 310), 0.075, (0, 0.66), {"R": -2.8, "B": 0, "W": 2.8}, "RYW", 0.3),
    _Family((190, 310), 0.05, (0.66, 1), {"B": -1.8, "W": 0}, "BROYW"),
]


def recoloured(
    misfit: Floats, picture: Image.Image, where: Mask, allowed: Bytes, is_thing: bool
) -> Floats:
    """The misfits, [y, x, colour], with those of the strongly coloured patches replaced."""
    lightness, red, yellow = planes.blur_within(planes.lab(picture), where, 0.5)
    hue, grey = np.degrees(np.arctan2(yellow, red)), planes.grey(picture)
    # A colour in shadow has less chroma, and is as much that colour.
    chroma = np.hypot(red, yellow) / np.clip(lightness / 0.55, 0.7, 1)
    misfit = misfit.copy()
    for family in _FAMILIES:
        first, last = family.hues
        in_hue = where & ((hue - first) % 360 < last - first) & (chroma > 0.7 * family.chroma)
        patches = [
            patch
            for patch in planes.pieces(in_hue, LEAST_PATCH * where.sum())
            if np.percentile(chroma[patch], 60) > family.chroma
            and family.lightness[0] < np.median(lightness[patch]) <= family.lightness[1]
        ]
        if not patches or family.main not in allowed:
            continue
        for patch in patches:
            tones = _tones(grey, patch)
            if is_thing and family.main == LETTERS.index("B"):
                # Nothing is darker than blue, so its dark details are drawn light, as in a blueprint.
                tones = np.abs(tones) * np.float32(1.6)
            misfit[patch] = _misfits(tones, family, allowed)
        if is_thing and np.sum(patches) > family.main_share * where.sum():
            greys = where & (chroma < GREYISH) & ~np.any(patches, axis=0)
            misfit[greys, LETTERS.index("W")] += 2  # Glass is dark, whatever it reflects.
            misfit[greys] += np.where(np.isin(list(LETTERS), list(family.greys)), 0, 6)
    return misfit


def _tones(grey: Floats, patch: Mask) -> Floats:
    """For each of its stickers. Broad light and shade count little, or a whole side would change."""
    detail = (grey - 0.7 * planes.blur_within(grey, patch, 2.5))[patch]
    greys_a_tone = np.clip(detail.std() / SHADING, *GREYS_A_TONE)
    return np.asarray((detail - np.median(detail)) / greys_a_tone, np.float32)


def _misfits(tones: Floats, family: _Family, allowed: Bytes) -> Floats:
    """[sticker, colour]"""
    misfits = np.full((len(tones), len(LETTERS)), BARRED)
    for letter, tone in family.tones.items():
        if (colour := LETTERS.index(letter)) in allowed:
            misfits[:, colour] = (tones - tone) ** 2 / 2
    return misfits
