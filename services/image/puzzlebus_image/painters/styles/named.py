"""The styles that a builder can ask for by name."""

import numpy as np
from PIL import Image

from puzzlebus.messages.mosaic_options import PictureOptions
from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.framing.framed import Framed
from puzzlebus_image.painters import adjusting
from puzzlebus_image.painters.painting import Painting
from puzzlebus_image.painters.styles import dithering, tones
from puzzlebus_image.palette import Bytes, Palette, numbers, spell

USUAL_STRENGTH = 0.8


def paint(framed: Framed) -> Painting:
    """A style tunes itself before brightness and contrast apply, or the tuning would undo them."""
    palette, options = framed.side.palette, framed.options
    picture = framed.frame.fit(framed.side.source.image, Image.Resampling.LANCZOS)
    picture = adjusting.sharpen(adjusting.recolour(picture, options), options)
    exposed = adjusting.expose(picture, options)
    if options.style == "exact":
        return Painting(palette.nearest(np.asarray(exposed)), "exact")
    if options.style in ("diffusion", "ordered"):
        strength = USUAL_STRENGTH if options.strength is None else options.strength
        dither = dithering.diffusion if options.style == "diffusion" else dithering.ordered
        stickers = dither(exposed, palette, strength, dithering.grey_range(picture))
        return Painting(stickers, options.style, strength=strength)
    colours, strength = ramp(palette, options), options.strength or 0
    levels = palette.grey[colours]
    if (np.diff(levels) <= 0).any():  # The builder's own order of colours stands for dark to light.
        levels = np.linspace(0, 255, len(colours), dtype=np.float32)
    thresholds = options.thresholds or tones.search(picture, levels)
    stickers = tones.paint(exposed, colours, levels, thresholds, strength)
    return Painting(
        stickers, "tones", strength=strength, ramp=spell(colours), thresholds=thresholds
    )


def ramp(palette: Palette, options: PictureOptions) -> Bytes:
    colours = numbers(options.ramp) if options.ramp else palette.dark_to_light()
    if options.thresholds and len(options.thresholds) != len(colours) - 1:
        raise BadInput(
            "thresholds-count", "thresholds", ramp=spell(colours), count=len(colours) - 1
        )
    return colours
