"""Joins patches into a grid of stickers, outwards from one of them.

Each new patch is judged by its neighbours that have joined already. So gaps between cubes, rows
that wander and a lens that bulges do not add up to a slip.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlebus_image.camera import patches, photo
from puzzlebus_image.camera.patches import Patches, Seed
from puzzlebus_image.camera.photo import Whole, as_complex, as_points

MOST_SEEDS, LEAST_PATCHES = 12, 6
MOST_TAKEN_AGAIN = 4000
"""Patches. A seed that a large grid left out mostly grows into that grid again, which is slow."""
REACHES = 1.7, 4.5
"""In stickers. The longer one is used only to cross a hole."""
TOLERANCE = 0.27


class Lattice(NamedTuple):
    patches: Whole
    places: Whole
    """Of each patch: its (x, y) in stickers, from 0."""


def among(found: Patches) -> Iterator[Lattice]:
    is_taken, tries, taken_again = np.zeros(len(found.sides), np.bool_), 0, 0
    for seed in patches.seeds(found):
        if seed.company < 3 or tries == MOST_SEEDS or taken_again > MOST_TAKEN_AGAIN:
            return
        if not is_taken[seed.patch]:
            lattice, tries = _grown(seed, found), tries + 1
            taken_again += int(is_taken[lattice.patches].sum())
            is_taken[lattice.patches] = True
            if len(lattice.patches) >= LEAST_PATCHES:
                yield lattice


def _grown(seed: Seed, found: Patches) -> Lattice:
    at, fitted_to = as_complex(photo.unmapped(seed.homography, found.centres)), 1
    places, has_joined = np.zeros_like(at), np.arange(len(at)) == seed.patch
    # A patch that did not fit is tried again only when another of its neighbours has joined.
    level, tried_with = 0, np.zeros((len(REACHES), len(at)), np.intp)
    while level < len(REACHES):
        waiting = np.flatnonzero(~has_joined)
        company = has_joined[found.neighbours[waiting]].sum(axis=1)
        border = waiting[company > tried_with[level, waiting]]
        tried_with[level, waiting] = company

        near = found.neighbours[border]
        distances = abs(at[near] - at[border, None])
        weights = (has_joined[near] & (distances < REACHES[level])) / (distances**2 + 0.5)
        drift = (weights * (places[near] - at[near])).sum(axis=1)
        guesses = at[border] + drift / np.maximum(weights.sum(axis=1), 1e-9)
        fits = weights.any(axis=1) & (abs(guesses - guesses.round()) < TOLERANCE)
        places[border[fits]], has_joined[border[fits]] = guesses[fits].round(), True
        level = 0 if fits.any() else level + 1

        joined = as_points(places[has_joined])
        if len(joined) > 1.3 * fitted_to + 4 and (width := np.ptp(joined, axis=0).min()) >= 2:
            is_wide = len(joined) > 20 and width >= 4
            homography = photo.fitted(joined, found.centres[has_joined], bool(is_wide))
            at, fitted_to = as_complex(photo.unmapped(homography, found.centres)), len(joined)
            tried_with[:] = 0
    return Lattice(np.flatnonzero(has_joined), (joined - joined.min(axis=0)).astype(np.intp))
