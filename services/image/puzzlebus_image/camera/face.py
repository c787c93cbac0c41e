"""Finds one face of a cube in a photograph, and takes the colour of each sticker.

Patches suggest where a grid of three by three could lie. The best is the one whose squares are
plain inside, have edges between them, and are of a cube's colours.
"""

from typing import NamedTuple

import numpy as np

from puzzlebus.runtime.problems import BadInput
from puzzlebus_image.camera import face_grids, hues, patches, photo
from puzzlebus_image.camera.face_grids import PLACES, Grid
from puzzlebus_image.camera.photo import Reals
from puzzlebus_image.palette import Bytes, Floats
from puzzlebus_image.planes import Mask

SIZES = 480, 960, 240, 400
"""The photograph's longer side. Later ones find a cube that is far away, blurred, or seamless."""
SMALL = 0.22
"""A face's share of that side."""
SMALLEST = 60
PALE = 0.3
"""A saturation."""
PLAIN_TO_SEE = 7
"""With so many patches, a grid is surely where a face is."""
STRAY = 0.3
"""A pixel so far from its sticker's colour, as a share of its brightness, is something else."""
NO_COLOUR = 6
"""The cost of a sticker that has none of a cube's colours."""
DARKEST_WHITE, DARKEST_COLOUR = 0.55, 0.25
"""As shares of the brightest sticker."""


class Face(NamedTuple):
    colours: Floats
    """[sticker, channel], row by row."""
    is_unclear: Mask
    is_surely_found: bool


def read(content: bytes) -> Face:
    whole = photo.opened(content, max(SIZES))
    if min(whole.shape[:2]) < SMALLEST:
        raise BadInput("face-photo-small")
    brightest = photo.brightest(whole)
    for size in SIZES if brightest > photo.UNREADABLE else ():
        picture = photo.scaled(whole, size / max(whole.shape))
        if grid := _find(picture, is_last=size == SIZES[-1]):
            return _stickers(picture, grid)
    raise BadInput("photo-dark" if brightest < photo.DIM else "no-face")


def _find(picture: Bytes, is_last: bool) -> Grid | None:
    edges = patches.edges(picture)
    found = patches.find(edges)
    grids, crowded = face_grids.through_patches(found)

    def best(grids: list[Grid]) -> Grid | None:
        apart = [g for g in grids if not any(0.8 < g.side / side < 1.25 for side in crowded)]
        # Of the faces that show, the largest is meant.
        scores = [_score(grid, picture, edges) * grid.side**0.25 for grid in apart]
        return apart[int(np.argmax(scores))] if any(scores) else None

    if is_last:
        return best(face_grids.along_edges(found, grids, edges))
    return best([grid for grid in grids if grid.patches >= PLAIN_TO_SEE])


class _Evidence(NamedTuple):
    """How much a grid looks like a face. The centre may have a logo, so shares leave it out."""

    patches: int
    colours: Floats
    costs: Reals
    """[sticker, colour]"""
    plain: float
    """The share of its stickers' area that has their own colour."""
    sides: Reals
    """As `_edged_sides` gives them."""

    @property
    def coloured(self) -> int:
        """How many of the eight outer stickers have a cube's colour, and are light enough for it."""
        brightness = self.colours.max(axis=1)
        is_white = self.costs.argmin(axis=1) == hues.WHITE
        darkest = np.where(is_white, DARKEST_WHITE, DARKEST_COLOUR) * brightness.max()
        return int(
            np.delete((self.costs.min(axis=1) < NO_COLOUR) & (brightness > darkest), 4).sum()
        )

    @property
    def is_of_a_face(self) -> bool:
        """With few patches, the rest must be beyond doubt."""
        if self.patches >= PLAIN_TO_SEE:
            return bool(self.sides.mean() > 0.7 and self.coloured >= 7 and self.plain > 0.7)
        has_an_outline = self.sides[:, [0, 3]].mean(axis=2).min() > 0.6
        has_seams = self.sides[:, 1:3].mean() > 0.9 and self.patches >= 4
        vivid = set(self.costs.argmin(axis=1)[hues.hue_and_saturation(self.colours)[1] > 2 * PALE])
        is_varied = len(vivid) > 1 and vivid != {hues.ORANGE, hues.RED}  # Wood and skin have those.
        is_clean = self.coloured == 8 and self.plain > 0.8
        return bool(has_an_outline and is_clean and (has_seams or is_varied))

    @property
    def merit(self) -> float:
        """In patches: perfect lines are worth 9, and perfectly plain stickers 12."""
        strangeness = self.costs.min(axis=1).clip(0, NO_COLOUR).sum() / 3
        return float(self.patches + 9 * self.sides.mean() + 12 * self.plain - strangeness)


