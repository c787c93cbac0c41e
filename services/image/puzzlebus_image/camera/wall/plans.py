"""What several steps ask of a plan."""

import numpy as np

from puzzlebus_image.camera import hues
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.layout import GAP
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask


def centres(plan: Bytes) -> Mask:
    is_a_centre = np.zeros(plan.shape, np.bool_)
    is_a_centre[..., 1::3, 1::3] = True
    return is_a_centre


def white_centres(plan: Bytes) -> Mask:
    """Makers put their logos there."""
    return np.asarray(centres(plan) & (plan == hues.WHITE))


def as_planned(by_colour: Reals, plan: Bytes) -> Reals:
    """From [..., colour]: each sticker's value for its planned colour. A gap gets any."""
    return np.take_along_axis(by_colour, np.minimum(plan, GAP - 1)[..., None], axis=-1)[..., 0]
