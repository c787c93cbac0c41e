import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from puzzlebus.messages import Problem
from puzzlebus_image.sources.decoding import decode
from tests.harness import EXAMPLES
from tests.walls import difference, encoded

CAT = Image.open(EXAMPLES / "cat.jpg").resize((150, 100))
STORED_AS = {
    2: Image.FLIP_LEFT_RIGHT,
    3: Image.ROTATE_180,
    4: Image.FLIP_TOP_BOTTOM,
    5: Image.TRANSPOSE,
    6: Image.ROTATE_90,
    7: Image.TRANSVERSE,
    8: Image.ROTATE_270,
}


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP", "JPEG", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_orientation_comes_upright(orientation, format):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = (
        encoded(CAT.transpose(STORED_AS[orientation]), format, exif=exif.tobytes(), quality=95)
        if format != "TIFF"
        else encoded(CAT.transpose(STORED_AS[orientation]), format, exif=exif)
    )
    assert difference(decode(content), CAT) < 4


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        ("BMP", "RGB"),
        ("GIF", "P"),
        ("PNG", "P"),
        ("PNG", "L"),
        ("PNG", "1"),
        ("TIFF", "CMYK"),
        ("JPEG", "CMYK"),
        ("WEBP", "RGB"),
        ("HEIF", "RGB"),
    ],
)
def test_a_format_gives_the_wall_of_its_pixels(preview, format, mode):
    content = encoded(CAT.convert(mode), format)
    pixels = Image.open(io.BytesIO(content)).convert("RGB")
    assert preview(content, cubes="9x6").stickers == preview(pixels, cubes="9x6").stickers


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(format):
    grey = CAT.convert("L")
    deep = Image.fromarray(np.asarray(grey, np.uint16) * 257)
    assert difference(decode(encoded(deep, format)), grey.convert("RGB")) == 0


def test_a_colour_profile_is_applied():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    stored = Image.merge("RGB", CAT.split()[::-1])
    assert difference(decode(encoded(stored, icc_profile=swapped)), CAT) < 1


def test_transparency_shows_the_background(preview):
    clear = Image.new("RGBA", (3, 3), (255, 0, 0, 0))
    assert preview(clear).stickers == ["WWW"] * 3
    assert preview(clear, background="green").stickers == ["GGG"] * 3


def test_pngsuite_opens_with_its_transparency(preview, corpus):
    files = sorted((corpus / "formats/pngsuite").glob("*.png"))
    assert len(files) == 35
    for file in files:
        assert preview(file.read_bytes(), cubes="3x3").columns == 3
        if file.name.startswith(("tb", "tp1")):
            assert decode(file.read_bytes()).getpixel((0, 0))[3] == 0, file.name


def test_real_photos_come_upright(corpus):
    upright, *turned = (
        decode(f.read_bytes()).reduce(20) for f in sorted(corpus.glob("formats/exif/P*"))
    )
    assert len(turned) == 7
    assert max(difference(photo, upright) for photo in turned) < 3


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 20_000, 20_000, 8, 2, 0, 0, 0)
    png = encoded(CAT)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"a shopping list", "not a picture"),
        (lambda: encoded(CAT)[:5000], "cut short"),
        (lambda: encoded(CAT)[:20], "cut short"),
        (lambda: encoded(CAT, "JPEG")[:2000], "cut short"),
        (lambda: encoded(CAT, "WEBP")[:500], "cut short"),
        (huge_png, "200 megapixels"),
        (lambda: bytes(64 * 2**20 + 1), "64 MB"),
    ],
)
def test_a_bad_file_is_named(content, cause):
    with pytest.raises(Problem, match=cause):
        decode(content())
