"""The wall as it will look: close up with the cubes' plastic, and from a distance."""

import io

import numpy as np
from PIL import Image, ImageFilter

from puzzlebus.messages.mosaic import SideName
from puzzlebus_image.layout import GAP
from puzzlebus_image.wall import Wall

PLASTIC, BEHIND_THE_WALL = (24, 24, 24), (225, 225, 225)
PIXELS = 4_000_000
"""The size to stay under, as long as a sticker can keep six pixels."""
DISTANT_SIDE = 1200
"""The longer side, which is enough for an e-mail."""


def close_up(wall: Wall, side: SideName) -> Image.Image:
    """A shaped wall's gaps are transparent."""
    stickers = wall.shown(side)
    scale = int(np.clip((PIXELS / stickers.size) ** 0.5, 6, 16))
    pixels = stickers.repeat(scale, axis=0).repeat(scale, axis=1)
    in_gaps = pixels == GAP
    for lines in (pixels, pixels.T):
        # A line of plastic after each sticker, and one more around each cube.
        lines[scale - 1 :: scale] = lines[:: 3 * scale] = GAP + 1
    pixels[in_gaps] = GAP
    image = Image.fromarray(pixels)
    image.putpalette(wall.palette.rgb.tobytes() + bytes(BEHIND_THE_WALL) + bytes(PLASTIC))
    if wall.layout.gaps:
        image.info["transparency"] = GAP
    return image


def distant(wall: Wall, side: SideName) -> Image.Image:
    stickers = wall.shown(side)
    image = Image.fromarray(
        np.vstack([wall.palette.rgb, BEHIND_THE_WALL]).astype(np.uint8)[stickers]
    )
    scale = max(2, -(-DISTANT_SIDE // max(image.size)))
    # Blurring it small, and then enlarging it, looks the same and is many times quicker.
    small = min(scale, 4)
    image = image.resize((image.width * small, image.height * small), Image.Resampling.NEAREST)
    is_a_code = any(note.code == "code-scans" for note in wall.head.coded_notes)
    image = image.filter(ImageFilter.GaussianBlur((0.25 if is_a_code else 0.6) * small))
    return image.resize(
        (stickers.shape[1] * scale, len(stickers) * scale), Image.Resampling.BILINEAR
    )


def render(wall: Wall, name: str) -> bytes:
    is_distant, file = "distant" in name, io.BytesIO()
    image = (distant if is_distant else close_up)(
        wall, "front" if name.startswith("front") else "back"
    )
    image.save(file, "PNG", compress_level=2 if is_distant else 6)  # A blur barely compresses.
    return file.getvalue()
