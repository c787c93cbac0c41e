"""The wall as it will look: close up with the cubes' plastic, and from a distance."""

import io

import numpy as np
from PIL import Image, ImageFilter

from puzzlebus_image.palette import Bytes, Palette

PLASTIC = (24, 24, 24)
PIXELS = 4_000_000
"""The size to stay under, as long as a sticker can keep six pixels."""


def render(stickers: Bytes, palette: Palette, distant: bool) -> bytes:
    scale = int(np.clip((PIXELS / stickers.size) ** 0.5, 6, 16))
    if distant:
        size = (stickers.shape[1] * (scale // 3), stickers.shape[0] * (scale // 3))
        image = palette.paint(stickers).resize(size, Image.Resampling.NEAREST)
        image = image.filter(ImageFilter.GaussianBlur(0.8 * (scale // 3)))
    else:
        pixels = stickers.repeat(scale, axis=0).repeat(scale, axis=1)
        for lines in (pixels, pixels.T):
            # A line of plastic after each sticker, and one more around each cube.
            lines[scale - 1 :: scale] = lines[:: 3 * scale] = len(palette.rgb)
        image = Image.fromarray(pixels)
        image.putpalette(palette.rgb.tobytes() + bytes(PLASTIC))
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2 if distant else 6)  # A blur barely compresses.
    return file.getvalue()
