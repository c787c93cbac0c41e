import io
import re

import magiccube
import numpy as np
import pytest
from pypdf import PdfReader

from puzzlebus import lettering, solve
from puzzlebus.colours import NAMES
from puzzlebus.messages import MosaicRequest
from puzzlebus.runtime.inprocess import render
from puzzlebus_image.files import advice
from tests.cubes import scramble
from tests.effort import every
from tests.harness import EXAMPLES, ROOT
from tests.walls import LETTERS, grip_for, random_wall, simulate

TITLE = '=1+1 <b>"Zoë"</b> (Привет) \\'
ENTRY = re.compile(r"Row (\d+), column (\d+) (\w+) front, (\w+) top(.*?)(?=Row \d+, column \d+ |$)")
LETTER_OF = {name: letter for letter, name in NAMES.items()}
UNASSIGNED = "\U000a0000"


@pytest.fixture(scope="module")
def mosaic():
    request = MosaicRequest(cubes="9x8", title=TITLE)
    return solve(request, picture=EXAMPLES / "portrait.jpg").model_dump()


def pages(mosaic, name="guide.pdf", **options):
    return PdfReader(io.BytesIO(render(MosaicRequest(**options), mosaic, name))).pages


def texts(mosaic, name="guide.pdf", **options):
    return [" ".join(page.extract_text().split()) for page in pages(mosaic, name, **options)]


def entries(*texts):
    """Each place, with its grip and its moves."""
    return [
        ((int(row), int(column)), LETTER_OF[front] + LETTER_OF[up], " ".join(moves))
        for text in texts
        for row, column, front, up, rest in ENTRY.findall(text)
        for moves in [re.findall(r"(?<!\S)[URFDLB]['2]?(?!\S)", rest)]
    ]


def wanted(cubes):
    return [
        ((c["row"], c["column"]), c["hold"]["front"] + c["hold"]["up"], c["moves"])
        for c in cubes
        if c["moves"]
    ]


def test_each_cube_that_is_turned_has_one_entry_as_text_and_the_rest_are_a_tally(mosaic):
    cover, key, wrong, blocks, plain, *sheets = texts(mosaic)
    unturned = [cube["front"][0] for cube in mosaic["cubes"] if not cube["moves"]]
    assert '=1+1 <b>"Zoë"</b>' in cover
    assert f"need no turning: {len(unturned)}." in cover and "4 seconds a turn" in cover
    assert (
        "check your cubes" in key and "one face by hand" in wrong and "Map of the blocks" in blocks
    )
    assert f"{unturned.count('W')} white" in plain
    assert sorted(entries(*sheets)) == wanted(mosaic["cubes"])
    assert not any(page.images for page in pages(mosaic))


def test_a_logo_has_no_sheet_without_a_move():
    logo = solve(MosaicRequest(), picture=ROOT / "tests/image/art/lettering.png").model_dump()
    sheets = texts(logo)[5:]
    assert all(map(entries, sheets)) and len(sheets) < 25


def test_blocks_have_the_size_that_is_asked_for(mosaic):
    sheets = " ".join(texts(mosaic, block="3 X 3")[5:])
    assert "Block 5 Rows 4 to 6, columns 4 to 6" in sheets


@pytest.mark.parametrize("builders", [1, 3, 12])
def test_each_builder_has_sheets_of_their_own_that_go_upwards(mosaic, builders):
    shared = solve(MosaicRequest(cubes="9x8", builders=builders), picture=EXAMPLES / "portrait.jpg")
    sheets = texts(shared.model_dump())[5:]
    assert sheets == texts(mosaic, builders=builders)[5:]
    for builder in range(1, builders + 1):
        own = [sheet for sheet in sheets if sheet.startswith(f"Builder {builder} ")]
        assert entries(*own) == wanted(c.model_dump() for c in shared.cubes if c.builder == builder)


def test_the_take_down_sheet_leaves_every_cube_solved(mosaic):
    listed = {place: rest for place, *rest in entries(*texts(mosaic, "take-down.pdf"))}
    assert [row for row, _ in listed] == sorted((row for row, _ in listed), reverse=True)
    for cube in mosaic["cubes"]:
        hold, moves = listed.get((cube["row"], cube["column"]), ("GW", ""))
        faces = simulate(f"{grip_for(*hold, cube['algorithm'])} {moves}")
        assert all(len(set(face)) == 1 for face in faces.values())


def test_the_guide_s_options(mosaic):
    options = {"paper": "letter", "cards": True, "undo": True, "black_and_white": True}
    guide, words = pages(mosaic, **options), " ".join(texts(mosaic, **options))
    assert (guide[0].mediabox.width, guide[0].mediabox.height) == (612, 792)
    cards, _, take_down = words.partition("Cut along")[2].partition("Undo:")
    assert (len(entries(cards)), len(entries(take_down))) == (72, len(wanted(mosaic["cubes"])))
    forms = [
        form.get_object()
        for page in guide
        for form in page["/Resources"].get("/XObject", {}).values()
    ]
    drawn = b"\n".join(
        part.get_data() for part in [*forms, *(page.get_contents() for page in guide)]
    )
    fills = re.findall(rb"(\S+) (\S+) (\S+) rg", drawn)
    assert fills and all(red == green == blue for red, green, blue in fills)


