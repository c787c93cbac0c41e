"""Where exactly each cube is. A wall is only roughly a grid: each cube sits a little askew."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from puzzlebus_image.camera import photo
from puzzlebus_image.camera.patches import Patches
from puzzlebus_image.camera.photo import Reals, Whole
from puzzlebus_image.camera.wall.locating import Location

Complex = NDArray[np.complex128]
AS_COMPLEX = np.array([1, 1j])


class Poses(NamedTuple):
    """Points on the wall are complex numbers, in stickers. Arrays are [cube down, cube across]."""

    homography: Reals
    middles: Complex
    steps: Complex
    """From a cube's centre sticker to the one on its right."""
    patches: Reals
    """How many of its stickers were found as patches."""

    def in_photo(self, offsets: Reals) -> Reals:
        """[cube down, cube across, offset]: the point that is so many stickers from a cube's middle."""
        points = self.middles[..., None] + self.steps[..., None] * (offsets @ AS_COMPLEX)
        return photo.mapped(self.homography, np.stack([points.real, points.imag], axis=-1))

    @property
    def sticker_pixels(self) -> Reals:
        """The shorter side of each cube's stickers."""
        middle, *others = np.moveaxis(self.in_photo(np.array([(0.0, 0), (1, 0), (0, 1)])), 2, 0)
        return np.asarray(np.linalg.norm(np.array(others) - middle, axis=-1).min(axis=0))


def smoothed(values: Reals, weights: Reals, reach: float) -> Reals:
    """A weighted mean of the values nearby. Where there are none, it looks farther."""

    def near(plane: Reals) -> Reals:
        blurs = (cv2.GaussianBlur(plane, (0, 0), reach * 3**n) * 0.02**n for n in range(3))
        return np.asarray(sum(blurs) + 1e-6 * plane.mean())

    return near(np.where(weights > 0, values, 0) * weights) / np.maximum(near(weights), 1e-30)


def fitted(location: Location, found: Patches, stickers: tuple[int, ...]) -> Poses:
    """`stickers` is the plan's shape."""
    rows, columns = stickers[0] // 3, stickers[1] // 3
    on_the_grid = (
        photo.grid(np.arange(1.0, 3 * columns, 3), np.arange(1.0, 3 * rows, 3)) @ AS_COMPLEX
    )
    poses = Poses(
        location.homography, on_the_grid, np.ones_like(on_the_grid), np.zeros((rows, columns))
    )
    seen = photo.unmapped(location.homography, found.centres) @ AS_COMPLEX
    if location.anchors:
        patches, places = location.anchors
        poses = _through(seen[patches], places, poses, on_the_grid)
    for _ in range(2):
        patches, places = _on_stickers(seen, found.sides, poses)
        poses = _through(seen[patches], places, poses, on_the_grid)
    return poses


def _on_stickers(seen: Complex, sides: Reals, poses: Poses) -> tuple[Whole, Whole]:
    """The patches that lie where a sticker should, and each one's (x, y) in the plan."""
    rows, columns = poses.middles.shape
    down, across = (
        np.nan_to_num(part // 3).astype(np.intp) for part in (seen.imag + 0.5, seen.real + 0.5)
    )
    cubes = down.clip(0, rows - 1), across.clip(0, columns - 1)
    offsets = (seen - poses.middles[cubes]) / poses.steps[cubes]
    fits = (np.abs(offsets - offsets.round()) < 0.33) & (np.abs(offsets.round()) < 1.5)
    fits &= np.abs(np.log(sides / poses.sticker_pixels[cubes] / 0.95)) < 0.45
    places = np.column_stack(
        [3 * cubes[1] + offsets.real.round(), 3 * cubes[0] + offsets.imag.round()]
    )
    return np.flatnonzero(fits), 1 + places[fits].astype(np.intp)


def _through(seen: Complex, places: Whole, poses: Poses, on_the_grid: Complex) -> Poses:
    """A cube with few patches stays close to what its neighbours suggest."""
    if len(seen) < 4:
        return poses
    cubes, offsets = (places[:, 1] // 3, places[:, 0] // 3), (places % 3 - 1) @ AS_COMPLEX

    def by_cube(values: Complex) -> Complex:
        sums = np.zeros_like(on_the_grid)
        np.add.at(sums, cubes, values)
        return sums

    counts, middles, steps = by_cube(np.ones_like(seen)).real, poses.middles, poses.steps
    spreads = by_cube(offsets * offsets.conj()).real
    for _ in range(3):
        shifts = by_cube(seen - steps[cubes] * offsets - on_the_grid[cubes])
        means = shifts / np.maximum(counts, 1)
        usual = smoothed(means.real, counts, 1) + 1j * smoothed(means.imag, counts, 1)
        middles = on_the_grid + (shifts + usual) / (counts + 1)
        turns = by_cube((seen - middles[cubes]) * offsets.conj())
        steps = (turns + 3 * turns.sum() / max(spreads.sum(), 1)) / (spreads + 3)
    return Poses(poses.homography, middles, steps, counts)
