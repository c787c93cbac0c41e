"""What each way of choosing stickers gives back."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from puzzlebus.messages.mosaic import Style, Subject
from puzzlebus_image.palette import Bytes
from puzzlebus_image.planes import Mask
from puzzlebus_image.simplifying import Aim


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
    notes: list[str] = field(default_factory=list)

    def with_ground(self, where: Mask, colour: int) -> Self:
        stickers = np.where(where, np.uint8(colour), self.stickers)
        return replace(self, stickers=stickers, aim=self.aim and self.aim.pinned(where, colour))
