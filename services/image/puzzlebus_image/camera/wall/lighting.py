"""Learns from a photograph how each colour looks at each place, and judges every sticker by that.

Nearly every sticker is what the plan says. So those give the cubes' own colours, and the light and
the glare across the wall, and the few that are wrong are outvoted by their neighbours:

    seen = light * (strength * colour + glare)
"""

from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera.hues import WHITE
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall.poses import smoothed
from puzzlebus_image.layout import GAP, cells
from puzzlebus_image.palette import COLOURS, Bytes, Floats
from puzzlebus_image.planes import Mask

ROUNDS, GAMMA = 5, 2.2
CLIPPED = 0.98
DIMMING = 0.6
"""Glare adds less to a channel that is bright already."""
LEAST_NOISE = 0.025
UNLEARNED = 4
"""A colour that the plan hardly has is known only from the palette, and may be so much farther off."""
SHADE, GLINT = 0.13, 0.07
"""How much one sticker's brightness and glare usually differ from its neighbours'."""


class Judged(NamedTuple):
    costs: Reals
    """[y, x, colour]: how unlikely it is that the sticker has that colour."""
    glare: Reals
    """[y, x]: around each sticker, from 0 to 1."""


class _Fit(NamedTuple):
    brightness: Reals
    glint: Reals
    error: Reals
    """How far the hue is off."""
    unclipped: Reals
    """What was seen, with a guess for each channel that was too bright for the camera."""


def _fit(seen: Floats, light: Reals, colour: Reals) -> _Fit:
    relative, room = seen / light, 1 - DIMMING * np.minimum(colour, 1)
    raised = np.take_along_axis(
        (relative - colour) / room, seen.argmin(axis=-1)[..., None], axis=-1
    )
    relative = np.where(seen > CLIPPED, np.maximum(relative, colour + raised * room), relative)
    mean, paleness = relative.mean(axis=-1), colour.mean(axis=-1)
    tint = colour - paleness[..., None]
    # The paler a colour, the less its tint says, and the more its strength follows its brightness.
    strength = ((relative * tint).sum(axis=-1) + 0.004 * mean / paleness) / (
        (tint**2).sum(axis=-1) + 0.004
    )
    strength = np.maximum(strength, 0)
    glint = mean - strength * paleness
    error = np.linalg.norm(relative - strength[..., None] * colour - glint[..., None], axis=-1)
    return _Fit(strength + glint * DIMMING / colour.max(axis=-1), glint, error, relative)


def _veiled(colour: Reals, glare: Reals) -> Reals:
    return np.asarray((colour**GAMMA + glare[..., None]) ** (1 / GAMMA))


def _locally(values: Reals, is_known: Mask) -> Reals:
    """A median keeps the edge of a shadow sharp."""
    filled = np.where(is_known, values, smoothed(values, is_known.astype(np.float64), 1.5))
    return cv2.medianBlur(filled.astype(np.float32), 5).astype(np.float64)


def judged(seen: Floats, plan: Bytes, is_a_sticker: Mask, palette: Bytes) -> Judged:
    seen, trusted = np.nan_to_num(seen), is_a_sticker
    plan, colours = np.minimum(plan, GAP - 1), 0.05 + 0.95 * palette / palette.max()
    is_learned = np.bincount(plan[is_a_sticker], minlength=len(COLOURS)) >= 4
    glare = np.zeros(plan.shape)
    light = _cast(seen.astype(np.float64), colours[plan], trusted.astype(np.float64), reach=30)
    for _ in range(ROUNDS):
        expected = _veiled(colours[plan], glare)
        fit = _fit(seen, light, expected)
        light *= _locally(fit.brightness, trusted).clip(0.3, 3)[..., None]
        relative = _fit(seen, light, expected).unclipped
        is_clear = trusted & (glare <= np.percentile(glare[trusted], 70))
        for colour in COLOURS:
            if (own := is_clear & (plan == colour)).sum() >= 4:
                unveiled = np.median(relative[own] ** GAMMA - glare[own, None], axis=0)
                colours[colour] = np.maximum(unveiled, 1e-4) ** (1 / GAMMA)
        if is_learned[WHITE]:  # White is the light's own colour.
            white = colours[WHITE].copy()
            light, relative = light * white, relative / white
            colours[is_learned] /= white

        weakest = colours.argmin(axis=1)[plan][..., None]
        lifted = np.take_along_axis(relative**GAMMA - colours[plan] ** GAMMA, weakest, axis=2)[
            ..., 0
        ]
        glare = np.maximum(0, _locally(lifted, trusted & (plan != WHITE)))
        expected = _veiled(colours[plan], glare)
        fit = _fit(seen, light, expected)
        evened = fit.unclipped / np.maximum(fit.brightness, 0.1)[..., None]
        light *= _cast(
            evened, expected, np.where(seen.max(axis=2) > CLIPPED, 0.2 * trusted, trusted), reach=8
        )

        noise = max(LEAST_NOISE, 2.2 * float(np.median(fit.error[trusted])))
        fits = (_fit(seen, light, _veiled(colour, glare)) for colour in colours)
        doubts = np.where(is_learned, 1, UNLEARNED)
        costs = np.stack(
            [_cost(f, glare, noise, d) for f, d in zip(fits, doubts, strict=True)], axis=-1
        )
        agreeing = is_a_sticker & (costs.argmin(axis=-1) == plan)
        trusted = agreeing if agreeing.any() else trusted
    return Judged(costs, glare)


def _cast(seen: Reals, expected: Reals, trust: Reals, reach: float) -> Reals:
    """[y, x, channel]: by how much each channel is brighter than expected, over a wide area."""
    # A dark channel says little, so each is drawn a little towards 1.
    weights = trust[..., None] * (expected**2 + 0.02) + 1e-9
    products = trust[..., None] * (expected * seen + 0.02) + 1e-9
    totals = cells(weights).sum(axis=(2, 3))
    means = (cells(products).sum(axis=(2, 3)) / totals).clip(0.05, 3)
    by_cube = np.stack(
        [smoothed(means[..., n], totals[..., n], reach / 3) for n in range(3)], axis=-1
    )
    return np.asarray(cv2.resize(by_cube, seen.shape[1::-1]))


def _cost(fit: _Fit, glare: Reals, noise: float, doubt: float) -> Reals:
    """A hand's shadow or a glint may fall on one sticker alone, so those two have long tails."""
    hue = (fit.error / (noise * doubt * (1 + 2 * fit.glint.clip(0, 0.5)))) ** 2 / 2
    shade = np.log(np.maximum(fit.brightness, 0.01)) / (SHADE * doubt**0.5)
    glint = fit.glint / (GLINT * doubt**0.25 + 0.3 * np.sqrt(glare))
    return np.asarray(hue + np.log(doubt) + 2 * np.log1p(shade**2 / 4) + 2 * np.log1p(glint**2 / 4))
