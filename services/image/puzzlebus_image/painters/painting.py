"""What a painter gives back."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from puzzlebus.messages.mosaic_options import Style, Subject
from puzzlebus.sentences import Message
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.painters.aim import Aim
from puzzlebus_image.palette import Bytes, Floats, channels
from puzzlebus_image.planes import Mask
from puzzlebus_image.sources.art import likeness
from puzzlebus_image.subject import faces


@dataclass(frozen=True)
class Painting:
    stickers: Bytes
    """Of the picture alone, with no border."""
    style: Style
    subject: Subject | None = None
    aim: Aim | None = None
    """What simplifying should stay near to. Without one, it is the stickers themselves."""
    strength: float | None = None
    ramp: str | None = None
    thresholds: list[int] | None = None
    inks: dict[str, str] = field(default_factory=dict)
    ground: int | None = None
    """The plain colour behind a subject that is cut out."""
    border: int | None = None
    """Its colour, if the painter has chosen one."""
    behind: Bytes | None = None
    """What the back should show, as seen from behind, if that is not the mirror image."""
    notes: list[Message] = field(default_factory=list)

    def with_ground(self, where: Mask, colour: int) -> Self:
        stickers = np.where(where, np.uint8(colour), self.stickers)
        return replace(self, stickers=stickers, aim=self.aim and self.aim.pinned(where, colour))


def border_for(framed: Framed) -> int:
    """The sticker colour that is most like the option `background`."""
    return likeness.for_border(channels(framed.options.background), framed.side.palette)


class PaintedSide(NamedTuple):
    framed: Framed
    painting: Painting

    @property
    def border(self) -> int:
        return border_for(self.framed) if self.painting.border is None else self.painting.border

    @property
    def stickers(self) -> Bytes:
        """Of the whole wall."""
        return self.framed.frame.border(self.painting.stickers, self.border)

    @property
    def in_face(self) -> Floats:
        """For each sticker of the wall: 1 in a face, falling to 0 around it."""
        frame = self.framed.frame
        within = [face.within(frame.box) for face in self.framed.faces]
        return frame.border(faces.cover(within, frame.inner), 0)

    def with_faces_to_spare(self) -> Self:
        return self._replace(framed=self.framed._replace(faces=self.framed.faces_to_spare()))
