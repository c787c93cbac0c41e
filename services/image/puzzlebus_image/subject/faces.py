"""Faces, of people and of animals. Each patch of one votes for where its middle is."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box, Point
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject.probes import Reading

VOTER = 0.25
"""The least probability of a patch that votes."""
GUESS = 0.0
"""The score of an oval that only stands for the subject, where no face was seen."""
FILLED = 0.7
"""The share of a face's square that its patches usually fill."""


class Face(NamedTuple):
    """From the brows to the chin, in fractions of the picture's width and height."""

    x: float
    y: float
    width: float
    height: float
    score: float
    is_animal: bool = False
    is_checked: bool = False
    """It was faint at first, and a closer look has found it to be a subject's."""

    @property
    def is_seen(self) -> bool:
        return self.score > GUESS

    @property
    def is_person(self) -> bool:
        return self.is_seen and not self.is_animal

    @property
    def size(self) -> float:
        return math.sqrt(self.width * self.height)

    @property
    def box(self) -> Box:
        return self.reach(0.5, 0.5, 0.5)

    def reach(self, side: float, above: float, below: float) -> Box:
        """A box that goes so many of its own widths and heights from its middle."""
        left, right = self.x - side * self.width, self.x + side * self.width
        return left, self.y - above * self.height, right, self.y + below * self.height

    def enlarged(self, times: float) -> "Face":
        return self._replace(width=times * self.width, height=times * self.height)

    def distance(self, size: tuple[int, int]) -> Floats:
        """From its middle, for each pixel of a picture of this size: 1 on the oval's outline."""
        xs, ys = ((np.arange(n, dtype=np.float32) + 0.5) / n for n in size)
        across, down = 2 * (xs - self.x) / self.width, 2 * (ys - self.y) / self.height
        return np.asarray(np.hypot(across, down[:, None]))

    def within(self, box: Box) -> "Face":
        """In fractions of that part of the picture."""
        (x, y), (across, down) = boxes.point_within(box, self.x, self.y), boxes.span(box)
        return self._replace(x=x, y=y, width=self.width / across, height=self.height / down)

    def out_of(self, box: Box) -> "Face":
        """The reverse of `within`."""
        across, down = boxes.span(box)
        x, y = box[0] + across * self.x, box[1] + down * self.y
        return self._replace(x=x, y=y, width=self.width * across, height=self.height * down)

    def area_in(self, box: Box) -> float:
        return boxes.area(boxes.overlap(self.box, box))

    def holds(self, x: float, y: float) -> bool:
        """Whether the point is on the head, which is larger than the face."""
        return abs(x - self.x) < 0.7 * self.width and abs(y - self.y) < 0.8 * self.height


def guess(point: Point, size: tuple[int, int], box: Box) -> Face:
    """A circle about a point at which no face was seen, in a box of a picture of that size."""
    across, down = boxes.span(box)
    side = 0.4 * min(size[0] * across, size[1] * down)
    return Face(*point, side / size[0], side / size[1], GUESS)


def find(reading: Reading) -> list[Face]:
    """The likeliest first."""
    found = [
        *_elected(reading, reading.person_face, is_animal=False),
        *_elected(reading, reading.animal_face, is_animal=True),
    ]
    faces: list[Face] = []
    for face in sorted(found, key=lambda face: -face.score):
        if not any(other.area_in(face.box) > 0.4 * face.size**2 for other in faces):
            faces.append(face)
    return faces


def _elected(reading: Reading, chances: Floats, is_animal: bool) -> Iterator[Face]:
    rows, columns = chances.shape
    voters = chances > VOTER
    places = np.argwhere(voters)[:, ::-1] + 0.5
    weights, log_sizes = chances[voters], reading.log_size[voters]
    offsets = np.column_stack([reading.across[voters], reading.down[voters]])
    centrality = weights - 0.5 * np.linalg.norm(offsets, axis=1)
    left = np.ones(len(places), np.bool_)
    while left.any():
        first = np.where(left, centrality, -np.inf).argmax()
        size = math.exp(log_sizes[first])
        middle = places[first] - size * offsets[first]
        for _ in range(5):
            votes = places - size * offsets
            agree = left & (np.linalg.norm(votes - middle, axis=1) < max(0.5 * size, 1.1))
            agree[first] = True
            middle = np.average(votes[agree], axis=0, weights=weights[agree])
            told = math.exp(np.average(log_sizes[agree], weights=weights[agree]))
            counted = math.sqrt(weights[agree].sum() / FILLED)
            # A small face is best measured by what its patches say, and a large one by their number.
            by_number = float(np.interp(told, (3, 8), (0.5, 0.9)))
            size = told ** (1 - by_number) * counted**by_number
        left &= ~agree & (np.linalg.norm(places - middle, axis=1) > 0.6 * size)
        # A few stray patches that claim a large face are not one.
        score = weights[agree].max() * min(1, 1.6 * counted / told)
        x, y = (middle / (columns, rows)).tolist()
        yield Face(x, y, size / columns, size / rows, float(score), is_animal)


def from_nearest(faces: Sequence[Face], size: tuple[int, int]) -> Floats:
    """As `Face.distance`, to whichever is nearest."""
    distance = np.full(size[::-1], np.inf, np.float32)
    for face in faces:
        distance = np.minimum(distance, face.distance(size))
    return distance


def cover(faces: Sequence[Face], size: tuple[int, int]) -> Floats:
    """For each pixel: 1 in a face, falling to 0 around it."""
    return np.asarray(np.clip(2.5 - 2 * from_nearest(faces, size), 0, 1))
