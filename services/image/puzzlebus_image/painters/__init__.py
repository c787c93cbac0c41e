"""The stage that gives every sticker a colour. A *painter* takes a `Framed`, and makes a `Painting`."""

from collections.abc import Callable

from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.painters import made, saved
from puzzlebus_image.painters.art import flat
from puzzlebus_image.painters.painting import PaintedSide, Painting
from puzzlebus_image.painters.photos import photo
from puzzlebus_image.painters.styles import named
from puzzlebus_image.sources.side import Treatment

PAINTERS: dict[Treatment, Callable[[Framed], Painting]] = {
    "photo": photo.paint,
    "art": flat.paint,
    "styled": named.paint,
    "drawn": flat.paint_as_drawn,
    "saved": saved.paint,
    "words": made.paint_words,
    "code": made.paint_code,
}


def paint(framed: Framed) -> PaintedSide:
    return PaintedSide(framed, PAINTERS[framed.side.treatment](framed))
