"""Finds faces, with dlib's HOG detector, whose weights are part of the library."""

import math
import threading
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.messages.mosaic_values import MAX_FOCUS
from puzzlebus_image import framing
from puzzlebus_image.framing import Box
from puzzlebus_image.palette import Floats

SEARCH_PIXELS, WINDOW = 400_000, 80
"""So the detector finds faces down to an eighth of a square picture's side."""
SURE, LIKELY, GUESS = 0.2, -0.5, -math.inf
"""Scores: enough for a face by itself, enough where the user points, and that of no face seen."""

_detecting = threading.Lock()


class Face(NamedTuple):
    """From the brows to the chin, in fractions of the picture's width and height."""

    x: float
    y: float
    width: float
    height: float
    score: float

    @property
    def is_seen(self) -> bool:
        """Otherwise it is only an oval where the subject is thought to be."""
        return self.score > GUESS

    def distance(self, size: tuple[int, int]) -> Floats:
        """From its middle, for each pixel of a picture of this size: 1 on the oval's outline."""
        xs, ys = ((np.arange(n, dtype=np.float32) + 0.5) / n for n in size)
        across, down = 2 * (xs - self.x) / self.width, 2 * (ys - self.y) / self.height
        return np.asarray(np.hypot(across, down[:, None]))

    def within(self, box: Box) -> "Face":
        """In fractions of that part of the picture."""
        across, down = box[2] - box[0], box[3] - box[1]
        x, y = (self.x - box[0]) / across, (self.y - box[1]) / down
        return Face(x, y, self.width / across, self.height / down, self.score)

    def area_in(self, box: Box) -> float:
        across = min(box[2], self.x + self.width / 2) - max(box[0], self.x - self.width / 2)
        down = min(box[3], self.y + self.height / 2) - max(box[1], self.y - self.height / 2)
        return max(0, across) * max(0, down)

    def holds(self, x: float, y: float) -> bool:
        """Whether the point is on the head, which is larger than the face."""
        return abs(x - self.x) < 0.7 * self.width and abs(y - self.y) < 0.8 * self.height


@cache
def detector() -> Any:
    """Loading it takes a quarter of a second."""
    import dlib

    return dlib.get_frontal_face_detector()


def _detect(picture: Image.Image, box: Box) -> list[Face]:
    """Whatever is likely to be a face in that part of the picture, the likeliest first."""
    grey = framing.part(picture.convert("L"), box, SEARCH_PIXELS)
    if min(grey.size) < WINDOW:
        return []
    with _detecting:  # The detector keeps its working state in itself.
        found, scores, _ = detector().run(np.asarray(grey), 0, LIKELY)
    across, down = (box[2] - box[0]) / grey.width, (box[3] - box[1]) / grey.height
    faces: list[Face] = []
    for square, score in zip(found, scores, strict=True):
        x, y = box[0] + across * square.center().x, box[1] + down * square.center().y
        if not any(abs(x - f.x) < f.width / 2 and abs(y - f.y) < f.height / 2 for f in faces):
            faces.append(Face(x, y, across * square.width(), down * square.height(), score))
    return faces


def find(picture: Image.Image, box: Box) -> list[Face]:
    """The sitters in that part of the picture, the largest first. Passers-by are left out."""
    faces = [face for face in _detect(picture, box) if face.score >= SURE]
    faces.sort(key=lambda face: -face.width)
    return [face for face in faces[:MAX_FOCUS] if face.width > 0.4 * faces[0].width]


def at(points: list[tuple[float, float]], picture: Image.Image, box: Box) -> list[Face]:
    """The face that the user means by each point, or else an oval around the point."""
    in_view = _detect(picture, box)
    # An oval that is a circle in pixels.
    side = 0.4 * min(picture.width * (box[2] - box[0]), picture.height * (box[3] - box[1]))
    width, height = side / picture.width, side / picture.height

    def meant(x: float, y: float) -> Face:
        held = [face for face in in_view if face.holds(x, y)]
        if not held:
            left, top = max(0, x - width / 2), max(0, y - height / 2)
            close_up = left, top, min(1, left + width), min(1, top + height)
            held = [f for f in _detect(picture, close_up) if f.holds(x, y) and f.score >= SURE]
        guess = Face(x, y, width, height, GUESS)
        return min(held, key=lambda face: math.dist(face[:2], (x, y)), default=guess)

    return list(dict.fromkeys(meant(x, y) for x, y in points))


def cover(faces: list[Face], size: tuple[int, int]) -> Floats:
    """For each pixel: 1 in a face, falling to 0 around it."""
    covered = np.zeros(size[::-1], np.float32)
    for face in faces:
        covered = np.maximum(covered, np.clip(2.5 - 2 * face.distance(size), 0, 1))
    return covered
