"""Flat art on a wall: each ink becomes one sticker colour, and its shapes are kept."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.colours import NAMES
from puzzlebus.messages.mosaic import PictureOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image import adjusting, framing
from puzzlebus_image.art import cube_colours, grid, inks, matching, strokes
from puzzlebus_image.art.cube_colours import PixelArt
from puzzlebus_image.art.grid import SPRITE_PIXELS
from puzzlebus_image.art.inks import Drawing
from puzzlebus_image.framing import Box, Frame
from puzzlebus_image.painting import Painting
from puzzlebus_image.palette import LETTERS, Bytes, Palette, channels, hex_code
from puzzlebus_image.planes import Mask

FLAG_PIXELS = 100 * 100
"""Smaller stripes and crosses are sprites."""
LEAST_OF_A_FLAG = 0.8
"""The share that a crop must keep, across the stripes."""
MEANT = 80
"""How far in RGB a colour that the user names may lie from the ink that they mean."""
TOO_THIN = (
    "The wall is too small for the thinnest strokes, so they were thickened or lost; "
    "more cubes, or a crop, would keep them."
)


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
    """Beyond the stickers of the usual wall, only a busy figure is meant pixel for pixel."""
    labels = drawing.labels
    if labels.size <= 9 * framing.DEFAULT_CUBES:
        return True
    if labels.size > SPRITE_PIXELS:
        return False
    ys, xs = np.nonzero(labels != drawing.ground())
    return len(ys) > 0 and grid.is_busy(labels[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1])


def traced(image: Image.Image, full_width: int, surely_flat: bool = False) -> Art | None:
    """A logo, or a sprite that was smoothed as it was enlarged."""
    drawing = inks.trace(image, surely_flat)
    return drawing and (_roughly_on_a_grid(drawing, full_width) or Art(drawing))


def _roughly_on_a_grid(drawing: Drawing, full_width: int) -> Art | None:
    cells = grid.soft_cells(drawing.labels)
    return None if cells is None else _sprite_of(cells, drawing, full_width)


def _sprite_of(cells: Bytes, drawing: Drawing, full_width: int) -> Art:
    return Art(Drawing(cells, drawing.inks), True, full_width / cells.shape[1])


def frame(drawing: Drawing, options: PictureOptions) -> Frame:
    """A wall of another shape loses only plain ground, or else has a border."""
    cropped, limits = framing.frame(drawing.size, options), framing.chosen_box(options)
    if options.focus:
        x, y = np.mean(options.focus, axis=0)
        return cropped.centred_on(x, y, limits)
    ground = drawing.ground()
    if ground is None:
        return _bordered(drawing, options) if _cuts_a_flag(drawing, cropped, limits) else cropped
    if (drawing.labels == ground).all():
        return cropped
    middle, fits = [], True
    for axis, side in enumerate(drawing.size):
        figure = np.flatnonzero((drawing.labels != ground).any(axis=axis))
        start = max(limits[axis], figure[0] / side)
        end = min(limits[axis + 2], (figure[-1] + 1) / side)
        middle.append((start + end) / 2)
        fits &= end - start <= cropped.span[axis] + 1e-6
    if fits or options.gives("fit"):
        return cropped.centred_on(middle[0], middle[1], limits)
    return _bordered(drawing, options)


def _cuts_a_flag(drawing: Drawing, cropped: Frame, limits: Box) -> bool:
    """Stripes may be shortened. Narrowing the outer ones a little is better than a sliver of border."""
    if not grid.is_flag(drawing.labels):
        return False
    between_rows, between_columns = grid.cuts_in(drawing.labels)
    kept_across, kept_down = np.divide(cropped.span, np.subtract(limits[2:], limits[:2]))
    is_too_narrow = len(between_columns) > 0 and kept_across < LEAST_OF_A_FLAG
    is_too_low = len(between_rows) > 0 and kept_down < LEAST_OF_A_FLAG
    return bool(is_too_narrow or is_too_low)


def _bordered(drawing: Drawing, options: PictureOptions) -> Frame:
    """Unless the user asked for a crop."""
    fit = options.fit if options.gives("fit") else "border"
    return framing.frame(drawing.size, options.model_copy(update={"fit": fit}))


def paint(drawing: Drawing, frame: Frame, palette: Palette, options: PictureOptions) -> Painting:
    adjusted = adjusting.adjust_colours(drawing.inks, options)
    # Among the stickers' own shades, a paint program's blue is the blue sticker, not a rival ink.
    has_stickers = cube_colours.has_stickers(drawing.inks, palette)
    meant = cube_colours.meant(adjusted, palette) if has_stickers else {}
    fixed = meant | _chosen_by_hand(drawing.inks, options.inks)
    lengths = matching.border_lengths(drawing)
    colours = matching.match(drawing._replace(inks=adjusted), lengths, palette, fixed)
    stickers, too_thin = strokes.scale(colours[drawing.labels], frame)
    names = [hex_code(ink) for ink in drawing.inks]
    notes = _clashes(matching.touching(lengths), colours, names, meant)
    if too_thin:
        notes.append(TOO_THIN)
    used = {name: LETTERS[colour] for name, colour in zip(names, colours, strict=True)}
    return Painting(stickers, "exact", "art", inks=used, notes=notes)


def _chosen_by_hand(found: Bytes, wishes: dict[str, str]) -> dict[int, int]:
    """The colour that the user gave to each ink, by their numbers."""
    by_hand = {}
    for name, letter in wishes.items():
        distances = np.linalg.norm(found.astype(int) - channels(name), axis=1)
        if distances.min() > MEANT:
            known = ", ".join(map(hex_code, found))
            raise BadInput(f"inks: the picture has no colour like {name}; it has {known}")
        by_hand[int(distances.argmin())] = LETTERS.index(letter)
    return by_hand


def _clashes(touching: Mask, colours: Bytes, names: list[str], meant: dict[int, int]) -> list[str]:
    def are_one_colour(first: int, second: int) -> bool:
        return first in meant and meant[first] == meant.get(second)

    merged = np.argwhere(np.triu(touching) & (colours[:, None] == colours))
    pairs = [pair for pair in merged if not are_one_colour(*pair)]
    if not pairs:
        return []
    first, second = pairs[0]
    more = f" So it is with {len(pairs) - 1} more." if len(pairs) > 1 else ""
    return [
        f"The inks {names[first]} and {names[second]} touch, but both became "
        f"{NAMES[LETTERS[colours[first]]]}, so the line between them is lost.{more}"
    ]
