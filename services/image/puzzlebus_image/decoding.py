"""A picture file, as people really have them, into upright 8-bit sRGB pixels."""

import io
import struct
from contextlib import suppress

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageFile, ImageOps, UnidentifiedImageError

from puzzlebus.messages._mosaic import MAX_PICTURE_BYTES, PICTURE_TOO_LARGE
from puzzlebus.runtime.problems import BadInput, TooLarge

MAX_PIXELS = 200_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")

_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"II*\0", b"MM\0*")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS takes its place.


def decode(content: bytes) -> Image.Image:
    """The picture in mode RGB, or RGBA if it has transparency."""
    if not content:
        raise BadInput("the picture file is empty")
    if len(content) > MAX_PICTURE_BYTES:
        raise TooLarge(PICTURE_TOO_LARGE)
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise TooLarge(
                f"the picture has {image.width:,} by {image.height:,} pixels, "
                f"more than the limit of {MAX_PIXELS // 10**6} megapixels"
            )
        _scale_transparent_value(image)
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return _in_srgb(_in_eight_bits(image))
    except _DAMAGE as error:
        if isinstance(error, UnidentifiedImageError) and not content.startswith(_SIGNATURES):
            raise BadInput(
                "the file is not a picture; use JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP or GIF"
            ) from None
        raise BadInput("the picture is cut short or damaged") from None


def _scale_transparent_value(image: ImageFile.ImageFile) -> None:
    """Pillow widens or narrows a PNG's samples to 8 bits, but not the value that is transparent."""
    if image.format == "PNG" and "transparency" in image.info:
        clear, stored_as = image.info["transparency"], image.tile[0].args
        if stored_as in ("L;2", "L;4"):
            top = 3 if stored_as == "L;2" else 15
            image.info["transparency"] = clear * 255 // top if clear <= top else clear
        elif stored_as == "RGB;16B":
            image.info["transparency"] = tuple(value >> 8 for value in clear)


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


def _in_srgb(image: Image.Image) -> Image.Image:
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
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), srgb, outputMode="RGB", inPlace=in_place
            )
            image = converted or image
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        image.putalpha(alpha)
    image.info = {name: value for name, value in info.items() if isinstance(value, str)}
    return image
