"""Which cube colours a photographed colour could be, by its hue and saturation alone.

A *cost* is how unlikely a reading is, as a negative logarithm. Shade changes neither measure, and
glare changes only the saturation.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.palette import LETTERS, Bytes, Floats

WHITE, ORANGE, RED, BLUE = map(LETTERS.index, "WORB")
USUAL = np.array([56.0, 19, -4, 128, 214])
"""The hue of each colour after white, in degrees."""
SPREADS = np.array([9.0, 7, 7, 22, 16])
"""How much those differ between makes of cube, and between cameras."""
CLIPPED, WHEN_CLIPPED = 0.98, np.array([0, 14, 3, 0, 0])
"""If the red channel is too bright for the camera, a hue may be so much nearer to yellow."""
PALEST, TINT = 0.55, 0.09
"""The saturation that a colour has without glare, and that white may have."""

_WARMTHS = np.linspace(-0.3, 0.8, 23)
LIGHTS = np.exp(_WARMTHS[:, None] * np.array([0, -0.42, -1]))
"""What white may look like, from blue shade to a warm lamp."""
LIGHT_COSTS = (_WARMTHS / np.where(_WARMTHS > 0, 0.22, 0.14)) ** 2 / 2
SAMPLE = 120
"""So many stickers are enough to tell the light."""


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
    off = turn(hue, hues)
    is_clipped = np.nan_to_num(colours).max(axis=-1, keepdims=True) > CLIPPED
    off_hue = (off - off.clip(0, is_clipped * WHEN_CLIPPED)) / (spreads * vagueness)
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


def light_on(colours: Floats, plans: Iterable[Bytes]) -> Reals:
    """The one under which the stickers have about the mixture of colours of one of the plans."""
    sample = np.random.default_rng(0).permutation(colours.reshape(-1, 3))[:SAMPLE]
    odds = np.exp(-costs(sample / LIGHTS[:, None]).clip(0, 8))
    counts = np.array([np.bincount(plan.ravel(), minlength=6)[:6] for plan in plans])
    shares = counts / counts.sum(axis=1, keepdims=True) + 0.002
    by_plan = -np.log(odds @ shares.T).sum(axis=1)
    return np.asarray(LIGHTS[(by_plan.min(axis=1) + LIGHT_COSTS).argmin()])


def light_for(colours: Floats, planned: Bytes) -> Reals:
    """The one under which most stickers have their planned colours."""
    some = np.random.default_rng(0).permutation(planned.size)[:SAMPLE]
    each = costs(colours.reshape(-1, 3)[some] / LIGHTS[:, None])
    own = each[:, range(len(some)), np.minimum(planned.ravel()[some], len(USUAL))]
    return np.asarray(LIGHTS[(own.clip(0, 8).sum(axis=1) + LIGHT_COSTS).argmin()])


def chances(colours: Floats, light: Reals) -> Reals:
    """[..., colour], adding up to 1."""
    each = costs(colours / light)
    odds = np.exp(each.min(axis=-1, keepdims=True) - each)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
