"""A picture whose pixels can be read is never refused over what is written beside them."""

import struct
import subprocess
import sys

import pillow_heif
import pytest
from PIL import Image, PngImagePlugin

from puzzlebus_image.sources.decoding import decode
from tests.harness import EXAMPLES, PUZZLEBUS
from tests.walls import difference, encoded

CAT = Image.open(EXAMPLES / "cat.jpg").resize((150, 100))
ORIENTATION, X_RESOLUTION, RESOLUTION_UNIT = 0x0112, 0x011A, 0x0128
ASCII, SHORT, RATIONAL, SIGNED_RATIONAL, DOUBLE = 2, 3, 5, 10, 12


def turned_exif(kind, count, value):
    """Written by hand, since Pillow will not write a wrong XResolution."""
    place = value.ljust(4, b"\0") if len(value) <= 4 else struct.pack("<I", 50)
    entries = [
        struct.pack("<HHIHH", ORIENTATION, SHORT, 1, 6, 0),
        struct.pack("<HHI", X_RESOLUTION, kind, count) + place,
        struct.pack("<HHIHH", RESOLUTION_UNIT, SHORT, 1, 2, 0),
    ]
    return b"Exif\0\0II*\0\x08\0\0\0\x03\0" + b"".join(entries) + bytes(4) + value


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "resolution",
    [
        (ASCII, 3, b"72\0"),
        (ASCII, 2, b"x\0"),
        (ASCII, 1, b"\0"),
        (RATIONAL, 1, struct.pack("<II", 72, 0)),
        (SIGNED_RATIONAL, 1, struct.pack("<ii", -72, 1)),
        (DOUBLE, 1, struct.pack("<d", 1e300)),
    ],
)
def test_a_turned_photo_comes_upright_whatever_its_resolution_says(resolution, format):
    stored = CAT.transpose(Image.ROTATE_90)
    content = encoded(stored, format, exif=turned_exif(*resolution), quality=95)
    assert difference(decode(content), CAT) < 4


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize("junk", [b"junk", b"II*\0\xff\xff\xff\x7f", b"MM\0*\0\0\0\x08\xff\xff"])
def test_junk_for_exif_is_ignored(junk, format):
    exif = Image.Exif()
    exif[0x010E] = "A description, to make some room."
    tiff = exif.tobytes()[6:]
    content = encoded(CAT, format, exif=exif.tobytes(), quality=95)
    assert tiff in content
    assert difference(decode(content.replace(tiff, junk.ljust(len(tiff), b"?"))), CAT) < 4


def test_the_command_says_nothing_of_junk_exif(tmp_path):
    (tmp_path / "a.jpg").write_bytes(encoded(CAT, "JPEG", exif=b"Exif\0\0MM\0*\0\0\0\x08\xff\xff"))
    line = [*PUZZLEBUS, "mosaic", tmp_path / "a.jpg", "--cubes", "4", "--json"]
    assert "Warning" not in subprocess.run(line, capture_output=True, text=True, check=True).stderr


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_png_may_have_megabytes_of_xmp(is_compressed):
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", "<rdf:li>a</rdf:li>" * 200_000, zip=is_compressed)
    assert difference(decode(encoded(CAT, pnginfo=notes)), CAT) == 0


def test_an_avif_may_be_branded_mif1():
    content = encoded(CAT, "AVIF", quality=95)
    assert content[8:12] == b"avif"
    assert difference(decode(content[:8] + b"mif1" + content[12:]), CAT) < 4


def test_display_p3_is_converted_when_only_nclx_says_so(tmp_path):
    # sRGB's (200, 60, 40) has these values in Display P3.
    stored = pillow_heif.from_pillow(Image.new("RGB", (64, 64), (185, 71, 51)))
    nclx = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    stored.save(tmp_path / "p3.heic", quality=100, save_nclx_profile=True, **nclx)
    seen = decode((tmp_path / "p3.heic").read_bytes()).getpixel((32, 32))
    assert seen == pytest.approx((200, 60, 40), abs=3)


def test_an_avif_s_display_p3_is_converted_too():
    in_srgb = encoded(Image.new("RGB", (64, 64), (185, 71, 51)), "AVIF", quality=100)
    content = in_srgb.replace(b"colrnclx\0\x01", b"colrnclx\0\x0c")
    assert decode(content).getpixel((32, 32)) == pytest.approx((200, 60, 40), abs=3)


def test_the_host_program_keeps_pillow_s_size_guard():
    program = """
from PIL import Image
before = Image.MAX_IMAGE_PIXELS
import puzzlebus_image.sources.decoding
assert Image.MAX_IMAGE_PIXELS == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF", "BMP"])
def test_the_host_s_guard_is_not_our_limit(monkeypatch, format):
    content = encoded(CAT, format)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    assert decode(content).size == CAT.size
