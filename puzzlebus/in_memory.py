"""A Pillow image or an array of pixels, as the file that a job takes."""

import io

import numpy as np
from PIL import Image

from puzzlebus.runtime.problems import BadInput

_MODES_OF_PNG = "1", "L", "LA", "I;16", "P", "RGB", "RGBA"


def as_png(picture: object) -> bytes:
    image = picture if isinstance(picture, Image.Image) else _from_array(np.asarray(picture))
    exif, file = image.getexif(), io.BytesIO()  # It says which way up a photograph is.
    if image.mode not in _MODES_OF_PNG:
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.info.pop("icc_profile", None)  # It describes the old mode.
    image.save(file, "PNG", compress_level=1, exif=exif)
    return file.getvalue()


def _from_array(pixels: np.ndarray) -> Image.Image:
    is_a_grid = pixels.ndim >= 2 and pixels.size > 0 and pixels.shape[2:] in ((), (1,), (3,), (4,))
    if not is_a_grid or pixels.dtype.kind not in "buif":
        raise BadInput("array-shape", "picture", shape=str(pixels.shape), type=str(pixels.dtype))
    white = 255 if pixels.dtype.kind in "ui" or pixels.max() >= 2 else 1
    if not 0 <= pixels.min() <= pixels.max() <= white:
        raise BadInput("array-range", "picture", least=str(pixels.min()), most=str(pixels.max()))
    levels = np.rint(pixels * np.float32(255 / white)).astype(np.uint8)
    return Image.fromarray(levels[..., 0] if levels.shape[2:] == (1,) else levels)
