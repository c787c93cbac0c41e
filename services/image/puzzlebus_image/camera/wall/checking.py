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
from puzzlebus_image.palette import Bytes

MOST_DIFFERENT, MOST_BY_CORNERS = 0.35, 0.12
"""With more, it is another wall. One that only its corners have located may merely be misplaced."""
MOST_NEARLY_READ = 0.1
"""With more, for each right cube, a photograph that is soft or shaken is too blurred to trust."""


class Checked(NamedTuple):
    side: SideName
    verdicts: Verdicts
    outlines: Reals
    """[cube down, cube across, corner], in fractions of the photograph."""
    shows_the_seams: bool
    """Otherwise the same design, built one sticker along, would have passed too."""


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
    offsets, are_proven = seams.offsets(cubes, look, plan, is_there)
    if (along := np.nan_to_num(offsets)).any():
        cubes = poses.moved_along(cubes, along, look)
        reached = verdicts.reached(sampling.taken(look.picture, cubes, plan), plan, palette)
    reached = reached.without_rows(np.isnan(offsets))
    right, different = ((reached.states == state).sum() for state in (State.RIGHT, State.DIFFERENT))
    most = MOST_DIFFERENT if location.anchors else MOST_BY_CORNERS
    if not right or different > max(2, most * (right + different)):
        if np.mean(offsets != 0) > MOST_DIFFERENT and not searching.is_blurred(
            look.picture, pixels
        ):
            raise BadInput("another-version")
        raise searching.not_found(whole, plan, corners, has_a_grid=bool(different))
    is_poorly_read = reached.nearly_read > MOST_NEARLY_READ * right
    is_hardly_read = reached.nearly_read > right and not are_proven
    if is_hardly_read or (
        is_poorly_read and (not location.anchors or searching.is_blurred(look.picture, pixels))
    ):
        raise BadInput("wall-photo-blurred")
    outlines = cubes.in_photo(photo.OUTLINE) / look.picture.shape[1::-1]
    return Checked(location.side, reached, outlines, are_proven)
