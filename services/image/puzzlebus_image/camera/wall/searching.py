"""Looks for the wall at several sizes of the photograph, or says why it cannot be found."""

from typing import NamedTuple

from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import patches, photo
from puzzlebus_image.camera.patches import Patches
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import corners as given_corners
from puzzlebus_image.camera.wall import locating
from puzzlebus_image.camera.wall.locating import Location, Plans
from puzzlebus_image.palette import Bytes

LONGEST = 4000
PIXELS = 28, 56, 14
"""The photograph's longer side, for each sticker of the wall's. Later ones find a wall that is far
away, or close."""
ENOUGH_PIXELS = 15
"""For a sticker. With fewer, few patches are found, so the photograph is enlarged."""
FEWEST_PIXELS = 5
"""For a sticker, in the photograph as it was given."""
AGREEING = 0.6
BLURRED, SHARP_AT = 1.4, 20
"""Below this sharpness, with so many pixels for a sticker, the lines between stickers are fading."""
FEWEST_STICKERS, SURELY_A_GRID = 27, 60


class Look(NamedTuple):
    """The photograph at one size."""

    picture: Bytes
    edges: Bytes
    found: Patches

    @classmethod
    def at(cls, whole: Bytes, size: float) -> "Look":
        picture = photo.scaled(whole, size / max(whole.shape))
        edges = patches.edges(picture)
        return cls(picture, edges, patches.find(edges))

    def in_pixels(self, fractions: Reals) -> Reals:
        return fractions * self.picture.shape[1::-1]


def search(whole: Bytes, plans: Plans, corners: Reals | None) -> tuple[Look, Location]:
    """Corners are only a hint, unless the wall is not found by its stickers."""
    plan, most = next(iter(plans.values())), min(LONGEST, 3 * max(whole.shape))
    sizes = list(dict.fromkeys(min(most, _size(pixels, plan)) for pixels in PIXELS))
    largest_grid = 0
    for size in sizes if corners is None else sizes[:1]:
        look, location = _at_about(size, most, whole, plans, corners)
        if not location:
            continue
        is_large = location.compared >= min(FEWEST_STICKERS, AGREEING * plan.size)
        is_meant = corners is None or given_corners.enclose(look.in_pixels(corners), location, plan)
        if location.agreement > AGREEING and is_large and is_meant:
            if not location.is_unique:
                raise _unclear(whole, look, location, plan)
            return look, location
        largest_grid = max(largest_grid, location.compared)
        if largest_grid > plan.size / 2:
            break
    if corners is not None:
        location = given_corners.location(look.picture, look.in_pixels(corners), plans)
        if location.agreement > AGREEING:
            return look, location
    raise not_found(whole, plan, corners, largest_grid > SURELY_A_GRID)


def _size(pixels: int, plan: Bytes) -> int:
    return pixels * int(max(*plan.shape, 40))


def _at_about(
    size: int, most: int, whole: Bytes, plans: Plans, corners: Reals | None
) -> tuple[Look, Location | None]:
    def located(size: float) -> tuple[Look, Location | None]:
        look = Look.at(whole, size)
        hint = None if corners is None else given_corners.middle(look.in_pixels(corners))
        return look, locating.by_its_stickers(look.picture, look.found, plans, hint)

    look, location = located(size)
    if (
        location
        and size < most
        and (pixels := location.sticker_pixels(plans[location.side])) < ENOUGH_PIXELS
    ):
        closer, better = located(min(most, 1.3 * size * ENOUGH_PIXELS / max(pixels, 1)))
        if better and better.merit > location.merit:
            return closer, better
    return look, location


def _unclear(whole: Bytes, look: Look, location: Location, plan: Bytes) -> BadInput:
    """In a blur only a few patches are found, and those fit anywhere."""
    pixels = _if_it_filled(whole, plan)
    if location.compared > SURELY_A_GRID:
        pixels = location.sticker_pixels(plan) * len(whole) / len(look.picture)
    code = "no-wall-in-a-blur" if is_blurred(whole, pixels) else "wall-part-unclear"
    return BadInput(code).adding(suggests="corners")


def too_small(whole: Bytes, plan: Bytes) -> BadInput:
    """A shake doubles every line, and so may pass for a grid of tiny stickers."""
    is_shaken = _has_room(whole, plan) and is_blurred(whole, _if_it_filled(whole, plan))
    return BadInput("wall-photo-blurred") if is_shaken else BadInput("wall-photo-small")


def not_found(whole: Bytes, plan: Bytes, corners: Reals | None, has_a_grid: bool) -> BadInput:
    if not _has_room(whole, plan):
        return BadInput("wall-photo-small")
    if photo.brightest(whole) < photo.DIM:
        return BadInput("photo-dark")
    if is_blurred(whole, _if_it_filled(whole, plan)):
        if corners is not None:
            return BadInput("wall-photo-blurred")
        return BadInput("no-wall-in-a-blur").adding(suggests="corners")
    if corners is not None:
        return BadInput("not-between-corners")
    if has_a_grid:
        return BadInput("another-wall").adding(suggests="corners")
    return BadInput("no-wall-found").adding(suggests="corners")


def is_blurred(picture: Bytes, sticker_pixels: float) -> bool:
    return photo.sharpness(photo.scaled(picture, min(1, SHARP_AT / sticker_pixels))) < BLURRED


def _has_room(whole: Bytes, plan: Bytes) -> bool:
    return bool(max(whole.shape) >= FEWEST_PIXELS * 1.2 * max(plan.shape))


def _if_it_filled(whole: Bytes, plan: Bytes) -> float:
    """The pixels that a sticker would then have."""
    return float(SHARP_AT * max(whole.shape) / _size(PIXELS[0], plan))
