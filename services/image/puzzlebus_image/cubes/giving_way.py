"""Where flat art could not be kept, because of what is on the other side."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from puzzlebus.colours import NAMES
from puzzlebus.face_pairs import CENTRE, CORNERS, EDGES
from puzzlebus.messages.mosaic import SideName
from puzzlebus.sentences import Message, message
from puzzlebus_image.cubes import drafting
from puzzlebus_image.cubes.aims import Picture
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import COLOURS, LETTERS, Bytes, as_usual
from puzzlebus_image.planes import Mask

Places = dict[SideName, list[tuple[int, int]]]

MOST_NAMED = 6
RECOLOURING = 0.15
"""The cost of recolouring a sticker along with its whole colour. Changing one alone costs 1."""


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
    painting = back.side.painting
    notes = [
        message("colours-exchanged", one=_name(colour), other=_name(exchange[colour]))
        for colour in order[::2]
        if exchange[colour] != colour
    ]
    inks = {ink: LETTERS[exchange[LETTERS.index(c)]] for ink, c in painting.inks.items()}
    painting = replace(painting, inks=inks, notes=painting.notes + notes)
    side = back.side._replace(painting=painting)
    return back._replace(side=side, stickers=exchange[back.stickers])


def _name(colour: int) -> str:
    return NAMES[LETTERS[colour]]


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
    ground, painting = int(np.bincount(art.stickers.ravel()).argmax()), art.side.painting
    note = message("ground-mixed", "background", colour=_name(ground))
    side = art.side._replace(painting=replace(painting, notes=[*painting.notes, note]))
    return art._replace(side=side, firm=art.stickers != ground)


def places(drawn: dict[SideName, Bytes], sides: Sequence[Bytes], layout: Layout) -> Places | None:
    made = dict(zip(("front", "back"), sides, strict=True))
    in_gaps = {"front": layout.in_gaps, "back": layout.mirrored.in_gaps}
    return {n: numbered((art != made[n]) & ~in_gaps[n]) for n, art in drawn.items()} or None


def numbered(stickers: Mask) -> list[tuple[int, int]]:
    """Their columns and rows, from 1 at the bottom left."""
    return [(x + 1, y + 1) for y, x in np.argwhere(stickers[::-1]).tolist()]


def notes(gave_way: Places | None) -> list[Message]:
    return [_note(side, stickers) for side, stickers in (gave_way or {}).items()]


def _note(side: SideName, stickers: list[tuple[int, int]]) -> Message:
    if not stickers:
        return message("none-gave-way", side=side)
    if len(stickers) <= MOST_NAMED:
        each = [message("sticker-at", x=x, y=y) for x, y in stickers]
        return message("gave-way", side=side, count=len(stickers), places=each)
    xs, ys = zip(*stickers, strict=True)
    area = {"left": min(xs), "right": max(xs), "bottom": min(ys), "top": max(ys)}
    return message("many-gave-way", side=side, count=len(stickers), **area)
