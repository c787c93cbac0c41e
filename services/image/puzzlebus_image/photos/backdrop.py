"""Finds the plain wall or sky behind a portrait's sitters."""

import numpy as np
from PIL import Image

from puzzlebus_image import planes
from puzzlebus_image.palette import Floats
from puzzlebus_image.photos.faces import Face
from puzzlebus_image.planes import Mask

SMOOTH = 0.012
"""The most that a plain backdrop changes from one pixel of the study to the next, in Oklab."""
ALIKE = 0.13
"""Patches within this of each other, on either side of a head say, are one backdrop."""
SAME = 0.075
"""A pixel within this of the backdrop beside it belongs to it."""
LEAST_PATCH, LEAST_BACKDROP, SMUDGE = 0.002, 0.05, 0.015
"""As shares of the picture."""

_AXES = np.array([1, 2, 2], np.float32)[:, None, None]


def colours(picture: Image.Image) -> Floats:
    """Oklab planes, with the colour axes stretched: skin and a wall may differ in nothing else."""
    return planes.lab(picture) * _AXES


def find(study: Image.Image, faces: list[Face]) -> list[Mask]:
    """Each backdrop's pixels, short of the outline. Most pictures have one backdrop, or none."""
    lab = planes.blur(colours(study), 0.8)
    left, right, above, below = planes.neighbours(lab)
    slope = np.sqrt(((right - left) ** 2 + (below - above) ** 2).sum(axis=0)) / 2
    from_face = np.min([face.distance(study.size) for face in faces], axis=0)
    in_face = np.any([f.distance(study.size) < (0.8 if f.is_seen else 0.2) for f in faces], 0)
    # Shrinking cuts the narrow leaks into hair or a collar of the backdrop's own tone.
    smooth = planes.shrunk((slope < SMOOTH) & ~in_face)
    to_chin = _rim(smooth.shape, min(face.y + face.height / 2 for face in faces))
    to_eyes = _rim(smooth.shape, min(face.y for face in faces))

    def is_surely_behind(patch: Mask) -> bool:
        """Lower down it may be a shoulder, and close to the face it may be hair."""
        return bool(patch[to_eyes].any() and np.mean(from_face[patch] < 1.6) < 0.8)

    backdrops: list[Mask] = []
    for patch in sorted(_patches(smooth, to_chin), key=is_surely_behind, reverse=True):
        colour = lab[:, patch].mean(axis=1)
        alike = [b for b in backdrops if np.linalg.norm(lab[:, b].mean(axis=1) - colour) < ALIKE]
        if alike:
            alike[0] |= patch
        elif is_surely_behind(patch):
            backdrops.append(patch)
    return [backdrop for backdrop in backdrops if backdrop.mean() > LEAST_BACKDROP]


def _patches(smooth: Mask, rim: Mask) -> list[Mask]:
    """The smooth patches that reach the rim, the largest first."""
    regions = planes.regions(smooth)
    patches = [regions == number for number in np.unique(regions[rim & smooth])]
    return sorted((p for p in patches if p.mean() >= LEAST_PATCH), key=np.sum, reverse=True)


def _rim(shape: tuple[int, ...], down_to: float) -> Mask:
    """The picture's top, and its sides down to this fraction of its height."""
    rim, depth = np.zeros(shape, np.bool_), max(0, round(shape[0] * down_to))
    rim[:6] = rim[:depth, :4] = rim[:depth, -4:] = True
    return rim


def to_outline(backdrop: Mask, study: Image.Image, picture: Image.Image) -> Mask:
    """The backdrop in a picture of any size, right up to the sitters, where it is not smooth."""
    nearby = planes.blur_within(colours(study), backdrop, 4)
    expected = np.array([planes.resized(plane, picture.size) for plane in nearby])
    alike = np.linalg.norm(colours(picture) - expected, axis=0) < SAME
    inside = planes.resized(backdrop, picture.size) > 0.5
    near = planes.resized(planes.grown(backdrop, 12), picture.size) > 0.5
    reached = planes.regions(inside | (near & alike))
    found = np.isin(reached, np.unique(reached[inside]))
    # A scan or a careless crop leaves a line along the picture's edge.
    for lines in (found, found[::-1], found.T, found.T[::-1]):
        if len(lines) > 2:
            lines[:2] |= lines[2]
    # A smudge on the wall is part of the backdrop too.
    rest = planes.regions(found)
    return np.asarray(found | (np.bincount(rest.ravel()) < SMUDGE * rest.size)[rest])


def outline(backdrop: Mask, picture: Image.Image) -> Mask:
    """The pixels just outside a backdrop, where the picture really has an edge."""
    lab = colours(picture)
    step = np.linalg.norm(lab - planes.blur_within(lab, backdrop, 1), axis=0)
    return np.asarray(planes.grown(backdrop) & ~backdrop & (step > SAME))
