"""Locates a wall by the corners that a user gives. They may be in any order, and a little off."""

import numpy as np

from puzzlebus.messages.mosaic import SideName
from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall.locating import Location, Plans
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import Bytes

SAMPLES = 4000
MOST_OFF = 0.04
"""How far a tap may miss a corner, as a share of the wall's longer side."""


def _box(plan: Bytes) -> Reals:
    height, width = plan.shape
    return np.subtract([(0, 0), (width, 0), (width, height), (0, height)], 0.5, dtype=np.float64)


def _clockwise(corners: Reals) -> Reals:
    """From the top left."""
    around = corners - corners.mean(axis=0)
    in_order = corners[np.argsort(np.arctan2(around[:, 1], around[:, 0]))]
    return np.roll(in_order, -int(in_order.sum(axis=1).argmin()), axis=0)


def middle(corners: Reals) -> Reals:
    return photo.mapped(photo.fitted(photo.OUTLINE, _clockwise(corners)), np.zeros(2))


def enclose(corners: Reals, location: Location, plan: Bytes) -> bool:
    """Whether they are about where that location has the wall's corners."""
    own = photo.mapped(location.homography, _box(plan))
    misses = np.linalg.norm(own[:, None] - corners, axis=2).min(axis=1)
    return bool(np.median(misses) < 4 * MOST_OFF * np.ptp(corners, axis=0).max())


def location(picture: Bytes, corners: Reals, plans: Plans) -> Location:
    starts = {
        (side, turns): _rated(
            picture,
            side,
            plan,
            photo.fitted(_box(plan), np.roll(_clockwise(corners), turns, axis=0)),
        )
        for side, plan in plans.items()
        for turns in range(4)
    }
    likeliest = max(starts.values(), key=lambda at: at.agreement)
    worth_it = [at for (_, turns), at in starts.items() if not turns or at is likeliest]
    polished = (_polished(picture, at, plans[at.side]) for at in worth_it)
    return max(polished, key=lambda at: at.agreement)


def _rated(picture: Bytes, side: SideName, plan: Bytes, homography: Reals) -> Location:
    y, x = np.nonzero(plan != GAP)
    colours = photo.sampled(picture, photo.mapped(homography, np.column_stack([x, y])))
    chances = hues.chances(colours, hues.light_for(colours, plan[y, x]))
    return Location(side, homography, chances[range(len(x)), plan[y, x]].sum(), len(x))


def _polished(picture: Bytes, start: Location, plan: Bytes) -> Location:
    """On a blurred photograph first, where a corner that is several stickers off still feels a pull."""
    # What lies just outside counts as one more colour, so that the wall's edge is matched too.
    padded = np.pad(plan, 1, constant_values=GAP)
    points = np.random.default_rng(0).uniform(0, padded.shape[::-1], (SAMPLES, 2))
    planned = padded[*points.T[::-1].astype(int)] == np.arange(GAP + 1)[:, None]
    homography = start.homography
    for reach in (max(1, MOST_OFF * max(plan.shape) / 2), 0.5):
        factor = min(1, 1.5 / reach / max(start.sticker_pixels(plan), 1))
        small = photo.scaled(picture, factor)

        def merit(homography: Reals, small: Bytes = small, factor: float = factor) -> float:
            """How much of the colours' variety the plan explains."""
            at = (photo.mapped(homography, points - 1.5) + 0.5) * factor - 0.5
            seen = np.nan_to_num(photo.sampled(small, at))
            shadeless = seen / (seen.max(axis=1, keepdims=True) + 0.2)
            sums = planned @ (shadeless - shadeless.mean(axis=0))
            return float(((sums**2).sum(axis=1) / np.maximum(planned.sum(axis=1), 1)).sum())

        homography = photo.polished(homography, _box(plan), merit, reach)
    return _rated(picture, start.side, plan, homography)
