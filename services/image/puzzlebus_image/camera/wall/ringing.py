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
    for number, cube in enumerate(result.wrong, 1):
        points = corners(cube)
        radius = round(np.linalg.norm(points - points.mean(axis=0), axis=1).mean())
        (x, y), line = points.mean(axis=0).astype(int).tolist(), max(2, radius // 9)
        for ink, width in ((WHITE, 2 * line), (PINK, line)):
            cv2.circle(picture, (x, y), radius, ink, width, cv2.LINE_AA)
        _label(
            picture,
            str(number),
            x + round(0.8 * radius),
            y - round(0.8 * radius),
            max(12, radius // 2),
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
