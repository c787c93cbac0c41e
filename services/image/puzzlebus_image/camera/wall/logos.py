"""Makers put a logo on the white centre, and a bold one covers most of it."""

import numpy as np

from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.wall.plans import centres
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask

ALL_OVER = photo.square(0.3, 8)
RIM = np.multiply.outer([0.3, 0.35, 0.4], [(1, 0), (0, 1), (-1, 0), (0, -1)]).reshape(-1, 2)
"""Points between a bold logo and the seam: three rings, each of four sides."""
ENOUGH_BLUE = 20
PALER, UNUSUAL = 0.04, 3
"""A rim is pale if it beats most others by this share of the brightness, and so many times their spread."""


def beside_them(samples: Floats, count: int) -> Floats:
    """[sticker, sample, channel], from `ALL_OVER`: the whitest of each sticker's."""
    whitest = np.argsort(-samples.min(axis=2), axis=1)[:, :count]
    return np.take_along_axis(samples, whitest[..., None], axis=1)


def suspected(rims: Floats, colours: Floats, brightness: Floats, plan: Bytes) -> Mask:
    """The blue centres that are pale on three sides or more, as a white one with a blue logo would be.

    Cubes of white plastic have pale rims everywhere, so each is compared with other stickers.
    """
    by_side = rims.min(axis=3).reshape(*plan.shape, -1, 4).max(axis=2)
    paleness = (np.sort(by_side)[..., 1] - colours.min(axis=2)) / brightness
    is_blue, is_seen = plan == hues.BLUE, (plan != GAP) & ~np.isnan(paleness)
    others = is_seen & is_blue if (is_seen & is_blue).sum() >= ENOUGH_BLUE else is_seen
    if not others.any():
        return np.asarray(others)
    usual, most = np.percentile(paleness[others], (50, 80))
    return np.asarray(
        is_blue & centres(plan) & (paleness > most + PALER + UNUSUAL * (most - usual))
    )
