"""The stages that add a caption, and that make words read the right way round from behind."""

import numpy as np

from puzzlebus import face_pairs
from puzzlebus.sentences import Message, message
from puzzlebus_image import touch_ups
from puzzlebus_image.cubes import drafting
from puzzlebus_image.cubes.draft import Draft, Words
from puzzlebus_image.framing.arranging import Band
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.layout import Layout, by_sticker, cells
from puzzlebus_image.painters import made, placing
from puzzlebus_image.palette import COLOURS, Bytes, as_usual, opposites, order_of
from puzzlebus_image.planes import Mask

FRONT_COUNTS = 1000
"""So the front never gives way."""
LIGHTNESS_COUNTS = 6
"""A stray that is about as dark as its neighbours hardly shows."""
MADE_ANEW = {"words-behind", "words-unclear-behind"}
"""Of a saved wall's notes."""


def add(draft: Draft, band: Band | None) -> Draft:
    """Draws any caption, and notes what the back of each word should show."""
    side, stickers = draft.sides[0], [each.copy() for each in draft.stickers]
    framed, opposite = side.framed, opposites(side.framed.options.scheme)
    behind, are_words = opposite[stickers[0][:, ::-1]], np.zeros(stickers[0].shape, np.bool_)
    if side.painting.behind is not None:
        as_fronts = framed.frame.border(opposite[side.painting.behind[:, ::-1]], side.border)
        behind, are_words = opposite[as_fronts[:, ::-1]], ~are_words
    elif (saved := _saved_behind(framed)) is not None:
        behind, are_words = saved
    if band:
        inks, room = _inks(draft, band), (0, 0, behind.shape[1], 3 * band.rows)
        beside_the_picture = -1 if band.is_above else 0
        front, back = placing.on_both_sides(
            band.block.mask, room, framed.options.sides == 2, beside_the_picture
        )
        stickers[0][band.stickers] = inks.paint(front)
        behind[band.stickers], are_words[band.stickers] = opposite[inks.paint(back)], True
    words = (
        Words(are_words[:, ::-1], behind, bool(band and band.block.scale == 1))
        if are_words.any()
        else None
    )
    saved_rows = framed.side.source.saved.caption_rows if framed.side.source.saved else None
    caption_rows = band.rows if band else saved_rows
    draft = draft._replace(stickers=stickers, words=words, caption_rows=caption_rows)
    return _on_both_pictures(draft, band) if band and len(stickers) == 2 else _pinning_codes(draft)


def _saved_behind(framed: Framed) -> tuple[Bytes, Mask] | None:
    """A saved wall's words, as seen from behind, while the wall has its size."""
    source = framed.side.source
    if (
        source.words_behind is None
        or source.own_layout != framed.frame.layout.box
        or framed.options.rotate
    ):
        return None
    assert source.in_cube_colours and source.saved
    # As the front's colours, so that it follows another scheme, or a colour that is left out.
    as_fronts = opposites(source.saved.scheme)[source.words_behind]
    differs = as_fronts != source.in_cube_colours.stickers[:, ::-1]
    differs &= ~Layout.of_wall(source.saved).mirrored.in_gaps
    are_words = by_sticker(np.asarray(cells(differs).any(axis=(2, 3))))
    palette = framed.side.palette
    return opposites(framed.options.scheme)[palette.nearest(palette.rgb)[as_fronts]], are_words


def _inks(draft: Draft, band: Band) -> made.Inks:
    """As they were saved, or else light on dark, unless the picture beside the band is that dark."""
    framed, edge = draft.sides[0].framed, 3 * band.rows
    if band.colours and np.isin(band.colours, framed.side.palette.allowed).all():
        return made.Inks(*band.colours)
    light, dark = made.contrasting(framed.side.palette, framed.options)
    beside = draft.stickers[0][edge if band.is_above else -edge - 1]
    return made.Inks(light, dark) if np.mean(beside == dark) > 0.5 else made.Inks(dark, light)


def _on_both_pictures(draft: Draft, band: Band) -> Draft:
    assert draft.words
    front, back = draft.stickers
    back[band.stickers] = _possible(front, draft.words.behind, draft.sides[0].framed)[band.stickers]
    firm = np.zeros((2, *front.shape), np.bool_)
    firm[:, band.stickers] = True
    strays = int(np.count_nonzero((back != draft.words.behind)[band.stickers]))
    notes = [*draft.notes, *_of_strays(strays, draft.words.are_thin)]
    draft = _pinning_codes(draft._replace(words=None, notes=notes))
    return touch_ups.pinned(draft, [front, back], list(firm))


def _pinning_codes(draft: Draft) -> Draft:
    """With two pictures, a code keeps every sticker, and the other side gives way."""
    are_codes = [side.framed.side.treatment == "code" for side in draft.sides]
    if not (draft.pairing and any(are_codes)):
        return draft
    wished, firm = [], []
    for side, drafted, is_a_code in zip(draft.sides, draft.stickers, are_codes, strict=True):
        covered = side.framed.frame.border(np.ones_like(side.painting.stickers), 0) > 0
        firm.append(covered & is_a_code)
        wished.append(np.where(firm[-1], side.stickers, drafted))
    return touch_ups.pinned(draft, wished, firm)


def turn_round(draft: Draft) -> Draft:
    """Gives the cubes of a wall of one picture their own backs, where they have words."""
    framed, words = draft.sides[0].framed, draft.words
    saved = framed.side.source.saved
    had_words = saved and saved.pictures == 2 and saved.has_words
    if not (words or had_words) or len(draft.sides) == 2 or framed.options.sides != 2:
        return draft
    # A saved wall's words may be lost among its stickers, and backs of their own take more turns.
    if not words or draft.max_turns is not None:
        return draft._replace(
            notes=[*draft.notes, message("lettering-backwards", "max-turns" if words else "sides")]
        )
    (front,) = draft.stickers
    mirrored = opposites(framed.options.scheme)[front[:, ::-1]]
    wished = np.where(words.where[:, ::-1], words.behind, mirrored)
    back = _possible(front, wished, framed)
    if (back == mirrored).all():
        return draft
    strays = int(np.count_nonzero((back != wished) & ~draft.layout.mirrored.in_gaps))
    are_thin = words.are_thin
    if saved and _saved_behind(framed) is not None:  # Its old strays now pass for what was wished.
        said = {note.code: note.values.get("count") for note in saved.coded_notes}
        strays += count if isinstance(count := said.get("words-behind"), int) else 0
        are_thin |= "words-unclear-behind" in said
    return draft._replace(own_back=back, notes=[*draft.notes, *_of_strays(strays, are_thin)])


def _of_strays(count: int, are_thin: bool) -> list[Message]:
    warning = [message("words-unclear-behind", "sides")] if are_thin else []
    return [message("words-behind", "sides", count=count), *warning] if count else []


def _possible(front: Bytes, back: Bytes, framed: Framed) -> Bytes:
    """The nearest back that cubes with that front can have."""
    cubes, order = drafting.by_cube([front, back]), order_of(framed.options.scheme)
    lightness = framed.side.palette.lab[:, 0]
    harm = (cubes[..., None] != COLOURS) + LIGHTNESS_COUNTS * abs(
        lightness[cubes, None] - lightness
    )
    harm[0] *= FRONT_COUNTS
    impossible = ~face_pairs.can_exist(*as_usual(cubes, order))
    return drafting.by_side(drafting.cheapest(cubes, harm.astype(np.float32), impossible, order))[1]
