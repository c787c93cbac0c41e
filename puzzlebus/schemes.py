"""The order of a cube's colours.

Any cube is the usual one with its colours renamed. So tables and searches know only the usual
scheme, and colours are renamed on the way in and out.
"""

from functools import cache
from typing import Annotated

from pydantic import BeforeValidator

from puzzlebus.colours import NAMES, OPPOSITE, letters, mirror_image
from puzzlebus.runtime.problems import Invalid
from puzzlebus.sentences import Message, message

WESTERN = "WRGYOB"
SCHEMES = {"western": WESTERN, "japanese": "WRGBOY"}
"""The colours on top, on the right, in front, below, on the left and behind."""

_AROUND_USUAL = {"W": "GRBO", "R": "GYBW", "G": "WOYR"}
"""With that colour on top: each side, and then the one on its right."""


class Scheme:
    def __init__(self, faces: str) -> None:
        self.faces = faces
        self._to, self._from = str.maketrans(faces, WESTERN), str.maketrans(WESTERN, faces)
        self.order = self.from_usual("".join(NAMES))
        """The colours that stand for W Y O R G B. Each two are opposite."""

    def to_usual(self, colours: str) -> str:
        return colours.translate(self._to)

    def from_usual(self, colours: str) -> str:
        return colours.translate(self._from)

    def opposite(self, colours: str) -> str:
        return self.from_usual(self.to_usual(colours).translate(OPPOSITE))

    def mirror_image(self, front: str) -> str:
        return self.from_usual(mirror_image(self.to_usual(front)))

    def on_the_right(self, front: str, up: str) -> str:
        """Of a cube that is held so."""
        front, up = map(self.to_usual, (front, up))
        around = _AROUND_USUAL.get(up) or _AROUND_USUAL[up.translate(OPPOSITE)][::-1]
        return self.from_usual(around[(around.index(front) + 1) % 4])

    @property
    def in_words(self) -> Message:
        places = "up", "right", "front", "down", "left", "back"
        colours = (NAMES[colour] for colour in self.faces)
        return message("scheme-in-words", **dict(zip(places, colours, strict=True)))


@cache
def from_faces(faces: str | None) -> Scheme:
    return Scheme(faces or WESTERN)


def read(text: object) -> str:
    """A scheme's name, or its six colours."""
    written = str(text).strip().lower()
    if written in SCHEMES:
        return SCHEMES[written]
    advice = message("scheme-advice")
    try:
        faces = letters(text)
    except ValueError:
        raise Invalid("unknown-scheme", text=str(text)[:40], advice=advice) from None
    if sorted(faces) != sorted(WESTERN):
        raise Invalid("scheme-colours", advice=advice)
    return faces


Faces = Annotated[str, BeforeValidator(read)]
