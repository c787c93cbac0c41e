"""Decides whether a picture is flat art: a logo, a flag, or a sprite of pixel art."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus_image.layout import DEFAULT_CUBES
from puzzlebus_image.palette import Bytes
from puzzlebus_image.sources.art import grid, inks, tiles
from puzzlebus_image.sources.art.cube_colours import PixelArt
from puzzlebus_image.sources.art.grid import SPRITE_PIXELS
from puzzlebus_image.sources.art.inks import Drawing

FLAG_PIXELS = 100 * 100
"""Smaller stripes and crosses are sprites."""


TILES_SIDE = 640


class Art(NamedTuple):
    drawing: Drawing
    is_sprite: bool = False
    enlarged: float = 1


def sprite(image: Image.Image, in_cube_colours: PixelArt | None) -> Art | None:
    """Pixel art with crisp edges, from the picture at its full size."""
    art = _on_a_grid(image, in_cube_colours)
    is_large = image.width * image.height > FLAG_PIXELS
    return None if art and is_large and grid.is_flag(art.drawing.labels) else art


def _on_a_grid(image: Image.Image, in_cube_colours: PixelArt | None) -> Art | None:
    drawing = inks.exactly(image)
    if drawing and (cells := grid.crisp_cells(drawing.labels, len(drawing.inks))) is not None:
        return _sprite_of(cells, drawing, image.width)
    if in_cube_colours and not in_cube_colours.is_logo:
        return _sprite_in_cube_colours(image, in_cube_colours, drawing)
    return Art(drawing, is_sprite=True) if drawing and _is_sprite_sized(drawing) else None


def _sprite_in_cube_colours(
    image: Image.Image, art: PixelArt, drawing: Drawing | None
) -> Art | None:
    # A brush does not keep to the grid of a picture that was enlarged to be edited.
    may_be_enlarged = drawing and not _is_sprite_sized(drawing)
    if drawing and may_be_enlarged and (enlarged := _roughly_on_a_grid(drawing, image.width)):
        return enlarged
    stickers, factor = art
    used, labels = np.unique(stickers, return_inverse=True)
    # A few more inks than cube colours are drawn on purpose, and many more are noise.
    if drawing and len(used) < len(drawing.inks) <= inks.LOGO_INKS:
        return None if may_be_enlarged and factor > 1 else Art(drawing, is_sprite=True)
    firsts = [np.unravel_index(np.argmax(stickers == colour), stickers.shape) for colour in used]
    colours = [image.getpixel((factor * int(x), factor * int(y))) for y, x in firsts]
    return Art(Drawing(labels.astype(np.uint8), np.array(colours, np.uint8)), True, factor)


def _is_sprite_sized(drawing: Drawing) -> bool:
    """A picture with more pixels than the usual wall has stickers is a sprite only if it is detailed."""
    labels = drawing.labels
    if labels.size <= 9 * DEFAULT_CUBES:
        return True
    if labels.size > SPRITE_PIXELS:
        return False
    ys, xs = np.nonzero(labels != drawing.ground())
    return len(ys) > 0 and grid.is_busy(labels[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1])


def traced(image: Image.Image, full_width: int, surely_flat: bool = False) -> Art | None:
    """A logo, or a sprite that was smoothed as it was enlarged."""
    drawing = inks.trace(image, surely_flat)
    if drawing and (on_a_grid := _roughly_on_a_grid(drawing, full_width)):
        return on_a_grid
    return _of_shaded_tiles(image, full_width) or (drawing and Art(drawing))


def _of_shaded_tiles(image: Image.Image, full_width: int) -> Art | None:
    small = image.reduce(-(-max(image.size) // TILES_SIDE))
    cells = tiles.colours(np.asarray(small))
    drawing = None if cells is None else inks.without_shades(cells)
    return drawing and _sprite_of(drawing.labels, drawing, full_width)


def _roughly_on_a_grid(drawing: Drawing, full_width: int) -> Art | None:
    cells = grid.soft_cells(drawing.labels)
    return None if cells is None else _sprite_of(cells, drawing, full_width)


def _sprite_of(cells: Bytes, drawing: Drawing, full_width: int) -> Art:
    return Art(Drawing(cells, drawing.inks), True, full_width / cells.shape[1])
