"""Reads flat art as its inks, and the ink of each pixel, with no fringes between them."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.messages.mosaic_values import MAX_INKS
from puzzlebus_image import boxes, planes
from puzzlebus_image.palette import Bytes, Floats, nearest
from puzzlebus_image.planes import Mask

LOGO_INKS = 12
SAME, DISTINCT = 12, 44
"""Distances in RGB: within the first is the same ink, and two inks lie beyond the second."""
LEAST_INK = 0.0004
"""As a share of the picture."""
TRACED_PIXELS = 1_200_000
SAMPLES = 60_000
SHADE_COUNTS = 0.5


class Drawing(NamedTuple):
    labels: Bytes
    """The number of each pixel's ink."""
    inks: Bytes
    """[ink, channel]"""

    @property
    def size(self) -> tuple[int, int]:
        return self.labels.shape[1], self.labels.shape[0]

    def ground(self) -> int | None:
        """The ink that lies all around the figure, if one does."""
        rim = planes.rim(self.labels)
        counts = np.bincount(rim)
        return int(counts.argmax()) if counts.max() > 0.6 * len(rim) else None


def exactly(image: Image.Image) -> Drawing | None:
    """A picture that has only a few colours, and so no soft edges."""
    counted = image.getcolors(MAX_INKS)
    if counted is None:
        return None
    inks: list[Bytes] = []
    ink_of = np.zeros((256, 256, 256), np.uint8)
    for _, colour in sorted(counted, reverse=True):
        shade = np.array(colour)
        alike = [n for n, ink in enumerate(inks) if np.linalg.norm(ink - shade) <= SAME]
        ink_of[tuple(shade)] = alike[0] if alike else len(inks)
        if not alike:
            inks.append(shade)
    return Drawing(planes.looked_up(image, ink_of), np.array(inks, np.uint8))


def without_shades(pixels: Bytes) -> Drawing | None:
    """The lighter and darker pixels of one colour become one ink. None if that leaves too many."""
    colours = pixels.reshape(-1, 3).astype(np.float32)
    # A shade moves all three channels alike, so that counts for less.
    points = colours - (1 - SHADE_COUNTS) * colours.mean(axis=1, keepdims=True)
    labels, found = np.full(len(points), -1), list[Floats]()
    bins = _bins(colours, 16)
    while (is_left := labels < 0).any():
        if len(found) == LOGO_INKS:
            return None
        middle = np.median(points[is_left & (bins == np.bincount(bins[is_left]).argmax())], axis=0)
        is_it = is_left & (np.linalg.norm(points - middle, axis=1) <= DISTINCT)
        labels[is_it] = len(found)
        found.append(np.median(colours[is_it], axis=0))
    return Drawing(labels.reshape(pixels.shape[:2]).astype(np.uint8), np.array(found, np.uint8))


def _are_all(inks: Floats, pixels: Floats) -> bool:
    """Whether these pixels, from the inside of shapes, keep to the inks as no photograph's do."""
    distances = np.linalg.norm(pixels[:, None] - inks, axis=-1)
    # The commonest ink is left out of the test: a photograph may have a plain backdrop too.
    figure = distances[distances[:, 0] > 2 * SAME]
    if len(figure) < LEAST_INK * len(pixels):
        return bool(np.mean(distances[:, 0] <= SAME) > 0.95)
    # A JPEG strays from its inks, but by little beside the gaps between them.
    gaps = np.sort(np.linalg.norm(inks[:, None] - inks, axis=-1))[:, min(1, len(inks) - 1)]
    allowed = np.maximum(0.2 * gaps, SAME / 2)[figure.argmin(axis=1)]
    return bool(np.mean(figure.min(axis=1) < allowed) >= 0.88)


def trace(image: Image.Image, surely_flat: bool) -> Drawing | None:
    """Art with soft edges, or with a JPEG's noise. None for a photograph."""
    glimpse = image.resize((96, 96), Image.Resampling.NEAREST)
    if flatness(np.asarray(glimpse).reshape(-1, 3)) < 0.5 and not surely_flat:
        return None
    if image.width * image.height > TRACED_PIXELS:
        image = boxes.part(image, (0, 0, 1, 1), TRACED_PIXELS)
    pixels = np.asarray(image, np.float32)
    is_edge = _between_neighbours(pixels)
    inside = pixels[~is_edge]
    sample = inside[np.random.default_rng(0).integers(len(inside), size=SAMPLES)]
    inks = _without_mixtures(_commonest(sample), pixels)
    if not (surely_flat or _are_all(inks, sample)):
        return None
    return Drawing(_labels(pixels, is_edge, inks), inks.round().astype(np.uint8))


