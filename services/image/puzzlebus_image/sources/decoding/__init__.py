"""A picture file, as people really have them, into upright 8-bit sRGB pixels."""

from typing import Literal

from PIL import Image

from puzzlebus import metadata, pictures
from puzzlebus.metadata import segments
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_image.sources.decoding import confined, rasters

MOST_SCANS = 100
"""A progressive JPEG has about ten, and each is a pass over all of its pixels."""

Kind = Literal["plain", "svg", "other"]


def kind(content: bytes) -> Kind:
    """A plain file's time and memory follow from its pixels, which have a limit. Any other can ask
    for more than its size shows."""
    if pictures.is_markup(content):
        return "svg"
    if content.startswith(segments.JPEG):
        return "plain" if content.count(b"\xff\xda") <= MOST_SCANS else "other"
    if content.startswith(segments.PNG):
        return "other" if b"acTL" in content.partition(b"IDAT")[0] else "plain"
    return "other" if rasters.SIGNATURE.match(content) else "plain"


def decode(content: bytes, enough: int | None = None) -> Image.Image:
    """The picture in mode RGB, or RGBA if it has transparency.

    A JPEG is read faster, at a smaller size, if its longer side stays `enough`.
    """
    if not content:
        raise BadInput("picture-empty")
    if len(content) > pictures.MAX_PICTURE_BYTES:
        raise TooLarge("picture-too-large")
    content = metadata.removed(content)  # As a gateway does, so that both give the same wall.
    return rasters.read(content, enough) if kind(content) == "plain" else confined.read(content)
