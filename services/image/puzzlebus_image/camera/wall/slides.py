"""Chooses how far each cube has slid along its row. Its neighbours in the row slide nearly as far."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.planes import Mask

SLIDES = np.linspace(-3.5, 3.5, 29)
MOST_SLID = 1.8
"""In stickers. A row that fits the plan farther along has not slid, but was built a cube along."""
SMALL_STEP = 1.3
"""In stickers: how much farther than the next a row may seem to have slid, where the lattice slips."""
SUSPECT = 1.1
"""In stickers. Few rows really slide so far, so the grid that it is measured from may lean."""
SKIPPING = 10
"""What it costs if the rest of a row is a cube along, as when a builder has left one out."""
SLIDING, JUMPING = 0.2, 7
"""What a slide of one sticker costs, and a jump of one from the last cube, in stickers that agree."""


def chosen(merits: Reals) -> Reals:
    """`merits` is [cube down, cube across, slide]: how well the photograph then fits the plan."""
    # The lattice may have slipped by a sticker between two rows, so a row is compared with those near it.
    alone = _best_slides(merits, near=np.zeros((1, 1)))
    return _best_slides(merits, near=_of_rows_near(alone))


def are_suspect(slides: Reals) -> bool:
    return bool(abs(np.median(slides, axis=1)).max() > SUSPECT)


def cubes_too_far(slides: Reals) -> Reals:
    """[row, 1]: in stickers, the whole cubes by which it has slid farther than the rows near it."""
    return _whole_cubes(slides - _of_rows_near(slides), 1.5)


def _best_slides(merits: Reals, near: Reals) -> Reals:
    """Without any whole cubes by which a row, or a part of it, was built along."""
    fitting = _smoothest(merits - SLIDING * abs(SLIDES - near[..., None]))
    slides = np.unwrap(fitting, period=3)
    has_skipped = ~np.isclose(slides, fitting).all(axis=1, keepdims=True)
    most = np.where(has_skipped, 1.5, np.where(_by_degrees(slides - near), np.inf, MOST_SLID))
    return slides - _whole_cubes(slides - near, most)


def _by_degrees(slides: Reals) -> Mask:
    """[row, 1]: whether small steps from row to row lead to it from one that is in its place.

    A lattice that leans gives such rows. One that was built a cube along gets there in a jump.
    """
    usual = np.median(slides, axis=1)
    runs = np.cumsum(abs(np.diff(usual, prepend=usual[0])) > SMALL_STEP)
    return np.isin(runs, runs[abs(usual) <= SMALL_STEP])[:, None]


def _of_rows_near(slides: Reals) -> Reals:
    """[row, 1]: the usual slide of the five rows around it."""
    by_row = np.pad(np.median(slides, axis=1), 2, "reflect")
    return np.asarray(np.median(sliding_window_view(by_row, 5), axis=1, keepdims=True))


def _whole_cubes(slides: Reals, most: Reals | float) -> Reals:
    """[row, 1]: in stickers, for each row that has slid by more than `most`."""
    usual = np.median(slides, axis=1, keepdims=True)
    return np.where(abs(usual) > most, 3 * np.round(usual / 3), 0)


def _smoothest(merits: Reals) -> Reals:
    """From [cube down, cube across, slide], by Viterbi's method for all rows at once."""
    apart = abs(SLIDES[:, None] - SLIDES)
    jumps = np.minimum(JUMPING * apart**2, SKIPPING + JUMPING * (apart - 3) ** 2)
    totals, came_from = merits[:, 0], []
    for column in range(1, merits.shape[1]):
        choices = totals[:, None] - jumps
        totals = choices.max(axis=2) + merits[:, column]
        came_from.append(choices.argmax(axis=2))
    path = [totals.argmax(axis=1)]
    for before in reversed(came_from):
        path.append(before[range(len(before)), path[-1]])
    return np.asarray(SLIDES[np.array(path[::-1]).T])
