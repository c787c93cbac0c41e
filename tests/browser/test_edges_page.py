import re

from playwright.sync_api import expect

from tests.harness import EXAMPLES


def test_a_hard_board_improves_live_and_survives_a_stop(page):
    page.goto("/edges")
    page.get_by_role("button", name="Generate").click()
    expect(page.locator("#text")).to_have_value(re.compile("^16 16"))
    page.get_by_label("Seconds").fill("200")
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#summary")).to_have_text(re.compile(r"Best so far: 4(5[5-9]|6\d) of 480"))
    expect(page.get_by_role("img", name="The score rose")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    picture = page.request.get(page.get_by_role("link", name="board.png").get_attribute("href"))
    assert picture.body()[1:4] == b"PNG"
    score = int(re.search(r"\d+", page.locator("#summary").inner_text())[0])
    expect(page.locator(".mismatch")).to_have_count(2 * (480 - score))


def test_a_file_is_analysed_and_solved_and_shows_its_order(page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto("/edges")
    page.get_by_label("Piece file").set_input_files(EXAMPLES / "edges.txt")
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#facts")).to_contain_text("4 corner, 16 rim and 16 inner pieces")
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#summary")).to_have_text("Solved: 60 of 60 edges match.")
    page.get_by_label("Show the fill order").check()
    assert page.locator("#board text").all_text_contents()[5:8] == ["6", "7", "8"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
