"""Pixels of any depth and colour space, into 8-bit sRGB."""

import io
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageFilter

Primaries = tuple[tuple[float, float], ...]
"""The chromaticities of red, green and blue."""

_D65 = 0.3127, 0.3290
_SRGB = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
_GAMUTS: dict[int, Primaries] = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
}
"""BT.2020 and Display P3, by their codes in ITU-T H.273. A HEIC or an AVIF may have these for a profile."""
_STEPS = 52
"""Along each side of a look-up table: one for every fifth value."""


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion would clip deep greys at 255."""
    if image.mode != "F" and not image.mode.startswith("I"):
        return image
    deep = np.asarray(image)
    scaled = deep * (255 if deep.max() <= 1 else 1) if image.mode == "F" else deep >> 8
    grey = Image.fromarray(scaled.clip(0, 255).astype(np.uint8))
    if (clear := image.info.pop("transparency", None)) is not None:
        grey.putalpha(Image.fromarray(deep != clear))
    grey.info = image.info
    return grey


def converted(image: Image.Image) -> Image.Image:
    image = _in_eight_bits(image)
    info, alpha = image.info, None
    source_mode = {"1": "L", "L": "L", "LA": "L", "CMYK": "CMYK"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        alpha = image.getchannel("A")
    if image.mode != source_mode:
        image = image.convert(source_mode)
    if profile := info.get("icc_profile"):
        # A profile that is broken, or for another mode, is ignored, as viewers do.
        with suppress(ImageCms.PyCMSError):
            srgb, in_place = ImageCms.createProfile("sRGB"), source_mode == "RGB"
            managed = ImageCms.profileToProfile(
                image, io.BytesIO(profile), srgb, outputMode="RGB", inPlace=in_place
            )
            image = managed or image
    if image.mode != "RGB":
        image = image.convert("RGB")
    if not profile and (code := info.get("nclx_profile", {}).get("color_primaries")) in _GAMUTS:
        image = image.filter(_to_srgb(_GAMUTS[code]))
    if alpha:
        image.putalpha(alpha)
    image.info = {name: value for name, value in info.items() if isinstance(value, str)}
    return image


def _to_xyz(primaries: Primaries) -> NDArray[np.float64]:
    *colours, white = ((x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65))
    unscaled = np.transpose(colours)
    return np.asarray(unscaled * np.linalg.solve(unscaled, white))


def _to_srgb(primaries: Primaries) -> ImageFilter.Color3DLUT:
    # Pillow's table runs through red fastest.
    stored = np.indices((_STEPS,) * 3).reshape(3, -1)[::-1] / (_STEPS - 1)
    light = np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    light = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(primaries) @ light).clip(0, 1)
    encoded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(_STEPS, encoded.T.ravel().tolist())
