"""A picture's subject, as framing and painting use it."""

import io
from typing import NamedTuple

import msgpack
import numpy as np
from PIL import Image

from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box
from puzzlebus_image.planes import Mask
from puzzlebus_image.subject.faces import Face

MATTE_PIXELS = 400_000


class Subject(NamedTuple):
    faces: list[Face]
    """The main one first. A thing has none."""
    matte: Image.Image
    """The whole picture, in greys from 0 for background to 255 for subject."""
    added: Box | None = None
    """Around the things that the user has added, which must be on the wall as the faces must."""
    is_clear: bool = True
    """Whether the outline is good enough to cut along."""
    is_certain: bool = True
    """Otherwise it is a thing that may as well be one part of a view."""

    @property
    def mask(self) -> Mask:
        return np.asarray(self.matte) > 127

    @property
    def box(self) -> Box:
        return boxes.box_of(self.mask)

    def holds(self, x: float, y: float) -> bool:
        return bool(planes.at(self.mask, x, y))

    def is_in(self, box: Box) -> bool:
        """Whether that part of the picture shows a face of it, or else a fair part of it."""
        if self.faces:
            return any(
                face.area_in(box) > 0.4 * min(face.size**2, boxes.area(box)) for face in self.faces
            )
        part = boxes.cut_out(self.mask, box)
        return bool(part.mean() > 0.05 or part.sum() > 0.3 * self.mask.sum())


def to_bytes(subject: Subject | None) -> bytes:
    if subject is None:
        return b""
    file = io.BytesIO()
    subject.matte.save(file, "PNG", compress_level=1)
    return msgpack.packb(subject._asdict() | {"matte": file.getvalue()})


def from_bytes(content: bytes) -> Subject | None:
    if not content:
        return None
    data = msgpack.unpackb(content)
    matte = Image.open(io.BytesIO(data.pop("matte")))
    return Subject([Face(*face) for face in data.pop("faces")], matte, **data)
