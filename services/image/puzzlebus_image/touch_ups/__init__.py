"""The stage that adds the stickers which the user has placed by hand."""

import numpy as np

from puzzlebus_image.cubes import drafting, pairs
from puzzlebus_image.cubes.draft import Draft
from puzzlebus_image.palette import COLOURS, Bytes
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources import layers
from puzzlebus_image.touch_ups import mending


def apply(draft: Draft) -> Draft:
    """With one picture, a touch-up changes its own sticker. With two, it may change its own cube."""
    stickers, touched = [each.copy() for each in draft.stickers], []
    for side, plane in zip(draft.sides, stickers, strict=True):
        option = "edits" if side.framed.side.name == "front" else "back-edits"
        # A saved pair that keeps its cubes already has its old touch-ups among its stickers.
        are_in_place = len(stickers) == 2 and not draft.pairing
        edits = side.framed.options.edits if are_in_place else side.framed.edits
        touched.append(layers.place(plane, edits, option))
    if draft.pairing:
        return pinned(draft, stickers, touched)
    if len(stickers) == 2:
        mending.require(
            drafting.by_cube(stickers), drafting.by_cube(touched), draft.sides[0].framed
        )
    return draft._replace(stickers=stickers)


def pinned(draft: Draft, sides: list[Bytes], where: list[Mask]) -> Draft:
    """For two pictures: those of these stickers stay as they are, and the rest of their cubes adapt."""
    if not (pairing := draft.pairing):
        return draft._replace(stickers=sides)
    wished, touched = drafting.by_cube(sides), drafting.by_cube(where)
    costs, drawn = pairing.costs.copy(), {name: art.copy() for name, art in pairing.drawn.items()}
    costs[touched] = np.where(wished[touched][:, None] == COLOURS, 0, pairs.PINNED)
    cubes = pairing.drafter.redrafted(wished, costs, np.asarray(touched.any(axis=(0, -1))))
    if (cubes != wished)[touched].any():
        mending.require(np.where(touched, wished, cubes), touched, draft.sides[0].framed)
    for (framed, _), stickers, is_pinned in zip(draft.sides, sides, where, strict=True):
        if framed.side.name in drawn:
            drawn[framed.side.name][is_pinned] = stickers[is_pinned]
    pairing = pairing._replace(costs=costs, drawn=drawn)
    return draft._replace(stickers=drafting.by_side(cubes), pairing=pairing)
