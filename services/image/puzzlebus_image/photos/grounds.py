"""Stands a painted subject on one plain colour, with an outline where the two would merge."""

from dataclasses import replace

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painting import Painting
from puzzlebus_image.palette import Bytes, Floats, Palette
from puzzlebus_image.planes import Mask
from puzzlebus_image.simplifying import BARRED

LIKING = np.array([0, 0.1, 0.25, 0.2, 0.12, 0.06], np.float32)
"""A cost for each colour as a ground. Of two that do as well, the calmer is the better."""
MERGES = 0.15
"""Colours less unlike than this, such as white and yellow, need a line between them."""
EDGE_CARE = 1.2
"""The misfit, in turns' prices, of moving the outline by a sticker."""


def without_fringe(picture: Image.Image, coverage: Floats) -> Image.Image:
    """A sticker on the outline is part background. Left so, it would be a fringe of a third colour."""
    rgb, pure = np.moveaxis(np.asarray(picture, np.float32), -1, 0), coverage > 0.92
    # In a thin part, such as a tail, no sticker is pure, and the fullest stand in for them.
    weights = np.where(pure, 1, 0.02 * coverage**4) + np.float32(1e-7)
    inside = planes.blur(rgb * weights, 0.7) / planes.blur(weights, 0.7)
    mended = np.moveaxis(np.where(pure, rgb, inside), 0, -1)
    return Image.fromarray(mended.round().clip(0, 255).astype(np.uint8))


def unlikeness(palette: Palette) -> Floats:
    """[colour, colour]. From across a room, lightness parts two colours better than hue does."""
    lab = palette.lab * (1, 0.5, 0.5)
    return np.asarray(np.linalg.norm(lab[:, None] - lab, axis=-1), np.float32)


def choose(stickers: Bytes, subject: Mask, from_face: Floats, palette: Palette) -> int:
    """The colour that is least like the subject's edge, and above all like that of its heads."""
    rim = subject & planes.grown(~subject, 2)
    weights = 0.25 + 1 / (1 + (from_face[rim] / 2) ** 4)
    apart = unlikeness(palette)
    # Colours that only look near count for less than those that need an outline.
    alike = np.where(apart < MERGES, 1, 0.5 * np.exp(-((apart / 0.25) ** 2)))
    on_rim = weights @ alike[stickers[rim]] / (weights.sum() + 1e-6)
    within = np.bincount(stickers[subject], minlength=6) / (subject.sum() + 1e-6)
    costs = on_rim + 0.5 * within + LIKING
    return int(palette.allowed[costs[palette.allowed].argmin()])


def stood_on(painting: Painting, coverage: Floats, ground: int, palette: Palette) -> Painting:
    assert painting.aim
    subject, aim = coverage > 0.5, painting.aim
    merges = unlikeness(palette)[ground] < MERGES
    if merges[palette.allowed].all():
        merges = np.arange(6) == ground
    edge = subject & planes.grown(~subject)
    # The ground must not leak in between two stickers of the outline that touch at a corner.
    corners = subject & ~edge & _beside_a_corner_of(~subject)
    misfit = aim.misfit.copy()
    misfit[edge] = _without(misfit[edge], merges, ground, palette)
    misfit[corners] = _without(misfit[corners], np.arange(6) == ground, ground, palette)
    changed = (edge | corners) & (
        np.take_along_axis(misfit, painting.stickers[..., None], -1)[..., 0] >= BARRED
    )
    stickers = np.where(changed, misfit.argmin(axis=-1), painting.stickers).astype(np.uint8)

    # To save a turn, a sticker that the outline runs through may go to the ground.
    loose = edge & (coverage < 0.8)
    misfit[loose, ground] = misfit[loose].min(axis=-1) + EDGE_CARE * (2 * coverage[loose] - 0.5)
    aim = replace(
        aim, misfit=misfit, wanted=np.where(changed[..., None], aim.shades[stickers], aim.wanted)
    )
    return replace(painting, stickers=stickers, aim=aim).with_ground(~subject, ground)


def _beside_a_corner_of(mask: Mask) -> Mask:
    left, right, _, _ = planes.neighbours(mask)
    _, _, above, below = planes.neighbours(left | right)
    return np.asarray(above | below)


def _without(misfits: Floats, barred: Mask, ground: int, palette: Palette) -> Floats:
    """[sticker, colour]. A sticker with no colour left takes the one that is least like the ground."""
    misfits = np.where(barred, BARRED, misfits)
    boldest = palette.allowed[unlikeness(palette)[ground, palette.allowed].argmax()]
    misfits[misfits.min(axis=-1) >= BARRED, boldest] = 0
    return misfits
