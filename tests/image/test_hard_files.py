"""Files that would hang their reader, or come out wrong with no word."""

import base64
import io
from pathlib import Path

import pytest
from PIL import Image

from puzzlebus import metadata, solve
from puzzlebus.messages import MosaicRequest, Problem
from puzzlebus_image.sources import decoding
from puzzlebus_image.sources.decoding import confined, rasters, svg
from tests.harness import EXAMPLES
from tests.walls import difference, encoded, random_wall

ART = Path(__file__).parent / "art"
CAT = Image.open(EXAMPLES / "cat.jpg").resize((150, 100))
SECRET, LATITUDE = b"Elm Street 12", 4_242_424


def drawing(inside):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 1">{inside}</svg>'.encode()


def test_a_drawing_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(confined, "FOR_SVG", confined.FOR_SVG._replace(seconds=2))
    with pytest.raises(Problem, match=r"limits of 2 seconds and 1 GB.*save it as a PNG"):
        decoding.decode((ART.parent / "slow-filter.svg").read_bytes())


def test_a_picture_that_takes_too_much_memory_is_refused(monkeypatch):
    monkeypatch.setattr(confined, "FOR_RASTERS", confined.FOR_RASTERS._replace(gigabytes=1))
    vast = encoded(Image.new("1", (14_000, 14_000)), "TIFF", compression="group4")
    with pytest.raises(Problem, match="and 1 GB"):
        decoding.decode(vast)


def test_a_jpeg_of_countless_scans_is_read_under_those_limits():
    jpeg = encoded(CAT, "JPEG", progressive=True)
    last_scan = jpeg[jpeg.rindex(b"\xff\xda") : -2]
    assert decoding.kind(jpeg) == "plain"
    assert decoding.kind(jpeg[:-2] + 200 * last_scan + jpeg[-2:]) == "other"


def test_a_design_tool_s_wide_colours_are_the_ones_meant(preview):
    rows = preview((ART / "wide-gamut.svg").read_bytes(), cubes="6x4").stickers
    assert (rows[0][0], rows[6][9]) == ("B", "Y")


@pytest.mark.parametrize(
    "paint",
    [
        'fill="oklch(62.8% 0.2577 29.23)"',
        'fill="color(display-p3 0.917 0.2 0.139)"',
        'style="fill: lab(54.29 80.8 69.89) !important"',
        'style="fill:hwb(0 0% 0%)"',
        'style="fill:rgb(255 0 0 / 100%)"',
        'style="fill:light-dark(rgb(255, 0, 0), var(--dark, #121212))"',
        'style="fill:var(--brand)"',
        'style="fill:var(--unknown, red)"',
        'class="wide"',
        'fill="#f00 icc-color(Press, 0, 1, 1, 0)"',
        'style="fill:#f00;fill:color-mix(in srgb, red, red)"',
        'fill="red" style="fill:var(--nowhere)"',
        'color="oklab(0.628 0.2249 0.1258)" fill="currentColor"',
    ],
)
def test_red_is_red_however_it_is_written(paint):
    sheet = """<style>:root { --brand: #f00 } .wide { /* P3 */ fill: color(srgb 1 0 0) }
        .unused { color: var(--unused) } .stroke:nth-child(2) { opacity: .5 }
        @media (prefers-color-scheme: dark) { :root { --brand: #000 } }</style>"""
    png = svg.to_png(drawing(f'{sheet}<rect width="90" height="1" {paint}/>'))
    assert Image.open(io.BytesIO(png)).getpixel((9, 9)) == pytest.approx((255, 0, 0, 255), abs=3)


@pytest.mark.parametrize(
    "colour", ["color-mix(in srgb, red, blue)", "var(--nowhere)", "var(--two)"]
)
def test_a_colour_that_cannot_be_worked_out_is_named(colour):
    sheet = "<style>.a { --two: red } .b { --two: blue }</style>"
    with pytest.raises(Problem, match=colour[:4].rstrip("(")):
        svg.to_png(drawing(f'{sheet}<rect width="90" height="1" fill="{colour}"/>'))


