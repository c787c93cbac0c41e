"""The copy of a wall's picture that is kept beside its mosaic.json, and how it is known again."""

import io

import numpy as np
from PIL import Image

from puzzlebus import metadata
from puzzlebus.metadata.segments import JPEG
from puzzlebus_image.sources.decoding import decode, rasters
from puzzlebus_image.sources.source import Source

FINGERPRINT_SIZE = 8, 8
MOST_DRIFT = 6
"""How far a copy's colours may be from its picture's, of 255."""


def fingerprint(source: Source, rotate: int) -> str | None:
    """The picture's mean colours in a small grid, which a copy at another size or quality keeps.

    One more byte says whether it is pixel art, which a JPEG of it may no longer be.
    """
    if source.saved or source.is_made:
        return None
    small = (source.on_grey or source.image).resize(FINGERPRINT_SIZE, Image.Resampling.BOX)
    return small.rotate(rotate).tobytes().hex() + ("ff" if source.sprite else "00")


def is_same(source: Source, recorded: str | None) -> bool:
    found = fingerprint(source, rotate=0)
    if not (found and recorded and len(found) == len(recorded)):
        return False
    ours, theirs = (np.array(list(bytes.fromhex(each))) for each in (found, recorded))
    return bool(np.abs(ours - theirs).max() <= MOST_DRIFT)


def as_jpeg(source: Source, content: bytes) -> bytes:
    """Upright, in sRGB, and with no metadata. A JPEG that is so already loses no quality."""
    if content.startswith(JPEG):
        bare = metadata.removed(content)
        if not rasters.opened(bare).info.keys() & {"exif", "icc_profile"}:
            return bare
    file = io.BytesIO()
    source.image.save(file, "JPEG", quality=95, subsampling="4:4:4")
    return file.getvalue()


def as_png(source: Source, content: bytes) -> bytes:
    """With the transparency, or the very pixels, that a JPEG cannot hold."""
    image, file = decode(content), io.BytesIO()
    factor = 1 if source.sprite else round(image.width / source.image.width)
    image.reduce(factor).save(file, "PNG", compress_level=3)
    return file.getvalue()
