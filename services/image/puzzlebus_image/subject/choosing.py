"""Chooses which faces, or which things, a picture is of. The user's points overrule it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from puzzlebus.messages.mosaic_values import MAX_FOCUS
from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box, Point
from puzzlebus_image.palette import Floats
from puzzlebus_image.planes import Mask
from puzzlebus_image.subject import faces, things
from puzzlebus_image.subject.faces import Face
from puzzlebus_image.subject.looking import Look

FAINT_FACE, POSSIBLE_FACE, SURE_FACE = 0.08, 0.3, 0.65
SMALL_FACE = 0.11
"""As a share of the view's side. It has only a few patches, and may need a closer look."""
PET = 0.15
"""The least probability of "animal" in the face of a dog or a cat."""
ALIVE = 0.15
"""The least mean probability of "person" or "animal" over a body."""
COMPANION = 0.5
"""A face under this share of the main one's size is farther off, and so a bystander's."""
TINY_FACE, LARGE_THING = 0.055, 0.15
"""Shares of the view's side and area. Such a face by such a thing is a driver's or a passer-by's."""
MOST_FACES = 4 * MAX_FOCUS


class Choice(NamedTuple):
    """Points and faces are in fractions of the whole picture."""

    faces: list[Face]
    bystanders: list[Face]
    things: Mask | None
    """Roughly where they are, on the patches of the look that chose them."""
    added: Sequence[Point]
    """Whatever is at these is to be part of it."""
    removed: Sequence[Point]
    is_certain: bool

    @property
    def is_empty(self) -> bool:
        return not self.faces and self.things is None and not self.added


def faces_in(look: Look) -> list[Face]:
    seen = faces.find(look.reading)[:MOST_FACES]
    return [face.out_of(look.box) for face in seen if face.score >= FAINT_FACE]


def faint_faces(seen: Sequence[Face], look: Look) -> list[Face]:
    """Small ones that would be sitters if they were surely faces. The nearest to the likeliest."""
    sitters = _sitters(seen, look)
    faint = [
        face
        for face in seen
        if face.is_person
        and face.score < SURE_FACE
        and face.within(look.box).size < SMALL_FACE
        and _standing(face, look) > 0.35
        and not any(other.holds(face.x, face.y) for other in sitters)
        and (not sitters or _may_be_a_companion(face, sitters))
    ]
    return [face for face in faint if boxes.holds(faint[0].reach(4, 3, 3), face.x, face.y)]


def with_checked(seen: Sequence[Face], faint: Sequence[Face], closer: Look) -> list[Face]:
    """With the faint ones as a closer look shows them, or else without them."""
    found = [
        face._replace(is_checked=True)
        for face in faces_in(closer)
        if face.score * _standing(face, closer) > SURE_FACE
        and any(face.holds(other.x, other.y) for other in faint)
    ]
    others = [face for face in seen if face not in faint]
    return others + [face for face in found if not any(face.holds(f.x, f.y) for f in others)]


def choose(
    look: Look, seen: Sequence[Face], focus: Sequence[Point], ignore: Sequence[Point], within: Box
) -> Choice:
    """A point of focus adds to the subject. On one of its heads or things, it singles that out."""
    seen = [face for face in seen if face.score >= POSSIBLE_FACE]
    unwanted = [_face_at(point, seen, look) for point in ignore]
    allowed = [face for face in seen if face not in unwanted and boxes.holds(within, *face[:2])]
    usual = [face for face in _sitters(seen, look) if face in allowed] or _sitters(allowed, look)
    wanted = [face for point in focus if (face := _face_at(point, allowed, look))]
    singled_out = [face for face in usual if any(face.holds(*point) for point in focus)]
    chosen = list(dict.fromkeys([*(singled_out or usual), *wanted]))
    removed = [point for point, face in zip(ignore, unwanted, strict=True) if not face]
    bystanders = [f for f in seen if f not in chosen and (f.is_person or f in unwanted)]
    if usual:
        return Choice(chosen, bystanders, None, focus, removed, is_certain=True)

    def is_on(piece: Mask, point: Point) -> bool:
        return bool(planes.at(piece, *boxes.point_within(look.box, *point)))

    # A point near a thing's edge takes away only what is there.
    pieces = [
        p for p in things.find(look, within) if not any(is_on(things.heart(p), at) for at in ignore)
    ]
    pieces = [p for p in pieces if not any(is_on(p, face[:2]) for face in unwanted if face)]
    pieces = [p for p in pieces if any(is_on(things.heart(p), at) for at in focus)] or pieces
    if chosen:  # Their own bodies are no things.
        pieces = [piece for piece in pieces if look.living[piece].mean() < ALIVE]
    rough = np.any(pieces, axis=0) if pieces else None
    is_certain = rough is None or bool(focus) or things.strength_of(look, rough) >= things.CERTAIN
    return Choice(chosen, bystanders, rough, focus, removed, is_certain)


