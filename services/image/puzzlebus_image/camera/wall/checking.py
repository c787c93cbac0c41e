"""The steps in order: find the wall, find each cube, read its stickers, and judge it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic import SideName
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import photo
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import doubts, poses, sampling, seams, searching, verdicts
from puzzlebus_image.camera.wall.locating import Plans
from puzzlebus_image.camera.wall.poses import Poses
from puzzlebus_image.camera.wall.searching import Look
from puzzlebus_image.camera.wall.verdicts import State, Verdicts
from puzzlebus_image.palette import Bytes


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

    reached = _judged(cubes, look, plan, palette)
    offsets = seams.offsets(cubes, look, plan, reached.are(State.RIGHT, State.DIFFERENT))
    is_soft = cache(lambda: searching.is_blurred(look.picture, pixels))  # Slow, and seldom needed.
    if offsets.is_another_version and not is_soft():
        raise BadInput("another-version")
    if (along := np.nan_to_num(offsets.by_row)).any():  # Those rows were read a sticker off.
        cubes = poses.moved_along(cubes, along, look)
        reached = _judged(cubes, look, plan, palette)
    reached = reached.without_rows(np.isnan(offsets.by_row))

    if doubts.is_lost_in_a_blur(reached, cubes, location, is_soft):
        raise BadInput("wall-photo-blurred")
    if not doubts.fits_the_plan(reached, location):
        raise searching.not_found(whole, plan, corners, bool(reached.are(State.DIFFERENT).any()))
    outlines = cubes.in_photo(photo.OUTLINE) / look.picture.shape[1::-1]
    return Checked(location.side, reached, outlines, offsets.shows_the_seams)


def _judged(cubes: Poses, look: Look, plan: Bytes, palette: Bytes) -> Verdicts:
    return verdicts.reached(sampling.taken(look.picture, cubes, plan), plan, palette)
