"""Where exactly each cube is. A wall is only roughly a grid: each cube sits a little askew."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from puzzlebus_image.camera import hues, photo
from puzzlebus_image.camera.photo import Complex, Reals, Whole, as_complex, as_points
from puzzlebus_image.camera.wall import slides
from puzzlebus_image.camera.wall.locating import Location
from puzzlebus_image.camera.wall.plans import as_planned, white_centres
from puzzlebus_image.camera.wall.searching import Look
from puzzlebus_image.layout import GAP, cells
from puzzlebus_image.palette import Bytes, Floats

MOST_OFF, USUAL_PATCH = 0.33, 0.95
"""In stickers: how far a sticker's patch may be from its place, and its usual side."""
MOST_MISSIZED = 0.45
"""The logarithm of the factor by which its side may differ from that."""
A_WRONG_CUBE = 5
"""The most stickers that count against a slide. With all nine, two swapped cubes of a chequer would
pass for slid ones."""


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
        points = self.middles[..., None] + self.steps[..., None] * as_complex(offsets)
        return photo.mapped(self.homography, as_points(points))

    def on_the_wall(self, pixels: Reals) -> Complex:
        return as_complex(photo.unmapped(self.homography, pixels))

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


def fitted(location: Location, look: Look, plan: Bytes) -> Poses:
    poses, slid = _slid_from(location, look, plan)
    if not (location.anchors and slides.are_suspect(slid)):
        return poses
    # A lattice leans if it slips by a sticker here and there. The colours have now put most rows
    # in their places, so those give a truer grid.
    again = location.anchored_on(*on_stickers(look, poses), look.found)
    return _slid_from(again, look, plan)[0] if again else poses


def _slid_from(location: Location, look: Look, plan: Bytes) -> tuple[Poses, Reals]:
    """And how far each cube has slid from where the location has it."""
    height, width = plan.shape
    on_the_grid = as_complex(photo.grid(np.arange(1.0, width, 3), np.arange(1.0, height, 3)))
    poses = Poses(
        location.homography, on_the_grid, np.ones_like(on_the_grid), np.zeros(on_the_grid.shape)
    )
    if location.anchors:
        seen = poses.on_the_wall(look.found.centres)
        patches, places = location.anchors
        poses = _through(seen[patches], places, poses, reach=2)
        poses = poses._replace(
            middles=on_the_grid + _around(poses.middles - on_the_grid, poses.patches, 2)
        )
    slid = _slid(poses, look, plan)
    return _on_patches(poses._replace(middles=poses.middles + slid), look), slid


def moved_along(poses: Poses, stickers: Reals, look: Look) -> Poses:
    """Each row by so many stickers. It then goes by whole cubes to where it has slid least."""
    middles = poses.middles + stickers[:, None]
    slid = middles.real - np.arange(1, 3 * middles.shape[1], 3)
    middles -= (stickers != 0)[:, None] * slides.cubes_too_far(slid)
    return _on_patches(poses._replace(middles=middles), look)


def _on_patches(poses: Poses, look: Look) -> Poses:
    seen = poses.on_the_wall(look.found.centres)
    for _ in range(2):
        patches, places = on_stickers(look, poses)
        poses = _through(seen[patches], places, poses, reach=1)
    return poses


