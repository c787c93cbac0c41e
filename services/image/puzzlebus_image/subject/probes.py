"""Reads from DINOv2's features what each patch shows. `fitting.py` makes the weights.

A patch is compared with a few hundred typical ones, and a logistic regression on those likenesses
says whether it is part of a person, an animal or a person's face. Whatever is like none of them, a
flower say, is then none of these. "Subject" and "animal's face" are instead regressions on the
features themselves, because they must also hold for things and breeds that the fitting never saw.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puzzlebus_image.palette import Floats
from puzzlebus_image.subject.layers import relu, sigmoid

FILE = Path(__file__).with_name("probes.npz")
SOME_ANIMAL = 0.1
"""A rare breed is still this much like an animal, which a bus with a face-like front is not."""


class Probes(NamedTuple):
    """A regression's last row is its constant."""

    typical: Floats
    """[patch, feature], each of length 1."""
    narrow: Floats
    """From likenesses to: person, animal, person's face."""
    broad: Floats
    """From features to: subject, animal's face."""
    place: Floats
    """From features to the last three planes of a `Reading`."""


class Reading(NamedTuple):
    """Planes with a value for each patch. The first five are probabilities."""

    subject: Floats
    person: Floats
    animal: Floats
    person_face: Floats
    animal_face: Floats
    across: Floats
    """In a face: how far right of its middle the patch is, in widths of that face."""
    down: Floats
    log_size: Floats
    """Of that face's width, in patches."""


@cache
def shipped() -> Probes:
    return load(FILE)


def load(file: Path) -> Probes:
    with np.load(file) as arrays:
        return Probes(**{name: array.astype(np.float32) for name, array in arrays.items()})


def unit(features: Floats) -> Floats:
    return np.asarray(features / np.linalg.norm(features, axis=-1, keepdims=True))


def likenesses(features: Floats, typical: Floats) -> Floats:
    return np.square(relu(unit(features) @ typical.T))


def read(features: Floats, probes: Probes) -> Reading:
    def regress(values: Floats, weights: Floats) -> Floats:
        return np.asarray(np.moveaxis(values @ weights[:-1] + weights[-1], -1, 0))

    person, animal, person_face = sigmoid(
        regress(likenesses(features, probes.typical), probes.narrow)
    )
    subject, animal_face = sigmoid(regress(features, probes.broad))
    animal_face *= np.minimum(1, animal / SOME_ANIMAL)
    place = regress(features, probes.place)
    return Reading(subject, person, animal, person_face, animal_face, *place)