def seen_closer(choice: Choice, look: Look, inside: Mask, added: Mask) -> Choice:
    """With the faces measured again, and any that were too small to see.

    The masks are what the first look outlined, and the user's part of that, on this one's patches.
    """
    seen = [face for face in faces_in(look) if face.score >= SURE_FACE]

    def again(face: Face) -> Face:
        alike = [f for f in seen if face.holds(f.x, f.y) and f.is_animal == face.is_animal]
        return max(alike, key=lambda other: other.area_in(face.box), default=face)

    chosen = list(dict.fromkeys(map(again, choice.faces)))
    bystanders = [face for face in map(again, choice.bystanders) if face not in chosen]
    new = [face for face in seen if face not in chosen + bystanders]
    on_subject = [face for face in new if planes.at(inside, *face.within(look.box)[:2])]
    if chosen:
        on_subject = [face for face in on_subject if _is_companion(face, chosen, look)]
    else:
        # What was taken for a thing may be a person or a pet. But a bus's driver is no sitter.
        is_alive = inside.any() and look.living[inside].mean() > ALIVE
        on_subject = _sitters(on_subject, look) if is_alive else []
    bystanders += [face for face in new if face not in on_subject and face.is_person]
    rough = added
    if choice.things is not None and not on_subject:
        rough = inside | (planes.grown(inside, 2) & (look.reading.subject > 0.55))
    return choice._replace(
        faces=chosen + on_subject,
        bystanders=bystanders,
        things=rough if rough.any() else None,
        added=[],
        is_certain=choice.is_certain or bool(on_subject),
    )


def _face_at(point: Point, seen: Sequence[Face], look: Look) -> Face | None:
    """Whose head or body the point is on."""
    x, y = point
    near = [face for face in seen if face.holds(x, y)]
    in_look = boxes.point_within(look.box, x, y)
    animal, person = (
        float(planes.at(p, *in_look)) for p in (look.reading.animal, look.reading.person)
    )
    if not near and animal > max(0.08, person):
        near = [face for face in seen if face.is_animal]
    if not near and person > 0.25:
        near = [f for f in seen if f.is_person and boxes.holds(f.reach(1.3, 1.2, 7), x, y)]
    # A body hangs below its head, so the way across tells more than the way down.
    return min(near, key=lambda f: np.hypot(x - f.x, (y - f.y) / 2), default=None)


def _sitters(seen: Sequence[Face], look: Look) -> list[Face]:
    """Those whom the picture was taken of, the main one first."""
    sure = [face for face in seen if face.score >= SURE_FACE and _standing(face, look) > 0.5]
    # The face of a horse or a bird is found too roughly to frame it by, so it is taken as a thing.
    if not any(face.is_person or _mean_in(face, look, look.reading.animal) > PET for face in sure):
        return []
    main = max(sure, key=lambda face: _prominence(face) * _standing(face, look))
    lifeless = (look.reading.subject > 0.8) & (look.living < 0.05)
    if main.within(look.box).size < TINY_FACE and lifeless.mean() > LARGE_THING:
        return []
    sitters = [main]
    for face in sorted(seen, key=lambda face: abs(face.x - main.x)):
        if face is not main and _is_companion(face, sitters, look):
            sitters.append(face)
    return sitters


def _is_companion(face: Face, sitters: Sequence[Face], look: Look) -> bool:
    return face.score * _standing(face, look) > 0.48 and _may_be_a_companion(face, sitters)


def _may_be_a_companion(face: Face, sitters: Sequence[Face]) -> bool:
    """By its size and its place. The first of the sitters is the main one."""
    main = sitters[0]
    # A cat's head is smaller than its owner's, and a great Dane's is larger.
    least_size = COMPANION * main.size * (1 if face.is_animal == main.is_animal else 0.6)
    # Someone whom the picture's edge cuts through was not meant, unless it is a crowded selfie.
    is_close = any(abs(face.x - other.x) < 0.6 * (face.width + other.width) for other in sitters)
    is_in_view = min(face.x, 1 - face.x) > (0.2 if is_close else 0.55) * face.width
    return face.size >= least_size and is_in_view


def _prominence(face: Face) -> float:
    off_middle = abs(face.x - 0.5) * 2
    in_view = face.area_in(boxes.WHOLE) / face.size**2
    return face.size * face.score * in_view * (1 - 0.4 * off_middle**2)


def _standing(face: Face, look: Look) -> float:
    """How much it looks like a subject's. A blurred face in a crowd, or a reflection, gets little."""
    return 1 if face.is_checked else _mean_in(face, look, look.reading.subject)


def _mean_in(face: Face, look: Look, plane: Floats) -> float:
    distance = face.within(look.box).distance(plane.shape[::-1])
    return float(plane[distance <= max(0.8, distance.min())].mean())