@pytest.mark.parametrize(("size", "limit"), every(2, [((20, 30), 2e6), ((100, 50), 15e6)]))
@pytest.mark.slow
def test_the_guide_is_small(size, limit):
    wall = solve(MosaicRequest(), picture=random_wall(*size)).model_dump()
    assert len(render(MosaicRequest(cards=True, undo=True), wall, "guide.pdf")) < limit


def test_the_maps_of_a_wide_wall_say_which_part_they_are():
    words = " ".join(texts(solve(MosaicRequest(), picture=random_wall(80, 1)).model_dump())[:5])
    assert "Map of the blocks, part 2 of 3 Row 1, columns 28 to 54" in words


@pytest.mark.parametrize("title", ["\u200b", " \u200d\u2060 ", "\x00", UNASSIGNED])
def test_a_title_with_nothing_to_print_gives_the_usual_one(mosaic, title):
    assert texts(mosaic, title=title)[0].startswith("Cube mosaic")


@pytest.mark.parametrize("title", ["Many words make a long title " * 6, "W" * 200, "日本語" * 66])
def test_a_long_title_is_wrapped_and_stays_legible(mosaic, title):
    sizes, cover = [], pages(mosaic, title=title)[0]

    def note(text, _, __, ___, size):
        if text.strip() and text.strip() in title:
            sizes.extend([size] * len("".join(text.split())))

    cover.extract_text(visitor_text=note)
    assert len(sizes) == len("".join(title.split())) and min(sizes) >= 13.5


def test_a_saved_wall_s_endless_title_is_cut_short(mosaic):
    assert "\u2026" in texts(mosaic | {"title": "a" + "\u0301b" * 6000})[0]


@pytest.mark.parametrize("word", ["🎉", "नमस्ते", "สวัสดี", "مرحبا", UNASSIGNED])
def test_any_script_is_drawn_or_else_named_in_a_note(word):
    wall = solve(MosaicRequest(title=f"4B {word}"), picture=random_wall(1, 1)).model_dump()
    notes = [note for note in wall["notes"] if "no font" in note]
    cover = pages(wall)[0]
    assert bool(notes) != bool(cover.images)
    assert bool(notes) == (f"U+{ord(word[0]):04X}" in cover.extract_text())
    assert notes or word != UNASSIGNED
    assert lettering.printable(wall["title"])[0].startswith("4B")


class Hands:
    """Follows the guide's page on making a face by hand, with that face on top."""

    def __init__(self, seed):
        self.cube = magiccube.Cube(3)
        self.cube.rotate(scramble(25, seed))
        self.used = []

    def piece_at(self, *place):
        return self.cube.get_piece(place)

    def place_of(self, piece):
        return next(place for place, each in self.cube.get_all_pieces().items() if each is piece)

    def until(self, moves, is_done, most=4):
        for _ in range(most + 1):
            if is_done():
                return
            self.cube.rotate(moves)
        raise AssertionError(f"{moves} does not get there")

    def make(self, colour, place):
        """Places are (right, up, front). The top layer's front middle, or its front right corner."""
        is_corner, marker = place[0] == 2, self.piece_at(1, 1, 2)
        piece = next(
            each
            for each in self.cube.get_all_pieces().values()
            if len(each.get_piece_colors_str()) == 2 + is_corner
            and colour in each.get_piece_colors_str()
            and all(each is not used for used in self.used)
        )
        self.used.append(piece)
        if height := self.place_of(piece)[1]:
            trick, spot = (advice.CORNER_FROM_TOP if is_corner else advice.EDGE_FROM_TOP), place
            if height == 1:
                trick, spot = advice.EDGE_FROM_MIDDLE, (2, 1, 2)
            self.until("Y", lambda: self.place_of(piece) == spot)
            self.cube.rotate(trick.moves)
            self.until("Y", lambda: self.piece_at(1, 1, 2) is marker)
        self.until("D", lambda: self.place_of(piece) == (place[0], 0, 2))

        def shows(height):
            return self.place_of(piece)[1] == height and piece.get_piece_color(1).name == colour

        if is_corner:
            self.until(advice.CORNER_IN.moves, lambda: shows(2), most=5)
        else:
            self.cube.rotate(
                (advice.EDGE_FACING_DOWN if shows(0) else advice.EDGE_FACING_YOU).moves
            )


@pytest.mark.parametrize("seed", range(12))
def test_the_way_to_make_a_face_by_hand_works_from_any_cube(seed):
    colours = LETTERS[: 1 + seed % 6]
    face = np.random.default_rng(seed).choice(list(colours), (3, 3))
    face[1, 1], hands = "W", Hands(seed)
    for column in (1, 2):
        for quarters in range(4):
            hands.make(np.rot90(face, -quarters)[2, column], (column, 2, 2))
            hands.cube.rotate("Y")
    assert [colour.name for colour in hands.cube.get_face_flat(magiccube.Face.U)] == list(face.flat)
