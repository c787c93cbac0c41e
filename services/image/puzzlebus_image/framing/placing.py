"""Frames a subject for the number of cubes: few get the head and shoulders, and many get more.

Lengths here are in pixels of the picture, and a *scale* is in stickers to a pixel.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlebus import sizes
from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box
from puzzlebus_image.framing.plain import STRETCH, layout_for
from puzzlebus_image.layout import DEFAULT_CUBES, Frame, Layout
from puzzlebus_image.palette import Floats
from puzzlebus_image.subject.faces import Face
from puzzlebus_image.subject.found import Subject

FACE_STICKERS, AT_CUBES, GROWTH = 22, 225, 0.27
"""A face is so many stickers wide on a wall of so many cubes, and grows by this power of them."""
SOMEBODY, TOO_FEW = 16, 13.5
"""The stickers that a face needs across for a friend to know it, and those that are surely too few."""
ANIMAL_FACE = 0.78
"""An animal's eyes are smaller in its face than ours, so it counts as this much of its width."""
WHOLE_ANIMAL = 0.72
"""An animal is shown whole if that leaves its face this share of the size that it would have."""
UPRIGHT, WIDEST = 0.82, 2.6
"""The proportions that suit one head, and the most that a wall is given either way."""
CLOSE_UP = 0.55
"""A face of such a share of the picture's side leaves no room for the rest of its head."""
WORTH_CROPPING = 1.15
"""A picture is left as it is if a crop would enlarge it less."""
MARGIN = 1.7
"""In stickers, around what must be shown."""


class _Wanted(NamedTuple):
    """Boxes, as [corner, axis]."""

    essential: Floats
    """Never cut: the heads, or all of a thing."""
    body: Floats
    face: float | None
    """The median width of a face, if the wall is to be of heads."""
    are_animals: bool = False


def frame(
    subject: Subject, size: tuple[int, int], cubes: str | None, plain: Frame, may_border: bool
) -> Frame:
    """`plain` is the frame that the picture would have with no subject."""
    picture = np.array(size, np.float32)
    wanted = _wanted(subject, picture, layout_for(cubes, 1).cubes)
    if cubes and "x" in cubes:
        wall = Layout(*sizes.sides(cubes))
    else:
        owned = int(cubes) if cubes else DEFAULT_CUBES
        wall = min(_shapes(owned), key=lambda wall: _cost(wall, owned, wanted, picture))
    may_border &= not (overflows(subject) and all(face.size > CLOSE_UP for face in subject.faces))
    placed = _placed(wall, wanted, picture, may_border)
    gain = _scale(wall, wanted) / (plain.inner[0] / (plain.span[0] * size[0]))
    is_whole = all(
        boxes.holds(boxes.widened(plain.box, 1e-4), *corner)
        for corner in wanted.essential / picture
    )
    return plain if is_whole and gain < WORTH_CROPPING else placed


def _heads(subject: Subject) -> Box:
    """With their hair, hats and ears."""
    mask = subject.mask
    return boxes.overlap(boxes.around(_head(f, mask) for f in subject.faces), boxes.WHOLE)


def _head(face: Face, mask: planes.Mask) -> Box:
    """The outline is followed up from the cheeks, since lower down it runs on into the shoulders."""
    if face.size > CLOSE_UP:
        return face.box
    least = face.reach(side=0.62, above=0.62, below=0.68)
    search = boxes.overlap(face.reach(side=1.05, above=1.6, below=0), boxes.WHOLE)
    if not boxes.area(search):
        return least
    part = boxes.cut_out(mask, search)
    on_face = face.within(search).distance(part.shape[::-1]) < 1
    own = [piece for piece in planes.pieces(part) if (piece & on_face).any()]
    return boxes.around([least, *(boxes.box_of(piece, search) for piece in own)])


def _wanted(subject: Subject, picture: Floats, cubes: int) -> _Wanted:
    def in_pixels(box: Box) -> Floats:
        return np.asarray(np.reshape(box, (2, 2)) * picture)

    if not subject.faces:
        return _Wanted(in_pixels(subject.box), in_pixels(subject.box), None)
    heads = boxes.around(filter(None, (_heads(subject), subject.added)))
    body = in_pixels(boxes.around([subject.box, heads]))
    widths = [face.width * (ANIMAL_FACE if face.is_animal else 1) for face in subject.faces]
    face = float(np.median(widths) * picture[0])
    are_animals = all(face.is_animal for face in subject.faces)
    if are_animals and not overflows(subject):
        face_if_whole = face * 3 * math.sqrt(cubes / (body[1] - body[0]).prod())
        # A head that is below its own body, as a sleeper's may be, makes no sense by itself.
        hangs = len(widths) == 1 and heads[1] > subject.box[1] + 0.8 * subject.faces[0].height
        if face_if_whole >= WHOLE_ANIMAL * _face_stickers(cubes) / (2 if hangs else 1):
            return _Wanted(body, body, None)
    return _Wanted(in_pixels(heads), body, face, are_animals)


