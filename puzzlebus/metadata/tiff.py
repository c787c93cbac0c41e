"""TIFF, which is both a format for pictures and the form of the EXIF in all others."""

import struct
from contextlib import suppress
from typing import NamedTuple

from puzzlebus.metadata.steps import MOST_STEPS

SIGNATURES = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
EXIF = b"Exif\0\0"
ORIENTATION = 274

_PIXELS = {273: 279, 324: 325, 513: 514}
"""The tags that say where strips, tiles or an old JPEG begin, each with that of their lengths."""
_NEEDED = {
    *(254, 256, 257, 258, 259, 262, 266, 277, 278, 284, 292, 293, 317, 322, 323),  # Their layout
    *(320, 332, 338, 339, 340, 341, 529, 530, 531, 532, 34675),  # Their colours
    *(347, 512, 515, ORIENTATION, *_PIXELS, *_PIXELS.values()),
}
_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}
"""Of one value, by its type. Those of the other types have one."""
_NUMBERS = {1: "B", 3: "H", 4: "I", 16: "Q"}


class _Entry(NamedTuple):
    written: bytes
    type: int
    values: slice
    """Where they are in the file."""


class _Directory:
    """A file's first, which describes its main picture."""

    def __init__(self, content: bytes) -> None:
        self._content, self._order = content, {b"II": "<", b"MM": ">"}[content[:2]]
        is_big = b"+" in content[2:4]
        self.word = struct.Struct(self._order + ("Q" if is_big else "I"))
        self.count = struct.Struct(self._order + ("Q" if is_big else "H"))
        (self.start,) = self.word.unpack_from(content, self.word.size)
        (entries,) = self.count.unpack_from(content, self.start)
        size, first = 4 + 2 * self.word.size, self.start + self.count.size
        end = min(first + size * min(entries, 2**16), len(content) - size + 1)
        self.entries = dict(self._entry(start, start + size) for start in range(first, end, size))

    def _entry(self, start: int, end: int) -> tuple[int, _Entry]:
        tag, type_ = struct.unpack_from(self._order + "HH", self._content, start)
        (count,) = self.word.unpack_from(self._content, start + 4)
        length, place = count * _BYTES.get(type_, 1), end - self.word.size
        if length > self.word.size:  # Fewer bytes stand in the entry itself.
            (place,) = self.word.unpack_from(self._content, place)
        return tag, _Entry(self._content[start:end], type_, slice(place, place + length))

    def numbers(self, tag: int) -> list[int]:
        entry = self.entries[tag]
        number = struct.Struct(self._order + _NUMBERS[entry.type])
        values = self._content[entry.values]
        if len(values) > MOST_STEPS * number.size:
            raise ValueError("the file has too many pieces")
        return [value for (value,) in number.iter_unpack(values)]


def orientation(exif: bytes) -> int | None:
    with suppress(ValueError, LookupError, OverflowError, struct.error):
        return _Directory(exif.removeprefix(EXIF)).numbers(ORIENTATION)[0]
    return None


def exif_with(orientation: int) -> bytes:
    """One that says nothing else."""
    return struct.pack(">4sIHHHIHHI", b"MM\0*", 8, 1, ORIENTATION, 3, 1, orientation, 0, 0)


def blanked(content: bytes) -> bytes:
    """All but the main picture becomes zeros, so that what stays need not move."""
    directory = _Directory(content)
    entries = {tag: entry for tag, entry in directory.entries.items() if tag in _NEEDED}
    kept = [slice(0, 2 * directory.word.size), *(entry.values for entry in entries.values())]
    for tag in _PIXELS.keys() & entries.keys():
        pieces = zip(directory.numbers(tag), directory.numbers(_PIXELS[tag]), strict=True)
        kept += [slice(start, start + length) for start, length in pieces]
    if sum(part.stop - part.start for part in kept) > 4 * len(content):
        raise ValueError("its pieces overlap")
    blank = bytearray(len(content))
    for part in kept:
        blank[part] = memoryview(content)[part]
    listed = b"".join(entry.written for entry in entries.values())
    room = sum(len(entry.written) for entry in directory.entries.values())
    written = directory.count.pack(len(entries)) + listed.ljust(room + directory.word.size, b"\0")
    blank[directory.start : directory.start + len(written)] = written
    return bytes(blank)
