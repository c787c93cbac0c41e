"""Touch-ups on a finished wall of two pictures. They change their own stickers and no other."""

import numpy as np

from puzzlebus import face_pairs
from puzzlebus.messages.mosaic_values import Edit
from puzzlebus.runtime.problems import Unsolvable
from puzzlebus.schemes import WESTERN
from puzzlebus.sentences import message
from puzzlebus_image.cubes import drafting
from puzzlebus_image.cubes.giving_way import numbered
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, Palette, as_usual, order_of, spell
from puzzlebus_image.planes import Mask

OWN_SIDE, TOUCHED = 20, 400
"""What a change costs on the side that was touched up, and to a touch-up; on the other side, 1."""


def require(cubes: Bytes, touched: Mask, front: Framed) -> None:
    """Raises `Unsolvable` if a cube cannot exist, with an `offer` of touch-ups that would let it."""
    palette, scheme = front.side.palette, front.options.scheme or WESTERN
    faulty = ~face_pairs.can_exist(*as_usual(cubes, order_of(scheme))) & front.frame.layout.exists
    if not faulty.any():
        return
    down, across = np.argwhere(faulty)[-1].tolist()
    try:
        face_pairs.require(spell(cubes[0, down, across]), spell(cubes[1, down, across]), scheme)
    except Unsolvable as fault:
        row, column, others = len(faulty) - down, across + 1, int(faulty.sum()) - 1
        offer = _offer(cubes, touched, faulty, palette, scheme)
        changes = [
            message("stickers-of", count=len(edits), side=side)
            for side, edits in zip(("front", "back"), offer.values(), strict=True)
            if edits
        ]
        problem = fault.quoted_in(
            "cannot-exist", row=row, column=column, others=others, changes=changes
        )
        raise problem.adding(row=row, column=column, offer=offer) from None


def _offer(
    cubes: Bytes, touched: Mask, faulty: Mask, palette: Palette, scheme: str
) -> dict[str, list[Edit]]:
    """The fewest changes, and of those the least visible."""
    is_touched_side = np.count_nonzero(touched, axis=-1, keepdims=True) > 0
    # With no touch-up in a cube, its file was edited, and a stickers.png shows only the front.
    is_touched_side[0] |= ~is_touched_side[1]
    stakes = np.where(touched, TOUCHED, np.where(is_touched_side, OWN_SIDE, 1))
    costs = stakes[..., None] * (cubes[..., None] != COLOURS) + palette.distances[cubes] / 20
    mended = drafting.cheapest(cubes, costs.astype(np.float32), faulty, order_of(scheme))
    changes = zip(drafting.by_side(cubes), drafting.by_side(mended), strict=True)
    return {
        name: [(x, y, LETTERS[after[len(after) - y, x - 1]]) for x, y in numbered(before != after)]
        for name, (before, after) in zip(("edits", "back_edits"), changes, strict=True)
    }
