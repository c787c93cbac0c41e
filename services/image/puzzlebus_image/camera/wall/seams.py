"""Tests that the plan's cubes lie on the real ones, and not a sticker along from them.

Colours cannot tell: two versions of a plan may have the same design a sticker apart. Two other things
can. Stickers are farther apart, and less evenly, where cubes meet than inside a cube. And a line of
stickers begins and ends where a cube does.
"""

import numpy as np

from puzzlebus_image.camera import photo
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import poses
from puzzlebus_image.camera.wall.poses import Complex, Poses
from puzzlebus_image.camera.wall.searching import Look
from puzzlebus_image.planes import Mask

FEWEST_STEPS, FEWEST_LINES, MANY_LINES = 5, 3, 0.4
SURELY, MOSTLY = 4.5, 0.75
"""A seam is wider than another if that is so by this many standard errors, and this often."""


def offsets(cubes: Poses, look: Look) -> Reals:
    """For each row: how many stickers to the right its real cubes are, or NaN if it may be astray.

    Each row is judged by itself, since a row may have slid.
    """
    patches, places = poses.on_stickers(look, cubes, margin=1)
    at = np.full(3 * np.array(cubes.middles.shape) + 2, np.nan, np.complex128)
    at[places[:, 1] + 1, places[:, 0] + 1] = cubes.on_the_wall(look.found.centres[patches])
    in_view, count = _in_view(cubes, look), len(cubes.middles)

    columns = at.T[1:-1] / 1j
    if _offset(_widest_seam(columns), columns, in_view.T[1:-1]):  # It is too high or too low.
        return np.full(count, np.nan)
    rows = np.split(at[1:-1], count)
    widest = list(map(_widest_seam, rows))
    found = np.array(list(map(_offset, widest, rows, np.split(in_view[1:-1], count))), np.float64)
    seams, are_sure = np.array(widest).T
    # Once two rows are surely off, a hint that another is off in the same way is enough to doubt it.
    for offset in (-1, 1):
        if are_sure[seams == offset].sum() > 1:
            found[(found == 0) & (seams == offset)] = np.nan
    return found


def _in_view(cubes: Poses, look: Look) -> Mask:
    """For each sticker, and one more all round: whether the photograph goes on well beyond it."""
    down, across = (np.arange(-1.0, 3 * count + 1) for count in cubes.middles.shape)
    pixels = photo.mapped(
        cubes.homography, photo.grid(across, down)[:, :, None] + photo.square(1.5, 2)
    )
    return np.asarray(((pixels > 0) & (pixels < look.edges.shape[::-1])).all(axis=(2, 3)))


def _offset(widest: tuple[int, bool], lines: Complex, in_view: Mask) -> int:
    """`lines` has where each sticker's patch is, or NaN, with one more place at either end."""
    seam, is_sure = widest
    return seam if is_sure else _by_its_ends(~np.isnan(lines), in_view)


def _widest_seam(lines: Complex) -> tuple[int, bool]:
    """How many stickers it is from the planned seams between cubes, and whether that is sure."""
    steps = np.diff(lines, axis=1)
    by_seam = [each[~np.isnan(each)] for each in (steps[:, seam::3] for seam in range(3))]
    if min(map(len, by_seam)) < FEWEST_STEPS:
        return 0, False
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


def _by_its_ends(has_a_patch: Mask, in_view: Mask) -> int:
    """Both ends of a line must agree, since a rail may hide one, or a cube's side show beyond it."""
    lines = np.flatnonzero(has_a_patch.any(axis=1))
    first = has_a_patch[lines].argmax(axis=1)
    last = has_a_patch.shape[1] - 1 - has_a_patch[lines, ::-1].argmax(axis=1)
    is_whole = in_view[lines, first] & in_view[lines, last] & ((last + 1 - first) % 3 == 0)
    votes = np.bincount((first[is_whole] - 1) % 3, minlength=3)
    best = int(votes.argmax())
    is_clear = votes[best] >= max(FEWEST_LINES, MANY_LINES * len(lines), 4 * votes[0])
    return (0, 1, -1)[best] if is_clear else 0
