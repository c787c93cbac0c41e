"""Learns from a photograph how each colour looks at each place, and judges every sticker by that.

Nearly every sticker is what the plan says. So those give the cubes' own colours, and the light and
the glare across the wall, and the few that are wrong are outvoted by their neighbours:

    seen = light * (strength * (colour veiled by glare) + glint)

Light and glare vary smoothly, and each has a colour. Strength and glint belong to one sticker, and are
usually 1 and 0.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera.hues import CLIPPED, ORANGE, RED, WHITE
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall.plans import white_centres
from puzzlebus_image.camera.wall.poses import smoothed
from puzzlebus_image.camera.wall.sampling import Samples
from puzzlebus_image.layout import GAP, by_sticker, cells
from puzzlebus_image.palette import COLOURS, Bytes, Floats
from puzzlebus_image.planes import Mask

ROUNDS, GAMMA = 5, 2.2
DIMMING = 0.6
"""Glare adds less to a channel that is bright already."""
FEWEST_TO_LEARN = 4
FAINT = 0.05
"""Less glare than this does not show its colour."""
BLUENESS, BY_CHANNEL = (0.7, 4), np.array([-0.7, 0, 1])
"""How much more blue than green a glare may have, and each channel's power of that."""
STRONGER = 1.6, 2.5
"""How many times stronger than was learned the glare on one sticker may be."""
DARK_SEAM = 0.15
"""Of the light that a white sticker gives back."""
LEAST_NOISE = 0.025
UNLEARNED = 4
"""A colour that the plan hardly has is known only from the palette, and may be so much farther off."""
SHADE, GLINT = 0.13, 0.07
"""How much one sticker's brightness and glare usually differ from its neighbours'."""


class Judged(NamedTuple):
    costs: Reals
    """[y, x, colour]: how unlikely it is that the sticker has that colour."""
    logo_costs: Reals
    """[y, x]: the same for white with a logo."""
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


def _veiled(colour: Reals, veil: Reals) -> Reals:
    return np.asarray((colour**GAMMA + veil) ** (1 / GAMMA))


def _locally(values: Reals, is_known: Mask) -> Reals:
    """A median keeps the edge of a shadow sharp."""
    filled = np.where(is_known, values, smoothed(values, is_known.astype(np.float64), 1.5))
    return cv2.medianBlur(filled.astype(np.float32), 5).astype(np.float64)


