"""Where a face's grid of three by three might lie in a photograph."""

from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera import patches, photo
from puzzlebus_image.camera.patches import Patches
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.palette import Bytes

PLACES = photo.square(1, 3)
"""The stickers' centres, row by row."""
SMALLEST_STICKER = 14
MOST_SEEDS, MOST_POLISHED = 30, 6
MOST_PATCHES = 13
"""With more in and around the nine, they are part of a larger grid, such as tiles or a keyboard."""


class Grid(NamedTuple):
    homography: Reals
    patches: int
    """How many of its stickers were found as patches."""

    @property
    def side(self) -> float:
        """Of a sticker, in pixels."""
        outline = photo.mapped(self.homography, photo.OUTLINE).astype(np.float32)
        return float(cv2.contourArea(outline) ** 0.5 / 3)


def through_patches(found: Patches) -> tuple[list[Grid], list[float]]:
    """Those that three or more patches lie on. Also the side of each that is part of a larger grid."""
    grids, crowded = {}, []
    seeds = [seed for seed in patches.seeds(found) if found.sides[seed.patch] >= SMALLEST_STICKER]
    for seed in seeds[:MOST_SEEDS]:
        centres = found.centres[np.abs(np.log(found.sides / found.sides[seed.patch])) < 0.35]
        for homography in shifted(seed.homography, PLACES):  # The seed may be any of the nine.
            for _ in range(2):
                inside, places, beyond = _on_the_grid(homography, centres)
                if len(inside) < 3 or np.linalg.matrix_rank(places - places[0]) < 2:
                    break
                homography = photo.fitted(places, centres[inside], has_perspective=len(inside) > 6)
            else:
                grid = Grid(homography, len(inside))
                grids[centres[inside].tobytes(), places.astype(int).tobytes()] = grid
                crowded += [grid.side] * (grid.patches + beyond > MOST_PATCHES)
    return list(grids.values()), crowded


def shifted(homography: Reals, shifts: Reals) -> list[Reals]:
    """The grid, moved by each of those, in stickers."""
    return [homography @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) for x, y in shifts]


def _on_the_grid(homography: Reals, centres: Reals) -> tuple[Whole, Reals, int]:
    """Which centres are at the nine places, those places, and how many are just beyond them."""
    at = photo.unmapped(homography, centres)
    is_near = np.linalg.norm(at - at.round(), axis=1) < 0.27
    ring = np.abs(at.round()).max(axis=1)
    inside = np.flatnonzero(is_near & (ring <= 1))
    return inside, at[inside].round(), int((is_near & (ring == 2)).sum())


def along_edges(found: Patches, grids: list[Grid], edges: Bytes) -> list[Grid]:
    """For a face with few patches, as when neighbours of one colour have no seam.

    Any one patch may be a sticker. The likeliest grids are moved until their lines lie on edges.
    """
    guesses = [grid.homography for grid in grids]
    for patch in np.argsort(-found.sides)[:MOST_SEEDS]:
        if found.sides[patch] >= SMALLEST_STICKER:
            right, (x, y) = (
                found.sides[patch] * np.exp(1j * found.angles[patch]),
                found.centres[patch],
            )
            square = [[right.real, -right.imag, x], [right.imag, right.real, y], [0, 0, 1]]
            guesses += shifted(np.array(square), PLACES)

    thresholds = np.clip(16 * (edges.astype(np.int16) - 8), 0, 255).astype(np.uint8)
    near_an_edge = np.asarray(cv2.GaussianBlur(thresholds, (0, 0), 2.5), np.uint8)
    points, weights = _lines_and_squares()

    def merit(homography: Reals) -> float:
        return float(
            np.nan_to_num(photo.sampled(near_an_edge, photo.mapped(homography, points))) @ weights
        )

    polished = []
    for guess in sorted(guesses, key=merit, reverse=True)[:MOST_POLISHED]:
        grid = Grid(photo.polished(guess, photo.OUTLINE, merit, reach=0.2), 0)
        centres = found.centres[np.abs(np.log(found.sides / grid.side)) < 0.4]
        polished.append(grid._replace(patches=len(_on_the_grid(grid.homography, centres)[0])))
    return polished


def _lines_and_squares() -> tuple[Reals, Reals]:
    """Points of a grid, and how much an edge at each speaks for it. The outline counts double."""
    lines = photo.grid(np.linspace(-1.4, 1.4, 15), np.arange(-1.5, 2)).reshape(-1, 2)
    on_lines = np.where(np.abs(lines[:, 1]) > 1, 2, 1)
    squares = (np.delete(PLACES, 4, axis=0)[:, None] + photo.square(0.3, 5)).reshape(-1, 2)
    points = np.concatenate([lines, lines[:, ::-1], squares])
    return points, np.concatenate([on_lines, on_lines, np.full(len(squares), -1.0)])
