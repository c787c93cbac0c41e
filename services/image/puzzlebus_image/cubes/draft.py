"""What choosing the cubes hands on."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlebus.messages.mosaic import SideName
from puzzlebus.sentences import Message
from puzzlebus_image.cubes.drafting import Drafter
from puzzlebus_image.layout import Layout
from puzzlebus_image.painters.painting import PaintedSide
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask


class Pairing(NamedTuple):
    """How the cubes of two pictures were drafted."""

    drafter: Drafter
    costs: Floats
    """Of each colour for each sticker, as `drafting` has them."""
    drawn: dict[SideName, Bytes]
    """The sides that are flat art, as they were wanted."""


class Words(NamedTuple):
    where: Mask
    """The stickers of the front whose cubes have words."""
    behind: Bytes
    """What those should show on the back, as seen from behind."""
    are_thin: bool = False
    """Whether they include a caption whose strokes are one sticker wide."""


class Draft(NamedTuple):
    sides: list[PaintedSide]
    stickers: list[Bytes]
    """Of each side, as it is seen, with its border."""
    simplify: float = 0
    pairing: Pairing | None = None
    """None for one picture, and for a saved wall of two pictures that keeps its cubes."""
    notes: Sequence[Message] = ()
    words: Words | None = None
    own_back: Bytes | None = None
    """For one picture with words: the whole back, as seen from behind."""
    caption_rows: int | None = None

    @property
    def back(self) -> Bytes | None:
        """As seen from behind, unless it is just a mirror image, or left to chance."""
        return self.stickers[1] if len(self.stickers) == 2 else self.own_back

    @property
    def layout(self) -> Layout:
        return self.sides[0].framed.frame.layout

    @property
    def max_turns(self) -> int | None:
        return self.sides[0].framed.options.max_turns

    @property
    def is_final(self) -> bool:
        """False if the cube service will still change stickers, as it picks cubes of few turns."""
        return not (self.pairing and (self.simplify or self.max_turns is not None))
