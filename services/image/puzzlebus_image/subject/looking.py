"""A look at a part of a picture: all that the two networks make of it. This is the slow step."""

import io
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.runtime import machine
from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box, Point
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject import dino, models, probes, sam

WHOLE_PATCHES, CLOSE_PATCHES = 700, 450
ALIKE, SPREADINGS = 0.42, 4
LEAST_WHITE = 200
"""A dimmer picture is brightened, up to four times, before it is looked at."""


class Look(NamedTuple):
    box: Box
    features: Floats
    """DINOv2's, from which the probes have taken their `reading`."""
    reading: probes.Reading
    encoding: sam.Encoding

    @property
    def living(self) -> Floats:
        """Each patch's probability of being part of a person or a pet."""
        return np.maximum(self.reading.person, self.reading.animal)

    def likeness_to(self, point: Point) -> Floats:
        """For each patch, from 0 to 1: whether it is part of the thing at a point of this look.

        It spreads from the point to the patches that are like those it has, and joined to them.
        """
        features = probes.unit(self.features - 0.5 * self.features.mean(axis=(0, 1)))
        start = np.zeros(features.shape[:2], np.bool_)
        start[planes.place_of(start, *point)] = True
        part = start
        for _ in range(SPREADINGS):
            likeness = features @ probes.unit(features[part].mean(axis=0))
            (part,) = (p for p in planes.pieces(start | (likeness > ALIKE)) if (p & start).any())
        return np.asarray(
            np.where(planes.grown(part), 0.5 + 2 * (likeness - ALIKE), 0).clip(0, 1), np.float32
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> "Look":
        with np.load(io.BytesIO(content)) as arrays:
            box, *planes = arrays.values()
        features, reading, *encoding = (plane.astype(np.float32) for plane in planes)
        return cls(tuple(box.tolist()), features, probes.Reading(*reading), sam.Encoding(*encoding))

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        planes = (
            np.array(each, np.float16) for each in (self.features, self.reading, *self.encoding)
        )
        np.savez(file, self.box, *planes)
        return file.getvalue()


def look(picture: Image.Image, box: Box) -> Look:
    width, height = boxes.span(box)
    patches = WHOLE_PATCHES if box == boxes.WHOLE else CLOSE_PATCHES
    size = dino.size_for((width * picture.width, height * picture.height), patches)
    with ThreadPoolExecutor(machine.threads()) as pool:
        describing = pool.submit(_describe, picture, box, size)
        encoding = pool.submit(_encode, picture, box)
        features = describing.result()
        return Look(box, features, probes.read(features, probes.shipped()), encoding.result())


def _lit(whole: Image.Image, box: Box, size: tuple[int, int]) -> Image.Image:
    picture = boxes.scaled(whole, box, size)
    gain = np.clip(LEAST_WHITE / (np.percentile(np.asarray(picture), 99.5) + 1), 1, 4)
    return picture.point(lambda value: min(255, round(value * gain)))


def _describe(picture: Image.Image, box: Box, size: tuple[int, int]) -> Floats:
    with models.opened(models.DINO) as network:
        return dino.describe(network, _lit(picture, box, size))


def _encode(picture: Image.Image, box: Box) -> sam.Encoding:
    with models.opened(models.SAM) as network:
        return sam.encode(network, _lit(picture, box, (sam.SIDE, sam.SIDE)))
