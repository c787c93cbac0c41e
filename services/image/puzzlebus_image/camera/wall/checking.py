"""The steps in order: find the wall, find each cube, read its stickers, and judge it."""

from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic import SideName
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import photo
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import poses, sampling, seams, searching, verdicts
from puzzlebus_image.camera.wall.locating import Plans
from puzzlebus_image.camera.wall.verdicts import State, Verdicts
from puzzlebus_image.layout import cells
from puzzlebus_image.palette import Bytes

MOST_DIFFERENT, MOST_BY_CORNERS = 0.35, 0.12
"""With more, it is another wall. One that only its corners have located may merely be misplaced."""
MANY, PER_DESIGN_CUBE = 12, 4
"""It is another wall too if many differ, and so many for each right cube that is not plain ground."""
MOST_NEARLY_READ, MOST_WITHOUT_PATCHES = 0.1, 0.5
"""With more, for each right cube, a photograph is too blurred to trust: one that is soft or shaken,
and one in which hardly a sticker has an outline."""


class Checked(NamedTuple):
    side: SideName
    verdicts: Verdicts
    outlines: Reals
    """[cube down, cube across, corner], in fractions of the photograph."""
    shows_the_seams: bool
    """Whether it shows where cubes meet. If not, the same design one sticker along would pass too."""


def check(whole: Bytes, plans: Plans, palette: Bytes, corners: Reals | None) -> Checked:
    """`corners` are in fractions of the photograph."""
    if photo.brightest(whole) < photo.UNREADABLE:
        raise BadInput("photo-dark")
    look, location = searching.search(whole, plans, corners)
    plan = plans[location.side]

    cubes = poses.fitted(location, look, plan)
    pixels = float(np.median(cubes.sticker_pixels))
    if pixels * len(whole) / len(look.picture) < searching.FEWEST_PIXELS:
        raise searching.too_small(whole, plan)

    reached = verdicts.reached(sampling.taken(look.picture, cubes, plan), plan, palette)
    is_there = np.isin(reached.states, (State.RIGHT, State.DIFFERENT))
    offsets, shows_the_seams, is_another_version = seams.offsets(cubes, look, plan, is_there)
    if is_another_version and not searching.is_blurred(look.picture, pixels):
        raise BadInput("another-version")
    if (along := np.nan_to_num(offsets)).any():
        cubes = poses.moved_along(cubes, along, look)
        reached = verdicts.reached(sampling.taken(look.picture, cubes, plan), plan, palette)
    reached = reached.without_rows(np.isnan(offsets))

    right = reached.states == State.RIGHT
    has_patches = right.any() and cubes.patches[right].mean() >= 1
    if not _fits(reached, MOST_DIFFERENT if location.anchors else MOST_BY_CORNERS):
        if location.anchors and right.any() and not has_patches:
            raise BadInput("wall-photo-blurred")
        has_a_grid = bool((reached.states == State.DIFFERENT).any())
        raise searching.not_found(whole, plan, corners, has_a_grid)
    nearly_read = reached.nearly_read / right.sum()
    if nearly_read > MOST_NEARLY_READ and (
        not location.anchors
        or (nearly_read > MOST_WITHOUT_PATCHES and not has_patches)
        or searching.is_blurred(look.picture, pixels)
    ):
        raise BadInput("wall-photo-blurred")
    outlines = cubes.in_photo(photo.OUTLINE) / look.picture.shape[1::-1]
    return Checked(location.side, reached, outlines, shows_the_seams)


def _fits(reached: Verdicts, most_different: float) -> bool:
    """A plain ground fits anywhere, and on other walls too, so some of the design must fit as well."""
    right, different = (reached.states == state for state in (State.RIGHT, State.DIFFERENT))
    if not right.any():
        return False
    faces = cells(reached.stickers)[right]
    of_the_design = (faces != np.bincount(faces.ravel()).argmax()).any(axis=(1, 2)).sum()
    by_all = max(2, most_different * (right | different).sum())
    return bool(different.sum() <= min(by_all, max(MANY, PER_DESIGN_CUBE * of_the_design)))
