"""The steps from a picture to its subject: look at all of it, choose, outline, and look closer."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus_image import framing, planes
from puzzlebus_image.framing import Box, Point
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject import choosing, layers, models, outlining
from puzzlebus_image.subject.choosing import Choice
from puzzlebus_image.subject.found import MATTE_PIXELS, Subject
from puzzlebus_image.subject.looking import Look
from puzzlebus_image.subject.outlining import Outline, Outliner

WORTH_A_CLOSER_LOOK = 0.55
"""The most of the first look's area that a second one has."""
MOST_DOUBT = 0.4
"""Beyond this, an outline is not good enough to cut along."""
DOUBT_OF_A_VIEW = 0.28
"""An uncertain thing with a worse outline than this is only a part of a view, like a town's dome."""
SCENERY = 0.22
GRID = 64
"""A look's box is on a grid of so many steps, so that small changes find it made already."""


class Wishes(NamedTuple):
    focus: tuple[Point, ...] = ()
    ignore: tuple[Point, ...] = ()
    within: Box = framing.WHOLE


def find(look_at: Callable[[Box], Look], size: tuple[int, int], wishes: Wishes) -> Subject | None:
    first = look_at(_tile_around(wishes.within))
    seen = choosing.faces_in(first)
    if faint := choosing.faint_faces(seen, first):
        around = framing.around(face.reach(side=2.5, above=2, below=3) for face in faint)
        seen = choosing.with_checked(seen, faint, look_at(_box_to_look_at(around, size)))
    choice = choosing.choose(first, seen, *wishes)
    if choice.is_empty:
        return None
    outline = _outline(first, choice)
    if not (outline.logits > 0).any():
        return None
    outlines = [outline]

    closer = _closer_box(choice, outline, size)
    if framing.area(closer) < WORTH_A_CLOSER_LOOK * framing.area(first.box):
        second = look_at(closer)
        patches = second.reading.subject.shape[1], second.reading.subject.shape[0]
        inside, added = (outline.seen_in(closer, patches, only) > -1 for only in (False, True))
        choice = choosing.seen_closer(choice, second, inside, added)
        outlines.append(_outline(second, choice))

    doubt = outlines[-1].doubt
    if not choice.is_certain and doubt > DOUBT_OF_A_VIEW:
        return None
    # Someone who corrects the outline has seen it, and wants it used.
    is_clear = doubt <= MOST_DOUBT or bool(wishes.focus or wishes.ignore)
    if not choice.faces and _is_scenery(first, outline):
        is_clear = False
    added_box = framing.box_of(outline.added > 0, first.box) if (outline.added > 0).any() else None
    subject = Subject(choice.faces, _matte(outlines, size), added_box, is_clear, choice.is_certain)
    return subject if subject.mask.any() else None


def _outline(look: Look, choice: Choice) -> Outline:
    with models.opened(models.SAM) as network:
        return Outliner(network, look).outline(choice)


def _is_scenery(look: Look, outline: Outline) -> bool:
    """A wood or a hillside that was pointed at can be framed, but has no shape to cut out."""
    chances = planes.resized(look.reading.subject, outlining.SIZE)
    return bool(chances[outline.logits > 0].mean() < SCENERY)


def _tile_around(box: Box) -> Box:
    """The smallest of a few fixed squares that holds it, so that nearby crops share one look."""
    for side in (1 / 8, 1 / 4, 1 / 2):
        step = side / 4
        left, top = (min(1 - side, math.floor(start / step) * step) for start in box[:2])
        if box[2] <= left + side and box[3] <= top + side:
            return left, top, left + side, top + side
    return framing.WHOLE


def _closer_box(choice: Choice, outline: Outline, size: tuple[int, int]) -> Box:
    """All of a thing or an animal, but of people only as much as a wall is likely to show."""
    box = framing.widened(framing.box_of(outline.logits > 0, outline.box), 0.12)
    heads = [face.reach(side=2.2, above=1.7, below=3.2) for face in choice.faces]
    if heads and not choice.added and not any(face.is_animal for face in choice.faces):
        box = framing.around(heads)
    else:
        box = framing.around([box, *(face.reach(1, 1, 1) for face in choice.faces)])
    return _box_to_look_at(box, size)


def _box_to_look_at(box: Box, size: tuple[int, int]) -> Box:
    # SAM sees any box as a square, and must still know what it is looking at.
    pixels = np.multiply(framing.span(box), size)
    half = np.maximum(pixels, pixels.max() / 1.6) / size / 2
    middle = np.add(box[:2], box[2:]) / 2
    corners = np.floor(GRID * (middle - half)), np.ceil(GRID * (middle + half))
    left, top, right, bottom = (np.ravel(corners) / GRID).clip(0, 1).tolist()
    return left, top, right, bottom


def _matte(outlines: list[Outline], size: tuple[int, int]) -> Image.Image:
    """Each outline takes over from the one before, within its own box."""
    shape = framing.size_with(size, MATTE_PIXELS)
    logits = np.full(shape[::-1], outlining.OUTSIDE, np.float32)
    for outline in outlines:
        logits += _trust_in(outline.box, shape) * (outline.seen_in(framing.WHOLE, shape) - logits)
    return Image.fromarray((255 * layers.sigmoid(2 * logits)).round().astype(np.uint8))


def _trust_in(box: Box, size: tuple[int, int]) -> Floats:
    """1 inside the box, fading to 0 at those of its sides that are not the picture's."""
    across, down = (
        np.interp(
            (np.arange(pixels) + 0.5) / pixels,
            start + (end - start) * np.array([0.01, 0.08, 0.92, 0.99]),
            (start <= 0, 1, 1, end >= 1),
        )
        for pixels, start, end in zip(size, box[:2], box[2:], strict=True)
    )
    return np.outer(down, across).astype(np.float32)
