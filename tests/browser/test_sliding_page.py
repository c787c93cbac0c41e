import re

from playwright.sync_api import expect


def test_a_typed_board_is_played_with_a_hint(page):
    page.goto("/sliding")
    page.locator("#text").fill("2 1 3\n4 5 6\n7 8 0")
    expect(page.locator("#summary")).to_contain_text("swapping tiles 1 and 2")
    page.locator("#text").fill("1 2 3\n0 5 6\n4 7 8")
    page.get_by_role("button", name="Tile 4, row 3").click()
    page.get_by_role("button", name="Next move").click()
    expect(page.locator("#summary")).to_have_text("Slid 7; 1 move to go.")
    page.locator("#board").press("ArrowLeft")
    expect(page.locator("#summary")).to_have_text("Solved!")


def test_a_shuffled_board_is_watched_to_its_goal(page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto("/sliding")
    page.get_by_label("Size to shuffle").fill("4x2")
    page.get_by_role("button", name="Shuffle").click()
    expect(page.locator("#board button")).to_have_count(7)
    page.get_by_role("button", name="Solve").click()
    expect(page.locator("#summary")).to_have_text(re.compile(r"proven shortest\. A\* expanded"))
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#text")).to_have_value("1 2 3 4\n5 6 7 _\n")
    expect(page.locator("#estimate")).to_contain_text("h = 0")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
