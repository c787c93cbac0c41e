"""Likeness: the correlation of picture and wall in grey, both blurred by one sticker."""

import numpy as np
from PIL import Image

from puzzlebus_image.palette import Bytes, Floats, Palette

_REACH = 3
_BELL = np.exp(-0.5 * np.arange(-_REACH, _REACH + 1, dtype=np.float32) ** 2)


def grey(image: Image.Image) -> Floats:
    return np.asarray(image.convert("L"), np.float32)


def blur(planes: Floats) -> Floats:
    """A Gaussian of one sticker over the last two axes."""
    for _ in range(2):
        padding = [(0, 0)] * (planes.ndim - 2) + [(_REACH, _REACH), (0, 0)]
        padded, height = np.pad(planes, padding, "edge"), planes.shape[-2]
        total = np.zeros_like(planes)
        for shift, weight in enumerate(_BELL / _BELL.sum()):
            total += weight * padded[..., shift : shift + height, :]
        planes = np.ascontiguousarray(total.swapaxes(-1, -2))
    return planes


def likeness(picture: Image.Image, stickers: Bytes, palette: Palette) -> float:
    pair = blur(np.stack([grey(picture), palette.grey[stickers]])).reshape(2, -1)
    return float(np.corrcoef(pair).flat[1]) if pair.std(axis=1).min() > 1e-3 else 0.0
