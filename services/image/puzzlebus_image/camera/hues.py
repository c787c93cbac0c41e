"""Which cube colours a photographed colour could be, by its hue and saturation alone.

A *cost* is how unlikely a reading is, as a negative logarithm. Shade changes neither measure, and
glare changes only the saturation.
"""

import cv2
import numpy as np

from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.palette import Floats

WHITE, YELLOW, ORANGE, RED, GREEN, BLUE = range(6)
USUAL = np.array([56.0, 19, -4, 128, 214])
"""The hue of each colour but white, in degrees."""
SPREADS = np.array([9.0, 7, 7, 22, 16])
"""How much those differ between makes of cube, and between cameras."""
PALEST, TINT = 0.55, 0.09
"""The saturation that a colour has without glare, and that white may have."""

_WARMTHS = np.linspace(-0.3, 0.6, 19)
LIGHTS = np.exp(_WARMTHS[:, None] * np.array([0, -0.42, -1]))
"""What white may look like, from blue shade to a warm lamp."""
LIGHT_COSTS = (_WARMTHS / np.where(_WARMTHS > 0, 0.22, 0.14)) ** 2 / 2


def hue_and_saturation(colours: Floats | Reals) -> tuple[Reals, Reals]:
    listed = np.nan_to_num(colours).reshape(-1, 1, 3).astype(np.float32)
    hsv = cv2.cvtColor(listed, cv2.COLOR_RGB2HSV).reshape(colours.shape).astype(np.float64)
    return hsv[..., 0], hsv[..., 1]


def turn(hues: Reals, start: Reals) -> Reals:
    """The shorter way round from `start`, in degrees."""
    return (hues - start + 180) % 360 - 180


def costs(colours: Floats | Reals, hues: Reals = USUAL, spreads: Reals = SPREADS) -> Reals:
    """[..., colour], for colours under white light."""
    hue, saturation = (measure[..., None] for measure in hue_and_saturation(colours))
    vagueness = np.maximum(1, 0.5 / np.maximum(saturation, 0.02))
    off_hue = turn(hue, hues) / (spreads * vagueness)
    paleness = np.maximum(0, PALEST - saturation) / 0.13
    coloured = (off_hue**2 + paleness**2) / 2 + np.log(vagueness)
    return np.concatenate([(saturation / TINT) ** 2 / 2, coloured], axis=-1)


def costs_in_any_light(face: Floats, hues: Reals = USUAL, spreads: Reals = SPREADS) -> Reals:
    """[sticker, colour], for stickers that share one unknown light. Each one's best costs 0."""
    each = costs(face / LIGHTS[:, None], hues, spreads)
    best = each.min(axis=2, keepdims=True)
    in_all = best.sum(axis=1, keepdims=True) + LIGHT_COSTS[:, None, None]
    return np.asarray((each - best + in_all).min(axis=0) - in_all.min())


def likeliest_light(face: Floats, hues: Reals = USUAL, spreads: Reals = SPREADS) -> Reals:
    in_all = costs(face / LIGHTS[:, None], hues, spreads).min(axis=2).sum(axis=1) + LIGHT_COSTS
    return np.asarray(LIGHTS[in_all.argmin()])
