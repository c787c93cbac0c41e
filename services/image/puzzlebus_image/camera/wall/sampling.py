"""What a photograph shows at each sticker of a plan."""

from typing import NamedTuple

import numpy as np

from puzzlebus_image.camera import photo
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.camera.wall import logos
from puzzlebus_image.camera.wall.plans import white_centres
from puzzlebus_image.camera.wall.poses import Poses
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask

PIXELS = 20
"""For a sticker. More would only add noise."""


class Samples(NamedTuple):
    """Each is [y, x] of the plan, and NaN outside the photograph."""

    colours: Floats
    unevenness: Floats
    """How much its colour varies inside, for its brightness."""
    borders: Floats
    """[y, x, corner], faintest first: how much the colour changes there, for its brightness.

    Seams meet at the corners, so even a stickerless cube is dark there.
    """
    seams: Floats
    """The darkest colour at its corners."""
    may_be_a_logo: Mask
    """What looks like a coloured centre may be a white one under a bold logo."""
    patches: Reals
    """[cube down, cube across]: how many of its stickers were found as patches."""


def taken(picture: Bytes, poses: Poses, plan: Bytes) -> Samples:
    factor = min(1, PIXELS / float(np.median(poses.sticker_pixels)))
    small = photo.scaled(picture, factor)

    def at(offsets: Reals) -> Floats:
        """[y, x, offset, ...]"""
        around = (photo.square(1, 3)[:, None] + offsets).reshape(-1, 2)
        values = photo.sampled(small, (poses.in_photo(around) + 0.5) * factor - 0.5)
        rows, columns, _, *channels = values.shape
        by_cube = values.reshape(rows, columns, 3, 3, len(offsets), *channels)
        return by_cube.swapaxes(1, 2).reshape(3 * rows, 3 * columns, len(offsets), *channels)

    inner = at(photo.square(0.2, 4))
    has_a_logo = white_centres(plan)
    inner[has_a_logo] = logos.beside_them(at(logos.ALL_OVER)[has_a_logo], inner.shape[2])
    colours = np.median(inner, axis=2)
    # In the dark, the camera's noise would pass for lines.
    level = np.maximum(colours.max(axis=2), 0.45 * np.nanpercentile(colours, 98))
    unevenness = np.median(np.linalg.norm(inner - colours[:, :, None], axis=3), axis=2) / level

    corners = np.stack([at(corner + photo.square(0.12, 4)) for corner in photo.square(0.5, 2)], 2)
    changes = np.linalg.norm(corners - colours[:, :, None, None], axis=4)
    brightness = np.maximum(np.linalg.norm(colours, axis=2), level)
    borders = np.fmax.reduce(changes, axis=3) / brightness[..., None]
    seams = np.fmin.reduce(corners, axis=(2, 3))
    may_be_a_logo = logos.suspected(at(logos.RIM), colours, level, plan)
    return Samples(colours, unevenness, np.sort(borders), seams, may_be_a_logo, poses.patches)
