"""Outlines the subject within one look. The probes say roughly where it is, and SAM says exactly.

SAM offers several outlines for any prompt: a shirt, its wearer, the whole group. The one that is
taken is that which agrees best with the probes. All points and planes here are those of the look.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box, Point
from puzzlebus_image.palette import Floats
from puzzlebus_image.planes import Mask
from puzzlebus_image.subject import sam
from puzzlebus_image.subject.choosing import Choice
from puzzlebus_image.subject.faces import Face, from_nearest
from puzzlebus_image.subject.layers import Layer
from puzzlebus_image.subject.looking import Look
from puzzlebus_image.subject.sam import Mark

SIZE = sam.SIDE // 4, sam.SIDE // 4
OUTSIDE = -10
"""The logit of what is surely no part of it."""
SURE = 0.7
"""What the probes give this much must not be left out, unless it is a crumb."""
CRUMB = 0.02
"""As a share of the subject."""
SCRAP = 0.12
"""If taking something away leaves less of the subject than this, all of it was meant."""
MOST_ADDITIONS = 4


class Outline(NamedTuple):
    box: Box
    """Of the look."""
    logits: Floats
    """Above 0 inside."""
    doubt: float
    """The share of the subject on which SAM wavers, or it and the probes disagree."""
    added: Floats
    """The logits of only those things that the user has added."""
    standing: float
    """The probes' mean chance, within it, of its being a subject."""

    @property
    def has_anything(self) -> bool:
        return bool((self.logits > 0).any())

    @property
    def added_box(self) -> Box | None:
        return boxes.box_of(self.added > 0, self.box) if (self.added > 0).any() else None

    def seen_in(self, box: Box, size: tuple[int, int], only_added: bool = False) -> Floats:
        """The logits for another part of the picture."""
        logits = self.added if only_added else self.logits
        return planes.resampled(logits, boxes.box_within(self.box, box), size)


class Outliner:
    def __init__(self, network: Layer, look: Look) -> None:
        self._network, self._look = network, look
        self._living = planes.resized(look.living, SIZE)
        self._subject = planes.resized(look.reading.subject, SIZE)

    def outline(self, choice: Choice) -> Outline:
        box = self._look.box
        faces = [face.within(box) for face in choice.faces]
        logits = added = np.full(SIZE, OUTSIDE, np.float32)
        chances = np.minimum(self._subject, 0.3)
        if faces:
            bystanders = [face.within(box) for face in choice.bystanders]
            logits, chances = self._creatures(faces, bystanders)
        if choice.things is not None:
            of_things, their_chances = self._things(planes.resized(choice.things, SIZE) > 0.5)
            logits, chances = np.maximum(logits, of_things), np.maximum(chances, their_chances)
            if faces:  # The user has put the two together.
                added = _tidied(_softened(of_things), their_chances, np.zeros(SIZE, np.bool_))
        logits = self._completed(logits, chances)
        doubt = _doubt(logits, chances)

        # Where SAM wavers it draws a chequerboard, and the probes decide.
        logits = _softened(logits)
        logits += 3 * (chances - 0.5)
        in_faces = from_nearest(faces, SIZE) < 0.55
        logits = np.where(in_faces, np.maximum(logits, 2), logits)
        before = (logits > 0).sum()
        for point in self._in_view(choice.removed):
            piece = self._pointed_at(point, spared=in_faces)
            logits, chances = np.minimum(logits, -piece - 2), np.where(piece > 0, 0, chances)
        if (logits > 0).sum() < SCRAP * before:
            logits = np.full_like(logits, OUTSIDE)
        logits = _tidied(logits, chances, in_faces)
        for point in self._in_view(choice.added):
            if planes.at(logits, *point) > 0:
                continue
            piece = self._pointed_at(point, spared=logits > 0, free=logits > 0)
            added = np.maximum(added, _tidied(piece, np.ones_like(piece), np.zeros(SIZE, np.bool_)))
        logits = np.maximum(logits, added)
        standing = self._subject[logits > 0].sum() / ((logits > 0).sum() + 1)
        return Outline(box, logits, doubt, added, float(standing))

    def _in_view(self, points: Sequence[Point]) -> list[Point]:
        box = self._look.box
        return [boxes.point_within(box, *point) for point in points if boxes.holds(box, *point)]

    def _creatures(
        self, faces: Sequence[Face], bystanders: Sequence[Face]
    ) -> tuple[Floats, Floats]:
        """Their logits, and the probes' chance that each pixel is theirs."""
        # A bus behind a person could be a subject too, but is no part of this one.
        body = np.maximum(self._subject, self._living) * np.clip(self._living / 0.08, 0.3, 1)
        owners = _owners([*faces, *bystanders], body > 0.45)
        ours = (owners >= 0) & (owners < len(faces))
        chances = np.where(ours, body, np.minimum(body, 0.3))
        logits = np.full(SIZE, OUTSIDE, np.float32)
        for number, face in enumerate(faces):
            if (own := owners == number).any():
                # Where two stand close, either outline may take what lies between them.
                best = self._best(own, chances, [(face.x, face.y)], free=ours & ~own)
                logits = np.maximum(logits, best)
        return logits, chances

    def _things(self, rough: Mask) -> tuple[Floats, Floats]:
        chances = np.where(rough, np.maximum(self._subject, 0.65), np.minimum(self._subject, 0.45))
        logits = np.full(SIZE, OUTSIDE, np.float32)
        for piece in planes.pieces(rough, CRUMB * rough.sum()):
            logits = np.maximum(logits, self._best(piece, chances, []))
        return logits, chances

    def _pointed_at(self, point: Point, spared: Mask, free: Mask | None = None) -> Floats:
        """What a tap means: a whole door, and not only the panel that it is on."""
        chances = planes.resized(self._look.likeness_to(point), SIZE) * ~spared
        chances[planes.place_of(chances, *point)] = 1
        return _softened(self._best(chances > 0.5, chances, [point], free))

    def _outlines(self, prompts: Sequence[sam.Prompt]) -> tuple[Floats, Floats]:
        """All that SAM offers for any of them, and its trust in each."""
        offered = [sam.outlines(self._network, self._look.encoding, prompt) for prompt in prompts]
        logits, trust = map(np.concatenate, zip(*offered, strict=True))
        return logits, trust

    def _best(
        self, region: Mask, chances: Floats, points: list[Point], free: Mask | None = None
    ) -> Floats:
        inside = [(x, y, Mark.INSIDE) for x, y in points + _spread_over(region, chances)]
        logits, trust = self._outlines([inside, inside[:2] + _corners(boxes.box_of(region))])
        counted = logits > 0 if free is None else (logits > 0) & ~free
        wanted = region * chances
        hits, strays = ((counted * plane).sum(axis=(1, 2)) for plane in (wanted, 1 - chances))
        overlap = hits / (wanted.sum() + strays)
        return np.asarray(logits[(overlap + 0.3 * trust + 0.3 * _crispness(logits)).argmax()])

    def _completed(self, logits: Floats, chances: Floats) -> Floats:
        """With whatever else the probes are sure of, such as an arm beyond a dog."""
        likely, tried = chances > 0.5, np.zeros(SIZE, np.bool_)
        for _ in range(MOST_ADDITIONS):
            missed = planes.shrunk((chances > SURE) & ~planes.grown(logits > 0) & ~tried)
            largest = planes.pieces(missed, CRUMB * likely.sum())[:1]
            if not largest:
                break
            piece = planes.grown(largest[0])
            tried |= piece
            more = self._best(piece, chances, [], free=logits > 0)
            gained = (more > 0) & (logits <= 0)
            if gained.any() and chances[gained].mean() > 0.55:
                logits = np.maximum(logits, more)
        return logits


