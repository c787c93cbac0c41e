"""A source and its options, into the stickers of a wall."""

import numpy as np
from PIL import Image

from puzzlebus.messages._colours import CLASSIC, NAMES
from puzzlebus.messages._mosaic import MAX_CUBES, PictureOptions, Preview
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_image import framing
from puzzlebus_image.framing import Frame
from puzzlebus_image.likeness import likeness
from puzzlebus_image.palette import LETTERS, Bytes, Palette, channels, spell
from puzzlebus_image.pixel_art import PixelArt
from puzzlebus_image.source import Source
from puzzlebus_image.styles import logo, photo
from puzzlebus_image.styles.photo import Painting


def quantize(source: Source, options: PictureOptions) -> tuple[Bytes, Preview]:
    colours = options.palette or (source.saved.palette if source.saved else CLASSIC)
    palette = Palette(colours, options.without)
    border = int(logo.match(channels(options.background)[None], palette)[0])
    frame, notes = framing.frame(source.size, options), []
    as_drawn = not (photo.is_adjusted(options) or options.ramp or options.thresholds)
    art = source.art if as_drawn and options.style in ("auto", "exact") else None
    if art and not options.cubes:
        if art.is_logo and not source.saved:
            notes.append(
                "This flat picture was scaled, not kept pixel for pixel; set the size to choose."
            )
        else:
            frame, notes = _pixel_for_pixel(art, options, border)
    picture = frame.fit(source.image, Image.Resampling.LANCZOS)
    if art:
        kept = np.asarray(frame.fit(Image.fromarray(art.stickers), Image.Resampling.NEAREST))
        painting = Painting(palette.nearest(palette.rgb)[kept], "exact")
    elif as_drawn and options.style == "auto" and (inks := logo.inks(source.image)) is not None:
        painting = Painting(logo.paint(source.image, frame, inks, palette), "exact")
    else:
        painting = photo.paint(picture, palette, options)
    stickers = _touched_up(frame.border(painting.stickers, border), options)
    return stickers, Preview(
        columns=frame.columns,
        rows=frame.rows,
        width_mm=frame.columns * options.cube_mm,
        height_mm=frame.rows * options.cube_mm,
        palette=palette.colours,
        notes=notes,
        stickers=[spell(row) for row in stickers],
        likeness=round(likeness(picture, painting.stickers, palette), 4),
        style=painting.style,
        strength=painting.strength,
        ramp=painting.ramp,
        thresholds=painting.thresholds,
    )


def _pixel_for_pixel(
    art: PixelArt, options: PictureOptions, border: int
) -> tuple[Frame, list[str]]:
    left, top, across, down = options.crop or (0, 0, 1, 1)
    height, width = (max(1, round(n)) for n in np.multiply(art.stickers.shape, (down, across)))
    columns, rows = -(-width // 3), -(-height // 3)
    if columns * rows > MAX_CUBES:
        raise TooLarge(
            f"a pixel to a sticker, this art needs {columns * rows:,} cubes, "
            f"more than the limit of {MAX_CUBES:,}; give a size with cubes"
        )
    enlarged = f" (it was saved enlarged {art.enlarged} times)" if art.enlarged > 1 else ""
    notes = [f"Pixel art in cube colours: kept as {width}x{height} stickers{enlarged}."]
    if width % 3 or height % 3:
        notes.append(
            f"Its sides are not multiples of 3, so it was padded with {NAMES[LETTERS[border]]} "
            f"to {3 * columns}x{3 * rows}."
        )
    return Frame(columns, rows, (left, top, left + across, top + down), (width, height)), notes


def _touched_up(stickers: Bytes, options: PictureOptions) -> Bytes:
    height, width = stickers.shape
    for column, row, colour in options.edits:
        if not (1 <= column <= width and 1 <= row <= height):
            raise BadInput(f"edits: {column},{row} is outside the wall's {width}x{height} stickers")
        stickers[height - row, column - 1] = LETTERS.index(colour)
    return stickers
