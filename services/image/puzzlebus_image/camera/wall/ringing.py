"""The photograph, with a numbered ring on each wrong cube and a cross on each that was not seen."""

import io

import cv2
import numpy as np
from PIL import Image

from puzzlebus.messages.camera import CheckResult, CubeInPhoto
from puzzlebus_image.camera import photo

SIDE = 2400
PINK, WHITE, GREY, BLACK = (255, 0, 200), (255, 255, 255), (190, 190, 190), (0, 0, 0)


def ringed(content: bytes, result: CheckResult) -> bytes:
    whole = photo.opened(content, SIDE)
    picture = photo.scaled(whole, max(1, SIDE / 2 / max(whole.shape)))

    def corners(cube: CubeInPhoto) -> photo.Reals:
        return np.asarray(np.multiply(cube.outline, picture.shape[1::-1]))

    for cube in result.not_seen:
        points = corners(cube)
        cross = ((points + points.mean(axis=0)) / 2).astype(np.int32)
        for ink, width in ((BLACK, 5), (GREY, 2)):
            cv2.polylines(
                picture, [cross[::2].copy(), cross[1::2].copy()], False, ink, width, cv2.LINE_AA
            )
    rings = [cv2.minEnclosingCircle(corners(cube).astype(np.float32)) for cube in result.wrong]
    for (x, y), radius in rings:
        line = max(2, round(radius / 9))
        for ink, width in ((WHITE, 2 * line), (PINK, line)):
            cv2.circle(picture, (round(x), round(y)), round(radius), ink, width, cv2.LINE_AA)
    for number, ((x, y), radius) in enumerate(rings, 1):
        _label(
            picture,
            str(number),
            round(x + 0.8 * radius),
            round(y - 0.8 * radius),
            max(12, round(radius / 2)),
        )
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=88)
    return file.getvalue()


def _label(picture: np.ndarray, text: str, x: int, y: int, radius: int) -> None:
    font, scale, line = cv2.FONT_HERSHEY_SIMPLEX, radius / 22, max(1, radius // 8)
    (width, height), _ = cv2.getTextSize(text, font, scale, line)
    cv2.circle(picture, (x, y), radius, PINK, cv2.FILLED, cv2.LINE_AA)
    cv2.putText(
        picture, text, (x - width // 2, y + height // 2), font, scale, WHITE, line, cv2.LINE_AA
    )
