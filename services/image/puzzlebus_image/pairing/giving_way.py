"""Where flat art could not be kept, because of what is on the other side."""

from dataclasses import replace
from itertools import product

import numpy as np

from puzzlebus.colours import NAMES
from puzzlebus.face_pairs import CENTRE, CORNERS, EDGES
from puzzlebus.messages.mosaic import Side
from puzzlebus_image.pairing import drafting, mending
from puzzlebus_image.pairing.aims import Picture
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, as_usual

Places = dict[Side, list[tuple[int, int]]]

MOST_NAMED = 6
RECOLOURING = 0.15
"""The harm in a sticker that changes with all of its colour, beside one that changes alone."""


def recoloured(front: Picture, back: Picture, order: Bytes) -> Picture:
    """The back, with opposite colours exchanged throughout if that spares many stickers.

    Behind a plain face is the opposite colour. A shared ground that gave way cube by cube would stay
    wherever the front's figure made room for it, and so draw that figure.
    """

    def harm(exchange: Bytes) -> float:
        stickers = exchange[back.stickers]
        clashes = _clashes(as_usual(drafting.by_cube([front.stickers, stickers]), order))
        return clashes + RECOLOURING * int(np.count_nonzero(stickers != back.stickers))

    exchanges = [
        order[(COLOURS ^ np.repeat(pairs, 2))[np.argsort(order)]]
        for pairs in product((0, 1), repeat=3)
    ]
    exchange = min(exchanges, key=harm)
    painting = back.composition.painting
    notes = [
        f"{NAMES[LETTERS[colour]].capitalize()} and {NAMES[LETTERS[exchange[colour]]]} have changed "
        "places, since no cube has a whole face of one colour on both sides."
        for colour in order[::2]
        if exchange[colour] != colour
    ]
    inks = {ink: LETTERS[exchange[LETTERS.index(c)]] for ink, c in painting.inks.items()}
    painting = replace(painting, inks=inks, notes=painting.notes + notes)
    composition = back.composition._replace(painting=painting)
    return back._replace(composition=composition, stickers=exchange[back.stickers])


def _clashes(cubes: Bytes) -> int:
    """The stickers that must give way to the rule of the centres, or of four to a colour."""
    clashes = np.count_nonzero(cubes[0, ..., CENTRE] ^ 1 != cubes[1, ..., CENTRE])
    for stickers in (CORNERS, EDGES):
        counts = (cubes[..., stickers, None] == COLOURS).sum(axis=(0, -2))
        clashes += np.maximum(counts - 4, 0).sum()
    return int(clashes)


def on_mixed_ground(art: Picture) -> Picture:
    """For art with a photograph behind it.

    A plain face takes all eight pieces of its colour. Behind it, the centre is the opposite colour,
    and no other can have more than two corners. No photograph survives that.
    """
    ground = np.bincount(art.stickers.ravel()).argmax()
    painting = art.composition.painting
    note = (
        f"Its {NAMES[LETTERS[ground]]} is mixed with other colours, since a plain ground would "
        "spoil the photograph. Choosing its background keeps it plain."
    )
    composition = art.composition._replace(
        painting=replace(painting, notes=[*painting.notes, note])
    )
    return art._replace(composition=composition, firm=art.stickers != ground)


def places(drawn: dict[Side, Bytes], made: dict[Side, Bytes]) -> Places | None:
    return {side: mending.places(art != made[side]) for side, art in drawn.items()} or None


def notes(gave_way: Places | None) -> list[str]:
    return [_note(side, stickers) for side, stickers in (gave_way or {}).items()]


def _note(side: Side, stickers: list[tuple[int, int]]) -> str:
    if not stickers:
        return f"No sticker of the {side} had to give way."
    if len(stickers) <= MOST_NAMED:
        where = "at " + "; ".join(f"{x} across, {y} up" for x, y in stickers)
    else:
        xs, ys = zip(*stickers, strict=True)
        where = (
            f"from {min(xs)} to {max(xs)} across and {min(ys)} to {max(ys)} up; "
            "mosaic.json lists them"
        )
    count = mending.stickers(len(stickers))
    return f"{count} of the {side} had to give way to the other side, {where}."
