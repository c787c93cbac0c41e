"""A picture file, as people really have them, into upright 8-bit sRGB pixels."""

import io
import re
import struct
from contextlib import suppress

import pillow_heif
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from puzzlebus.pictures import MAX_PICTURE_BYTES, PICTURE_TOO_LARGE
from puzzlebus.runtime.problems import BadInput, TooLarge
from puzzlebus_image.decoding import metadata, srgb, svg

MAX_PIXELS = 200_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")
"""AVIF comes before HEIF, whose reader opens any file branded mif1 but cannot decode AV1."""

_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(avif|heic|mif1)", re.DOTALL
)
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)

pillow_heif.register_heif_opener()
Image.init()


def is_text_opening_with(mark: bytes, content: bytes) -> bool:
    return content[:200].lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(mark)


def decode(content: bytes) -> Image.Image:
    """The picture in mode RGB, or RGBA if it has transparency."""
    if not content:
        raise BadInput("the picture file is empty")
    if len(content) > MAX_PICTURE_BYTES:
        raise TooLarge(PICTURE_TOO_LARGE)
    if is_text_opening_with(b"<", content):
        content = svg.to_png(content)
    try:
        return srgb.converted(metadata.upright(_loaded_despite_metadata(content)))
    except Image.DecompressionBombError:
        raise TooLarge("the picture has more pixels than Pillow allows in its format") from None
    except _DAMAGE as error:
        if isinstance(error, UnidentifiedImageError) and not _SIGNATURE.match(content):
            raise BadInput(
                "the file is not a picture; use JPEG, PNG, WebP, HEIC, AVIF, TIFF, BMP, GIF or SVG"
            ) from None
        raise BadInput("the picture is cut short or damaged") from None


def _loaded_despite_metadata(content: bytes) -> Image.Image:
    try:
        return _loaded(content)
    except _DAMAGE:
        image = _loaded(metadata.removed(content))
    if image.format in ("JPEG", "MPO"):
        image.info["exif"] = metadata.jpeg_exif(content)
    return image


def _loaded(content: bytes) -> Image.Image:
    image = _opened(content)
    if image.width * image.height > MAX_PIXELS:
        raise TooLarge(
            f"the picture has {image.width:,} by {image.height:,} pixels, "
            f"more than the limit of {MAX_PIXELS // 10**6} megapixels"
        )
    if image.format == "TIFF":  # Its reader applies Pillow's limit if it has to make the room.
        tags = image.getexif()
        stored_size = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
        image.im = Image.new(image.mode, stored_size).im
    _scale_transparent_value(image)
    image.load()
    return image


def _opened(content: bytes) -> ImageFile.ImageFile:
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
