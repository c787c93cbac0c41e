"""The formats that Pillow reads."""

import io
import re
import struct
from contextlib import suppress

import pillow_heif
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_image.sources.decoding import frames, srgb

MAX_PIXELS = 200_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
"""AVIF comes before HEIF, whose reader opens any file branded mif1 but cannot decode AV1."""
SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|II[*+]\0|MM\0[*+]|RIFF....WEBP|....ftyp(avi|he|m[is]f1)", re.DOTALL
)

_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)

pillow_heif.register_heif_opener()
Image.init()


def read(content: bytes, enough: int | None = None) -> Image.Image:
    try:
        image = _loaded(content, enough)
        ImageOps.exif_transpose(image, in_place=True)
        return srgb.converted(image)
    except Image.DecompressionBombError:
        raise TooLarge("too-many-pixels-for-format") from None
    except _DAMAGE as error:
        if isinstance(error, UnidentifiedImageError) and not SIGNATURE.match(content):
            raise BadInput("not-a-picture") from None
        raise BadInput("picture-damaged") from None


def _loaded(content: bytes, enough: int | None) -> Image.Image:
    image = opened(content)
    if image.width * image.height > MAX_PIXELS:
        raise TooLarge(
            "too-many-pixels",
            width=image.width,
            height=image.height,
            megapixels=MAX_PIXELS // 10**6,
        )
    if enough and isinstance(image, JpegImageFile):
        width, height = (max(1, side * enough // max(image.size)) for side in image.size)
        image.draft(None, (width, height))
    if image.format == "TIFF":  # Its reader applies Pillow's limit if it has to make the room.
        tags = image.getexif()
        stored_size = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
        image.im = Image.new(image.mode, stored_size).im
    if image.format == "AVIF" and (box := re.search(rb"colrnclx\0(.)", content, re.DOTALL)):
        image.info["nclx_profile"] = {"color_primaries": ord(box[1])}  # Pillow passes over it.
    _scale_transparent_value(image)
    image.load()
    return frames.clearest(image) if frames.is_animation(image) else image


def opened(content: bytes) -> ImageFile.ImageFile:
    """As `Image.open`, but for its limit on pixels, which is the host program's to set."""
    for name in FORMATS:
        reader, accepts = Image.OPEN[name]
        if accepts and accepts(content[:16]):
            with suppress(*_DAMAGE, IndexError):
                return reader(io.BytesIO(content), "")
    raise UnidentifiedImageError


def _scale_transparent_value(image: ImageFile.ImageFile) -> None:
    """Pillow widens or narrows a PNG's samples to 8 bits, but not the value that is transparent."""
    if image.format == "PNG" and "transparency" in image.info:
        clear, stored_as = image.info["transparency"], image.tile[0].args
        if stored_as in ("L;2", "L;4"):
            top = 3 if stored_as == "L;2" else 15
            image.info["transparency"] = clear * 255 // top if clear <= top else clear
        elif stored_as == "RGB;16B":
            image.info["transparency"] = tuple(value >> 8 for value in clear)
