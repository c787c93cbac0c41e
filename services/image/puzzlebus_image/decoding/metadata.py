"""Which way up a picture goes. No other metadata matters, and none may get a picture refused."""

import re
import struct
import zlib
from collections.abc import Iterator

from PIL import ExifTags, Image, PngImagePlugin

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_EXIF = b"Exif\0"


def upright(image: Image.Image) -> Image.Image:
    """Unlike `ImageOps.exif_transpose`, this does not write the EXIF back, which fails on bad tags."""
    try:
        turn = _TO_UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, OSError, struct.error):
        return image
    return image if turn is None else image.transpose(turn)


def removed(content: bytes) -> bytes:
    """The file without the metadata that Pillow can trip over as it opens one."""
    if content.startswith(_PNG):
        return _PNG + b"".join(chunk for chunk in _chunks(content) if _is_worth_keeping(chunk))
    # A JPEG's segment or an AVIF's item is skipped when its type is one that no reader knows.
    return re.sub(rb"Exif(?=\0|Exif)", b"Skip", content, count=1)


def jpeg_exif(content: bytes) -> bytes:
    start = content.find(_EXIF)
    return content[start : start + 2**16]


def _chunks(png: bytes) -> Iterator[bytes]:
    """Each is its length, its name, its data and a checksum."""
    start = len(_PNG)
    while start < len(png) and png[start + 4 : start + 8].isalpha():
        end = start + 12 + int.from_bytes(png[start : start + 4])
        yield png[start:end]
        start = end


def _is_worth_keeping(chunk: bytes) -> bool:
    name, data = chunk[4:8], chunk[8:-4]
    if name not in (b"eXIf", b"iCCP"):
        return name in _PNG_PIXELS
    is_whole = zlib.crc32(name + data) == int.from_bytes(chunk[-4:])
    return is_whole and (name == b"eXIf" or _is_readable_profile(data))


def _is_readable_profile(data: bytes) -> bool:
    inflater = zlib.decompressobj()
    try:
        inflater.decompress(data.partition(b"\0\0")[2], PngImagePlugin.MAX_TEXT_CHUNK)
    except zlib.error:
        return False
    return inflater.eof