def overflows(subject: Subject) -> bool:
    """Whether the photograph itself cuts off much of it, so that there is no whole to keep."""
    return bool(planes.rim(subject.mask).mean() > 0.25)


def _face_stickers(cubes: int) -> float:
    return float(FACE_STICKERS * (cubes / AT_CUBES) ** GROWTH)


def _shapes(owned: int) -> Iterator[Layout]:
    """Each short side, with the longest other side that the cubes allow."""
    for short in range(max(1, int(math.sqrt(owned / WIDEST))), math.isqrt(owned) + 1):
        yield Layout(short, owned // short)
        yield Layout(owned // short, short)


def _scale(wall: Layout, wanted: _Wanted) -> float:
    """The scale that suits the subject, whatever the picture has around it."""
    room = np.maximum(np.array(wall.stickers) - 2 * MARGIN, 1)
    most, for_body = (float((room / (box[1] - box[0])).min()) for box in wanted[:2])
    if wanted.face is None:
        return most
    return min(most, max(for_body, _face_stickers(wall.cubes) / wanted.face))


def _cost(wall: Layout, owned: int, wanted: _Wanted, picture: Floats) -> float:
    stickers, scale = np.array(wall.stickers), _scale(wall, wanted)
    unused = 1 - wall.cubes / owned
    # Where the picture runs out, the subject is enlarged to fill the wall, and may then not fit.
    filling = max(scale, float((stickers / picture).max()))
    overflow = math.log(
        max(1, filling * float((np.ptp(wanted.essential, axis=0) / stickers).max()))
    )
    cost = 0.5 * unused + 8 * overflow - math.log(scale)
    if wanted.face is not None:
        across, down = np.ptp(wanted.essential, axis=0)
        with_shoulders = max(UPRIGHT, (across + wanted.face) / (down + 1.2 * wanted.face))
        cost += 0.5 * abs(math.log(wall.columns / wall.rows / with_shoulders))
    return cost


def _placed(wall: Layout, wanted: _Wanted, picture: Floats, may_border: bool) -> Frame:
    stickers, (start, end) = np.array(wall.stickers), wanted.essential
    scale = max(_scale(wall, wanted), float((stickers / picture).max()))
    inner = stickers
    fitting = float((stickers / (end - start)).min())
    if may_border and scale > fitting * (1 + STRETCH):
        scale = fitting
        inner = np.minimum(stickers, np.maximum(1, np.floor(picture * scale))).astype(int)
    extent = np.minimum(inner / scale, picture)
    # Proportions that are nearly right are met by scaling, rather than by cutting.
    extent = np.where(extent * (1 + STRETCH) > end - start, np.maximum(extent, end - start), extent)

    spare, margin = extent - (end - start), MARGIN / scale
    corner = start - spare / 2
    if wanted.face is not None:
        # The room goes to the body: below people's heads, and to whichever side it lies.
        to_body = (wanted.body.mean(axis=0) - (start + end) / 2).clip(-spare / 2, spare / 2)
        corner += to_body * (0.45, 1)
        headroom = min(spare[1] / 2, margin + 0.12 * spare[1])
        corner[1] = (
            min(corner[1], start[1] - headroom) if wanted.are_animals else start[1] - headroom
        )
        # People behind a table end at it, and would float if the wall went on below.
        if not wanted.are_animals:
            corner[1] = min(corner[1], max(wanted.body[1, 1] - margin, end[1]) - extent[1])
    corner = corner.clip(0, picture - extent)
    left, top, right, bottom = (np.array([corner, corner + extent]) / picture).ravel().tolist()
    across, down = inner.tolist()
    return Frame(wall, (left, top, min(right, 1), min(bottom, 1)), (across, down), on_floor=True)


def too_small(faces: list[Face], frame: Frame) -> tuple[int, int] | None:
    """If people's faces are too small to be somebody: their width, and about the cubes they need."""
    widths = [face.within(frame.box).width * frame.inner[0] for face in faces if face.is_person]
    if not widths or (width := float(np.median(widths))) >= TOO_FEW:
        return None
    cubes = frame.layout.cubes * (SOMEBODY / width) ** 2
    return max(1, round(width)), int(float(f"{cubes:.2g}"))
