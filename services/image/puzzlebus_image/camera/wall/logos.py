"""Makers put a logo on the white centre, and a bold one covers most of it."""

import numpy as np

from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.wall.plans import centres
from puzzlebus_image.palette import COLOURS, Bytes, Floats
from puzzlebus_image.planes import Mask

ALL_OVER = photo.square(0.3, 8)
RIM = np.multiply.outer([0.3, 0.35, 0.4], [(1, 0), (0, 1), (-1, 0), (0, -1)]).reshape(-1, 2)
"""Points between a bold logo and the seam: three rings, each of four sides."""
PALER, UNUSUAL = 0.04, 3
"""A rim is pale if it beats most others by this share of the brightness, and so many times their spread."""


def beside_them(samples: Floats, count: int) -> Floats:
    """[sticker, sample, channel], from `ALL_OVER`: the whitest of each sticker's."""
    whitest = np.argsort(-samples.min(axis=2), axis=1)[:, :count]
    return np.take_along_axis(samples, whitest[..., None], axis=1)


def suspected(rims: Floats, colours: Floats, brightness: Floats, plan: Bytes) -> Mask:
    """The coloured centres that are pale on three sides or more, as a white one with a logo would be.

    Cubes of white plastic have pale rims everywhere, so each is compared with others of its colour.
    """
    by_side = rims.min(axis=3).reshape(*plan.shape, -1, 4).max(axis=2)
    paleness = (np.sort(by_side)[..., 1] - colours.min(axis=2)) / brightness
    is_pale = np.zeros(plan.shape, np.bool_)
    for colour in set(COLOURS) - {hues.WHITE}:
        if (own := (plan == colour) & ~np.isnan(paleness)).any():
            usual, most = np.percentile(paleness[own], (50, 80))
            is_pale[own] = paleness[own] > most + PALER + UNUSUAL * (most - usual)
    return is_pale & centres(plan)
