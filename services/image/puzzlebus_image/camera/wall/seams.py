"""Tests that the plan's cubes lie on the real ones, and not a sticker along from them.

Colours cannot tell: two versions of a plan may have the same design a sticker apart. Three other things
can. Stickers are farther apart, and less evenly, where cubes meet than inside a cube. The seams there
are shaded differently. And a line of stickers begins and ends where a cube does.
"""

from typing import NamedTuple

import numpy as np

from puzzlebus_image.camera import photo
from puzzlebus_image.camera.photo import Complex, Reals, Whole
from puzzlebus_image.camera.wall import poses, shading
from puzzlebus_image.camera.wall.poses import Poses
from puzzlebus_image.camera.wall.searching import Look
from puzzlebus_image.camera.wall.shading import Seam
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask

FEWEST_STEPS, FEWEST_LINES, MANY_LINES = 5, 3, 0.4
SURELY, MOSTLY = 4.5, 0.75
"""A seam is wider than another if that is so by this many standard errors, and this often."""
MOST_OFF = 0.35
"""Of the rows with a design. With more, the wall was built from another version of the plan."""


class Offsets(NamedTuple):
    by_row: Reals
    """How many stickers to the right its real cubes are, or NaN if it may be astray."""
    shows_the_seams: bool
    """Whether the photograph shows where most cubes meet. If not, they are only assumed to be in place."""
    is_another_version: bool
    """Whether much of the design lies a sticker along."""


def offsets(cubes: Poses, look: Look, plan: Bytes, is_there: Mask) -> Offsets:
    """Each row is judged by itself, since a row may have slid."""
    patches, places = poses.on_stickers(look, cubes, margin=1)
    at = np.full(3 * np.array(cubes.middles.shape) + 2, np.nan, np.complex128)
    at[places[:, 1] + 1, places[:, 0] + 1] = cubes.on_the_wall(look.found.centres[patches])
    in_view, count = _in_view(cubes, look), len(cubes.middles)
    darkness = shading.taken(look.picture, cubes, plan, is_there)

    downwards = _seam(at.T[1:-1] / 1j, darkness.swapaxes(2, 3), in_view.T[1:-1])
    if downwards.is_surely_off:
        return Offsets(np.full(count, np.nan), shows_the_seams=True, is_another_version=True)
    by_row = map(_seam, np.split(at[1:-1], count), darkness, np.split(in_view[1:-1], count))
    seams, are_sure = (np.array(each) for each in zip(*by_row, strict=True))
    has_cubes = is_there.any(axis=1)
    has_a_design = has_cubes & _changes_colour(plan)
    # Rows that say too little one by one may be plain enough together.
    the_rest = shading.odd_seam(darkness[~are_sure])
    is_doubted = the_rest.is_surely_off | _is_doubted(seams, are_sure, has_a_design)
    found = np.where(are_sure, seams, np.where(is_doubted & has_cubes, np.nan, 0))
    is_mostly_sure = is_there[are_sure].sum() >= is_there[~are_sure].sum()
    return Offsets(
        by_row=found,
        shows_the_seams=downwards.is_sure and (is_mostly_sure or the_rest.is_sure),
        is_another_version=(found[has_a_design] != 0).sum() > max(1, MOST_OFF * has_a_design.sum()),
    )


def _changes_colour(plan: Bytes) -> Mask:
    """For each row. One that does not is the same a sticker along, so it says nothing of the design."""
    changes = (np.diff(plan) != 0) & (plan[:, 1:] != GAP) & (plan[:, :-1] != GAP)
    return np.asarray(changes.reshape(len(plan) // 3, -1).any(axis=1))


def _is_doubted(seams: Whole, are_sure: Mask, has_a_design: Mask) -> Mask:
    """For each row: whether other rows that are surely off speak against it."""
    in_place, right, left = np.bincount(seams[are_sure & has_a_design] % 3, minlength=3)
    if max(right, left) > max(in_place, 1):
        return np.ones_like(are_sure)
    # Once two rows are off, a hint that another is off in the same way is enough.
    return np.asarray((seams == 1) & (right > 1) | (seams == -1) & (left > 1))


def _in_view(cubes: Poses, look: Look) -> Mask:
    """For each sticker, and one more all round: whether the photograph goes on well beyond it."""
    down, across = (np.arange(-1.0, 3 * count + 1) for count in cubes.middles.shape)
    pixels = photo.mapped(
        cubes.homography, photo.grid(across, down)[:, :, None] + photo.square(1.5, 2)
    )
    return np.asarray(((pixels > 0) & (pixels < look.edges.shape[::-1])).all(axis=(2, 3)))


def _seam(lines: Complex, darkness: Floats, in_view: Mask) -> Seam:
    """By the first sign that is sure. Failing that, it is only a hint.

    `lines` has where each sticker's patch is, or NaN, with one more place at either end.
    """
    widest, oddest = _widest_seam(lines), shading.odd_seam(darkness)
    signs = widest, oddest, _by_its_ends(~np.isnan(lines), in_view)
    return next((sign for sign in signs if sign.is_sure), widest if widest.offset else oddest)


def _widest_seam(lines: Complex) -> Seam:
    steps = np.diff(lines, axis=1)
    by_seam = [each[~np.isnan(each)] for each in (steps[:, seam::3] for seam in range(3))]
    if min(map(len, by_seam)) < FEWEST_STEPS:
        return Seam(0, is_sure=False)
    usual = np.median(np.concatenate(by_seam).real)
    widths = [(each - usual).real + np.abs(each - usual) for each in by_seam]
    widest = int(np.argmax([np.median(each) for each in widths]))
    is_sure = all(_is_wider(widths[widest], widths[widest - other]) for other in (1, 2))
    return Seam.nth(widest, is_sure)


def _is_wider(these: Reals, those: Reals) -> bool:
    """By Mann and Whitney's test."""
    share = np.searchsorted(np.sort(those), these).mean() / len(those)
    error = np.sqrt((len(these) + len(those) + 1) / (12 * len(these) * len(those)))
    return bool(share > max(MOSTLY, 0.5 + SURELY * error))


def _by_its_ends(has_a_patch: Mask, in_view: Mask) -> Seam:
    """Both ends of a line must agree, since a rail may hide one, or a cube's side show beyond it."""
    lines = np.flatnonzero(has_a_patch.any(axis=1))
    first = has_a_patch[lines].argmax(axis=1)
    last = has_a_patch.shape[1] - 1 - has_a_patch[lines, ::-1].argmax(axis=1)
    is_whole = in_view[lines, first] & in_view[lines, last] & ((last + 1 - first) % 3 == 0)
    votes = np.bincount((first[is_whole] - 1) % 3, minlength=3)
    best = int(votes.argmax())
    is_clear = votes[best] >= max(FEWEST_LINES, MANY_LINES * len(lines), 4 * np.median(votes))
    return Seam.nth(best, bool(is_clear))