class _Scene:
    """What has been learned so far. Each method improves one part, given the others."""

    def __init__(self, samples: Samples, plan: Bytes, trusted: Mask, palette: Bytes) -> None:
        seen, self.seams = np.nan_to_num(samples.colours), np.nan_to_num(samples.seams)
        self.has_patches = by_sticker(samples.patches >= 3)
        self.seen, self.plan, self.trusted, self.is_a_sticker = seen, plan, trusted, trusted
        self.colours: Reals = 0.05 + 0.95 * palette / palette.max()
        self.is_learned = np.bincount(plan[trusted], minlength=len(COLOURS)) >= FEWEST_TO_LEARN
        self.glare: Reals = np.zeros(plan.shape)
        self.glare_colour: Reals = np.ones(3)
        self.light = _cast(
            seen.astype(np.float64), self.expected, trusted.astype(np.float64), reach=30
        )
        self.glare = self.glare_on_seams().clip(0)

    @property
    def veil(self) -> Reals:
        return self.glare[..., None] * self.glare_colour

    @property
    def expected(self) -> Reals:
        return _veiled(self.colours[self.plan], self.veil)

    @property
    def fit(self) -> _Fit:
        return _fit(self.seen, self.light, self.expected)

    def learn_brightness(self) -> None:
        self.light *= _locally(self.fit.brightness, self.trusted).clip(0.3, 3)[..., None]

    def usual(self, stickers: Mask) -> Reals:
        """Their colour, without the light and the glare."""
        veil = self.veil[stickers]
        expected = _veiled(self.colours[self.plan[stickers]], veil)
        unveiled = (
            _fit(self.seen[stickers], self.light[stickers], expected).unclipped ** GAMMA - veil
        )
        return np.asarray(np.maximum(np.median(unveiled, axis=0), 1e-4) ** (1 / GAMMA))

    def learn_colours(self) -> None:
        is_clear = self.trusted & (self.glare <= np.percentile(self.glare[self.trusted], 70))
        for colour in COLOURS:
            if (own := is_clear & (self.plan == colour)).sum() >= FEWEST_TO_LEARN:
                self.colours[colour] = self.usual(own)
        if self.is_learned[WHITE]:  # White is the light's own colour.
            white = self.colours[WHITE].copy()
            self.light *= white
            self.colours[self.is_learned] /= white

    def learn_glare(self) -> None:
        """It shows best in each colour's weakest channel."""
        lifted = self.fit.unclipped**GAMMA - self.colours[self.plan] ** GAMMA
        self.learn_glare_colour(lifted)
        weakest = np.take_along_axis(
            lifted / self.glare_colour, self.colours.argmin(axis=1)[self.plan][..., None], axis=2
        )
        around = _locally(weakest[..., 0], self.trusted & (self.plan != WHITE))
        self.glare = np.maximum(around, self.glare_on_seams()).clip(0)

    def glare_on_seams(self) -> Reals:
        """Dark seams show even a flash's small spot, and do so whatever colours the stickers have."""
        seams = (self.bare_seams() / self.glare_colour).min(axis=2)
        usual, lightest = np.percentile(seams[self.trusted], (50, 75))
        if lightest > DARK_SEAM:
            return np.zeros(seams.shape)
        lifted = seams - lightest - usual
        # A place with no patches may be blinded, or may have no cube. The cubes beside it tell which.
        beside = cv2.dilate(np.where(self.has_patches, lifted, 0), np.ones((5, 5), np.uint8))
        lifted = np.minimum(lifted, max(STRONGER) * beside)
        return np.asarray(cv2.medianBlur(lifted.astype(np.float32), 3), np.float64)

    def bare_seams(self) -> Reals:
        """Without what they have of their stickers' colours, which is much on stickerless cubes.

        Otherwise white ones would pass for glare. Coloured stickers show how much it is.
        """
        seams, seen = ((each / self.light) ** GAMMA for each in (self.seams, self.seen))
        is_coloured = self.trusted & (self.plan != WHITE)
        if is_coloured.sum() < FEWEST_TO_LEARN:
            return np.asarray(seams)
        seam_tints, tints = (np.ptp(each[is_coloured], axis=1) for each in (seams, seen))
        return np.asarray(seams - np.percentile(seam_tints / (tints + 0.01), 90) * seen).clip(0)

    def learn_glare_colour(self, lifted: Reals) -> None:
        """A window or a flash is bluer than the room's lamps. Red and orange show by how much."""
        is_warm = self.is_a_sticker & np.isin(self.plan, (ORANGE, RED))
        is_glared = is_warm & (_locally(lifted[..., 2], is_warm) > FAINT)
        if is_glared.sum() >= 2 * FEWEST_TO_LEARN:
            _, green, blue = np.maximum(lifted[is_glared], 0.01).T
            self.glare_colour = np.median(blue / green).clip(*BLUENESS) ** BY_CHANNEL
        else:  # It is then taken to be as white as daylight.
            _, green, blue = np.median(self.light[self.trusted], axis=0) ** GAMMA
            self.glare_colour = np.clip(green / blue, *BLUENESS) ** BY_CHANNEL

    def learn_cast(self) -> None:
        fit = self.fit
        evened = fit.unclipped / np.maximum(fit.brightness, 0.1)[..., None]
        trust = np.where(self.seen.max(axis=2) > CLIPPED, 0.2 * self.trusted, self.trusted)
        self.light *= _cast(evened, self.expected, trust, reach=8)

    def costs(self, colours: Reals, is_learned: Mask) -> Reals:
        noise = max(LEAST_NOISE, 2.2 * float(np.median(self.fit.error[self.trusted])))
        doubts = np.where(is_learned, 1, UNLEARNED)
        by_veil = [
            [
                surprise
                + _cost(_fit(self.seen, self.light, _veiled(c, veil)), self.glare, noise, d)
                for c, d in zip(colours, doubts, strict=True)
            ]
            for veil, surprise in self.possible_veils()
        ]
        return np.asarray(np.moveaxis(np.min(by_veil, axis=0), 0, -1))

    def possible_veils(self) -> Iterator[tuple[Reals, float]]:
        """Each with its cost. Few stickers are trusted in strong glare, so its peak is learned too low."""
        yield self.veil, 0
        if self.glare.max() > FAINT:
            for factor in STRONGER:
                yield factor * self.veil, np.log(factor)

    def logo_costs(self) -> Reals:
        """[y, x]: how unlike the wall's usual white centre each sticker is."""
        is_surely_there = cells(self.trusted).sum(axis=(2, 3)) >= 7
        centres = white_centres(self.plan) & by_sticker(is_surely_there)
        if centres.sum() < FEWEST_TO_LEARN:
            return np.full(self.plan.shape, np.inf)
        return self.costs(self.usual(centres)[None], np.array([True]))[..., 0]


def judged(samples: Samples, plan: Bytes, is_a_sticker: Mask, palette: Bytes) -> Judged:
    scene = _Scene(samples, np.minimum(plan, GAP - 1), is_a_sticker, palette)
    for _ in range(ROUNDS):
        scene.learn_brightness()
        scene.learn_colours()
        scene.learn_glare()
        scene.learn_cast()
        costs = scene.costs(scene.colours, scene.is_learned)
        if (agreeing := is_a_sticker & (costs.argmin(axis=-1) == plan)).any():
            scene.trusted = agreeing
    return Judged(costs, scene.logo_costs(), scene.glare)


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
