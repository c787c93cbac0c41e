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
    # A ring lies on the cube's own edges, where it hides no sticker.
    rings = [corners(cube) for cube in result.wrong]
    sides = [cv2.arcLength(ring.astype(np.float32), True) / 4 for ring in rings]
    for ink, thickness in ((WHITE, 2), (PINK, 1)):
        for ring, side in zip(rings, sides, strict=True):
            width = thickness * max(2, round(side / 14))
            cv2.polylines(picture, [ring.round().astype(np.int32)], True, ink, width, cv2.LINE_AA)
    for number, (ring, side) in enumerate(zip(rings, sides, strict=True), 1):
        top_right = ring[np.argmax(ring[:, 0] - ring[:, 1])]
        _label(picture, str(number), top_right, radius=max(12, round(side / 4.5)))
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=88)
    return file.getvalue()


def _label(picture: np.ndarray, text: str, at: photo.Reals, radius: int) -> None:
    x, y = at.clip(radius, np.subtract(picture.shape[1::-1], radius)).astype(int).tolist()
    font, scale, line = cv2.FONT_HERSHEY_SIMPLEX, radius / 22, max(1, radius // 8)
    (width, height), _ = cv2.getTextSize(text, font, scale, line)
    cv2.circle(picture, (x, y), radius, PINK, cv2.FILLED, cv2.LINE_AA)
    cv2.putText(
        picture, text, (x - width // 2, y + height // 2), font, scale, WHITE, line, cv2.LINE_AA
    )
