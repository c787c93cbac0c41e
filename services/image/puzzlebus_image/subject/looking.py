"""A look at a part of a picture: all that the two networks make of it. This is the slow step."""

import io
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus.runtime import machine
from puzzlebus_image import framing
from puzzlebus_image.framing import Box
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject import dino, models, probes, sam

WHOLE_PATCHES, CLOSE_PATCHES = 700, 450
LEAST_WHITE = 200
"""A dimmer picture is brightened, up to four times, before it is looked at."""


class Look(NamedTuple):
    box: Box
    reading: probes.Reading
    encoding: sam.Encoding

    @property
    def living(self) -> Floats:
        """Each patch's probability of being part of a person or a pet."""
        return np.maximum(self.reading.person, self.reading.animal)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Look":
        with np.load(io.BytesIO(content)) as arrays:
            box, *planes = arrays.values()
        reading, *encoding = (plane.astype(np.float32) for plane in planes)
        return cls(tuple(box.tolist()), probes.Reading(*reading), sam.Encoding(*encoding))

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        planes = (np.array(each, np.float16) for each in (self.reading, *self.encoding))
        np.savez(file, self.box, *planes)
        return file.getvalue()


def look(picture: Image.Image, box: Box) -> Look:
    width, height = framing.span(box)
    patches = WHOLE_PATCHES if box == framing.WHOLE else CLOSE_PATCHES
    size = dino.size_for((width * picture.width, height * picture.height), patches)
    with ThreadPoolExecutor(machine.threads()) as pool:
        reading = pool.submit(_read, _lit(framing.scaled(picture, box, size)))
        encoding = pool.submit(_encode, _lit(framing.scaled(picture, box, (sam.SIDE, sam.SIDE))))
        return Look(box, reading.result(), encoding.result())


def _lit(picture: Image.Image) -> Image.Image:
    gain = np.clip(LEAST_WHITE / (np.percentile(np.asarray(picture), 99.5) + 1), 1, 4)
    return picture.point(lambda value: min(255, round(value * gain)))


def _read(picture: Image.Image) -> probes.Reading:
    with models.opened(models.DINO) as network:
        return probes.read(dino.describe(network, picture), probes.shipped())


def _encode(picture: Image.Image) -> sam.Encoding:
    with models.opened(models.SAM) as network:
        return sam.encode(network, picture)
