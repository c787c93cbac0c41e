"""Fits `probes.npz`: python -m puzzlebus_image.subject.fitting SNAPSHOTS OUT.npz

SNAPSHOTS is a folder of photographs, each `KIND-NN.jpg`, most with a `KIND-NN.mask.png` of the
subject, and a `snapshots.json` with the box of each of the subject's `heads`. The shipped weights
were fitted to 36 photographs of COCO 2017 and their outlines (COCO Consortium, CC BY 4.0). The
boxes are model-labelled.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from puzzlebus_image import planes
from puzzlebus_image.palette import Floats
from puzzlebus_image.planes import Mask
from puzzlebus_image.subject import dino, models, probes
from puzzlebus_image.subject.layers import sigmoid
from puzzlebus_image.subject.probes import Probes

PARTLY_LABELLED = {"person-07", "person-11", "thing-03", "thing-07"}
"""These show an animal whose head has no box, so they would teach that it is none."""
NEWTON_STEPS = 10


class Snapshot(NamedTuple):
    name: str
    picture: Image.Image
    mask: Image.Image | None
    heads: Floats
    """[head]: left, top, right and bottom, in pixels."""


class Patches(NamedTuple):
    """Each has a row for every patch."""

    features: Floats
    name: np.ndarray
    subject: Floats
    """The share of the patch that is subject, or NaN where there is no mask."""
    filled: Floats
    """The same of its whole view."""
    place: Floats
    """In the nearest face, as the last three planes of a `Reading`."""

    def where(self, chosen: Mask) -> "Patches":
        return Patches(*(column[chosen] for column in self))

    def are_of(self, kind: str) -> Mask:
        return np.strings.startswith(self.name, kind)


def snapshots(folder: Path) -> Iterator[Snapshot]:
    for name, facts in json.loads((folder / "snapshots.json").read_text()).items():
        picture, mask_file = Image.open(folder / f"{name}.jpg"), folder / f"{name}.mask.png"
        mask = Image.open(mask_file).convert("L") if mask_file.exists() else None
        heads = np.reshape(facts["heads"], (-1, 4)) * (picture.size * 2)
        yield Snapshot(name, picture.convert("RGB"), mask, heads.astype(np.float32))


def patches_of(folder: Path) -> Patches:
    random, found = np.random.default_rng(0), []
    with models.opened(models.DINO) as network:
        for snapshot in snapshots(folder):
            for number, (box, count) in enumerate(_views(snapshot, random)):
                view = _cropped(snapshot, box, mirrored=number % 2 == 1)
                picture = view.picture.resize(dino.size_for(view.picture.size, count))
                if number and random.random() < 0.15:
                    picture = picture.convert("L").convert("RGB")
                found.append(_labelled(dino.describe(network, picture), view))
    return Patches(*map(np.concatenate, zip(*found, strict=True)))


def _views(snapshot: Snapshot, random: np.random.Generator) -> Iterator[tuple[Floats, int]]:
    """Boxes, each with a number of patches: the whole picture at three sizes, and close-ups."""
    whole = np.array([0, 0, *snapshot.picture.size], np.float32)

    def around(box: Floats, times: float) -> Floats:
        size = (box[2:] - box[:2]) * times * random.uniform(0.85, 1.2, 2)
        middle = (box[:2] + box[2:]) / 2 + size * random.uniform(-0.15, 0.15, 2)
        corners = np.clip([middle - size / 2, middle + size / 2], 0, whole[2:])
        return np.ravel(corners)

    for count in (700, 330, 150):
        yield whole, count
    if snapshot.mask:
        yield around(np.array(snapshot.mask.getbbox()), 1.3), 450
    for times in (1.9, 3, 4.5, 6):
        if len(snapshot.heads):
            yield around(random.choice(snapshot.heads), times), 450
        else:
            corner = random.uniform(0, 0.5, 2) * whole[2:]
            yield np.array([*corner, *(corner + whole[2:] / 2)]), 330


def _cropped(snapshot: Snapshot, box: Floats, mirrored: bool) -> Snapshot:
    left, top, right, bottom = (round(side) for side in box)

    def cut(image: Image.Image) -> Image.Image:
        part = image.crop((left, top, right, bottom))
        return ImageOps.mirror(part) if mirrored else part

    heads = snapshot.heads - (left, top, left, top)
    if mirrored:
        heads[:, [0, 2]] = right - left - heads[:, [2, 0]]
    return Snapshot(
        snapshot.name, cut(snapshot.picture), snapshot.mask and cut(snapshot.mask), heads
    )


def _labelled(features: Floats, view: Snapshot) -> Patches:
    rows, columns = features.shape[:2]
    subject = np.full(rows * columns, np.nan, np.float32)
    if view.mask:
        subject = planes.grey(view.mask.resize((columns, rows), Image.Resampling.BOX)).ravel() / 255
    middles = np.indices((rows, columns))[::-1].reshape(2, -1).T + 0.5
    place = np.full((rows * columns, 3), (9, 9, 0), np.float32)
    for head in view.heads / (view.picture.size * 2) * (columns, rows, columns, rows):
        size = np.sqrt(np.prod(head[2:] - head[:2]))
        offsets = (middles - (head[:2] + head[2:]) / 2) / size
        nearer = _length(offsets) < _length(place)
        place[nearer, :2], place[nearer, 2] = offsets[nearer], np.log(size)
    names, filled = np.full(len(place), view.name), np.full_like(subject, subject.mean())
    return Patches(features.reshape(rows * columns, -1), names, subject, filled, place)


def _length(offsets: Floats) -> Floats:
    return np.hypot(offsets[:, 0], offsets[:, 1])


def fit(patches: Patches) -> Probes:
    masked = patches.where(~np.isnan(patches.subject))
    # There are few things among the people and pets, and small subjects have few patches.
    weights = np.where(masked.are_of("thing"), 3, 1) * np.clip(0.15 / (masked.filled + 1e-3), 1, 4)
    weights[masked.subject <= 0.5] = 1
    subject = _logistic(masked.features, masked.subject, weights, stiffness=0.1)
    labelled = patches.where(~np.isin(patches.name, list(PARTLY_LABELLED)))
    typical, narrow, animal_face = _fit_kinds(labelled)
    return Probes(typical, narrow, np.column_stack([subject, animal_face]), _fit_place(patches))


def _fit_kinds(patches: Patches) -> tuple[Floats, Floats, Floats]:
    """The typical patches, the narrow regressions, and that for an animal's face."""
    from_face, size = _length(patches.place), np.exp(patches.place[:, 2])
    in_face, in_subject = from_face < np.maximum(0.45, 0.6 / size), patches.subject > 0.5
    of_pets = patches.are_of("pet")
    of_people = ~of_pets & ~patches.are_of("thing")
    sorts = [
        in_face & of_pets,
        in_face & of_people,
        in_face & of_people & (size < 5),
        ~in_face & (from_face < 1.2),
        ~in_face & in_subject & of_pets,
        ~in_face & in_subject & of_people,
        ~in_face & (patches.subject < 0.5),
    ]
    counts = 32, 32, 32, 48, 32, 48, 96
    typical = np.vstack(
        [_typical(patches.features[s], n) for s, n in zip(sorts, counts, strict=True)]
    )
    likenesses = probes.likenesses(patches.features, typical)

    body_weights, share = ~np.isnan(patches.subject), np.nan_to_num(patches.subject)
    # A small face has few patches, and counts as much as a large one. Its rim may be either.
    face_weights = np.select(
        [in_face, from_face < 0.65, from_face < 1.5], [np.clip(40 / size**2, 0.5, 8), 0, 1], 1 / 3
    )
    labels = [(share * kind, body_weights) for kind in (of_people, of_pets)]
    labels.append(((in_face & of_people).astype(np.float32), face_weights))
    narrow = [_logistic(likenesses, wanted, weights, stiffness=1e-4) for wanted, weights in labels]
    animal_face = _logistic(patches.features, in_face & of_pets, face_weights, stiffness=0.05)
    return typical, np.column_stack(narrow), animal_face


