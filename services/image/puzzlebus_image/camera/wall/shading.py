"""Finds where cubes meet from how dark their seams are, which shows even where few patches are found.

A cube's left mirrors its right, so the two seams inside it look alike. The odd one of every three is
where it meets the next, whether that is darker, for a gap, or lighter, for want of rounded corners.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall.poses import Poses
from puzzlebus_image.layout import GAP, cells
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask

WIDEST_LINE, LEEWAY = 0.6, 0.15
"""In stickers: what still counts as a dark line, and how far one may be from its place."""
COLOURS_AS_DIGITS = (GAP + 1) ** np.arange(4).reshape(2, 2)
ROUNDS = 20
"""How often the part of the colours and the part of the places are each fitted, given the other."""
FEWEST_CUBES = 4
SURELY, PLAINLY = 5, 0.015
"""A seam is odd if it stands out by this many standard errors, and by this share of the brightness.
Even seams that are alike may differ by nearly that much in a photograph."""
CENTRE_BY_SEAM = [3, 5, 1]
"""Of the seven places across a cube: where its logo is, if each seam in turn is its edge."""


class Seam(NamedTuple):
    """The one that seems to lie between cubes."""

    offset: int
    """How many stickers it is to the right of the planned one, or below it."""
    is_sure: bool

    @classmethod
    def nth(cls, n: int, is_sure: bool) -> "Seam":
        """Of every three, from 0 for the planned one. The last is also the one before that."""
        return cls((0, 1, -1)[n], is_sure)

    @property
    def is_surely_off(self) -> bool:
        return self.is_sure and self.offset != 0


def taken(picture: Bytes, cubes: Poses, plan: Bytes, is_there: Mask) -> Floats:
    """[cube down, cube across, 7, 7]: at every half sticker, how much darker it is than its colours explain.

    It is NaN where no cube is there.
    """
    lines = _dark_lines(picture, float(np.median(cubes.sticker_pixels)))
    darkness = photo.sampled(lines, cubes.in_photo(photo.square(1.5, 7)))
    darkness = darkness.reshape(*is_there.shape, 7, 7)
    darkness[..., 1::2, 1::2] *= cells(plan == hues.WHITE)  # Only those may have a logo.
    is_there = is_there & ~np.isnan(darkness).any(axis=(2, 3))
    darkness[~is_there] = np.nan
    if is_there.any():
        darkness[is_there] -= _by_colours(darkness[is_there], _kinds(plan)[is_there])
    return darkness


def _by_colours(darkness: Floats, kinds: Whole) -> Reals:
    """The part that is due to the colours there, and not to the place in the cube.

    A seam is fainter between some colours than others, and stripes must not pass for cubes.
    """
    counts, by_place = np.maximum(np.bincount(kinds.ravel()), 1), np.zeros((7, 7))
    for _ in range(ROUNDS):
        by_colours = (np.bincount(kinds.ravel(), (darkness - by_place).ravel()) / counts)[kinds]
        by_place = (darkness - by_colours).mean(axis=0)
    return np.asarray(by_colours)


def _dark_lines(picture: Bytes, sticker_pixels: float) -> Bytes:
    """How much darker each point is than the stickers on either side of it."""
    grey, side = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), int(WIDEST_LINE * sticker_pixels) | 1
    without = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    lines = cv2.divide(without - grey, without, scale=255)
    return np.asarray(cv2.GaussianBlur(lines, (0, 0), LEEWAY * sticker_pixels), np.uint8)


def _kinds(plan: Bytes) -> Whole:
    """The same number for points that lie alike, between stickers of the same colours."""
    halves = np.pad(plan, 1, constant_values=GAP).repeat(2, axis=0).repeat(2, axis=1)[1:-1, 1:-1]
    colours = (sliding_window_view(halves, (2, 2)) * COLOURS_AS_DIGITS).sum(axis=(2, 3))
    y, x = np.indices(colours.shape) % 2
    return sliding_window_view(4 * colours + 2 * y + x, (7, 7))[::6, ::6]


def odd_seam(darkness: Floats) -> Seam:
    """Of the upright seams of some cubes. `darkness` is [..., 7, 7], as `taken` gives it."""
    cubes = darkness[~np.isnan(darkness).any(axis=(-2, -1))]
    if len(cubes) < FEWEST_CUBES:
        return Seam(0, is_sure=False)
    corners, sides = cubes[:, 2:5:2].mean(axis=1), cubes[:, 1::2].mean(axis=1)
    signs = _by_seam(corners), _by_seam(sides), sides[:, CENTRE_BY_SEAM]
    (is_sure, lead, seam), *others = sorted(map(_odd_one, signs), reverse=True)
    is_disputed = any(other != seam and its_lead > lead / 2 for _, its_lead, other in others)
    return Seam.nth(seam, is_sure and not is_disputed)


def _by_seam(across: Floats) -> Floats:
    """From [cube, 7] to [cube, 3]. A cube's two edges are the same seam."""
    return np.column_stack([across[:, ::6].mean(axis=1), across[:, 2], across[:, 4]])


def _odd_one(values: Floats) -> tuple[bool, float, int]:
    """Of [cube, 3]: whether one surely stands out, by how much, and which."""
    values = values - values.mean(axis=1, keepdims=True)
    means = values.mean(axis=0)
    apart = abs(means - np.median(means))
    lead = float(np.diff(np.sort(apart))[-1])
    error = np.sqrt(values.var(axis=0).sum() / (len(values) - 1))
    return bool(lead > max(SURELY * error, PLAINLY)), lead, int(apart.argmax())
