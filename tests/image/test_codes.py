"""QR codes, read back by OpenCV, which the product does not use for them."""

import io
import json

import cv2
import numpy as np
import pytest
import segno
from PIL import Image, ImageFilter

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest, Problem
from tests.harness import ROOT
from tests.walls import encoded, note_codes, rows_of

ART, LINK = ROOT / "tests/image/art", "https://example.org/cubes"


def read(wall, side="front"):
    """From the picture with the cubes' plastic, as a camera sees it from two distances."""
    blurred = wall.image(side).filter(ImageFilter.GaussianBlur(3)).convert("L")
    views = (np.asarray(blurred.reduce(distance)) for distance in (2, 3))
    return max(cv2.QRCodeDetectorAruco().detectAndDecode(view)[0] for view in views)


def modules(wall):
    dark = np.array(list(map(list, rows_of(wall.model_dump())))) == "B"
    ys, xs = np.nonzero(dark)
    margins = ys.min(), xs.min(), len(dark) - 1 - ys.max(), dark.shape[1] - 1 - xs.max()
    return dark[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1], min(margins)


@pytest.mark.parametrize(
    ("text", "options", "size", "factor"),
    [
        ("HELLO", {}, (10, 10), 1),
        (LINK, {"cubes": 600}, (22, 22), 2),
        (LINK, {"cubes": "40x25", "sides": 1}, (40, 25), 2),
        ("Grüße =1+1 <b>", {"scheme": "japanese"}, (10, 10), 1),
    ],
)
def test_a_code_is_the_smallest_or_fills_the_cubes_by_a_whole_factor(text, options, size, factor):
    wall = solve(MosaicRequest(qr=text, **options))
    assert (read(wall), (wall.columns, wall.rows)) == (text, size)
    assert modules(wall)[1] >= 4 * factor and len(modules(wall)[0]) % factor == 0
    back_scans = "back-scans" in note_codes(wall)
    assert back_scans == (not options.keys() & {"sides", "scheme"})
    assert back_scans != ("back-does-not-scan" in note_codes(wall))
    assert not back_scans or read(wall, "back") == text


@pytest.mark.parametrize("name", ["qr.png", "qr-no-margin.png"])
@pytest.mark.parametrize("cubes", [None, "15x15", "14x20", 225])
def test_a_picture_of_a_code_is_kept_module_for_module(name, cubes):
    wall = solve(MosaicRequest(cubes=cubes), picture=ART / name)
    drawn = ~np.asarray(Image.open(ART / "qr-no-margin.png"))[5::10, 5::10]
    assert read(wall) == LINK and np.array_equal(modules(wall)[0], drawn) and modules(wall)[1] >= 4


def test_a_tilted_jpeg_of_a_code_is_one_but_a_photograph_with_a_small_code_is_not():
    segno.make(LINK, micro=False).save(file := io.BytesIO(), "png", scale=9, dark="darkred")
    code = Image.open(file).convert("RGB")
    tilted = code.rotate(7, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert read(solve(MosaicRequest(), picture=encoded(tilted, "JPEG", quality=60))) == LINK
    poster = Image.linear_gradient("L").resize((900, 900)).convert("RGB")
    poster.paste(code)
    assert "code-scans" not in note_codes(
        solve(MosaicRequest(style="exact", cubes=30), picture=poster)
    )


@pytest.mark.parametrize("options", [{"shape": "circle"}, {"caption": "Scan me", "sides": 1}])
def test_a_code_scans_in_a_shape_and_above_a_caption(options):
    assert read(solve(MosaicRequest(qr="HELLO", **options))) == "HELLO"


def test_a_wall_that_would_not_scan_is_refused():
    with pytest.raises(Problem, match="at least 121 cubes, as 11x11"):
        solve(MosaicRequest(cubes="10x10"), picture=ART / "qr.png")
    saved = json.dumps(solve(MosaicRequest(qr="HELLO")).model_dump()).encode()
    blot = [f"{x},{y},B" for x in range(4, 20) for y in range(4, 20)]
    with pytest.raises(Problem, match="would not scan"):
        solve(MosaicRequest(edits=blot), picture=saved)
