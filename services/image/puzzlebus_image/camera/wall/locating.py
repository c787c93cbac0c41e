"""Finds which part of which side of a plan a photograph shows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus.messages.mosaic import SideName
from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.patches import Patches
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall import lattice
from puzzlebus_image.palette import COLOURS, Bytes
from puzzlebus_image.planes import Mask

Plans = Mapping[SideName, Bytes]

UPRIGHT = 0.01
"""People hold a camera upright, so a plan that is turned must agree with so much more."""
AS_GOOD = 1.5
"""In stickers that agree."""
FEW_PATCHES = 12
MOST_OFF = 0.8
"""In stickers: how far from the wall's grid a patch may be, and still anchor it."""
POORLY = 0.65
"""A share of stickers that agree."""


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

    def anchored_on(self, patches: Whole, places: Whole, found: Patches) -> "Location | None":
        """On those that lie in one grid, unless they are too few."""
        if len(patches) <= FEW_PATCHES:
            return None
        centres, reach = found.centres[patches], MOST_OFF * np.median(found.sides[patches])
        homography, inliers = cv2.findHomography(places.astype(float), centres, cv2.RANSAC, reach)
        if homography is None:
            return None
        fits = np.flatnonzero(inliers)
        anchors = patches[fits], places[fits]
        return self._replace(homography=np.asarray(homography, np.float64), anchors=anchors)


def by_its_stickers(
    picture: Bytes, found: Patches, plans: Plans, hint: Reals | None
) -> Location | None:
    """`hint` is roughly where the wall's middle is. It chooses between places that fit as well."""
    locations = (_best_place(each, picture, found, plans, hint) for each in lattice.among(found))
    return max(locations, key=lambda at: at.merit, default=None)


class _Place(NamedTuple):
    score: float
    side: SideName
    turns: int
    places: Whole
    """Of the lattice's patches, in the plan."""

    def is_next_to(self, other: "_Place") -> bool:
        """A sticker along. Where rows have slid, some fit in the one place and the rest in the other."""
        across, down = abs(self.places[0] - other.places[0])
        return (self.side, self.turns, across, down) == (other.side, other.turns, 1, 0)


def _best_place(
    grid: lattice.Lattice, picture: Bytes, found: Patches, plans: Plans, hint: Reals | None
) -> Location:
    centres = found.centres[grid.patches]
    colours = photo.sampled(picture, centres[:, None] + photo.square(1, 2)).mean(axis=1)

    def under(light: Reals) -> tuple[_Place, bool]:
        good = _good_places(grid.places, hues.chances(colours, light), plans)
        return _chosen(good, centres, plans, hint)

    best, is_unique = under(hues.light_on(colours, plans.values()))
    is_inside = _is_inside(best, plans)
    if best.score < POORLY * len(centres) and is_inside.sum() > FEW_PATCHES:
        # The mixture of colours may have misled about the light. Even then the place is mostly right.
        x, y = best.places[is_inside].T
        best, is_unique = under(hues.light_for(colours[is_inside], plans[best.side][y, x]))
        is_inside = _is_inside(best, plans)

    # Patches of the scenery are left out of the fit, unless too few would remain.
    fitting = is_inside | (is_inside.sum() <= max(FEW_PATCHES, len(centres) / 4))
    homography = _fitted(best.places[fitting], centres[fitting])
    anchors = (grid.patches[is_inside], best.places[is_inside]) if is_inside.any() else None
    return Location(best.side, homography, best.score, len(centres), anchors, is_unique)


def _is_inside(place: _Place, plans: Plans) -> Mask:
    size = plans[place.side].shape[::-1]
    return np.asarray(((place.places >= 0) & (place.places < size)).all(axis=1))


def _chosen(
    good: Iterable[_Place], centres: Reals, plans: Plans, hint: Reals | None
) -> tuple[_Place, bool]:
    """The best place, and whether no other shift of it is as good."""
    places = sorted(good, key=lambda place: -place.score)
    tied = [place for place in places if place.score > places[0].score - AS_GOOD]
    # Where a part of the wall fits in several places, it was built from the bottom.
    standing = [p for p in tied if p.places[:, 1].max() == len(plans[p.side]) - 1]
    best, *others = standing or tied
    rivals = [place for place in others if not place.is_next_to(best)]
    if not rivals or hint is None:
        return best, all((rival.side, rival.turns) != (best.side, best.turns) for rival in rivals)
    middle = (np.array(plans[best.side].shape[::-1]) - 1) / 2
    middles = [photo.mapped(_fitted(place.places, centres), middle) for place in tied]
    return tied[np.linalg.norm(np.array(middles) - hint, axis=1).argmin()], True


def _fitted(places: Whole, centres: Reals) -> Reals:
    return photo.fitted(places.astype(np.float64), centres, len(centres) > FEW_PATCHES)


def _good_places(places: Whole, chances: Reals, plans: Plans) -> Iterator[_Place]:
    """The best few shifts, for each side and each quarter turn. All are scored by one correlation."""
    for turns in range(4):
        (x, y), size = places.T, places.max(axis=0)[::-1] + 1
        seen = np.zeros((len(COLOURS), *size))
        seen[:, y, x] = chances.T
        for side, plan in plans.items():
            shape = tuple(map(cv2.getOptimalDFTSize, (size + plan.shape).tolist()))
            planned = np.fft.rfft2(plan == COLOURS[:, None, None], shape)
            scores = np.fft.irfft2((planned * np.fft.rfft2(seen, shape).conj()).sum(axis=0), shape)
            if turns:
                scores -= 2 * AS_GOOD + UPRIGHT * len(places)
            for down, across in np.argwhere(scores > scores.max() - AS_GOOD)[::-1][:400]:
                shift = (np.array([down, across]) + size) % shape - size
                yield _Place(float(scores[down, across]), side, turns, places + shift[::-1])
        places = np.column_stack([y.max() - y, x])
