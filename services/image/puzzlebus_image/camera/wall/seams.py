"""Tests that the plan's cubes lie on the real ones, and not a sticker along from them.

Colours cannot tell: two versions of a plan may have the same design a sticker apart. Two other things
can. Stickers are farther apart, and less evenly, where cubes meet than inside a cube. And a line of
stickers that is read one along has a sticker to spare at one end, and lacks one at the other.
"""

import numpy as np

from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import poses
from puzzlebus_image.camera.wall.poses import Complex, Poses
from puzzlebus_image.camera.wall.searching import Look
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

FEWEST_STEPS = 5
SURELY, MOSTLY = 4.5, 0.75
"""A seam is wider than another if that is so by this many standard errors, and this often."""


def offsets(cubes: Poses, look: Look, plan: Bytes) -> Reals:
    """For each row: how many stickers to the right its real cubes are, or NaN if it may be astray.

    Each row is judged by itself, since a row may have slid.
    """
    patches, places = poses.on_stickers(look, cubes, margin=1)
    at = np.full(np.add(plan.shape, 2), np.nan, np.complex128)
    at[places[:, 1] + 1, places[:, 0] + 1] = cubes.on_the_wall(look.found.centres[patches])
    exists, count = plan != GAP, len(plan) // 3

    if _offset(at.T[1:-1] / 1j, exists.T):  # It is too high or too low.
        return np.full(count, np.nan)
    rows = list(zip(np.split(at[1:-1], count), np.split(exists, count), strict=True))
    found = np.array([_offset(*row) for row in rows], np.float64)
    if np.count_nonzero(found) > 1 or _offset(at[1:-1], exists):
        # Then every other row must show that it is in place.
        found[(found == 0) & [_widest_seam(lines)[0] != 0 for lines, _ in rows]] = np.nan
    return found


def _offset(lines: Complex, exists: Mask) -> int:
    """`lines` has where each sticker's patch is, or NaN, with one more place at either end."""
    seam, is_sure = _widest_seam(lines)
    return seam if seam and is_sure else _overhang(~np.isnan(lines), exists)


def _widest_seam(lines: Complex) -> tuple[int | None, bool]:
    """How many stickers it is from the planned seams between cubes, and whether that is sure."""
    steps = np.diff(lines, axis=1)
    by_seam = [each[~np.isnan(each)] for each in (steps[:, seam::3] for seam in range(3))]
    if min(map(len, by_seam)) < FEWEST_STEPS:
        return None, False
    usual = np.median(np.concatenate(by_seam).real)
    widths = [(each - usual).real + np.abs(each - usual) for each in by_seam]
    widest = int(np.argmax([np.median(each) for each in widths]))
    is_sure = all(_is_wider(widths[widest], widths[widest - other]) for other in (1, 2))
    return (0, 1, -1)[widest], is_sure


def _is_wider(these: Reals, those: Reals) -> bool:
    """By Mann and Whitney's test."""
    share = np.searchsorted(np.sort(those), these).mean() / len(those)
    error = np.sqrt((len(these) + len(those) + 1) / (12 * len(these) * len(those)))
    return bool(share > max(MOSTLY, 0.5 + SURELY * error))


def _overhang(has_a_patch: Mask, exists: Mask) -> int:
    """Both ends must show it, since a cube's side may be seen beyond one of them."""
    lines = np.arange(len(exists))
    first, last = 1 + exists.argmax(axis=1), exists.shape[1] - exists[:, ::-1].argmax(axis=1)
    for spare, lacking, inwards in ((first - 1, last, -1), (last + 1, first, 1)):
        is_short = ~has_a_patch[lines, lacking] & has_a_patch[lines, lacking + inwards]
        if (has_a_patch[lines, spare] & is_short).mean() > 0.5:
            return inwards
    return 0
