"""Reads each sticker of a wall: is it a sticker at all, and has it the plan's colour?"""

from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera import hues
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall import lighting
from puzzlebus_image.camera.wall.counts import count
from puzzlebus_image.camera.wall.plans import as_planned, white_centres
from puzzlebus_image.camera.wall.sampling import Samples
from puzzlebus_image.layout import GAP, by_sticker, cells
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask

MOST_UNEVEN = 0.25
SURELY_RIGHT, SURELY_WRONG = 1.0, 3.5
"""By how much one colour's cost must beat the others'."""
CLOSE, FAR = 4, 9
"""The cost of a sticker that looks just like a colour, and of one that looks like none."""
GLARING, VIVID = 0.25, 0.7


class Stickers(NamedTuple):
    """Each is [y, x] of the plan. A sticker may neither agree nor differ."""

    colours: Whole
    """The likeliest."""
    agrees: Mask
    differs: Mask
    is_a_colour: Mask
    is_bordered: Mask
    is_glared: Mask
    is_whited_out: Mask
    has_seams: bool

    @property
    def is_a_sticker(self) -> Mask:
        return self.is_a_colour & self.is_bordered

    @property
    def sticker_count(self) -> Whole:
        """For each cube. It is 0 if the centre has no lines around it: a gap has none there."""
        return count(self.is_a_sticker) * self.is_bordered[1::3, 1::3]


def read(samples: Samples, plan: Bytes, palette: Bytes) -> Stickers | None:
    """None if nothing looks like a sticker."""
    is_plain = (samples.unevenness < MOST_UNEVEN) & (plan != GAP)
    # Nothing must be learned from what is behind the wall, or in front of it.
    on_the_wall = by_sticker(samples.patches >= 2) & is_plain
    if on_the_wall.sum() < 0.02 * is_plain.sum():
        on_the_wall = is_plain
    if not on_the_wall.any():
        return None
    seam = _usual_seam(samples, on_the_wall)
    chances = hues.chances(
        samples.colours, hues.light_for(samples.colours[on_the_wall], plan[on_the_wall])
    )
    may_agree = is_plain & (as_planned(chances, plan) > 0.02) & _is_bordered(samples, seam, 0.3)
    teaching = on_the_wall & may_agree | by_sticker(
        np.asarray(cells(may_agree).all(axis=(2, 3)) & (seam > 0))
    )
    if not teaching.any():
        return None
    costs, logo_costs, glare = lighting.judged(samples, plan, teaching, palette)

    # A logo tints the white around it, but does not make it quite another colour.
    as_white, as_another = (
        np.minimum(costs[..., hues.WHITE], logo_costs),
        costs[..., 1:].min(axis=2),
    )
    as_white[(as_another > CLOSE / 2) & (as_white < 2 * FAR)] = 0
    np.copyto(costs[..., hues.WHITE], as_white, where=white_centres(plan))
    planned = as_planned(costs, plan)
    colours, (least, second) = costs.argmin(axis=2), np.moveaxis(np.sort(costs)[..., :2], 2, 0)
    is_glared = cv2.dilate((glare > GLARING).view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    is_whited_out = is_glared & (samples.colours.min(axis=2) > 0.85)
    may_mislead = is_whited_out | is_glared & white_centres(plan)  # Glare spreads a logo's colour.
    # Skin may be near orange, but is never so vivid.
    is_vivid = hues.hue_and_saturation(samples.colours)[1] > VIVID
    is_close = (least < CLOSE) | is_vivid & (least < FAR) & (planned > 3 * FAR)
    is_sure = second - least > SURELY_RIGHT * (1 + 2 * glare)  # In glare, red comes near to orange.
    return Stickers(
        colours=colours,
        agrees=is_plain & (colours == plan) & (least < FAR) & is_sure & ~samples.may_be_a_logo,
        differs=is_plain & is_close & (planned - least > SURELY_WRONG) & ~may_mislead,
        is_a_colour=is_plain & (least < FAR if seam else is_close),
        is_bordered=_is_bordered(samples, seam, glare),
        is_glared=is_glared,
        is_whited_out=is_whited_out,
        has_seams=seam > 0,
    )


def _usual_seam(samples: Samples, on_the_wall: Mask) -> float:
    """Between stickers of one colour. It is 0 if the photograph shows no seams."""
    seam = np.median(np.nan_to_num(samples.borders[on_the_wall, 0]))
    return float(seam * (seam > 3.5 * np.median(samples.unevenness[on_the_wall]) + 0.015))


def _is_bordered(samples: Samples, seam: float, glare: Reals | float = 0) -> Mask:
    """At three corners or more. Glare makes seams faint, and a rough surface has false ones."""
    faintest = min(0.55 * seam, 0.04 + 0.3 * seam) / (
        1 + 12 * seam * np.minimum(glare, 0.6) + 2 * np.minimum(glare, 0.5)
    )
    roughness = np.minimum(2 * samples.unevenness, 0.4 * seam)
    return np.asarray(samples.borders[..., 1] >= np.maximum(faintest, roughness))
