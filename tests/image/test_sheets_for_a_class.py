"""The printed files in every language, for young builders, and for a wall that is half built."""

import io
import json
import re
from itertools import combinations

import pytest
from pypdf import PdfReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from puzzlebus import languages, solve
from puzzlebus.messages import MosaicRequest
from puzzlebus.runtime.inprocess import render
from puzzlebus_image.files import cube_pictures, typefaces
from puzzlebus_image.files.booklet import MARGIN
from tests.walls import grip_for, random_wall, simulate
from tools import catalogues


@pytest.fixture(scope="module")
def wall():
    return solve(MosaicRequest(builders=2), picture=random_wall(3, 2)).model_dump()


@pytest.fixture(scope="module")
def next_wall(wall):
    """It has every kind of page, and a plain cube."""
    old = json.dumps(wall).encode()
    edits = [f"{x},{y},W" for x in (1, 2, 3) for y in (1, 2, 3)]
    return solve(
        MosaicRequest(sides=1, edits=edits, title="4b"), picture=old, after=old
    ).model_dump()


def file(wall, name="guide.pdf", **options):
    return render(MosaicRequest(**options), wall, name)


def texts(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


@pytest.fixture
def written(monkeypatch):
    """Each line of text that is put on a page, with its font and its box."""
    lines, usual = [], Canvas.drawString

    def note(canvas, x, y, text, *more, **options):
        across, _, _, up, left, bottom = canvas._currentMatrix
        width, size = canvas.stringWidth(text.strip()), canvas._fontsize
        box = left + across * x, bottom + up * y, across * width, up * size * 0.7
        if size > 1:  # The rest is inside small drawings.
            lines.append(((id(canvas), canvas.getPageNumber()), text, canvas._fontname, box, size))
        usual(canvas, x, y, text, *more, **options)

    monkeypatch.setattr(Canvas, "drawString", note)
    return lines


def overlap(one, other):
    return all(
        a < b + other[axis + 2] - 0.1 and b < a + one[axis + 2] - 0.1
        for axis, (a, b) in enumerate(zip(one[:2], other[:2], strict=True))
    )


@pytest.mark.parametrize("code", languages.CODES)
def test_nothing_overflows_or_is_too_small_in_any_language(wall, next_wall, code, written):
    plain = solve(
        MosaicRequest(sides=1, max_turns=1, builders=2), picture=random_wall(6, 2)
    ).model_dump()
    for each, paper in ((wall | {"placed": [[1, 1]]}, "letter"), (next_wall, "a4"), (plain, "a4")):
        written.clear()
        file(each, language=code, paper=paper, cards=True, undo=True)
        right = {"a4": 595.3, "letter": 612}[paper] - MARGIN
        assert not [
            text
            for _, text, _, (x, y, w, _), size in written
            if x + w > right + 1 or y < MARGIN - 1 or size < 5.5
        ]
        pairs = combinations(written, 2)
        assert not [(a[1], b[1]) for a, b in pairs if a[0] == b[0] and overlap(a[3], b[3])]


@pytest.mark.parametrize("code", languages.CODES[1:])
def test_the_font_has_every_character_and_no_english_is_left(next_wall, code):
    needed = catalogues.characters(languages.catalogue(code))
    for name in typefaces.for_language(code):
        if name.startswith("Helvetica"):
            "".join(needed).encode("cp1252")
        else:
            assert not set(map(ord, needed)) - pdfmetrics.getFont(name).face.charToGlyph.keys()
    printed = " ".join(texts(file(next_wall, language=code, undo=True)))
    listed = file(next_wall, "moves.txt", language=code, undo=True).decode()
    assert not re.findall(r"\b(?:the|and|row|column|white|turns?|wall)\b", printed + listed, re.I)


def test_a_young_builder_who_copies_each_picture_makes_the_cube(wall, monkeypatch):
    drawn = []
    monkeypatch.setattr(cube_pictures, "coloured", lambda *call: drawn.append(call[4:]))
    sheets = texts(file(wall, young=True))[4:]
    assert {word for word in " ".join(sheets).split() if word.isalpha()} == {"Builder"}
    for cube in sorted(wall["cubes"], key=lambda cube: cube["builder"]):
        made = grip_for(drawn[0][0][22], drawn[0][0][4])
        for stickers, *move in (drawn.pop(0) for _ in range(len(cube["moves"].split()) + 1)):
            assert stickers == "".join(map(simulate(made).get, "URFDLB"))
            made += " " + "".join(move)
        assert simulate(made)["F"] == cube["front"]


def test_each_builder_takes_down_their_own_cubes_from_the_top(wall):
    for builder, sheet in enumerate(texts(file(wall, "take-down.pdf"))[1:], 1):
        own = [(c["row"], c["column"]) for c in wall["cubes"] if c["builder"] == builder]
        listed = [tuple(map(int, place)) for place in re.findall(r"Row (\d), column (\d)", sheet)]
        assert sheet.startswith(f"Builder {builder}")
        assert listed == sorted(own, key=lambda place: (-place[0], place[1]))


def test_symbols_stand_for_colours_everywhere(wall):
    assert "wht" in " ".join(texts(file(wall))) and "wht" not in " ".join(
        texts(file(wall, symbols=True))
    )
    assert re.search("column 1 +[○★▲♥✚◆]{3} ", file(wall, "moves.txt", symbols=True).decode())
