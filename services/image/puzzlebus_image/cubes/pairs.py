"""Two painted sides, into the best cubes that can show both."""

import numpy as np

from puzzlebus.messages.pattern import BLEND_UNIT, Blend, StickerCosts
from puzzlebus.schemes import WESTERN
from puzzlebus_image.cubes import aims, drafting, giving_way
from puzzlebus_image.cubes.aims import Picture
from puzzlebus_image.cubes.draft import Draft, Pairing
from puzzlebus_image.cubes.drafting import Drafter, by_cube
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import order_of

WEIGHT = 4
"""The weight of a cube outside any face. Weights are whole numbers, so it is more than 1."""
FACE_CARE = 4
"""A cube in a face counts so many times more. At more, the face shows through on the other side."""
PINNED = 2**25 / BLEND_UNIT
"""What it costs to overrule a touch-up: more than all else, and 18 of them fit in 32 bits."""
QUICK_TURNS, SEARCHED_TURNS = 6.2, 10.3
"""The mean turns of a cube, with and without simplifying."""


def are_as_saved(front: PaintedSide, back: PaintedSide) -> bool:
    """Whether they are the two sides of one saved wall, with no sticker changed."""

    def is_unchanged(side: PaintedSide) -> bool:
        source, options = side.framed.side.source, side.framed.options
        if not (source.was_paired and source.saved and source.in_cube_colours) or options.rotate:
            return False
        has_its_scheme = source.saved.scheme == (options.scheme or WESTERN)
        return has_its_scheme and np.array_equal(source.in_cube_colours.stickers, side.stickers)

    return back.framed.options.picture is None and is_unchanged(front) and is_unchanged(back)


def draft(sides: list[PaintedSide], amount: float) -> Draft:
    front, back = pictures = [Picture.painted_as(side) for side in sides]
    order = order_of(sides[0].framed.options.scheme)
    if front.is_art and back.is_art and back.has_our_colours:
        pictures = [front, giving_way.recoloured(front, back, order)]
    elif front.is_art != back.is_art:
        pictures = [
            giving_way.on_mixed_ground(each) if each.is_art and each.has_our_colours else each
            for each in pictures
        ]
    weights = WEIGHT * (1 + FACE_CARE * by_cube([p.in_face for p in pictures]).mean(axis=-1))
    if front.is_art:
        weights[0] += 1  # So that the same side gives way, wherever either could.
    errors = aims.FOR_SCENES if front.is_scene or back.is_scene else aims.FOR_PORTRAITS
    drafter = Drafter([picture.aim(errors) for picture in pictures], weights.round(), order)
    cubes = drafter.draft(by_cube([picture.stickers for picture in pictures]))

    # A sprite's colours are the user's own, while those of a logo were ours to choose.
    wanted = front, back if sides[1].framed.side.source.sprite else pictures[1]
    drawn = {each.side.framed.side.name: each.stickers for each in wanted if each.is_art}
    pairing = Pairing(drafter, drafter.costs(cubes), drawn)
    return Draft([each.side for each in pictures], drafting.by_side(cubes), amount, pairing)


def blend(pairing: Pairing) -> Blend:
    drafter = pairing.drafter
    return Blend(overlap=drafter.overlap.tolist(), likeness=drafter.likeness.tolist())


def sticker_costs(draft: Draft, pairing: Pairing) -> list[StickerCosts]:
    """For each cube, in building order."""
    drafter, price = pairing.drafter, WEIGHT * aims.PRICE * draft.simplify**2
    # A photograph takes any quick cube that has its touch-ups. Art is worth a search to keep.
    worth = 0.75 * WEIGHT * aims.CHANGE if pairing.drawn else PINNED / 2
    keeping = SEARCHED_TURNS * price + worth
    prices = {"price": max(1, round(BLEND_UNIT * price)), "keeping": round(BLEND_UNIT * keeping)}
    costs = np.rint(BLEND_UNIT * pairing.costs[..., drafter.order]).astype("<i4")
    each = (
        drafting.in_building_order(part, draft.layout)
        for part in (costs, drafter.weights.astype(int))
    )
    return [
        StickerCosts(
            costs=cube.tobytes(), weights=both.tolist(), most_turns=draft.max_turns, **prices
        )
        for cube, both in zip(*each, strict=True)
    ]
