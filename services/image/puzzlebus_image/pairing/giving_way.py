"""Where flat art could not be kept, because of what is on the other side."""

from dataclasses import replace

import numpy as np

from puzzlebus import face_pairs
from puzzlebus.colours import NAMES
from puzzlebus.messages.mosaic import Side
from puzzlebus_image.pairing import drafting, mending
from puzzlebus_image.pairing.aims import Picture
from puzzlebus_image.palette import LETTERS, Bytes

Places = dict[Side, list[tuple[int, int]]]

MOST_NAMED = 6


def on_opposite_ground(front: Picture, back: Picture) -> Picture:
    """The back, with the ground that it shares with the front exchanged for the opposite colour.

    A plain cube has just that behind it. Left to give way cube by cube, the ground would stay
    wherever the front's figure made room for it, and so draw that figure.
    """
    ground = int(np.bincount(front.stickers.ravel()).argmax())
    if ground != np.bincount(back.stickers.ravel()).argmax():
        return back
    exchange = np.arange(6, dtype=np.uint8)
    exchange[[ground, ground ^ 1]] = ground ^ 1, ground
    as_it_is, exchanged = (
        np.count_nonzero(~face_pairs.can_exist(*drafting.by_cube([front.stickers, stickers])))
        for stickers in (back.stickers, exchange[back.stickers])
    )
    if exchanged >= as_it_is:
        return back
    was, becomes = (NAMES[LETTERS[colour]] for colour in (ground, ground ^ 1))
    painting = back.composition.painting
    painting = replace(
        painting,
        inks={ink: LETTERS[exchange[LETTERS.index(c)]] for ink, c in painting.inks.items()},
        notes=[
            *painting.notes,
            f"No cube is {was} on both sides, so {was} and {becomes} have changed places.",
        ],
    )
    composition = back.composition._replace(painting=painting)
    return back._replace(composition=composition, stickers=exchange[back.stickers])


def places(drawn: dict[Side, Bytes], made: dict[Side, Bytes]) -> Places | None:
    return {side: mending.places(art != made[side]) for side, art in drawn.items()} or None


def notes(gave_way: Places | None) -> list[str]:
    return [_note(side, stickers) for side, stickers in (gave_way or {}).items()]


def _note(side: Side, stickers: list[tuple[int, int]]) -> str:
    if not stickers:
        return f"No sticker of the {side} had to give way."
    if len(stickers) <= MOST_NAMED:
        where = "at column,row " + " ".join(f"{x},{y}" for x, y in stickers)
    else:
        xs, ys = zip(*stickers, strict=True)
        where = (
            f"in columns {min(xs)} to {max(xs)} and rows {min(ys)} to {max(ys)}; "
            "mosaic.json lists them"
        )
    count = "1 sticker" if len(stickers) == 1 else f"{len(stickers):,} stickers"
    return f"{count} of the {side} had to give way to the other side, {where}."
