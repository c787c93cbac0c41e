"""Planes: arrays with a value for each pixel, whose last two axes are down and across."""

import math
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puzzlebus_image.palette import Bytes, Floats, oklab

Mask = NDArray[np.bool_]
Labels = NDArray[np.intp]
T = TypeVar("T", bound=np.generic)


def grey(image: Image.Image) -> Floats:
    return np.asarray(image.convert("L"), np.float32)


def lab(image: Image.Image) -> Floats:
    return np.moveaxis(oklab(np.asarray(image)), -1, 0)


def looked_up(image: Image.Image, table: Bytes) -> Bytes:
    """`table[red, green, blue]` for each pixel. Strips keep the memory small."""
    strips = (
        np.asarray(image.crop((0, top, image.width, min(top + 256, image.height))))
        for top in range(0, image.height, 256)
    )
    return np.vstack([table[s[..., 0], s[..., 1], s[..., 2]] for s in strips])


def blur(planes: Floats, sigma: float = 1, beyond: Literal["edge", "constant"] = "edge") -> Floats:
    """A Gaussian. Beyond the edges lies more of the same, or nothing."""
    reach = math.ceil(3 * sigma)
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1, dtype=np.float32) / sigma) ** 2)
    for _ in range(2):
        padding = [(0, 0)] * (planes.ndim - 2) + [(reach, reach), (0, 0)]
        padded, height = np.pad(planes, padding, beyond), planes.shape[-2]
        total = np.zeros_like(planes)
        for shift, weight in enumerate(bell / bell.sum()):
            total += weight * padded[..., shift : shift + height, :]
        planes = np.ascontiguousarray(total.swapaxes(-1, -2))
    return planes


def blur_within(planes: Floats, inside: Mask, sigma: float) -> Floats:
    """A blur that takes nothing from outside the mask, and so draws no halo around it."""
    weights = inside + np.float32(1e-6)
    return blur(planes * weights, sigma) / blur(weights, sigma)


def smoothed(plane: Floats, spread: float) -> Floats:
    """Each pixel is averaged with those neighbours that are within about `spread`, so edges stay."""
    height, width = plane.shape
    padded, total, weights = np.pad(plane, 1, "edge"), np.zeros_like(plane), np.zeros_like(plane)
    for down, across in np.ndindex(3, 3):
        other = padded[down : down + height, across : across + width]
        weight = 1 / (1 + ((other - plane) / spread) ** 4)
        total += weight * other
        weights += weight
    return total / weights


def resized(plane: Floats | Mask, size: tuple[int, int]) -> Floats:
    image = Image.fromarray(plane.astype(np.float32))
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR))


def resampled(
    plane: Floats, box: tuple[float, float, float, float], size: tuple[int, int]
) -> Floats:
    """A box of the plane, in fractions, at that size. Beyond the plane's edges lies more of the same."""
    margin = math.ceil(max(plane.shape) * max(0, -min(box), max(box) - 1))
    image = Image.fromarray(np.pad(plane.astype(np.float32), margin, "edge"))
    in_pixels = np.multiply(box, plane.shape[::-1] * 2) + margin
    in_pixels = in_pixels.clip(0, image.size * 2)
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR, tuple(in_pixels.tolist())))


def place_of(plane: NDArray[T], x: float, y: float) -> tuple[int, int]:
    """The row and column nearest to a point, which is in fractions of the plane."""
    height, width = plane.shape
    return min(max(int(y * height), 0), height - 1), min(max(int(x * width), 0), width - 1)


def at(plane: NDArray[T], x: float, y: float) -> T:
    value: T = plane[place_of(plane, x, y)]
    return value


def neighbours(plane: NDArray[T]) -> list[NDArray[T]]:
    """The values to the left, to the right, above and below. At an edge, the pixel's own."""
    padded = np.pad(plane, [(0, 0)] * (plane.ndim - 2) + [(1, 1)] * 2, "edge")
    left, right = padded[..., 1:-1, :-2], padded[..., 1:-1, 2:]
    return [left, right, padded[..., :-2, 1:-1], padded[..., 2:, 1:-1]]


def rim(plane: NDArray[T]) -> NDArray[T]:
    """The values along the four edges."""
    return np.concatenate([plane[[0, -1]].ravel(), plane[:, [0, -1]].ravel()])


def grown(mask: Mask, steps: int = 1) -> Mask:
    for _ in range(steps):
        mask = np.logical_or.reduce([mask, *neighbours(mask)])
    return mask


def shrunk(mask: Mask) -> Mask:
    return ~grown(~mask)


def regions(plane: NDArray[T]) -> Labels:
    """Numbers the connected patches of equal value, from 0."""
    # Runs along the rows first. Then runs that lie on each other merge into the lowest numbered.
    starts = np.ones(plane.shape, np.bool_)
    starts[:, 1:] = plane[:, 1:] != plane[:, :-1]
    runs = starts.cumsum().reshape(plane.shape) - 1
    joined = (plane[1:] == plane[:-1]) & (starts[1:] | starts[:-1])
    upper, lower = runs[:-1][joined], runs[1:][joined]
    root = np.arange(runs[-1, -1] + 1)
    while (root[upper] != root[lower]).any():
        pairs = np.sort([root[upper], root[lower]], axis=0)
        np.minimum.at(root, pairs[1], pairs[0])
        while (root != root[root]).any():
            root = root[root]
    return np.asarray(np.unique(root, return_inverse=True)[1][runs])


def pieces(mask: Mask, least: float = 0) -> list[Mask]:
    """Its connected parts of at least so many pixels, the largest first."""
    numbered = regions(mask)
    sizes = np.bincount(numbered[mask])
    order = np.argsort(-sizes, kind="stable")
    return [numbered == number for number in order if sizes[number] >= max(1, least)]


def spread(plane: NDArray[T], into: Mask, steps: int) -> NDArray[T]:
    """The values beside that area go on into it, for so many pixels."""
    for _ in range(steps):
        for values, is_inside in zip(neighbours(plane), neighbours(into), strict=True):
            plane, into = np.where(into & ~is_inside, values, plane), into & is_inside
    return plane
