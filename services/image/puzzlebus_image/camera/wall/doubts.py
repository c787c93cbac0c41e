"""Whether a photograph's verdicts can be believed as a whole."""

from collections.abc import Callable

import numpy as np

from puzzlebus_image.camera.wall.locating import Location
from puzzlebus_image.camera.wall.poses import Poses
from puzzlebus_image.camera.wall.verdicts import State, Verdicts
from puzzlebus_image.layout import cells

MOST_DIFFERENT, MOST_BY_CORNERS = 0.35, 0.12
"""With more, it is another wall. One that only its corners have located may merely be misplaced."""
MANY, PER_DESIGN_CUBE = 12, 4
"""It is another wall too if many differ, and so many for each right cube that is not plain ground."""
USUALLY_DIFFERENT = 0.12
"""For each right cube. Builders seldom make more mistakes."""
MOST_NEARLY_READ, MOST_WITHOUT_PATCHES = 0.1, 0.5
"""With more, for each right cube, a photograph is too blurred to trust: one that is soft or shaken,
and one in which hardly a sticker has an outline."""


def fits_the_plan(reached: Verdicts, location: Location) -> bool:
    """A plain ground fits anywhere, and on other walls too, so some of the design must fit as well."""
    right, different = reached.are(State.RIGHT), reached.are(State.DIFFERENT)
    if not right.any():
        return False
    faces = cells(reached.stickers)[right]
    of_the_design = (faces != np.bincount(faces.ravel()).argmax()).any(axis=(1, 2)).sum()
    share = MOST_DIFFERENT if location.anchors else MOST_BY_CORNERS
    by_all = max(2, share * (right | different).sum())
    return bool(different.sum() <= min(by_all, max(MANY, PER_DESIGN_CUBE * of_the_design)))


def are_many_mistakes(mistakes: int, right: int) -> bool:
    return mistakes > max(MANY, USUALLY_DIFFERENT * right)


def is_lost_in_a_blur(
    reached: Verdicts, cubes: Poses, location: Location, is_soft: Callable[[], bool]
) -> bool:
    right = reached.are(State.RIGHT)
    if not right.any():
        return False
    has_patches = cubes.patches[right].mean() >= 1
    if not fits_the_plan(reached, location):
        return bool(location.anchors and not has_patches)
    nearly_read = reached.nearly_read / right.sum()
    if nearly_read > MOST_WITHOUT_PATCHES and not has_patches:
        return True
    return bool(nearly_read > MOST_NEARLY_READ and (not location.anchors or is_soft()))
