"""The stage that chooses each cube: one that can exist, and is worth its turns."""

import numpy as np

from puzzlebus_image.cubes import pairs, simplifying
from puzzlebus_image.cubes.draft import Draft
from puzzlebus_image.layout import by_sticker, cells
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import Bytes, as_usual, order_of

UNSEEN = 0.3
"""The simplifying that auto gives a photograph. Each painter's price is set so that it does not show."""


def choose(sides: list[PaintedSide]) -> Draft:
    front, stickers = sides[0], [side.stickers for side in sides]
    amount, is_pair = front.framed.options.simplify, len(sides) == 2
    is_capped = front.framed.options.max_turns is not None
    if is_pair and not (amount or is_capped) and pairs.are_as_saved(*sides):
        return Draft(sides, stickers)
    if amount is None:
        is_a_photograph = front.painting.aim and not front.framed.side.source.saved
        amount = UNSEEN if is_pair or is_a_photograph else 0
    if amount:
        sides = [side.with_faces_to_spare() for side in sides]
    if is_pair:
        return pairs.draft(sides, amount)
    return Draft(sides, [_simplified(sides[0], amount)] if amount else stickers, amount)


def _simplified(side: PaintedSide, amount: float) -> Bytes:
    options, aim = side.framed.options, simplifying.aim_of(side)
    order, sides = order_of(options.scheme), options.sides or 2
    return order[
        simplifying.simplify(as_usual(side.stickers, order), aim, amount, sides, side.in_face)
    ]


def keeping_saved(draft: Draft, saved: Bytes, as_it_was: Draft) -> Draft:
    """With the saved wall's own cube wherever the user's changes make no difference.

    `as_it_was` is the same picture without those changes. So neither the noise in the picture's
    copy nor a newer painter alters a cube.
    """
    (new,), (old,) = draft.stickers, as_it_was.stickers
    may_stay = (new == old) & np.isin(saved, new)  # A colour may be left out now.
    stays = by_sticker(np.asarray(cells(may_stay).all(axis=(2, 3))))
    return draft._replace(stickers=[np.where(stays, saved, new)])
