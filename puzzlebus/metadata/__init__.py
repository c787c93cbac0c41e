"""Removes what a picture file says about its maker, its camera and its place.

Only what shows the picture rightly stays: its orientation and its colour profile. No pixel is
decoded, so this is quick, loses no quality, and is safe for a gateway to do.
"""

import base64
import binascii
import re
import struct
from urllib.parse import unquote_to_bytes

from puzzlebus import pictures
from puzzlebus.metadata import heif, segments, tiff
from puzzlebus.runtime.problems import BadInput, TooLarge

_REMARK = re.compile(
    rb"""(?P<kept><!\[CDATA\[.*?(?:]]>|\Z))
       | <!--.*?(?:-->|\Z)
       | <(?P<name>metadata|title|desc)(?:\s[^<>]*+)?(?<!/)>.*?(?:</(?P=name)\s*>|\Z)
       | \s(?:sodipodi|inkscape):[\w-]++="[^"<]*+"
    """,
    re.DOTALL | re.VERBOSE,
)
_EMBEDDED = re.compile(rb"(?i)(data:[\w/+;=\s-]{0,100}base64,)((?:[\w+/=%\s]|&#\w{1,4};)*+)")


def removed(content: bytes) -> bytes:
    """Any other kind of file comes back as it is."""
    if not pictures.is_markup(content):
        return _of_a_raster(content)
    if len(content) > pictures.MAX_SVG_BYTES:
        raise TooLarge("svg-too-large", megabytes=pictures.MAX_SVG_BYTES // 2**20)
    return _EMBEDDED.sub(_of_an_embedded_file, _REMARK.sub(rb"\g<kept>", content))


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
        raise BadInput("picture-damaged") from None
    return content


def _of_an_embedded_file(found: re.Match[bytes]) -> bytes:
    try:
        embedded = base64.b64decode(unquote_to_bytes(re.sub(rb"&#\w+;", b"", found[2])) + b"==")
    except binascii.Error:
        return found[0]
    bare = removed(embedded)
    return found[0] if bare == embedded else found[1] + base64.b64encode(bare)
