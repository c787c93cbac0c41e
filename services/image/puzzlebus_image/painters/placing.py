"""Places words so that they can be read from both sides of the same cubes.

Behind a centre is always its opposite colour, so a centre that is ink on one side only is a *stray*
on the back. The twists of the corners force a few more. Each side's words may move by a sticker
either way, to where there are fewest.
"""

from itertools import product

import numpy as np

from puzzlebus import face_pairs
from puzzlebus.face_pairs import CENTRE
from puzzlebus_image.layout import cells
from puzzlebus_image.palette import numbers
from puzzlebus_image.planes import Mask

AT_THE_EDGE, OF_A_CORNER = 0.3, 0.5
"""The harm of a sticker of ink with no margin beside it, and of a corner's stray. A centre's is 1."""
_GROUND_AND_INK = numbers("WB")
"""Any two colours that are not opposite would do."""


def on_both_sides(
    words: Mask, room: tuple[int, int, int, int], is_two_sided: bool, apart_from: int | None = None
) -> tuple[Mask, Mask]:
    """From the front, and from behind. `room` is a left, a top, a width and a height on the wall.

    The row `apart_from`, 0 or -1, lies beside a picture, and stays empty.
    """
    (left, top, width, height), (down, across) = room, words.shape

    def nudged(spare: int, margin: int) -> list[int]:
        near = spare // 2, spare // 2 + 1, spare // 2 - 1
        return [at for at in near if margin <= at <= spare - margin]

    places = [
        np.pad(words, ((y, height - down - y), (x, width - across - x)))
        for y, x in product(nudged(height - down, 0), nudged(width - across, 1))
    ]
    places = [place for place in places if apart_from is None or not place[apart_from].any()]
    if not is_two_sided:
        return places[0], places[0]

    def faces(mask: Mask) -> np.ndarray:
        whole = np.pad(mask, ((top % 3, -(top + height) % 3), (left % 3, -(left + width) % 3)))
        return cells(_GROUND_AND_INK[whole.astype(np.intp)])

    fronts = [faces(place).reshape(-1, 9) for place in places]
    backs = [faces(place[:, ::-1])[..., ::-1].reshape(-1, 9) ^ 1 for place in places]

    def harm(pair: tuple[int, int]) -> float:
        front, back = fronts[pair[0]], backs[pair[1]].copy()
        centres = np.count_nonzero(front[:, CENTRE] ^ 1 != back[:, CENTRE])
        back[:, CENTRE] = front[:, CENTRE] ^ 1
        corners = np.count_nonzero(~face_pairs.can_exist(front, back))
        at_the_edge = sum(int(places[each][[0, -1]].sum()) for each in pair)
        return float(centres + OF_A_CORNER * corners + AT_THE_EDGE * at_the_edge)

    front, back = min(product(range(len(places)), range(len(places))), key=harm)
    return places[front], places[back]
