import re

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import (
    button,
    downloaded,
    field,
    job_of,
    on_every_device,
    press,
    wait_for_state,
)
from tests.harness import EXAMPLES

GOOD_SCORE = re.compile(r"Best so far: 4[5-7]\d of 480")


@pytest.fixture
def searching(page):
    page.goto("/edges")
    press(page, "Generate")
    expect(page.get_by_role("img", name="256 loose pieces")).to_be_visible()
    field(page, "Most seconds").fill("200")
    press(page, "Solve")
    expect(page.locator("#summary")).to_have_text(GOOD_SCORE)
    return page


def test_a_search_survives_an_analysis_a_reload_and_a_stop(searching, server):
    page, job = searching, job_of(searching)
    press(page, "Analyse")
    expect(page.locator("#facts")).to_contain_text("196 inner pieces")
    page.reload()
    expect(page.locator("#summary")).to_have_text(GOOD_SCORE)
    expect(page.get_by_role("img", name="The score rose")).to_be_visible()
    assert server.api("GET", f"jobs/{job}").json["state"] == "running"
    press(page, "Stop")
    assert downloaded(page, "board.png")[1:4] == b"PNG"
    expect(page.locator("#summary")).to_contain_text("Not solved")
    score = int(re.search(r"\d+", page.locator("#summary").inner_text())[0])
    expect(page.locator(".mismatch")).to_have_count(2 * (480 - score))


def test_a_new_puzzle_stops_the_search_of_the_last(searching, server):
    page, job = searching, job_of(searching)
    field(page, "Size").fill("5x4")
    field(page, "Colours").fill("6")
    field(page, "Colours").press("Enter")
    expect(page.locator("#summary")).to_have_text("20 pieces for a board of 5x4, not placed yet.")
    wait_for_state(server, job, "cancelled")
    expect(page.locator("#chart svg")).to_have_count(0)
    press(page, "Analyse")
    expect(page.locator("#facts")).to_contain_text("6 colours")


@on_every_device
def test_a_file_is_solved_and_its_answer_goes_when_a_colour_changes(page, tmp_path):
    page.goto("/edges")
    press(page, "An example with colours")
    field(page, "Clues").fill("9:B2")
    press(page, "Solve")
    expect(page.locator("#board .id").nth(4)).to_have_text("9")
    expect(page.locator("#summary")).to_have_text("Solved: 12 of 12 edges match.")
    (tmp_path / "pieces.txt").write_text((EXAMPLES / "edges.txt").read_text(), "utf-16")
    page.get_by_label("Piece file").set_input_files(tmp_path / "pieces.txt")
    expect(field(page, "Clues")).to_have_value("")
    press(page, "Analyse")
    expect(page.locator("#facts")).to_contain_text("4 corner, 16 rim and 16 inner pieces")
    page.get_by_text("How it searches").click()
    page.get_by_label("Corners").select_option("4")
    press(page, "Solve")
    expect(page.locator("#summary")).to_have_text("Solved: 60 of 60 edges match.")
    assert sorted(map(int, page.locator("#board .id").all_text_contents())) == [*range(1, 37)]
    page.get_by_label("Show the fill order").check()
    assert page.locator("#board text").all_text_contents()[5:8] == ["6", "7", "8"]
    pieces = page.locator("[name=input]")
    pieces.fill(re.sub(r"\d+\s*$", "77", pieces.input_value()))
    expect(page.locator("#summary")).to_contain_text("not placed yet")
    expect(page.locator("#facts")).to_be_hidden()
    expect(page.locator("#outputs")).to_be_hidden()
    page.evaluate("history.back()")
    expect(page.locator("#summary")).to_have_text("Solved: 60 of 60 edges match.")


def test_new_puzzles_differ_between_visits(page):
    made = set()
    for _ in range(2):
        visit = page.context.new_page()
        visit.goto("/edges")
        button(visit, "Generate").click()
        expect(visit.locator("#board svg")).to_be_visible()
        made.add(visit.locator("[name=input]").input_value())
    assert len(made) == 2


def test_a_search_goes_on_through_a_double_click_and_back_and_forward(searching, server):
    page, job = searching, job_of(searching)
    button(page, "Solve").dblclick()
    pieces = page.locator("[name=input]").input_value().encode()
    file = {"name": "same.txt", "mimeType": "text/plain", "buffer": pieces}
    entries = page.evaluate("history.length")
    page.get_by_label("Piece file").set_input_files(file)
    page.wait_for_function("(before) => history.length > before", arg=entries)
    for _ in range(2):  # To before the puzzle was there.
        page.go_back()
    expect(page.locator("#summary")).to_contain_text("No puzzle yet")
    page.go_forward()
    press(page, "Analyse")
    expect(page.locator("#facts")).to_be_visible()
    assert (job_of(page), server.api("GET", f"jobs/{job}").json["state"]) == (job, "running")
    press(page, "Stop")
    wait_for_state(server, job, "cancelled")


def test_a_search_that_back_has_left_is_stopped_by_the_next_job(searching, server):
    page, job = searching, job_of(searching)
    page.go_back()
    press(page, "Generate")
    wait_for_state(server, job, "cancelled")


def test_colours_keep_their_letters_and_only_another_puzzle_loses_the_clues(page):
    page.goto("/edges")
    pieces, clues = page.locator("[name=input]"), field(page, "Clues")
    pieces.fill(r"{\rtf1\ansi \cf0 0 0 1 2}")
    expect(page.locator("#fault")).to_contain_text("Pieces: this is a formatted document (RTF)")
    pieces.fill("")
    press(page, "An example with heads and tails")
    expect(page.get_by_role("img", name="9 loose pieces")).to_be_visible()
    clues.fill("1:A1")
    pieces.fill(pieces.input_value().replace("d A A D", "d A A B"))
    expect(clues).to_have_value("1:A1")
    page.locator("[name=input]").fill("XABX\nXBCX\nXCDX\nXDAX")
    expect(page.get_by_role("img", name="4 loose pieces")).to_have_text("AB1BC2CD3DA4")
    expect(clues).to_have_value("")


def test_a_count_of_none_says_why(page):
    page.goto("/edges")
    page.locator("[name=input]").fill("XABX\nXBCX\nXCDX\nXDEX")
    press(page, "Count solutions")
    expect(page.locator("#summary")).to_contain_text("colour A occurs an odd number of times")
