"""HEIC and AVIF, which are nested boxes. Their orientation is a box of its own, and not EXIF."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzlebus.metadata.steps import bounded

_NEEDED = b"ftyp", b"meta", b"mdat", b"moov"
_REMARKS = b"Exif", b"mime", b"uri "
"""Types of item. XMP is a `mime`."""


class _Box(NamedTuple):
    type: bytes
    type_at: int
    start: int
    """Of its content."""
    end: int


def blanked(content: bytes) -> bytes:
    """Metadata becomes zeros, of a type that readers pass over, so that what stays need not move."""
    file = _File(content)
    for box in file.boxes(0, len(content)):
        if box.type in _NEEDED:
            file.blank_within(box)
        else:
            file.blank_box(box)
    return bytes(file.content)


class _File:
    def __init__(self, content: bytes) -> None:
        self.content, self._place, self._steps = bytearray(content), 0, bounded()
        self._blanked = 0

    def _read(self, size: int) -> int:
        next(self._steps)
        self._place += size
        return int.from_bytes(self.content[self._place - size : self._place])

    def _version_of(self, box: _Box) -> int:
        """Reading then goes on after it."""
        self._place = box.start
        return self._read(4) >> 24

    def boxes(self, start: int, end: int) -> Iterator[_Box]:
        while start + 8 <= end:
            self._place = start
            size, type_ = self._read(4), self._read(4).to_bytes(4)
            size = self._read(8) if size == 1 else size or end - start
            box = _Box(type_, start + 4, self._place, min(end, start + max(8, size)))
            yield box
            start = box.end

    def _blank(self, start: int, end: int) -> None:
        length = max(0, min(end, len(self.content)) - start)
        self._blanked += length
        if self._blanked > 2 * len(self.content):
            raise ValueError("its pieces overlap")
        self.content[start : start + length] = bytes(length)

    def blank_box(self, box: _Box) -> None:
        self._blank(box.start, box.end)
        self.content[box.type_at : box.type_at + 4] = b"free"

    def blank_within(self, box: _Box) -> None:
        if box.type == b"meta":
            self._blank_items({inner.type: inner for inner in self.boxes(box.start + 4, box.end)})
        elif box.type in (b"moov", b"trak"):  # An animation's.
            for inner in self.boxes(box.start, box.end):
                if inner.type == b"udta":
                    self.blank_box(inner)
                elif inner.type == b"meta" or (box.type, inner.type) == (b"moov", b"trak"):
                    self.blank_within(inner)

    def _blank_items(self, boxes: dict[bytes, _Box]) -> None:
        if b"iinf" not in boxes or b"iloc" not in boxes:
            return
        remarks, listing = set(), boxes[b"iinf"]
        first = listing.start + (8 if self._version_of(listing) else 6)
        for entry in self.boxes(first, listing.end):
            item = self._read(4 if self._version_of(entry) > 2 else 2)
            type_ = slice(self._place + 2, self._place + 6)
            if self.content[type_] in _REMARKS:
                self.content[type_] = b"skip"
                remarks.add(item)
        inline = boxes[b"idat"].start if b"idat" in boxes else 0
        for item, start, end in self._extents(boxes[b"iloc"], inline):
            if item in remarks:
                self._blank(start, end)

    def _extents(self, box: _Box, inline: int) -> Iterator[tuple[int, int, int]]:
        """Each piece of each item: its id, and where the piece starts and ends in the file."""
        version = self._version_of(box)
        offset_size, length_size = divmod(self._read(1), 16)
        base_size, index_size = divmod(self._read(1), 16)
        id_size = 4 if version == 2 else 2
        for _ in range(self._read(id_size)):
            item, is_inline = self._read(id_size), version > 0 and self._read(2) & 15 == 1
            self._read(2)  # Which file: always this one.
            base = self._read(base_size) + (inline if is_inline else 0)
            for _ in range(self._read(2)):
                self._read(index_size if version else 0)
                start = base + self._read(offset_size)
                yield item, start, start + self._read(length_size)
