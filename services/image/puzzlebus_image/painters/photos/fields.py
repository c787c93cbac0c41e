"""Finds a scene's fields: broad areas, such as a lawn or a lake, that look best with no mixing."""

from typing import NamedTuple

import numpy as np

from puzzlebus_image import planes
from puzzlebus_image.palette import LETTERS, Bytes, Floats
from puzzlebus_image.planes import Mask

BLUE, WHITE, YELLOW, GREEN = map(LETTERS.index, "BWYG")
FITS = 0.65
"""How far a field's grey may be from its colour's, in standard deviations of the scene's greys."""
LARGE, FLAT = 0.03, 0.25
"""The share of the wall, and the mean flatness, at which an area is surely a field."""
SPREADING, EDGE = 6, 0.04
"""A colour spreads over so many stickers, but not across this difference in shade."""
NEAR = 0.13
"""A detail with a field's colour is no part of it if its grey is further off than this."""


class Fields(NamedTuple):
    stickers: Bytes
    firmness: Floats
    """From 0, where the scene is left to be mixed, to 1, where it is to be these stickers."""


def find(
    costs: Floats,
    greys: Floats,
    colour_greys: Floats,
    flatness: Floats,
    picture: Floats,
    may_rule: bool,
) -> Fields:
    """`costs` is [y, x, colour]: how badly each colour would do by itself."""
    colours = _spread(costs, picture).argmin(axis=0).astype(np.uint8)
    regions = planes.regions(colours)
    sizes = np.bincount(regions.ravel())

    def mean(plane: Floats) -> Floats:
        return np.asarray(np.bincount(regions.ravel(), plane.ravel()) / sizes, np.float32)[regions]

    too_dark = mean(greys - colour_greys[colours]) / (greys.std() + 0.01)
    fits, is_flat, share = np.abs(too_dark) < FITS, mean(flatness), sizes[regions] / regions.size
    # Lines suit pale water or a plain from side to side. They would spoil an apple.
    is_wide = np.isin(regions, regions[:, :2]) & np.isin(regions, regions[:, -2:])
    is_ruled = may_rule & is_wide & (too_dark >= FITS) & (colours == GREEN) & (is_flat > FLAT)
    firmness = np.clip(1.2 * np.maximum(flatness, is_flat) - 0.2, 0, 1) * np.minimum(
        1, share / LARGE
    )
    usual = mean(greys * flatness) / (is_flat + 1e-6)
    belongs = np.maximum(np.exp(-(((greys - usual) / NEAR) ** 4)), np.minimum(1, 2 * flatness))
    firmness = np.where(is_ruled, 1, firmness * fits) * belongs
    return Fields(ruled(colours, is_ruled, WHITE), firmness.astype(np.float32))


def ruled(stickers: Bytes, where: Mask, colour: int) -> Bytes:
    """A field that lies between two colours has a line through each row of cubes, for one turn."""
    is_line = (np.arange(len(stickers)) % 3 == 0)[:, None]
    return np.where(where & is_line, np.uint8(colour), stickers)


def _spread(costs: Floats, picture: Floats) -> Floats:
    """[colour, y, x]: each sticker's costs are shared with its neighbours, but not across an edge."""
    costs, guide = (
        np.moveaxis(costs, -1, 0),
        np.moveaxis(picture * np.array([1, 2, 2], np.float32), -1, 0),
    )
    steps = [((other - guide) ** 2).sum(axis=0) / EDGE**2 for other in planes.neighbours(guide)]
    weights = [1 / (1 + step**2) for step in steps]
    for _ in range(SPREADING):
        around = zip(weights, planes.neighbours(costs), strict=True)
        total = costs + np.sum([weight * other for weight, other in around], axis=0)
        costs = total / (1 + np.sum(weights, axis=0))
    return costs
