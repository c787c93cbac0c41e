"""Where the wall's shape crops a photograph, this moves the crop to keep the subject."""

import numpy as np
from PIL import Image

from puzzlebus_image import boxes, planes
from puzzlebus_image.boxes import Box
from puzzlebus_image.layout import Frame
from puzzlebus_image.palette import oklab
from puzzlebus_image.subject.faces import Face

GLIMPSE_PIXELS = 64 * 64


def around_subject(frame: Frame, picture: Image.Image, faces: list[Face], limits: Box) -> Frame:
    return around_faces(frame, faces, limits) if faces else _around_interest(frame, picture, limits)


def around_faces(frame: Frame, faces: list[Face], limits: Box) -> Frame:
    """Keeps the first face, and as many of the others as fit beside it."""
    span = np.array(frame.span)
    middles, sizes = np.array([face[:2] for face in faces]), np.array([face[2:4] for face in faces])
    starts, ends = middles - sizes / 2, middles + sizes / 2
    start, end = starts[0], ends[0]
    for other_start, other_end in zip(starts, ends, strict=True):
        wider_start, wider_end = np.minimum(start, other_start), np.maximum(end, other_end)
        if (wider_end - wider_start <= np.maximum(span, end - start)).all():
            start, end = wider_start, wider_end
    x, y = (start + end) / 2
    # Where there is little room the hair gets it, and where there is more, the shoulders.
    spare = max(0, span[1] - (end[1] - start[1]))
    above = min(0.8 * spare, max(0.7 * sizes[0, 1], 0.35 * spare))
    return frame.centred_on(x, y + spare / 2 - above, limits)


def _around_interest(frame: Frame, picture: Image.Image, limits: Box) -> Frame:
    """Keeps what stands out from the rest, in colour and in detail, with a liking for the middle."""
    glimpse = boxes.part(picture, limits, GLIMPSE_PIXELS)
    lab = np.moveaxis(oklab(np.asarray(glimpse)) * (0.6, 3, 3), -1, 0)
    oddness = np.linalg.norm(lab - np.median(lab, axis=(1, 2), keepdims=True), axis=0)
    detail = planes.blur(np.linalg.norm(lab - planes.blur(lab, 1.5), axis=0), 1.5)
    interest = (oddness * detail) ** 1.5 + 1e-9
    middle = []
    for axis, (start, end) in enumerate((limits[::2], limits[1::2])):
        profile = interest.sum(axis=axis)
        places = start + (end - start) * (np.arange(len(profile)) + 0.5) / len(profile)
        trials = np.linspace(start, end, 41)
        trials = trials.clip(start + frame.span[axis] / 2, end - frame.span[axis] / 2)
        # What the window's edge cuts through is worse than left out.
        out = np.abs(places - trials[:, None]) / (frame.span[axis] / 2)
        seen = np.interp(out, (0.6, 1, 1.3), (1, -0.5, 0))
        off_middle = np.abs(trials - (start + end) / 2) / (end - start)
        middle.append(trials[(seen @ profile / profile.sum() - 0.2 * off_middle).argmax()])
    return frame.centred_on(middle[0], middle[1], limits)


def cuts_a_face(frame: Frame, faces: list[Face], limits: Box) -> bool:
    """Whether the wall leaves out much of a face that the user's own crop allows."""
    return any(
        face.is_seen and face.area_in(frame.box) < 0.85 * face.area_in(limits) for face in faces
    )
