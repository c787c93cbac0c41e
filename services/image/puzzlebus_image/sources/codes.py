"""QR codes: making one, finding one in a picture, and scanning a wall.

A code is a mask of its *modules*, True where they are dark, with no margin.
"""

from typing import TYPE_CHECKING, cast

import numpy as np
from PIL import Image, ImageOps

from puzzlebus_image.planes import Mask

if TYPE_CHECKING:
    from zxingcpp import Barcode

MARGIN = 4
"""The quiet modules that the standard asks for on every side."""
GLIMPSE, LEAST_SIDE = 800, 200
FILLS_THE_PICTURE, PLAIN = 0.4, 12
"""A smaller code counts only if the greys around it vary by no more than this."""


def made_of(content: str | bytes) -> Mask:
    """The smallest, with as much error correction as that has room for."""
    import segno

    is_plain = isinstance(content, bytes) or content.isascii()
    code = segno.make_qr(content, "L", encoding=None if is_plain else "utf-8", eci=not is_plain)
    return np.array(code.matrix, np.bool_)


def _read(grey: Image.Image, may_be_inverted: bool) -> "Barcode | None":
    import zxingcpp

    factor = -(-LEAST_SIDE // min(grey.size))
    if max(grey.size) * factor > 20 * LEAST_SIDE:  # A strip is no code.
        return None
    grey = grey.resize((grey.width * factor, grey.height * factor), Image.Resampling.NEAREST)
    return zxingcpp.read_barcode(
        grey,
        zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2),
        try_invert=may_be_inverted,
    )


def scanned(wall: Image.Image) -> bytes | None:
    """From a pixel for each sticker. The wall may hang on anything, so it brings its own margin."""
    found = _read(ImageOps.expand(wall.convert("L"), 2, "grey"), may_be_inverted=False)
    return found.bytes if found else None


def in_picture(picture: Image.Image) -> Mask | None:
    """If the picture is of a code, and not of something that merely has one on it."""
    grey = picture.convert("L")
    grey.thumbnail((GLIMPSE, GLIMPSE))
    if min(grey.size) < LEAST_SIDE:
        factor = -(-LEAST_SIDE // min(grey.size))
        if max(grey.size) > 4 * min(grey.size):
            return None
        grey = grey.resize((grey.width * factor, grey.height * factor), Image.Resampling.NEAREST)
    if not (found := _read(grey, may_be_inverted=True)):
        return None
    at = found.position
    corners = np.array(
        [(p.x, p.y) for p in (at.top_left, at.bottom_left, at.bottom_right, at.top_right)]
    )
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    is_around = np.ones((grey.height, grey.width), np.bool_)
    is_around[max(0, top - 3) : bottom + 3, max(0, left - 3) : right + 3] = False
    if is_around.mean() > 1 - FILLS_THE_PICTURE and np.asarray(grey)[is_around].std() > PLAIN:
        return None

    side = 17 + 4 * int(cast(dict[str, str], found.extra)["Version"])
    square = grey.transform((3 * side, 3 * side), Image.Transform.QUAD, corners.ravel().tolist())
    greys = np.asarray(square)[1::3, 1::3]
    modules = greys < (np.percentile(greys, 15) + np.percentile(greys, 85)) / 2
    modules = modules == modules[3, 3]  # The middle of a finder is dark.
    is_faithful = scanned(Image.fromarray(~np.pad(modules, MARGIN))) == found.bytes
    return np.asarray(modules) if is_faithful else made_of(found.bytes)
