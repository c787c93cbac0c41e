"""What framing hands on."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.messages.mosaic_values import Edit
from puzzlebus.sentences import Message
from puzzlebus_image.layout import Frame
from puzzlebus_image.sources import layers
from puzzlebus_image.sources.side import Side
from puzzlebus_image.subject.analysing import Analysis
from puzzlebus_image.subject.faces import Face
from puzzlebus_image.subject.found import Subject


class Framed(NamedTuple):
    analysis: Analysis
    options: PictureOptions
    """The side's, with any size that was required of it."""
    frame: Frame
    notes: Sequence[Message] = ()
    faces: list[Face] = []
    """Those that framing has looked for, in fractions of the whole picture."""
    subject: Subject | None = None
    """Of a photograph, if the wall is to be of that."""
    is_on_grid: bool = False
    """Each pixel of a sprite is a sticker, or a square of them."""

    @property
    def side(self) -> Side:
        return self.analysis.side

    @property
    def edits(self) -> list[Edit]:
        """A saved wall's touch-ups in their places on this wall, and then the new ones."""
        edits, gaps = (
            [*layers.carried(self.side.touch_ups, self.frame), *self.options.edits],
            self.frame.layout.gaps,
        )
        return [edit for edit in edits if ((edit[1] + 2) // 3, (edit[0] + 2) // 3) not in gaps]

    def faces_to_spare(self) -> list[Face]:
        """For simplifying. Flat art has no face that the models would know."""
        side = self.side
        is_art = side.art or (
            side.treatment in ("drawn", "words", "code") and not side.source.saved
        )
        return self.faces if is_art or side.treatment == "photo" else self.analysis.people