def _fit_place(patches: Patches) -> Floats:
    """Ridge regression, on the patches of faces alone."""
    size = np.exp(patches.place[:, 2])
    near = _length(patches.place) < np.maximum(0.6, 0.8 / size)
    values, weights = _with_constant(patches.features[near]), np.clip(40 / size[near] ** 2, 0.3, 8)
    weighted = values.T * weights / weights.sum()
    stiffness = np.diag([0.5] * patches.features.shape[1] + [0])
    return np.linalg.solve(weighted @ values + stiffness, weighted @ patches.place[near])


def _typical(features: Floats, count: int) -> Floats:
    """k-means, by the angle between features."""
    sample = probes.unit(np.random.default_rng(0).permutation(features)[:12_000])
    means = sample[:count]
    for _ in range(6):
        members = np.eye(count, dtype=np.float32)[(sample @ means.T).argmax(axis=1)]
        means = probes.unit(members.T @ sample + 1e-3 * means)
    return means


def _with_constant(values: Floats) -> Floats:
    return np.column_stack([values, np.ones(len(values), np.float32)])


def _logistic(values: Floats, wanted: np.ndarray, weights: np.ndarray, stiffness: float) -> Floats:
    """By Newton's method. `stiffness` is the penalty on large coefficients."""
    values, weights = _with_constant(values), (weights / weights.sum()).astype(np.float32)
    fitted = np.zeros(values.shape[1], np.float32)
    for _ in range(NEWTON_STEPS):
        given = sigmoid(values @ fitted)
        scaled = values * np.sqrt(weights * given * (1 - given))[:, None]
        slope = values.T @ (weights * (given - wanted)) + stiffness * fitted
        fitted -= np.linalg.solve(scaled.T @ scaled + stiffness * np.eye(len(fitted)), slope)
    return fitted


def main(arguments: Sequence[str]) -> None:
    folder, out = map(Path, arguments)
    fitted = fit(patches_of(folder))
    np.savez(out, **{name: array.astype(np.float16) for name, array in fitted._asdict().items()})


if __name__ == "__main__":
    main(sys.argv[1:])
