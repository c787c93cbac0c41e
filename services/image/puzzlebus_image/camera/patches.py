"""Finds *patches*: plain areas that are shaped like a sticker, with an edge all round.

An edge may be black plastic, the faint seam of a stickerless cube, or only a change of colour.
"""

from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera.photo import Reals, Whole, as_complex
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

EDGES = 80, 40, 20, 10
"""Each of these strengths is tried as the least that makes an edge."""
LEAST_AREA, MOST_STRETCH = 14, 2.1
SQUARENESS = 0.96, 1.05
"""An area over its spread is 1 for any parallelogram, 1.047 for an ellipse, and less for the rest."""
NEIGHBOURS, ALIKE = 24, 1.45


class Patches(NamedTuple):
    centres: Reals
    sides: Reals
    """The square root of each one's area."""
    angles: Reals
    """How far each is turned, in radians."""
    neighbours: Whole
    """[patch, n]: the nearest others, in order. One of another size is replaced by the patch itself."""


def edges(photo: Bytes) -> Bytes:
    """How sharply the colour changes, for the brightness there. From black to white is about 200."""
    smooth, around = cv2.GaussianBlur(photo, (0, 0), 0.7), np.ones((3, 3), np.uint8)
    highest, lowest = cv2.dilate(smooth, around), cv2.erode(smooth, around)
    change, brightness = (reduce(cv2.max, cv2.split(each)) for each in (highest - lowest, highest))
    return np.asarray(cv2.divide(change, np.maximum(brightness, 60), scale=255), np.uint8)


def find(strengths: Bytes) -> Patches:
    """`strengths` are those of a photograph's edges."""
    found = np.array([patch for least in EDGES for patch in _plain_areas(strengths < least)])
    if not len(found):
        return Patches(np.zeros((0, 2)), np.zeros(0), np.zeros(0), np.zeros((0, 0), np.intp))
    # A sticker is found at several strengths. The first is its fullest outline.
    centres, sides, near = found[:, :2], found[:, 2], _nearest(found[:, :2], len(EDGES) + 1)
    is_there = np.linalg.norm(centres[near] - centres[:, None], axis=2) < 0.4 * sides[near]
    is_earlier = near < np.arange(len(found))[:, None]
    found = found[~(is_there & is_earlier & (sides[near] < 1.8 * sides[:, None])).any(axis=1)]

    centres, sides, near = found[:, :2], found[:, 2], _nearest(found[:, :2], NEIGHBOURS + 1)[:, 1:]
    is_alike = np.abs(np.log(sides[near] / sides[:, None])) < np.log(ALIKE)
    near = np.where(is_alike, near, np.arange(len(found))[:, None])
    return Patches(centres, sides, np.radians((found[:, 3] + 45) % 90 - 45), near)


def _plain_areas(is_plain: Mask) -> list[tuple[float, ...]]:
    """Holes are ignored, so a logo or a glint does not spoil a sticker."""
    parted = cv2.morphologyEx(is_plain.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    outlines, family = cv2.findContours(parted, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    areas: list[tuple[float, ...]] = []
    for outline, parent in zip(outlines, family[0, :, 3].tolist() if outlines else (), strict=True):
        if parent >= 0 or cv2.contourArea(outline) < LEAST_AREA:
            continue
        moments = cv2.moments(outline)
        area, xx, xy, yy = (moments[name] for name in ("m00", "nu20", "nu11", "nu02"))
        spread = max(xx * yy - xy**2, 1e-12) ** 0.5
        is_stretched = (xx + yy) / spread > MOST_STRETCH + 1 / MOST_STRETCH
        if SQUARENESS[0] < 1 / (12 * spread) < SQUARENESS[1] and not is_stretched:
            side = area**0.5 + 3  # Its edges take up about three pixels.
            x, y = moments["m10"] / area, moments["m01"] / area
            areas.append((x, y, side, cv2.minAreaRect(outline)[2]))
    return areas


def _nearest(points: Reals, count: int) -> Whole:
    listed, exact_tree = np.ascontiguousarray(points, np.float32), {"algorithm": 4}
    index = cv2.flann.Index(listed, dict(exact_tree))
    return np.asarray(index.knnSearch(listed, min(count, len(points)))[0], np.intp)


class Seed(NamedTuple):
    """A patch that seems to be in a grid of others."""

    patch: int
    homography: Reals
    """From the grid, in which the patch is at (0, 0) and its neighbours are 1 away."""
    company: int
    """How many of the eight places around it have patches."""


def seeds(patches: Patches) -> list[Seed]:
    """Those with most company come first. Each grid's x runs within 45 degrees of the photograph's."""
    centres, sides, _, near = patches
    if len(centres) < 3:
        return []
    offsets = as_complex(centres[near] - centres[:, None])
    lengths = np.where(np.abs(offsets) > 0.6 * sides[:, None], np.abs(offsets), np.inf)
    every = np.arange(len(centres))
    first = offsets[every, lengths.argmin(axis=1)]
    is_across = np.abs(np.sin(np.angle(offsets) - np.angle(first)[:, None])) > 0.8
    second = offsets[every, np.where(is_across, lengths, np.inf).argmin(axis=1)]

    right = np.where(
        np.abs(np.cos(np.angle(first))) > np.abs(np.cos(np.angle(second))), first, second
    )
    down = first + second - right
    right, down = right * np.copysign(1, right.real), down * np.copysign(1, down.imag)
    cell = (right.conj() * down).imag
    fits = (cell > 0.8 * sides**2) & (cell < 3 * sides**2)

    cell = np.where(fits, cell, 1)[:, None]
    x, y = (
        (offsets.conj() * down[:, None]).imag / cell,
        (right.conj()[:, None] * offsets).imag / cell,
    )
    is_on_the_grid = np.hypot(x - x.round(), y - y.round()) < 0.25
    company = (is_on_the_grid & (np.maximum(np.abs(x), np.abs(y)).round() == 1)).sum(axis=1)

    homographies = np.zeros((len(centres), 3, 3))
    homographies[:, 0] = np.column_stack([right.real, down.real, centres[:, 0]])
    homographies[:, 1] = np.column_stack([right.imag, down.imag, centres[:, 1]])
    homographies[:, 2, 2] = 1
    order = np.lexsort((-sides, -company))
    return [Seed(n, homographies[n], int(company[n])) for n in order[fits[order]].tolist()]
