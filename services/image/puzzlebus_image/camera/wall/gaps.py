"""Finds the places that are in plain sight and have no cube."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from puzzlebus_image.camera import hues
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall.counts import (
    ALL,
    FEW,
    MAJORITY,
    NEARLY_ALL,
    beside,
    count,
    joined_to,
)
from puzzlebus_image.camera.wall.reading import Stickers
from puzzlebus_image.camera.wall.sampling import Samples
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

MOST_MISSING = 3
"""More empty places than this, together and open to the top, are the part that is not built yet."""
SHARP_BY_THE_REST, SHARP_BY_ONE, SHARP_BY_SEVERAL = 0.6, 0.7, 0.9
"""The share of an empty area's neighbours that must be whole cubes: for the part that is not built
yet, for one missing cube, and for several."""
HAND = 4
"""In cubes: how far a place that a hand hides may be from a whole cube, to its left and to its right."""
FAINTEST_SEAM = 0.05
"""Of a sticker's brightness."""


class Gaps(NamedTuple):
    missing: Mask
    not_built: Mask


def found(seen: Stickers, samples: Samples, plan: Bytes, right: Mask, different: Mask) -> Gaps:
    """`right` and `different` are the places that seem to have a cube."""
    exists, patches = plan[::3, ::3] != GAP, samples.patches
    is_unread = exists & ~right & ~different
    is_unknown = is_unread & _in_sight(seen, samples) & ~_nearly_right(seen, patches, plan)
    is_whole = ~is_unread | (seen.sticker_count == ALL) & (patches > 0)
    missing, not_built = _by_area(is_unknown & _empty(seen, patches, plan), is_whole, exists, right)

    # Through a hole, the sides of its neighbours show, in any colours.
    is_alone = beside(is_unread & ~missing) == 0
    missing |= (
        is_unknown & is_alone & (count(seen.agrees) < MAJORITY) & (count(seen.is_glared) == 0)
    )
    missing &= ~not_built
    not_built &= ~_may_be_a_hand(not_built, right | different, is_unread)
    if patches[right].mean() < NEARLY_ALL:  # The photograph is soft, and may have lost seams.
        looks_right = count(seen.colours == plan) > NEARLY_ALL
        missing &= ~_may_be_seamless(seen, samples, looks_right)
        not_built &= _surely_not_built(not_built & ~looks_right, right | different)
    missing |= exists & ~different & ~not_built & _pale_holes(seen, patches, right)
    return Gaps(missing, not_built)


def _in_sight(seen: Stickers, samples: Samples) -> Mask:
    is_lost = np.isnan(samples.colours[..., 0]) | seen.is_whited_out
    is_clipped = samples.colours.min(axis=2) > hues.CLIPPED
    return np.asarray((count(is_lost) == 0) & (count(is_clipped) < NEARLY_ALL))


def _nearly_right(seen: Stickers, patches: Reals, plan: Bytes) -> Mask:
    # A white wall agrees with a white cube, but has no patches.
    mostly_agrees = (count(seen.agrees) >= NEARLY_ALL) & ((patches > FEW) | (not seen.has_seams))
    # Glare, a logo or a twist may leave a cube unsure, though it has its colours.
    has_its_colours = seen.has_seams & (
        count((seen.colours == plan) & seen.is_bordered) > NEARLY_ALL
    )
    is_colourful = count(seen.agrees & (plan != hues.WHITE)) > MAJORITY
    return np.asarray(mostly_agrees | has_its_colours | is_colourful)


def _empty(seen: Stickers, patches: Reals, plan: Bytes) -> Mask:
    has_nothing = (patches == 0) & (count(seen.agrees) < NEARLY_ALL)
    is_partly_there = count(seen.agrees & seen.is_a_sticker & (plan != hues.WHITE)) >= FEW
    return np.asarray(((seen.sticker_count <= MAJORITY) | has_nothing) & ~is_partly_there)


def _by_area(is_empty: Mask, is_whole: Mask, exists: Mask, right: Mask) -> Gaps:
    """A gap ends exactly where the next cubes begin. A hand or a glare covers parts of them."""
    gaps = Gaps(np.zeros_like(exists), np.zeros_like(exists))
    total, areas = cv2.connectedComponents(is_empty.view(np.uint8), connectivity=4)
    has_none_above = np.cumsum(exists, axis=0) == 1
    # Scenery above the wall may look like a bit of a cube here and there.
    is_scenery = (np.cumsum(right, axis=0) == 0) & (beside(is_empty) >= 2) & ~is_whole
    for number in range(1, total):
        area = areas == number
        is_the_rest = area.sum() > MOST_MISSING and (area & has_none_above).any()
        around = (beside(area) > 0) & exists & ~area & ~(is_scenery & is_the_rest)
        whole = is_whole[around].mean() if around.any() else 0
        if is_the_rest and whole > SHARP_BY_THE_REST:
            gaps.not_built[area] = True
        elif whole > (SHARP_BY_ONE if area.sum() == 1 else SHARP_BY_SEVERAL):
            gaps.missing[area] = True
    return gaps


def _may_be_a_hand(is_empty: Mask, has_a_cube: Mask, is_unread: Mask) -> Mask:
    """At the top of the wall, a hand looks like a narrow pit. But it half covers the cubes around it."""
    near = sliding_window_view(np.pad(has_a_cube, ((0, 0), (HAND, HAND))), 2 * HAND + 1, axis=1)
    pits = is_empty & near[..., :HAND].any(axis=2) & near[..., -HAND:].any(axis=2)
    is_under_a_pit = np.pad(pits[:-1], ((1, 0), (0, 0)))
    return joined_to(is_under_a_pit & (beside(is_unread & ~is_empty) >= 2), pits)


def _may_be_seamless(seen: Stickers, samples: Samples, looks_right: Mask) -> Mask:
    """A white stickerless cube then looks much like a hole."""
    has_some_seams = count(seen.is_bordered) > FEW
    # The seams that show longest are those at the corners of its centre.
    has_a_centre = samples.borders[1::3, 1::3, 0] > FAINTEST_SEAM
    return np.asarray(looks_right & has_some_seams | (count(seen.agrees) == ALL) & has_a_centre)


def _surely_not_built(is_plainly_empty: Mask, has_a_cube: Mask) -> Mask:
    """A white room looks like white cubes, and so is not plainly empty.

    But walls grow upwards. A row is empty if it is above every cube, and above a plainly empty place.
    """
    if is_plainly_empty.sum() <= MOST_MISSING:  # They may be cubes that were misread.
        return np.zeros_like(is_plainly_empty)
    rows = np.arange(len(has_a_cube))[:, None]
    lowest_empty, highest_built = np.where(is_plainly_empty)[0].max(), np.where(has_a_cube)[0].min()
    return np.asarray(is_plainly_empty | (rows < min(lowest_empty, highest_built)))


def _pale_holes(seen: Stickers, patches: Reals, right: Mask) -> Mask:
    """A pale room behind a hole may pass for a white cube. But it has no patches, where all near it do."""
    is_pale = (count(seen.colours == hues.WHITE) >= NEARLY_ALL) & (count(seen.is_glared) == 0)
    return np.asarray(is_pale & (patches == 0) & (beside(right & (patches >= NEARLY_ALL)) >= 3))