def _score(grid: Grid, picture: Bytes, edges: Bytes) -> float:
    """0 if it is no face."""
    within = photo.square(0.27 if grid.patches >= PLAIN_TO_SEE else 0.33, 7)
    inner = photo.sampled(picture, photo.mapped(grid.homography, PLACES[:, None] + within))
    if np.isnan(inner).any():
        return 0
    colours = np.median(inner, axis=1)
    distances = np.linalg.norm(inner - colours[:, None], axis=2)
    is_stray = distances > STRAY * colours.max(axis=1, keepdims=True)
    evidence = _Evidence(
        patches=grid.patches,
        colours=colours,
        costs=hues.costs(colours / hues.likeliest_light(colours)),
        plain=1 - np.delete(is_stray, 4, axis=0).mean(),
        sides=_edged_sides(grid.homography, edges),
    )
    return max(evidence.merit, 1) if evidence.is_of_a_face and not _is_in_a_wall(grid, edges) else 0


def _is_in_a_wall(grid: Grid, edges: Bytes) -> bool:
    """Whether it is small in the photograph, and its lines go on beside it, as in a mosaic."""
    if 3 * grid.side > SMALL * max(edges.shape):
        return False
    beside = face_grids.shifted(grid.homography, 3 * PLACES[1::2])
    return sum(_edged_sides(homography, edges).mean() > 0.7 for homography in beside) >= 2


def _edged_sides(homography: Reals, edges: Bytes) -> Reals:
    """[direction, line, sticker along it]: how much of that side of a sticker is an edge."""
    across = np.arange(-1.5, 2)[:, None] + np.linspace(-0.14, 0.14, 11)
    along = np.arange(-1.0, 2)[:, None] + np.linspace(-0.3, 0.3, 5)
    points = photo.grid(along.ravel(), across.ravel())
    strengths = photo.sampled(
        edges, photo.mapped(homography, np.stack([points, points[..., ::-1]]))
    )
    is_edge = (255 * strengths > 1.5 * min(patches.EDGES)).reshape(2, 4, 11, 3, 5).any(axis=2)
    return np.asarray(is_edge.mean(axis=-1))


def _stickers(picture: Bytes, grid: Grid) -> Face:
    def at(points: Reals) -> Floats:
        return np.nan_to_num(photo.sampled(picture, photo.mapped(grid.homography, points)))

    # Fingers reach in from outside, so a sticker is read a little towards the centre.
    samples = at(0.95 * PLACES[:, None] + photo.square(0.27, 12))
    colours = np.array([_colour(sticker) for sticker in samples])
    saturation = hues.hue_and_saturation(colours)[1]
    # Glare may leave only a corner of a sticker its colour.
    most_vivid = np.percentile(hues.hue_and_saturation(samples)[1], 96, axis=1)
    is_unclear = (saturation < PALE) & (most_vivid > saturation + PALE)

    angles = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    rim = at(
        np.multiply.outer([0.33, 0.39], np.column_stack([np.cos(angles), np.sin(angles)]))
    ).reshape(-1, 3)
    whitest = np.median(rim[np.argsort(-rim.min(axis=1))[: len(rim) // 2]], axis=0)
    paleness = hues.hue_and_saturation(whitest)[1]
    is_around_a_logo = paleness < max(saturation[4] - PALE, 0.6 * saturation[4])
    if saturation[4] < PALE or is_around_a_logo:
        colours[4], is_unclear[4] = whitest, saturation[4] >= PALE
    return Face(colours, is_unclear, grid.patches >= PLAIN_TO_SEE)


def _colour(samples: Floats) -> Floats:
    """Of a sticker's samples: the usual colour, with as little glare as it shows anywhere."""
    samples = samples[samples.max(axis=1) >= 0.7 * np.median(samples.max(axis=1))]
    hue, saturation = hues.hue_and_saturation(samples)
    usual_hue, usual_saturation = hues.hue_and_saturation(np.median(samples, axis=0))
    is_kept = (np.abs(hues.turn(hue, usual_hue)) < 20) & (saturation >= usual_saturation)
    is_glared = usual_saturation > 0.12 and is_kept.mean() > 0.25
    return np.asarray(np.median(samples[is_kept] if is_glared else samples, axis=0), np.float32)