def test_an_animation_that_fades_in_gives_its_picture_and_says_which_frame(preview):
    content = (ART / "fade-in.gif").read_bytes()
    wall, frames = preview(content, cubes="6x4"), Image.open(io.BytesIO(content)).n_frames
    assert len(set("".join(wall.stickers))) > 1
    assert f"Its frame {frames} was used" in wall.notes[0]


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_the_first_frame_is_used_unless_it_shows_too_little(format):
    blank, turned = Image.new("RGB", CAT.size), CAT.rotate(180)
    for first, wanted in ((blank, turned), (CAT, CAT)):
        content = encoded(first, format, save_all=True, append_images=[turned, blank], quality=95)
        assert difference(rasters.read(metadata.removed(content)).convert("RGB"), wanted) < 5


def with_secrets(format):
    """A photograph on its side, which says where it was taken in every way that its format can."""
    exif, xmp = Image.Exif(), b"<x:xmpmeta>" + SECRET + b"</x:xmpmeta>"
    exif[0x0112], exif[0x010E] = 6, SECRET.decode()
    exif.get_ifd(0x8825)[6] = float(LATITUDE)
    more = {"save_all": True, "append_images": [CAT]} if format == "MPO" else {}
    stored, tags = CAT.transpose(Image.ROTATE_90), exif.tobytes()
    if format == "GIF":
        return encoded(CAT, format, comment=SECRET)
    return encoded(stored, format, exif=tags, xmp=xmp, comment=SECRET, quality=95, **more)


@pytest.mark.parametrize("format", ["JPEG", "MPO", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF"])
def test_no_metadata_stays_but_which_way_is_up(format):
    content = with_secrets(format)
    bare = metadata.removed(content + b"\0\0\0\x15mpvd" + SECRET)
    assert SECRET in content and SECRET not in bare
    assert not any(LATITUDE.to_bytes(4, order) in bare for order in ("big", "little"))
    assert difference(rasters.read(bare), CAT) < 5
    assert metadata.removed(bare) == bare


def test_an_orientation_in_xmp_alone_is_kept():
    content = encoded(CAT.transpose(Image.ROTATE_90), "JPEG", xmp=b'<a tiff:Orientation="6"/>')
    assert difference(decoding.decode(content), CAT) < 5


@pytest.mark.parametrize("line_end", ["\n", "&#10;", "%0A"])
def test_a_drawing_loses_its_remarks_and_those_of_the_photographs_in_it(line_end):
    secret, photo = SECRET.decode(), base64.encodebytes(with_secrets("JPEG")).decode()
    photo = photo.rstrip("=\n").replace("\n", line_end)
    bare = metadata.removed(
        drawing(
            f"<!-- {secret} --><metadata/><metadata><a>{secret}</a></metadata><title>{secret}</title>"
            f'<g xmlns:inkscape="i" inkscape:export-filename="{secret}"/>'
            f'<image width="90" height="1" href="data:image/jpeg;charset=utf-8;base64,{photo}"/>'
        )
    )
    assert SECRET not in bare + base64.b64decode(bare.split(b"base64,")[1].split(b'"')[0])
    assert Image.open(io.BytesIO(svg.to_png(bare))).getbbox()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF"])
def test_no_damage_makes_the_removal_fail_in_any_other_way(format):
    content = with_secrets(format)
    for place in range(0, 600, 3):
        for damaged in (content[:place], content[:place] + b"\xff\xff" + content[place + 2 :]):
            try:
                assert len(metadata.removed(damaged)) <= len(damaged) + 40
            except Problem as problem:
                assert "damaged" in str(problem)


def test_a_fault_in_the_back_s_file_is_blamed_on_the_back():
    with pytest.raises(Problem, match=r"^back: the file cannot be read as SVG") as refusal:
        solve(MosaicRequest(), picture=random_wall(1, 1), back=b"<svg><broken")
    assert refusal.value.details()["option"] == "back"