def _slid(poses: Poses, look: Look, plan: Bytes) -> Reals:
    """How far along its row each cube has slid.

    Edges tell only the fraction of a sticker, and colours tell the whole stickers: one seam may be
    stronger than the next, and that must not move a row.
    """
    stickers, planned = photo.square(1, 3), cells(plan).reshape(*poses.middles.shape, 9)
    is_there = poses.patches >= poses.patches.mean()
    light = hues.light_for(
        photo.sampled(look.picture, poses.in_photo(stickers))[is_there], planned[is_there]
    )
    edges = np.asarray(cv2.blur(cv2.multiply(look.edges, np.array([3.0])), (3, 3)), np.uint8)
    counts = cells((plan != GAP) & ~white_centres(plan)).reshape(planned.shape)

    def seen(picture: Bytes, slide: float) -> Floats:
        moved = poses._replace(middles=poses.middles + slide)
        return photo.sampled(picture, moved.in_photo(stickers))

    def agreeing(slide: float) -> Reals:
        """Nothing is known against a sticker that is outside the photograph."""
        colours = seen(look.picture, slide)
        chances = as_planned(hues.chances(colours, light), planned)
        return np.where(np.isnan(colours[..., 0]), 1, chances)

    @cache
    def between_edges(fraction: float) -> Floats:
        return np.nan_to_num(seen(edges, fraction + 0.5) - seen(edges, fraction))

    def merit(slide: float) -> Reals:
        differing = ((1 - agreeing(slide)) * counts).sum(axis=2)
        in_step = (between_edges((slide + 0.5) % 1 - 0.5) * counts).sum(axis=2)
        return np.asarray(in_step - np.minimum(differing, A_WRONG_CUBE))

    return slides.chosen(np.stack(list(map(merit, slides.SLIDES)), axis=-1))


def on_stickers(look: Look, poses: Poses, margin: int = 0) -> tuple[Whole, Whole]:
    """The patches that lie where a sticker should, and each one's (x, y) in the plan.

    They may be up to `margin` stickers outside it.
    """
    (rows, columns), seen = poses.middles.shape, poses.on_the_wall(look.found.centres)
    cubes = np.zeros(len(seen), np.intp), np.zeros(len(seen), np.intp)
    for _ in range(3):  # Each guess at a patch's cube shows how far the cubes there have moved.
        away = np.nan_to_num(seen - poses.middles[cubes]) / 3
        down, across = cubes[0] + away.imag.round(), cubes[1] + away.real.round()
        cubes = down.clip(0, rows - 1).astype(np.intp), across.clip(0, columns - 1).astype(np.intp)
    offsets = (seen - poses.middles[cubes]) / poses.steps[cubes]
    fits = (np.abs(offsets - offsets.round()) < MOST_OFF) & (np.abs(offsets.round()) < 1.5 + margin)
    fits &= (
        np.abs(np.log(look.found.sides / poses.sticker_pixels[cubes] / USUAL_PATCH)) < MOST_MISSIZED
    )
    places = np.column_stack(
        [3 * cubes[1] + offsets.real.round(), 3 * cubes[0] + offsets.imag.round()]
    )
    return np.flatnonzero(fits), 1 + places[fits].astype(np.intp)


def _around(values: Complex, weights: Reals, reach: float) -> Complex:
    return smoothed(values.real, weights, reach) + 1j * smoothed(values.imag, weights, reach)


def _through(seen: Complex, places: Whole, poses: Poses, reach: float) -> Poses:
    """A cube with few patches moves as its neighbours do."""
    if len(seen) < 4:
        return poses
    cubes, offsets = (places[:, 1] // 3, places[:, 0] // 3), as_complex(places % 3 - 1)

    def by_cube(values: Complex) -> Complex:
        sums = np.zeros_like(poses.middles)
        np.add.at(sums, cubes, values)
        return sums

    counts, middles, steps = by_cube(np.ones_like(seen)).real, poses.middles, poses.steps
    spreads = by_cube(offsets * offsets.conj()).real
    for _ in range(3):
        shifts = by_cube(seen - steps[cubes] * offsets - poses.middles[cubes])
        usual = _around(shifts / np.maximum(counts, 1), counts, reach)
        middles = poses.middles + (shifts + usual) / (counts + 1)
        turns = by_cube((seen - middles[cubes]) * offsets.conj())
        usual_step = (turns.sum() + 1) / (spreads.sum() + 1)  # Centres alone say nothing of it.
        steps = (turns + 3 * usual_step) / (spreads + 3)
    return Poses(poses.homography, middles, steps, counts)
