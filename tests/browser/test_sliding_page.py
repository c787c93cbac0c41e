import re

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import button, field, held_back, on_every_device, press


@pytest.fixture
def board(page):
    page.goto("/sliding")
    expect(button(page, "Tile 8, row 1, column 1")).to_be_enabled()
    return page.locator("[name=input]")


@on_every_device
def test_a_typed_board_is_played_with_a_hint_and_survives_a_reload(page, board):
    board.fill("1 2 3\n0 5 6\n4 7 8")
    press(page, "Tile 4, row 3, column 1")
    expect(board).to_have_value("1 2 3\n4 5 6\n_ 7 8\n")
    press(page, "Next move")
    expect(page.locator("#latest")).to_have_text("Slid 7; 1 move to go.")
    page.reload()
    expect(page.locator("#latest")).to_have_text("Slid 7; 1 move to go.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#latest")).to_have_text("Solved!")


def test_a_move_off_the_solution_ends_it(page, board):
    board.fill("1 2 3\n4 0 5\n7 8 6")
    press(page, "Solve")
    expect(page.locator("#summary")).to_contain_text("2 moves")
    press(page, "Tile 2, row 1, column 2")
    expect(page.locator("#summary")).to_be_hidden()
    expect(page.locator("#player")).to_be_hidden()


def test_an_impossible_board_stays_in_sight_with_its_remedy_in_numbers_or_letters(page, board):
    board.fill("2 1 3\n4 5 6\n7 8 0")
    expect(page.locator("#fault")).to_contain_text("swapping tiles 1 and 2")
    expect(page.locator("#board .blamed")).to_have_text(["1", "2"])
    press(page, "Swap 1 and 2")
    expect(page.locator("#latest")).to_have_text("Solved!")
    board.fill("B A C\nD E F\nG H _")
    expect(page.locator("#board .blamed")).to_have_text(["A", "B"])
    press(page, "Swap A and B")
    board.press("ArrowDown")  # It moves the caret, and no tile.
    press(page, "Tile H, row 3, column 2")
    expect(board).to_have_value("A B C\nD E F\nG _ H\n")
    press(page, "Solve")
    expect(page.locator("#summary")).to_contain_text("1 move")


def test_on_a_slow_link_the_pasted_board_is_the_one_that_is_solved(page, board):
    with held_back(page, "calls/read-slide"):
        board.fill("1 2 3 4\n5 _ 6 7")
        with page.expect_response("**/api/v1/jobs/*"):
            press(page, "Solve")
        expect(page.locator("#status")).to_be_hidden()
        expect(page.locator("#player")).to_be_hidden()
        expect(page.locator("#board")).to_have_attribute("aria-busy", "true")
    press(page, "Play")
    expect(page.locator("#latest")).to_have_text("Solved!")
    expect(page.locator("#board button")).to_have_count(7)
    expect(board).to_have_value("1 2 3 4\n5 _ 6 7")


def test_a_shuffled_board_is_watched_to_its_goal(page, board):
    field(page, "Size to shuffle").fill("4x2")
    field(page, "Size to shuffle").press("Enter")
    expect(page.locator("#board button")).to_have_count(7)
    press(page, "Solve")
    expect(page.locator("#summary")).to_have_text(re.compile(r"proven shortest\. A\* expanded"))
    page.get_by_role("slider", name="Move").press("End")
    expect(page.locator("#latest")).to_have_text("Solved!")
    expect(page.locator("#estimate")).to_contain_text("h = 0")


def test_a_large_board_can_be_proven_and_a_full_memory_is_explained(page, board):
    field(page, "Size to shuffle").fill("5x5")
    field(page, "Shuffling moves").fill("20")
    press(page, "Shuffle")
    expect(page.locator("#board button")).to_have_count(24)
    page.get_by_label("Prove shortest").check()
    with page.expect_request("**/api/v1/jobs") as sent:
        press(page, "Solve")
    assert sent.value.post_data_json["optimal"]
    expect(page.locator("#summary")).to_contain_text(", proven shortest")
    board.fill("8 6 7\n2 5 4\n3 _ 1")
    page.get_by_label("Search").select_option("misplaced")
    page.get_by_label("Memory").fill("1")
    press(page, "Solve")
    expect(page.get_by_role("alert")).to_contain_text("Give it more memory")
    page.get_by_label("Memory").fill("100")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_another_search_leaves_the_tiles_where_they_are(page, board):
    board.fill("1 2 3\n4 0 5\n7 8 6")
    press(page, "Next move")
    expect(page.locator("#latest")).to_contain_text("Slid 5")
    page.get_by_label("Search").select_option("manhattan")
    expect(board).to_have_value("1 2 3\n4 5 _\n7 8 6\n")


def test_a_goal_that_the_board_can_reach_is_offered(page, board):
    board.fill("1 2 3\nx 8 4\n7 6 5")
    press(page, "Aim for spiral")
    press(page, "Solve")
    expect(page.locator("#summary")).to_contain_text("1 move, proven shortest")
