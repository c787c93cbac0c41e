import gzip
import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from puzzlebus import solve
from tests.browser.visiting import downloaded, field, job_of, on_a_phone, on_every_device, press
from tests.packings import INPUTS


@pytest.fixture
def packing(page):
    page.goto("/packing")
    expect(page.locator("#volumes")).to_contain_text("18 cubes, and the board has 18 cells")
    return page


def choose_set(page, name):
    page.locator("[name=set]").select_option(name)


@on_every_device
def test_a_solution_is_shown_whole_or_piece_by_piece_and_survives_a_reload(packing):
    press(packing, "Solve")
    expect(packing.get_by_text("Piece 4 of 4")).to_be_in_viewport()
    assert set(packing.locator("#layers span").all_inner_texts()) == {"", "Y1", "B4", "R1", "G2"}
    press(packing, "Show one piece")
    expect(packing.get_by_text("Piece 1 of 4")).to_be_visible()
    packing.reload()
    expect(packing.get_by_text("Piece 1 of 4")).to_be_visible()
    assert len(set(packing.locator("#layers span").all_inner_texts()) - {""}) == 1
    press(packing, "Play")
    expect(packing.get_by_text("Piece 4 of 4")).to_be_visible()
    before = packing.locator("#model").inner_html()
    packing.locator("#model").press("ArrowLeft")
    assert packing.locator("#model").inner_html() != before


def test_seen_from_above_the_model_is_the_drawing(packing):
    """Columns run right, rows down, and layers towards the eye. Anything else is a mirror image."""
    axes = packing.evaluate(
        """async () => {
          const { project } = await import("/static/packing/voxels.js");
          const above = (axis) => project(axis, { yaw: 0, pitch: Math.PI / 2 }).map(Math.round);
          return [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(above);
        }"""
    )
    assert axes == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_count_goes_with_its_question_and_a_drawn_board_stays(packing):
    count = packing.locator("#count")
    choose_set(packing, "soma")
    press(packing, "Count solutions")
    expect(count).to_have_text("11,520 solutions.")
    packing.get_by_label("count as one").check()
    expect(count).to_be_hidden()
    press(packing, "Count solutions")
    expect(count).to_have_text("240 distinct solutions.")
    press(packing, "Row 1, column 2")
    expect(count).to_be_hidden()
    choose_set(packing, "pentominoes")
    packing.reload()
    expect(packing.locator("#volumes")).to_contain_text("60 cubes, and the board has 24 cells")
    press(packing, "This set's usual board")
    expect(packing.locator("#volumes")).to_contain_text("the board has 60 cells")


@on_a_phone
def test_invented_puzzles_outlast_a_solve_and_print_at_the_size_that_is_shown(packing):
    press(packing, "Row 3, column 2")
    press(packing, "Solve")
    expect(packing.get_by_role("alert")).to_contain_text("18 cubes, but the board has 20 cells")
    packing.get_by_label("One solution only").check()
    press(packing, "Invent")
    packing.locator("#puzzles button").first.tap()
    press(packing, "Count solutions")
    expect(packing.locator("#count")).to_have_text("1 solution.")
    expect(packing.locator("#puzzles button")).to_have_count(5)
    field(packing, "Cube, in mm").fill("22")
    invention = job_of(packing, "invention")
    field(packing, "Cube, in mm").press("Enter")
    assert job_of(packing, "invention") == invention
    cards = PdfReader(io.BytesIO(downloaded(packing, "Print these cards")))
    assert "22 mm" in cards.pages[0].extract_text()


def test_cards_that_are_too_large_say_so_however_their_link_is_opened(packing):
    press(packing, "Invent")
    field(packing, "Cube, in mm").fill("60")
    link = packing.get_by_role("link", name="Print these cards")
    link.click()
    expect(packing.get_by_role("alert")).to_contain_text("Cube, in mm: at 60 mm")
    packing.goto(link.get_attribute("href"))
    expect(packing.locator("#cause")).to_contain_text("too large for the paper; choose a smaller")


