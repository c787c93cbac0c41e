"""The formats that are a row of segments. Each function gives the file with only those it needs.

Whatever follows the picture's end goes too: phones put a second picture there, or a video.
"""

import re
import struct
import zlib
from collections.abc import Iterable
from contextlib import suppress

from puzzlebus.metadata import tiff
from puzzlebus.metadata.steps import bounded

JPEG, PNG = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
PNG_NOTE = "puzzlebus"
"""The keyword of the text in which a stickers.png describes its wall."""

_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")
_JFIF, _EXIF, _PROFILE, _ADOBE, _SCAN, _END = 0xE0, 0xE1, 0xE2, 0xEE, 0xDA, b"\xff\xd9"
_PNG_PIXELS = b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"acTL", b"fcTL", b"fdAT"
_PNG_TEXTS = b"tEXt", b"zTXt", b"iTXt"
_RAW_EXIF = b"Raw profile type exif\0"
"""ImageMagick writes EXIF as a text with this keyword, in hexadecimal."""
_MOST_INFLATED = 2**20
"""Pillow refuses a whole PNG for a larger profile or text."""
_WEBP_PIXELS = b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP"
_HAS_EXIF, _HAS_XMP = 0x08, 0x04


def _exif_for(remarks: Iterable[bytes]) -> bytes:
    """Only the orientation that any EXIF or XMP among them gives. Empty for an upright picture."""
    in_exif = in_xmp = None
    for remark in remarks:
        in_exif = in_exif or tiff.orientation(remark)
        if found := re.search(rb'tiff:Orientation(?:="|>)(\d)', remark):
            in_xmp = int(found[1])
    orientation = in_exif or in_xmp or 1
    return tiff.exif_with(orientation) if 2 <= orientation <= 8 else b""


def of_jpeg(content: bytes) -> bytes:
    def segment(kind: int, data: bytes) -> bytes:
        return struct.pack(">BBH", 0xFF, kind, len(data) + 2) + data

    kept, remarks, end, pixels = [], [], 2, memoryview(b"")
    for _ in bounded():
        if not (marker := _MARKER.search(content, end)):
            break
        start, kind = marker.start(), marker[0][1]
        end = start + 2 + max(2, int.from_bytes(content[start + 2 : start + 4]))
        data = content[start + 4 : end]
        if kind == _SCAN:
            last = content.find(_END, end)
            pixels = memoryview(content)[start : last + 2 if last > 0 else None]
            break
        if kind == _JFIF and data.startswith(b"JFIF\0"):
            kept.append(segment(kind, data[:12] + b"\0\0"))  # With no thumbnail.
        elif kind < _JFIF or kind == _ADOBE or (kind, data[:11]) == (_PROFILE, b"ICC_PROFILE"):
            kept.append(content[start:end])
        elif kind == _EXIF:
            remarks.append(data)
    if exif := _exif_for(remarks):
        kept.append(segment(_EXIF, tiff.EXIF + exif))
    return b"".join([content[:2], *kept, pixels]) if pixels else JPEG


def of_png(content: bytes) -> bytes:
    kept, remarks, start = list[bytes | memoryview](), [], len(PNG)
    for _ in bounded():
        end = start + 12 + int.from_bytes(content[start : start + 4])
        chunk, name = memoryview(content)[start:end], content[start + 4 : start + 8]
        if name in _PNG_PIXELS:
            kept.append(chunk)
        elif zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:]):  # Damaged metadata is ignored.
            data = bytes(chunk[8:-4])
            if _is_profile_or_note(name, data):
                kept.append(chunk)
            elif name == b"eXIf" or name in _PNG_TEXTS:
                remarks.append(_raw_exif(name, data) if data.startswith(_RAW_EXIF) else data)
        if name == b"IEND" or not name.isalpha():
            break
        start = end
    if exif := _exif_for(remarks):
        named = b"eXIf" + exif
        kept.insert(1, len(exif).to_bytes(4) + named + zlib.crc32(named).to_bytes(4))
    return b"".join([PNG, *kept])


def _inflated(data: bytes) -> bytes | None:
    """What follows a keyword, unless that is damaged or too large."""
    inflater = zlib.decompressobj()
    with suppress(zlib.error):
        inflated = inflater.decompress(data.partition(b"\0\0")[2], _MOST_INFLATED)
        return inflated if inflater.eof else None
    return None


def _is_profile_or_note(name: bytes, data: bytes) -> bool:
    is_note = name in _PNG_TEXTS and data.startswith(f"{PNG_NOTE}\0".encode())
    if name in (b"iCCP", b"zTXt"):
        return (is_note or name == b"iCCP") and _inflated(data) is not None
    return is_note


def _raw_exif(name: bytes, data: bytes) -> bytes:
    text = _inflated(data) if name == b"zTXt" else data
    with suppress(ValueError):
        return bytes.fromhex((text or b"").split(b"\n", 3)[-1].decode())
    return b""


def of_webp(content: bytes) -> bytes:
    kept, remarks, start = list[bytes](), [], 12
    for _ in bounded():
        if start >= len(content):
            break
        length = int.from_bytes(content[start + 4 : start + 8], "little")
        end, name = start + 8 + length + length % 2, content[start : start + 4]
        if name in _WEBP_PIXELS:
            kept.append(content[start:end])
        elif name in (b"EXIF", b"XMP "):
            remarks.append(content[start + 8 : end])
        start = end
    if kept[0].startswith(b"VP8X"):  # Its first byte says which other chunks there are.
        flags = kept[0][8] & ~(_HAS_EXIF | _HAS_XMP)
        if exif := _exif_for(remarks):
            flags |= _HAS_EXIF
            kept.append(b"EXIF" + len(exif).to_bytes(4, "little") + exif)
        kept[0] = kept[0][:8] + bytes([flags]) + kept[0][9:]
    return b"".join([b"RIFF", (4 + sum(map(len, kept))).to_bytes(4, "little"), b"WEBP", *kept])


def of_gif(content: bytes) -> bytes:
    def after_colours(place: int, flags: int) -> int:
        return place + (6 << (flags & 7) if flags & 0x80 else 0)

    start, steps = after_colours(13, content[10]), bounded()
    kept = [content[:start]]
    while (kind := content[start : start + 1]) not in (b"", b";"):
        next(steps)
        if kind not in b",!":  # Readers pass over a stray byte.
            start += 1
            continue
        is_frame, is_control = kind == b",", content[start : start + 2] == b"!\xf9"
        end = after_colours(start + 10, content[start + 9]) + 1 if is_frame else start + 2
        while end < len(content) and content[end]:
            next(steps)
            end += content[end] + 1
        if is_frame or is_control:
            kept.append(content[start : end + 1])
        start = end + 1
    return b"".join([*kept, kind])
