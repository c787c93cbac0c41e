"""A photograph as an array, and points in it. A point is (x, y), in pixels from the top left."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.sources import decoding

Reals = NDArray[np.float64]
Whole = NDArray[np.intp]
Complex = NDArray[np.complex128]

OUTLINE = 1.5 * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
"""A face's corners, clockwise, in stickers from its middle."""
UNREADABLE, DIM = 32, 80
"""Of 255, for the brightest hundredth of a photograph."""


def opened(content: bytes, longest: int) -> Bytes:
    """Upright RGB, with no side longer than that."""
    image = decoding.decode(content, enough=longest).convert("RGB")
    if (factor := max(image.size) // longest) > 1:
        image = image.reduce(factor)
    pixels = np.asarray(image)
    return scaled(pixels, min(1, longest / max(image.size)))


def scaled(photo: Bytes, factor: float) -> Bytes:
    height, width = (max(1, round(factor * side)) for side in photo.shape[:2])
    way = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(photo, (width, height), interpolation=way), np.uint8)


def brightest(photo: Bytes) -> float:
    return float(np.percentile(photo[::4, ::4].max(axis=2), 99))


def sharpness(photo: Bytes) -> float:
    """How many times its steepest edges are flattened by a blur: from 1, if it is a blur already, to 3.

    That is in the direction in which it is least so, because a shake smears a photograph only one way.
    """
    angles = np.linspace(0, np.pi, 8, endpoint=False)

    def steepest(blur: float) -> Reals:
        blurred = cv2.GaussianBlur(photo[..., 1].astype(np.float32), (0, 0), blur)
        slopes = np.column_stack([each[::2, ::2].ravel() for each in np.gradient(blurred)])
        return np.percentile(abs(slopes @ [np.sin(angles), np.cos(angles)]), 99.5, axis=0)

    sharp, flattened = steepest(1), steepest(3)
    # A picture with no edges at all is plain, and not blurred.
    return float((sharp / flattened).min()) if flattened.min() > 0.3 else np.inf


def as_complex(points: Reals | Whole) -> Complex:
    """x + iy, in which turns and distances are short to write and quick to compute."""
    return np.asarray(points @ np.array([1, 1j]))


def as_points(numbers: Complex) -> Reals:
    return np.stack([numbers.real, numbers.imag], axis=-1)


def mapped(homography: Reals, points: Reals) -> Reals:
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:])


def unmapped(homography: Reals, points: Reals) -> Reals:
    return mapped(np.asarray(np.linalg.pinv(homography), np.float64), points)


def fitted(sources: Reals, targets: Reals, has_perspective: bool = True) -> Reals:
    """The homography that best takes the first points to the second."""
    if has_perspective and (found := cv2.findHomography(sources, targets)[0]) is not None:
        return np.asarray(found, np.float64)
    affine = np.linalg.lstsq(np.column_stack([sources, np.ones(len(sources))]), targets)[0]
    return np.vstack([affine.T, (0, 0, 1)])


def polished(
    homography: Reals, corners: Reals, merit: Callable[[Reals], float], reach: float
) -> Reals:
    """Moves four corners about, by ever less than `reach`, for as long as that raises the merit."""
    singly = np.eye(8).reshape(8, 4, 2)
    in_pairs = singly + np.roll(singly, 1, axis=1)
    moves = np.concatenate([singly, -singly, in_pairs, -in_pairs])
    best = merit(homography)
    for step in reach / np.array([1, 1, 1, 2, 2, 4, 4, 8]):
        for move in moves:
            nudge = cv2.getPerspectiveTransform(
                *np.array([corners, corners + step * move], np.float32)
            )
            if (value := merit(homography @ nudge)) > best:
                best, homography = value, homography @ nudge
    return homography


def sampled(photo: Bytes, points: Reals) -> Floats:
    """The photograph's values at the points, from 0 to 1. They are NaN outside it."""
    flat = points.reshape(-1, 2).astype(np.float32)
    row = min(len(flat), 4096)  # OpenCV takes no side of over 32,767.
    rows = np.pad(flat, ((0, -len(flat) % row), (0, 0))).reshape(-1, row, 2)
    found = cv2.remap(
        photo, rows[..., 0], rows[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    values = found.reshape(-1, *photo.shape[2:])[: len(flat)] / np.float32(255)
    (x, y), (height, width) = flat.T, photo.shape[:2]
    values[~((x > -1) & (x < width) & (y > -1) & (y < height))] = np.nan
    return np.asarray(values.reshape(*points.shape[:-1], *photo.shape[2:]), np.float32)


def grid(across: Reals, down: Reals) -> Reals:
    """[down, across]: each point."""
    return np.stack(np.meshgrid(across, down), axis=-1)


def square(reach: float, count: int) -> Reals:
    """So many points by so many, around (0, 0)."""
    steps = np.linspace(-reach, reach, count)
    return grid(steps, steps).reshape(-1, 2)