def _corners(box: Box) -> list[tuple[float, float, Mark]]:
    return [(box[0], box[1], Mark.TOP_LEFT), (box[2], box[3], Mark.BOTTOM_RIGHT)]


def _softened(logits: Floats) -> Floats:
    return planes.blur(logits.clip(OUTSIDE, -OUTSIDE), 0.6)


def _doubt(logits: Floats, chances: Floats) -> float:
    """Any outline wavers along a thin line, so only broad patches count."""
    inside, likely = logits > 0, chances > 0.5
    wavering = np.abs(planes.blur(logits.clip(-4, 4), 0.8)) < 1.2
    doubtful = planes.shrunk(wavering | (likely & ~inside) | (inside & (chances < 0.25)))
    return float(doubtful.sum() / ((inside | likely).sum() + 1))


def _tidied(logits: Floats, chances: Floats, in_faces: Mask) -> Floats:
    """With no crumbs, and no holes but real ones, such as that between an arm and a head."""
    inside = logits > 0
    numbered = planes.regions(inside)
    sizes = np.bincount(numbered.ravel())
    size, chance = (
        sizes[numbered],
        (np.bincount(numbered.ravel(), chances.ravel()) / sizes)[numbered],
    )
    has_a_face = np.isin(numbered, numbered[in_faces])
    is_crumb = inside & ~has_a_face & (size < CRUMB * inside.sum())
    is_enclosed = ~inside & ~np.isin(numbered, planes.rim(numbered))
    is_hole = is_enclosed & ((size < 0.002 * inside.sum()) | (chance > 0.62))
    return np.select([is_crumb, is_hole], [np.float32(-2), np.float32(2)], logits)


def _crispness(logits: Floats) -> Floats:
    """For each outline: 1 if it has no doubtful pixels."""
    return np.asarray((logits > 1).sum(axis=(1, 2)) / ((logits > -1).sum(axis=(1, 2)) + 1))


def _spread_over(region: Mask, chances: Floats, count: int = 3) -> list[Point]:
    """Points that are deep inside it, and far from each other."""
    depth = planes.blur(region * chances, max(1, region.sum() ** 0.5 / 10), "constant") * region
    places = (np.argwhere(depth >= 0.8 * depth.max())[:, ::-1] + 0.5) / SIZE
    chosen = [places[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]]
    for _ in range(count - 1):
        apart = np.linalg.norm(places[:, None] - chosen, axis=-1).min(axis=1)
        chosen.append(places[apart.argmax()])
    return [(x, y) for x, y in np.array(chosen).tolist()]


def _owners(faces: Sequence[Face], bodies: Mask) -> planes.Labels:
    """For each pixel of the bodies, the number of the face that is nearest through them, or -1."""
    distances = np.array([face.distance(SIZE) for face in faces])
    owners = np.where(distances.min(axis=0) < 0.9, distances.argmin(axis=0), -1)
    while True:
        before = owners
        # A body is below its head, so it spreads down faster than any other way.
        for side in (2, 2, 0, 1, 2, 3):
            owners = np.where((owners < 0) & bodies, planes.neighbours(owners)[side], owners)
        if np.array_equal(owners, before):
            return owners
