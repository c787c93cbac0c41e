"""What the first stage hands on."""

from typing import NamedTuple

from puzzlebus.messages.mosaic_options import Shape, WallOptions
from puzzlebus.runtime.work import Data
from puzzlebus_image.layout import Layout
from puzzlebus_image.palette import Bytes
from puzzlebus_image.sources.saved_wall import SavedWall
from puzzlebus_image.sources.side import Side
from puzzlebus_image.sources.source import Source


class AdjustedWall(NamedTuple):
    """A saved wall's front, and its picture with the options that made it."""

    stickers: Bytes
    side: Side


class Extras(NamedTuple):
    """What makes a wall more than a rectangle of picture."""

    shape: Shape = "rectangle"
    caption: str | None = None
    is_above: bool = False
    outline: Layout | None = None
    """The cubes of a shaped wall that this one must be made of."""
    band_rows: int | None = None
    """Of a saved wall that keeps its size. A new caption takes no more, if it can help it."""


class Inputs(NamedTuple):
    opened: Source
    """What was given as the picture, which may be a saved wall."""
    options: WallOptions
    sides: list[Side]
    """The front, and any back that has a picture of its own."""
    old_wall: SavedWall | None = None
    """The one whose cubes are to be turned into this one."""
    design: Data | None = None
    """If a saved wall is adjusted from its pictures: the options to record."""
    adjusted_wall: AdjustedWall | None = None
    """Set if that wall has one picture and keeps its frame, so that its cubes can be compared."""
    outline: Layout | None = None
    """The cubes that it has from an old wall."""
    band_rows: int | None = None

    @property
    def extras(self) -> Extras:
        """A saved wall keeps its shape, unless it is given another."""
        options, source = self.options, self.sides[0].source
        had = source.saved.options.get("shape") if source.saved else None
        has_another = options.gives("shape") and options.shape != had
        shape = "picture" if source.in_shape and not has_another else options.shape
        # The old wall's gaps hold, unless this one has a shape of its own, or fewer cubes.
        has_fewer = (options.cubes or "").isdecimal() and not self.sides[0].required
        differs = options.gives("shape") or source.in_shape or has_fewer
        outline = self.outline if self.outline and self.outline.gaps and not differs else None
        is_above = options.caption_at == "above"
        return Extras(shape, options.caption, is_above, outline, self.band_rows)
