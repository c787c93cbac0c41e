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


class SavedBand(NamedTuple):
    """What a caption that is drawn anew takes over from the saved wall's."""

    rows: int | None
    """It takes no more, if it can help it. None if the wall gets another size."""
    colours: tuple[int, int] | None
    """Its ground and its ink."""
    most_cubes: str | None
    """The option `cubes` that the wall was made with. A longer caption must not take it past that."""


class Extras(NamedTuple):
    """What makes a wall more than a rectangle of picture."""

    shape: Shape = "rectangle"
    caption: str | None = None
    is_above: bool = False
    outline: Layout | None = None
    """The cubes of a shaped wall that this one must be made of."""
    saved_band: SavedBand | None = None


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
    saved_band: SavedBand | None = None

    @property
    def extras(self) -> Extras:
        options, source = self.options, self.sides[0].source
        # The old wall's gaps hold, unless this one has a shape of its own, or fewer cubes.
        has_fewer = (options.cubes or "").isdecimal() and not self.sides[0].required
        differs = options.gives("shape") or source.in_shape or has_fewer
        outline = self.outline if self.outline and self.outline.gaps and not differs else None
        is_above = options.caption_at == "above"
        return Extras(self._shape, options.caption, is_above, outline, self.saved_band)

    @property
    def keeps_its_shape(self) -> bool:
        """A saved wall does, unless it is given another."""
        options, source = self.options, self.sides[0].source
        if not (source.saved and source.in_shape):
            return False
        return not options.gives("shape") or options.shape == source.saved.options.get("shape")

    @property
    def is_resized(self) -> bool:
        """Whether it is a saved wall that is given another size."""
        saved = self.sides[0].source.saved
        layout = saved and Layout.of_wall(saved)
        return bool(layout and self.options.cubes not in (None, str(layout), str(layout.cubes)))

    @property
    def _shape(self) -> Shape:
        saved = self.sides[0].source.saved
        if not (saved and self.keeps_its_shape):
            return self.options.shape
        # Scaling a heart's cubes would blunt it, so it is drawn anew.
        had: Shape = saved.options.get("shape", "picture")
        is_drawn_anew = had in ("heart", "circle") and self.is_resized and not self.options.rotate
        return had if is_drawn_anew else "picture"
