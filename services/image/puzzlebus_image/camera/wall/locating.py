"""Finds which part of which side of a plan a photograph shows."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic import SideName
from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.patches import Patches
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall import lattice
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import COLOURS, Bytes, Floats

Plans = Mapping[SideName, Bytes]

UPRIGHT = 0.01
"""People hold a camera upright, so a plan that is turned must agree with so much more."""
SAMPLES = 4000
AS_GOOD = 1.5
"""In stickers that agree."""


class Location(NamedTuple):
    side: SideName
    homography: Reals
    """From the plan's stickers to the photograph."""
    agreeing: float
    """How many stickers have the plan's colour."""
    compared: int
    anchors: tuple[Whole, Whole] | None = None
    """Some patches, and their (x, y) in the plan."""
    is_unique: bool = True

    @property
    def agreement(self) -> float:
        return self.agreeing / self.compared

    @property
    def merit(self) -> float:
        return 2 * self.agreeing - self.compared

    def sticker_pixels(self, plan: Bytes) -> float:
        """A sticker's shorter side, in the middle of what was found."""
        middle = self.anchors[1].mean(axis=0) if self.anchors else np.array(plan.shape[::-1]) / 2
        first, *others = photo.mapped(self.homography, middle + np.array([(0, 0), (1, 0), (0, 1)]))
        return float(np.linalg.norm(others - first, axis=1).min())


def _chances(colours: Floats) -> Reals:
    """[sticker, colour]. White is taken to be the most of each channel that the stickers have."""
    white = np.nanpercentile(colours, 98, axis=0)
    light = hues.LIGHTS[np.linalg.norm(hues.LIGHTS - white / white.max(), axis=1).argmin()]
    sample = colours[:: 1 + len(colours) // 60]
    lights = [light, hues.likeliest_light(sample)]
    costs = min(
        (hues.costs(colours / each) for each in lights),
        key=lambda c: c.min(axis=1).clip(0, 5).sum(),
    )
    chances = np.exp(-(costs - costs.min(axis=1, keepdims=True)))
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def by_its_stickers(picture: Bytes, found: Patches, plans: Plans) -> Location | None:
    locations = (_best_place(each, picture, found, plans) for each in lattice.among(found))
    return max(locations, key=lambda at: at.merit, default=None)


class _Place(NamedTuple):
    score: float
    side: SideName
    turns: int
    places: Whole
    """Of the lattice's patches, in the plan."""


def _best_place(grid: lattice.Lattice, picture: Bytes, found: Patches, plans: Plans) -> Location:
    centres = found.centres[grid.patches]
    chances = _chances(photo.sampled(picture, centres[:, None] + photo.square(1, 2)).mean(axis=1))
    places = sorted(_good_places(grid.places, chances, plans), key=lambda place: -place.score)
    tied = [place for place in places if place.score > places[0].score - AS_GOOD]
    # Where a part of the wall fits in several places, it was built from the bottom.
    standing = [p for p in tied if p.places[:, 1].max() == len(plans[p.side]) - 1]
    best, *rivals = standing or tied
    height, width = plans[best.side].shape
    inside = ((best.places >= 0) & (best.places < (width, height))).all(axis=1)
    homography = photo.fitted(best.places.astype(np.float64), centres, len(centres) > 12)
    is_unique = not any((rival.side, rival.turns) == (best.side, best.turns) for rival in rivals)
    anchors = (grid.patches[inside], best.places[inside]) if inside.any() else None
    return Location(best.side, homography, best.score, len(centres), anchors, is_unique)


def _good_places(places: Whole, chances: Reals, plans: Plans) -> Iterator[_Place]:
    """The best few shifts, for each side and each quarter turn. All are scored by one correlation."""
    for turns in range(4):
        (x, y), size = places.T, places.max(axis=0)[::-1] + 1
        seen = np.zeros((len(COLOURS), *size))
        seen[:, y, x] = chances.T
        for side, plan in plans.items():
            shape = tuple(size + plan.shape)
            planned = np.fft.rfft2(plan == COLOURS[:, None, None], shape)
            scores = np.fft.irfft2((planned * np.fft.rfft2(seen, shape).conj()).sum(axis=0), shape)
            if turns:
                scores -= 2 * AS_GOOD + UPRIGHT * len(places)
            for down, across in np.argwhere(scores > scores.max() - AS_GOOD)[::-1][:400]:
                shift = (np.array([down, across]) + size) % shape - size
                yield _Place(float(scores[down, across]), side, turns, places + shift[::-1])
        places = np.column_stack([y.max() - y, x])


def by_its_corners(picture: Bytes, corners: Reals, plans: Plans) -> Location:
    """The corners may be in any order, and a little off."""
    around = corners - corners.mean(axis=0)
    clockwise = corners[np.argsort(np.arctan2(around[:, 1], around[:, 0]))]
    clockwise = np.roll(clockwise, -int(clockwise.sum(axis=1).argmin()), axis=0)
    height, width = next(iter(plans.values())).shape
    box = np.array([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5

    def located(side: SideName, homography: Reals) -> Location:
        y, x = np.nonzero(plans[side] != GAP)
        chances = _chances(
            photo.sampled(picture, photo.mapped(homography, np.column_stack([x, y])))
        )
        return Location(side, homography, chances[range(len(x)), plans[side][y, x]].sum(), len(x))

    def polished(start: Location) -> Location:
        # What lies just outside counts as one more colour, so that the wall's edge is matched too.
        padded = np.pad(plans[start.side], 1, constant_values=GAP)
        points = np.random.default_rng(0).uniform(0, padded.shape[::-1], (SAMPLES, 2))
        planned = padded[*points.T[::-1].astype(int)] == np.arange(GAP + 1)[:, None]
        points -= 1.5

        def merit(homography: Reals) -> float:
            """How much of the colours' variety the plan explains."""
            seen = np.nan_to_num(photo.sampled(picture, photo.mapped(homography, points)))
            shadeless = seen / (seen.max(axis=1, keepdims=True) + 0.2)
            sums = planned @ (shadeless - shadeless.mean(axis=0))
            return float(((sums**2).sum(axis=1) / np.maximum(planned.sum(axis=1), 1)).sum())

        return located(start.side, photo.polished(start.homography, box, merit, reach=0.8))

    starts = {
        (side, turns): located(side, photo.fitted(box, np.roll(clockwise, turns, axis=0)))
        for side in plans
        for turns in range(4)
    }
    likeliest = max(starts.values(), key=lambda at: at.agreement)
    worth_it = [at for (_, turns), at in starts.items() if not turns or at is likeliest]
    return max(map(polished, worth_it), key=lambda at: at.agreement)
