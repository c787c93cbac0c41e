"""Counts a cube's stickers, and its neighbours. Counts are [cube down, cube across]."""

import cv2
import numpy as np

from puzzlebus_image.camera.photo import Whole
from puzzlebus_image.layout import cells
from puzzlebus_image.planes import Mask

ALL, NEARLY_ALL, MAJORITY, FEW = 9, 7, 5, 2
"""Of a cube's stickers."""


def count(stickers: Mask) -> Whole:
    return np.asarray(cells(stickers).sum(axis=(2, 3)))


def beside(cubes: Mask) -> Whole:
    """For each cube: how many of its four neighbours are among those."""
    padded = np.pad(cubes, 1).astype(np.intp)
    return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]


def joined_to(some: Mask, cubes: Mask) -> Mask:
    """Those of the cubes from which a path through the others leads to one of `some`."""
    _, areas = cv2.connectedComponents(cubes.view(np.uint8), connectivity=4)
    return cubes & np.isin(areas, areas[some])
