"""Finds the thing that a picture is of, where it has no faces. Masks are of a look's patches."""

import numpy as np

from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box
from puzzlebus_image.planes import Mask
from puzzlebus_image.subject.looking import Look

LEAST = 0.012
"""As a share of the view."""
LIKELY, CERTAIN = 0.62, 0.82
"""The mean probability of its patches."""
LEAD = 0.4
"""A thing's probability must be so much above that of nearly all else. A skyline's tower is not."""


def heart(piece: Mask) -> Mask:
    """The part that is far from its edges."""
    depth = planes.blur(piece.astype(np.float32), max(1, piece.sum() ** 0.5 / 5), "constant")
    return np.asarray(depth > 0.7 * depth.max())


def strength_of(look: Look, piece: Mask) -> float:
    chances = look.reading.subject
    return float(chances[piece & (chances > 0.5)].mean())


def find(look: Look, within: Box) -> list[Mask]:
    """The main thing, and any others that are nearly as plain to see."""
    chances = look.reading.subject
    allowed = np.zeros(chances.shape, np.bool_)
    boxes.cut_out(allowed, boxes.box_within(look.box, within))[:] = True
    cores = planes.pieces(allowed & (chances > 0.5), LEAST * chances.size)
    cores = [core for core in cores if strength_of(look, core) >= LIKELY]
    weights = [float((chances[core] - 0.5).sum()) for core in cores]
    cores = [core for core, own in zip(cores, weights, strict=True) if own > 0.3 * max(weights)]
    if not cores:
        return []
    core = np.any(cores, axis=0)
    rest = chances[~planes.grown(core, 2)]
    if not rest.size or strength_of(look, core) - np.percentile(rest, 90) < LEAD:
        return []
    # A kind of thing that the probes do not know well is faint in parts, like a parrot's head.
    # With one that they do know, what is faint and far from it is something else.
    strength = strength_of(look, core)
    halfway = float(np.clip((strength + np.median(rest)) / 2 - 0.05, 0.3, 0.5))
    faint = chances > halfway
    if strength >= CERTAIN:
        faint &= planes.grown(chances > 0.7, 2)
    pieces = [piece for piece in planes.pieces(faint) if (piece & core).any()]
    return [piece for piece in pieces if piece.sum() > 0.15 * pieces[0].sum()]