def test_own_pieces_fill_a_layered_board_and_their_copies_differ(packing):
    choose_set(packing, "own")
    packing.get_by_label("Your pieces").fill("Bar x3 red\n..\n\nHook\n2 1 2\n..\n.#")
    for side, length in (("Width", "3"), ("Depth", "1"), ("Height", "3")):
        field(packing, side).fill(length)
    packing.get_by_label("Draw each layer").check()
    for column in (2, 3):
        press(packing, f"Row 1, column {column}, layer 3")
    for _ in range(3):  # From three copies to none, and up to two.
        packing.locator("#box button").first.click()
    press(packing, "List all")
    expect(packing.locator("#count")).to_have_text("3 solutions.")
    squares = packing.locator("#layers span")
    first = squares.all_inner_texts()
    assert sorted(first) == ["", "", "Bar 1", "Bar 1", "Bar 2", "Bar 2", "Hook", "Hook", "Hook"]
    field(packing, "Solution number").fill("2")
    field(packing, "Solution number").press("Enter")
    expect(packing.locator("#count")).to_have_text("3 solutions.")
    assert squares.all_inner_texts() != first


def test_pieces_that_could_mean_two_things_are_refused_with_their_line(packing):
    choose_set(packing, "own")
    packing.get_by_label("Your pieces").fill("Rod\n****\n\n***")
    refusal = packing.get_by_text("line 4 could be another piece")
    expect(refusal).to_be_visible()
    packing.get_by_label("Your pieces").fill("A\n****\n\nB\n***")
    expect(packing.locator("#box button")).to_have_count(2)
    expect(refusal).to_be_hidden()


def test_a_burrtools_file_is_opened_solved_and_exported(packing, tmp_path):
    xml = gzip.decompress((INPUTS / "two-ells.xmpuzzle").read_bytes()).decode()
    coloured = '<problem><bitmap><pair/></bitmap><shapes><shape id="0"/></shapes><result id="0"/></problem>'
    saved = f"<solutions>{'<solution/>' * 30_000}</solutions>"
    xml = xml.replace("<bitmap/>", saved).replace("<problems>", f"<problems>{coloured}")
    (tmp_path / "two.xmpuzzle").write_bytes(gzip.compress(xml.encode()))
    field(packing, "Open a BurrTools file").set_input_files(tmp_path / "two.xmpuzzle")
    expect(packing.locator("#file-fault")).to_contain_text("colour constraints")
    packing.locator("#which-problem").select_option("2")
    expect(packing.locator("#its-pieces")).to_have_text("S1 \u00d72")
    press(packing, "Count solutions")
    expect(packing.locator("#count")).to_have_text("2 solutions.")
    packing.reload()
    expect(packing.locator("#notes")).to_contain_text("comes apart")
    (tmp_path / "round.xmpuzzle").write_text('<puzzle><gridType type="2"/></puzzle>', "utf-16")
    packing.locator("#file").set_input_files(tmp_path / "round.xmpuzzle")
    expect(packing.locator("#file-fault")).to_contain_text("spheres")
    expect(packing.locator("#which-problem")).to_be_hidden()
    press(packing, "Close this file")
    with packing.expect_download() as download:
        press(packing, "Export for BurrTools")
    exported = gzip.decompress(download.value.path().read_bytes()).decode()
    assert solve({"kind": "pack", "input": exported, "count": True}).count == 2


def test_cells_may_stay_empty_and_pieces_face_up(packing):
    choose_set(packing, "own")
    field(packing, "Height").fill("1")
    packing.locator("[name=pieces]").fill("S\n.**\n**.")
    expect(packing.locator("#volumes")).to_contain_text("4 cubes, and the board has 9 cells")
    press(packing, "Count solutions")
    expect(packing.locator("#status")).to_contain_text("To leave some cells empty")
    packing.get_by_label("Cells may stay empty").check()
    press(packing, "List all")
    expect(packing.locator("#count")).to_have_text("8 solutions.")
    expect(packing.locator("#layers .open")).to_have_count(5)
    packing.get_by_label("Keep flat pieces face up").check()
    expect(packing.locator("#not-exported")).to_contain_text("cannot keep pieces face up")
    press(packing, "Count solutions")
    expect(packing.locator("#count")).to_have_text("4 solutions.")


def test_inventing_keeps_pieces_face_up_when_that_is_ticked(packing):
    packing.get_by_label("Keep flat pieces face up").check()
    press(packing, "Invent")
    expect(packing.get_by_role("alert")).to_contain_text("only on a board of one layer")
