"""Measures of how a wall looks. They share no code with the image service.

Each takes the picture, shrunk to a pixel a sticker, and the wall painted in the classic colours.
"""

from itertools import product

import numpy as np
from PIL import Image

from tests.walls import CLASSIC, LETTERS

Box = tuple[float, float, float, float]


def painted(rows: list[str]) -> Image.Image:
    return Image.fromarray(CLASSIC[[[LETTERS.index(letter) for letter in row] for row in rows]])


def shrunk(picture: Image.Image, wall: Image.Image) -> Image.Image:
    return picture.convert("RGB").resize(wall.size, Image.Resampling.LANCZOS)


def presets(picture: Image.Image) -> list[Image.Image]:
    """The walls of Bestsiteever Mosaic's six tone presets."""
    tone, ramp = np.asarray(picture).mean(axis=-1), CLASSIC[[LETTERS.index(c) for c in "BROYW"]]
    return [
        Image.fromarray(ramp[np.digitize(tone, place * (255 - span) + np.linspace(0, span, 4))])
        for span, place in product((0.35 * 255, 0.45 * 255), (0.55, 0.65, 0.75))
    ]


def _blurred(plane: np.ndarray, sigma: float) -> np.ndarray:
    reach = round(4 * sigma)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    plane = np.pad(plane.astype(float), reach, "symmetric")
    for axis in (0, 1):
        plane = np.apply_along_axis(np.convolve, axis, plane, bell / bell.sum(), "valid")
    return plane


def _grey(image: Image.Image) -> np.ndarray:
    return np.asarray(image.convert("L"))


def _band(image: Image.Image) -> np.ndarray:
    return _blurred(_grey(image), 0.6) - _blurred(_grey(image), 2.5)


def _inside(plane: np.ndarray, box: Box) -> np.ndarray:
    left, top, right, bottom = np.round(np.multiply(box, plane.shape[::-1] * 2)).astype(int)
    return plane[max(top, 0) : bottom, max(left, 0) : right]


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    if min(first.std(), second.std()) < 1e-6:
        return 0.0
    return float(np.corrcoef(first.ravel(), second.ravel())[0, 1])


def fidelity(picture: Image.Image, wall: Image.Image, face: Box) -> float:
    return _correlation(_inside(_band(picture), face), _inside(_band(wall), face))


def features(picture: Image.Image, wall: Image.Image, face: Box) -> float:
    return fidelity(picture, wall, face) * float(_inside(_band(wall), face).std())


def speckle(picture: Image.Image, wall: Image.Image) -> float:
    flat = _blurred(np.abs(_band(picture)), 1.5) < 2
    padded = np.pad(_grey(wall), 1, "edge")
    neighbours = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    alone = np.all([_grey(wall) != neighbour for neighbour in neighbours], axis=0)
    return float(alone[flat].mean()) if flat.any() else 0.0


def colour(picture: Image.Image, wall: Image.Image) -> float:
    def chroma(image: Image.Image) -> np.ndarray:
        planes = [_blurred(np.asarray(p), 1.5) for p in image.convert("YCbCr").split()[1:]]
        return np.array([plane - plane.mean() for plane in planes])

    return _correlation(chroma(picture), chroma(wall))


def likeness(picture: Image.Image, wall: Image.Image) -> float:
    return _correlation(_blurred(_grey(picture), 1), _blurred(_grey(wall), 1))


def through(crop: Box, picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A picture or a mask, laid on a wall through the result's `crop`."""
    left, top, width, height = crop
    box = np.clip((left, top, left + width, top + height), 0, 1) * (picture.size * 2)
    return picture.resize(size, Image.Resampling.LANCZOS, tuple(box.tolist()))


def box_through(crop: Box, box: Box) -> Box:
    return tuple((np.subtract(box, crop[:2] * 2) / (crop[2:] * 2)).tolist())


def _grown(mask: np.ndarray, diagonally: bool = True) -> np.ndarray:
    shifts = [shift for shift in product((-1, 0, 1), repeat=2) if diagonally or 0 in shift]
    return np.any([np.roll(np.pad(mask, 1), shift, (0, 1)) for shift in shifts], 0)[1:-1, 1:-1]


def calm(rows: list[str], mask: np.ndarray) -> float:
    """Of the stickers more than two from the subject, the share in their commonest colour."""
    far = np.array([list(row) for row in rows])[~_grown(_grown(mask))]
    return max(float(np.mean(far == letter)) for letter in LETTERS) if far.size else 1.0


def swallowed(rows: list[str], mask: np.ndarray, ground: str | None) -> float:
    """The share of the subject, less its outline, that is joined to the ground in its colour."""
    in_its_colour, inner = np.array([list(row) for row in rows]) == ground, ~_grown(~mask)
    joined = in_its_colour & ~mask
    while ((more := _grown(joined, diagonally=False) & in_its_colour) != joined).any():
        joined = more
    return float(joined[inner].mean()) if inner.any() else 0.0
