"""Flat art on a wall: each ink becomes one sticker colour, and its shapes are kept."""

import numpy as np

from puzzlebus.colours import NAMES
from puzzlebus.runtime.problems import BadInput
from puzzlebus.sentences import Message, message
from puzzlebus_image import boxes
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.painters import adjusting
from puzzlebus_image.painters.art import matching, strokes
from puzzlebus_image.painters.painting import Painting, border_for
from puzzlebus_image.palette import LETTERS, Bytes, channels, hex_code
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources.art import cube_colours, lettering

MEANT = 80
"""How far in RGB a colour that the user names may lie from the ink that they mean."""


def paint(framed: Framed) -> Painting:
    art, palette, options = framed.side.art, framed.side.palette, framed.options
    assert art
    drawing, frame = art.drawing, framed.frame
    adjusted = adjusting.adjust_colours(drawing.inks, options)
    # Among the stickers' own shades, a paint program's blue is the blue sticker, not a rival ink.
    has_stickers = cube_colours.has_stickers(drawing.inks, palette)
    meant = cube_colours.meant(adjusted, palette) if has_stickers else {}
    fixed = meant | _chosen_by_hand(drawing.inks, options.inks)
    lengths = matching.border_lengths(drawing)
    colours = matching.match(drawing._replace(inks=adjusted), lengths, palette, fixed)
    stickers, too_thin = strokes.scale(colours[drawing.labels], frame)
    names = [hex_code(ink) for ink in drawing.inks]
    ground = None if options.gives("background") else drawing.ground()
    border = border_for(framed) if ground is None else int(colours[ground])

    notes = _padding(framed, border) + _clashes(matching.touching(lengths), colours, names, meant)
    if too_thin:
        notes.append(message("strokes-too-thin", "cubes"))
    if options.sides == 2 and lettering.is_in(boxes.cut_out(drawing.labels, frame.box)):
        notes.append(message("lettering-backwards", "sides"))
    used = {name: LETTERS[colour] for name, colour in zip(names, colours, strict=True)}
    return Painting(stickers, "exact", "art", inks=used, border=border, notes=notes)


def paint_as_drawn(framed: Framed) -> Painting:
    """For pixels that are already in cube colours. Only those of a colour that is left out change."""
    pixels, palette = framed.side.source.in_cube_colours, framed.side.palette
    assert pixels
    stickers = palette.nearest(palette.rgb)[framed.frame.fit_labels(pixels.stickers)]
    return Painting(stickers, "exact", notes=_padding(framed, border_for(framed)))


def _padding(framed: Framed, border: int) -> list[Message]:
    if framed.frame.corner or not (
        framed.is_on_grid and any(side % 3 for side in framed.frame.inner)
    ):
        return []
    width, height = framed.frame.layout.stickers
    colour = NAMES[LETTERS[border]]
    return [message("padded", "background", colour=colour, width=width, height=height)]


def _chosen_by_hand(found: Bytes, wishes: dict[str, str]) -> dict[int, int]:
    """The colour that the user gave to each ink, by their numbers."""
    by_hand = {}
    for name, letter in wishes.items():
        distances = np.linalg.norm(found.astype(int) - channels(name), axis=1)
        if distances.min() > MEANT:
            known = ", ".join(map(hex_code, found))
            raise BadInput("no-such-ink", "inks", colour=name, inks=known)
        by_hand[int(distances.argmin())] = LETTERS.index(letter)
    return by_hand


def _clashes(
    touching: Mask, colours: Bytes, names: list[str], meant: dict[int, int]
) -> list[Message]:
    def are_one_colour(first: int, second: int) -> bool:
        return first in meant and meant[first] == meant.get(second)

    merged = np.argwhere(np.triu(touching) & (colours[:, None] == colours))
    pairs = [pair for pair in merged if not are_one_colour(*pair)]
    if not pairs:
        return []
    first, second = pairs[0]
    inks, colour = [names[first], names[second]], NAMES[LETTERS[colours[first]]]
    return [message("inks-merge", "inks", inks=inks, colour=colour, more=len(pairs) - 1)]
