"""The steps from a picture to its subject: look at all of it, choose, outline, and look closer."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image

from puzzlebus_image import boxes
from puzzlebus_image.boxes import Box, Point
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject import choosing, layers, models, outlining
from puzzlebus_image.subject.choosing import Choice
from puzzlebus_image.subject.faces import Face
from puzzlebus_image.subject.found import MATTE_PIXELS, Subject
from puzzlebus_image.subject.looking import Look
from puzzlebus_image.subject.outlining import Outline, Outliner

WORTH_A_CLOSER_LOOK = 0.55
"""The most of the first look's area that a second one has."""
MOST_DOUBT = 0.4
"""Beyond this, an outline is not good enough to cut along."""
DOUBT_OF_A_VIEW = 0.28
"""An uncertain thing with a worse outline than this is only a part of a view, like a town's dome."""
SCENERY, STANDS_OUT = 0.22, 0.54
"""The `standing` below which a thing is scenery, and that which an uncertain thing must reach."""
GRID = 64
"""A look's box is on a grid of so many steps, so that small changes find it made already."""


class Wishes(NamedTuple):
    focus: tuple[Point, ...] = ()
    ignore: tuple[Point, ...] = ()
    within: Box = boxes.WHOLE


def find(look_at: Callable[[Box], Look], size: tuple[int, int], wishes: Wishes) -> Subject | None:
    look = look_at(boxes.WHOLE)
    if _may_hide_something(look, wishes.within):
        look = look_at(_tile_around(wishes.within))
    choice = choosing.choose(look, _faces(look, look_at, size), *wishes)
    if choice.is_empty or not (first := _outline(look, choice)).has_anything:
        return None

    last, closer = first, _closer_box(choice, first, size)
    if boxes.area(closer) < WORTH_A_CLOSER_LOOK * boxes.area(look.box):
        look = look_at(closer)
        patches = look.reading.subject.shape[1], look.reading.subject.shape[0]
        inside, added = (first.seen_in(closer, patches, only) > -1 for only in (False, True))
        choice = choosing.seen_closer(choice, look, inside, added)
        last = outline if (outline := _outline(look, choice)).has_anything else first

    if not choice.is_certain and (last.doubt > DOUBT_OF_A_VIEW or last.standing < STANDS_OUT):
        return None
    # Someone who corrects an outline has seen it, and wants it used. But a hillside that is
    # pointed at can only be framed: it has no shape to cut out.
    is_clear = last.doubt <= MOST_DOUBT or bool(wishes.focus or wishes.ignore)
    is_clear &= bool(choice.faces) or first.standing > SCENERY
    subject = Subject(
        choice.faces, _matte([first, last], size), first.added_box, is_clear, choice.is_certain
    )
    faces = [face for face in subject.faces if subject.holds(face.x, face.y)]
    return subject._replace(faces=faces) if subject.mask.any() else None


def _faces(look: Look, look_at: Callable[[Box], Look], size: tuple[int, int]) -> list[Face]:
    """All in the look. Any that are too small to be sure of get a look of their own."""
    seen = choosing.faces_in(look)
    if faint := choosing.faint_faces(seen, look):
        around = boxes.around(face.reach(side=2.5, above=2, below=3) for face in faint)
        return choosing.with_checked(seen, faint, look_at(_box_to_look_at(around, size)))
    return seen


def _outline(look: Look, choice: Choice) -> Outline:
    with models.opened(models.SAM) as network:
        return Outliner(network, look).outline(choice)


def _may_hide_something(whole: Look, crop: Box) -> bool:
    """Whether a look at all of the picture hints at a subject in the crop."""
    living, subject = (boxes.cut_out(p, crop).max() for p in (whole.living, whole.reading.subject))
    return crop != boxes.WHOLE and bool(living > 0.15 or subject > 0.6)


def _tile_around(box: Box) -> Box:
    """The smallest of a few fixed squares that holds it, so that nearby crops share one look."""
    for side in (1 / 4, 1 / 2):
        step = side / 4
        left, top = (min(1 - side, math.floor(start / step) * step) for start in box[:2])
        if box[2] <= left + side and box[3] <= top + side:
            return left, top, left + side, top + side
    return boxes.WHOLE


def _closer_box(choice: Choice, outline: Outline, size: tuple[int, int]) -> Box:
    """All of a thing or an animal, but of people only as much as a wall is likely to show."""
    box = boxes.widened(boxes.box_of(outline.logits > 0, outline.box), 0.12)
    heads = [face.reach(side=2.2, above=1.7, below=3.2) for face in choice.faces]
    if heads and not choice.added and not any(face.is_animal for face in choice.faces):
        box = boxes.around(heads)
    else:
        box = boxes.around([box, *(face.reach(1, 1, 1) for face in choice.faces)])
    return _box_to_look_at(box, size)


def _box_to_look_at(box: Box, size: tuple[int, int]) -> Box:
    # SAM sees any box as a square, and must still know what it is looking at.
    pixels = np.multiply(boxes.span(box), size)
    half = np.maximum(pixels, pixels.max() / 1.6) / size / 2
    middle = np.add(box[:2], box[2:]) / 2
    corners = np.floor(GRID * (middle - half)), np.ceil(GRID * (middle + half))
    left, top, right, bottom = (np.ravel(corners) / GRID).clip(0, 1).tolist()
    return left, top, right, bottom


def _matte(outlines: list[Outline], size: tuple[int, int]) -> Image.Image:
    """Each outline takes over from the one before, within its own box."""
    shape = boxes.size_with(size, MATTE_PIXELS)
    logits = np.full(shape[::-1], outlining.OUTSIDE, np.float32)
    for outline in outlines:
        logits += _trust_in(outline.box, shape) * (outline.seen_in(boxes.WHOLE, shape) - logits)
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
