"""The steps in order: find the wall, find each cube, read its stickers, and judge it."""

from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic import SideName
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import patches, photo
from puzzlebus_image.camera.patches import Patches
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import locating, poses, sampling, verdicts
from puzzlebus_image.camera.wall.locating import Location, Plans
from puzzlebus_image.camera.wall.verdicts import State, Verdicts
from puzzlebus_image.palette import Bytes

LONGEST = 4100
PIXELS = 28, 56, 14
"""The photograph's longer side, for each sticker of the wall's. Later ones find a wall that is far
away, or close."""
ENOUGH_PIXELS = 15
"""For a sticker. With fewer, few patches are found, so the photograph is enlarged."""
FEWEST_PIXELS = 5
"""For a sticker, in the photograph as it was given."""
AGREEING = 0.6
MOST_DIFFERENT = 0.35


class Checked(NamedTuple):
    side: SideName
    verdicts: Verdicts
    outlines: Reals
    """[cube down, cube across, corner], in fractions of the photograph."""


def check(whole: Bytes, plans: Plans, palette: Bytes, corners: Reals | None) -> Checked:
    """`corners` are in fractions of the photograph."""
    if photo.brightest(whole) < photo.UNREADABLE:
        raise BadInput("photo-dark")
    picture, found, location = _located(whole, plans, corners)
    plan = plans[location.side]
    cubes = poses.fitted(location, found, plan.shape)
    if np.median(cubes.sticker_pixels) * len(whole) / len(picture) < FEWEST_PIXELS:
        raise BadInput("wall-photo-small")

    is_anchored = cubes.patches >= 2
    if corners is not None and is_anchored.mean() < 0.1:
        is_anchored[:] = True
    reached = verdicts.reached(sampling.taken(picture, cubes), plan, palette, is_anchored)
    right, different = ((reached.states == state).sum() for state in (State.RIGHT, State.DIFFERENT))
    if not right or different > max(2, MOST_DIFFERENT * (right + different)):
        raise _not_found(whole, plan, corners, has_a_grid=bool(different))
    outlines = cubes.in_photo(1.5 * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)]))
    return Checked(location.side, reached, outlines / picture.shape[1::-1])


class _Look(NamedTuple):
    picture: Bytes
    found: Patches
    location: Location | None


def _located(whole: Bytes, plans: Plans, corners: Reals | None) -> tuple[Bytes, Patches, Location]:
    plan, most = next(iter(plans.values())), min(LONGEST, 3 * max(whole.shape))

    def look(size: float) -> _Look:
        picture = photo.scaled(whole, min(size, most) / max(whole.shape))
        found = patches.find(patches.edges(picture))
        if corners is None:
            return _Look(picture, found, locating.by_its_stickers(picture, found, plans))
        return _Look(
            picture, found, locating.by_its_corners(picture, corners * picture.shape[1::-1], plans)
        )

    has_a_grid = False
    for size in dict.fromkeys(min(most, pixels * max(*plan.shape, 40)) for pixels in PIXELS):
        picture, found, location = look(size)
        if location and (pixels := location.sticker_pixels(plan)) < ENOUGH_PIXELS and size < most:
            closer = look(1.3 * size * ENOUGH_PIXELS / pixels)
            if closer.location and closer.location.merit > location.merit:
                picture, found, location = closer
        if not location:
            continue
        if location.agreement > AGREEING and location.compared >= min(27, 0.6 * plan.size):
            if not location.is_unique:
                raise BadInput("wall-part-unclear").adding(suggests="corners")
            return picture, found, location
        has_a_grid |= location.compared > 60
        if location.compared > plan.size / 2:
            break
    raise _not_found(whole, plan, corners, has_a_grid)


def _not_found(whole: Bytes, plan: Bytes, corners: Reals | None, has_a_grid: bool) -> BadInput:
    if max(whole.shape) < FEWEST_PIXELS * 1.2 * max(plan.shape):
        return BadInput("wall-photo-small")
    if photo.brightest(whole) < photo.DIM:
        return BadInput("photo-dark")
    if corners is not None:
        return BadInput("not-between-corners")
    if has_a_grid:
        return BadInput("another-wall")
    return BadInput("no-wall-found").adding(suggests="corners")
