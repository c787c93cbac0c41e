"""Stands a painted subject on one plain colour, with an outline where the two would merge."""

from dataclasses import replace

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.painters.aim import BARRED
from puzzlebus_image.painters.painting import Painting
from puzzlebus_image.palette import COLOURS, Bytes, Floats, Palette, numbers
from puzzlebus_image.planes import Mask

LIKING = np.array([0, 0.18, 0.25, 0.2, 0.12, 0.07], np.float32)
"""A cost for each colour as a ground. Of two that do as well, the calmer is the better."""
MERGES = 0.16
"""Colours less unlike than this, such as white and yellow, need a line between them."""
BEHIND = 0.6
"""The cost of a white ground where the photograph was black."""
_LINES = numbers("ORBYWG")
"""The colours for an outline, the best first."""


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


def choose(
    stickers: Bytes, subject: Mask, from_face: Floats, behind: Floats, palette: Palette
) -> int:
    """The colour that is least like the subject's edge, and above all like that of its heads.

    Of two that do as well, it is the nearer to the greys that were `behind`, whose light is on it.
    """
    rim, beside = subject & planes.grown(~subject, 2), ~subject & planes.grown(subject, 2)
    weights = 0.25 + 1 / (1 + (from_face / 2) ** 4)
    apart = unlikeness(palette)
    # Colours that only look near count for less than those that need an outline.
    alike = np.where(apart < MERGES, 1, 0.5 * np.exp(-((apart / 0.25) ** 2)))
    on_rim = weights[rim] @ alike[stickers[rim]] / (weights[rim].sum() + 1e-6)
    within = np.bincount(stickers[subject], minlength=6) / (subject.sum() + 1e-6)
    by_faces = beside & (from_face < 1.5)
    costs = on_rim + LIKING + 0.5 * within
    if by_faces.any():
        costs += BEHIND * np.abs(palette.grey - behind[by_faces].mean()) / 255
    else:  # Anything but a large face looks hollow if it has much of the ground's colour inside.
        costs += 0.3 * on_rim + 0.5 * within
    return int(palette.allowed[costs[palette.allowed].argmin()])


def stood_on(painting: Painting, subject: Mask, ground: int, palette: Palette) -> Painting:
    """The outline is drawn outside the subject, so that a thin tail or wing keeps its colour."""
    assert painting.aim
    merges = unlikeness(palette)[ground] < MERGES
    if merges[palette.allowed].all():
        merges = ground == COLOURS
    melting = subject & merges[painting.stickers]
    outline = ~subject & planes.grown(melting)
    # Nor may the saving of turns make the rest of its edge melt.
    open_edge = subject & planes.grown(~subject & ~outline)
    misfit = np.where(open_edge[..., None] & merges, BARRED, painting.aim.misfit)
    guarded = replace(painting, aim=replace(painting.aim, misfit=misfit))
    line = next(colour for colour in _LINES if colour in palette.allowed and not merges[colour])
    return guarded.with_ground(~subject, ground).with_ground(outline, line)
