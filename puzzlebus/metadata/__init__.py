"""Removes what a picture file says about its maker, its camera and its place.

Only what shows the picture rightly stays: its orientation and its colour profile. No pixel is
decoded, so this is quick, loses no quality, and is safe for a gateway to do.
"""

import base64
import binascii
import re
import struct

from puzzlebus import pictures
from puzzlebus.metadata import heif, segments, tiff
from puzzlebus.runtime.problems import BadInput, TooLarge

_IN_SVG = re.compile(
    rb"""(?P<kept><!\[CDATA\[.*?(?:]]>|\Z))
       | data:[\w/+-]{0,40};base64,(?P<embedded>(?:[\w+/=\s]|&\#\w{1,4};)*+)
       | <!--.*?(?:-->|\Z)
       | <(?P<name>metadata|title|desc)(?:\s[^<>]*+)?(?<!/)>.*?(?:</(?P=name)\s*>|\Z)
       | \s(?:sodipodi|inkscape):[\w-]++="[^"<]*+"
    """,
    re.DOTALL | re.VERBOSE,
)


def removed(content: bytes) -> bytes:
    """Any other kind of file comes back as it is."""
    if not pictures.is_markup(content):
        return _of_a_raster(content)
    if len(content) > pictures.MAX_SVG_BYTES:
        raise TooLarge(f"the SVG is larger than the limit of {pictures.MAX_SVG_BYTES // 2**20} MB")
    return _IN_SVG.sub(_in_its_place, content)


def _of_a_raster(content: bytes) -> bytes:
    try:
        if content.startswith(segments.JPEG):
            return segments.of_jpeg(content)
        if content.startswith(segments.PNG):
            return segments.of_png(content)
        if content.startswith(b"GIF8"):
            return segments.of_gif(content)
        if (content[:4], content[8:12]) == (b"RIFF", b"WEBP"):
            return segments.of_webp(content)
        if content[4:8] == b"ftyp":
            return heif.blanked(content)
        if content.startswith(tiff.SIGNATURES):
            return tiff.blanked(content)
    except (ValueError, LookupError, OverflowError, struct.error):
        raise BadInput(pictures.DAMAGED) from None
    return content


def _in_its_place(found: re.Match[bytes]) -> bytes:
    """An SVG's remarks go, and the pictures inside it are treated as any other."""
    if found["embedded"] is None:
        return found["kept"] or b""
    try:
        embedded = base64.b64decode(re.sub(rb"&#\w+;", b"", found["embedded"]))
    except binascii.Error:
        return found[0]
    return found[0].removesuffix(found["embedded"]) + base64.b64encode(_of_a_raster(embedded))