def flatness(pixels: Bytes) -> float:
    """The share of these pixels that are in a few flat colours."""
    points = pixels.astype(np.float32)
    inks = _commonest(points)
    return float(np.mean(np.linalg.norm(points - inks[nearest(points, inks)], axis=1) <= SAME))


def _commonest(pixels: Floats) -> Floats:
    """Distinct colours, the commonest first."""
    found: list[Floats] = []
    unclaimed = pixels
    while len(found) < LOGO_INKS and len(unclaimed):
        bins = _bins(unclaimed, 8)
        ink = np.median(unclaimed[bins == np.bincount(bins).argmax()], axis=0)
        distances = np.linalg.norm(unclaimed - ink, axis=1)
        if found and np.count_nonzero(distances <= DISTINCT) < LEAST_INK * len(pixels):
            break
        found.append(ink)
        # Two broad inks may be close, as a shadow is. A JPEG's ripples are close too, but scattered.
        near = unclaimed[(distances > 2 * SAME) & (distances <= DISTINCT)]
        has_sibling = np.bincount(_bins(near, 4), minlength=1).max() > 0.01 * len(pixels)
        unclaimed = unclaimed[distances > (2 * SAME if has_sibling else DISTINCT)]
    return np.array(found)


def _bins(pixels: Floats, side: int) -> planes.Labels:
    """The number of each pixel's box, when RGB is cut into boxes of this side."""
    count = 256 // side
    return np.asarray(pixels.astype(np.intp) // side @ (count**2, count, 1))


def _dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("yxc,yxc->yx", first, second))


def _between_neighbours(pixels: Floats) -> Mask:
    """The pixels on a slope from one colour to another. A line's own pixels are on a ridge."""
    is_between = np.zeros(pixels.shape[:2], np.bool_)
    for lines, marks in ((pixels, is_between), (pixels.swapaxes(0, 1), is_between.T)):
        steps = np.diff(lines, axis=0)
        marks[1:-1] |= _dot(steps[:-1], steps[1:]) > 60
    return is_between


def _without_mixtures(inks: Floats, pixels: Floats) -> Floats:
    """Thin strokes are paler than their ink, and a JPEG dulls them. Such a colour has no solid patch."""
    real = np.ones(len(inks), np.bool_)
    for number in range(len(inks) - 1, 0, -1):
        others = inks[real & (np.arange(len(inks)) != number)]
        is_dulled = np.linalg.norm(others - inks[number], axis=1).min() < 1.7 * DISTINCT
        if is_dulled or _from_mixtures(inks[number], others) < DISTINCT:
            offsets = pixels - inks[number]
            has_it = _dot(offsets, offsets) <= SAME**2
            real[number] = planes.shrunk(has_it).sum() > 0.2 * has_it.sum()
    return np.asarray(inks[real])


def _from_mixtures(colour: Floats, inks: Floats) -> float:
    """The distance to the nearest mixture of two inks."""
    spans = inks[:, None] - inks
    shares = ((colour - inks) * spans).sum(axis=-1) / ((spans**2).sum(axis=-1) + 1e-6)
    mixtures = inks + shares.clip(0, 1)[..., None] * spans
    return float(np.linalg.norm(mixtures - colour, axis=-1).min())


def _labels(pixels: Floats, is_edge: Mask, inks: Floats) -> Bytes:
    """A pixel of no ink's colour takes the closest of the inks that lie beside it."""
    labels = nearest(pixels, inks).astype(np.uint8)
    offsets = pixels - inks[labels]
    unsure = is_edge | (_dot(offsets, offsets) > DISTINCT**2)
    doubtful = pixels[unsure]
    distances = np.stack([np.linalg.norm(doubtful - ink, axis=1) for ink in inks], axis=1)
    beside = np.dstack([planes.grown((labels == n) & ~unsure, 3) for n in range(len(inks))])
    labels[unsure] = (distances + np.where(beside[unsure], 0, 1000)).argmin(axis=1)
    # A hairline is too faint to be closest to its own ink, but it leans that way from its ground.
    leans = pixels - inks[labels]
    is_alone = ~is_edge & (beside.sum(axis=-1) == 1)
    faint = is_alone & (_dot(leans, leans) > (2 * DISTINCT) ** 2)
    towards = inks - inks[labels[faint]][:, None]
    towards /= np.linalg.norm(towards, axis=-1, keepdims=True) + 1e-6
    labels[faint] = np.einsum("pic,pc->pi", towards, leans[faint]).argmax(axis=1)
    return labels
