from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.browser.visiting import button, field, job_of, on_every_device, press, wait_for_state
from tests.cubes import scramble, simulated
from tests.harness import EXAMPLES


@pytest.fixture
def text(page):
    page.goto("/cube")
    return page.get_by_label("Scramble, net or 54 letters")


def expect_cube(page, colours):
    expect(page.locator("#net .sticker")).to_have_text(list(colours))


@on_every_device
def test_a_scramble_is_solved_and_stepped_through_and_survives_a_reload(page, text):
    text.fill("R U2 F' x")
    press(page, "Solve")
    expect(page.locator("#summary")).to_have_text("3 face turns, proven shortest.")
    expect(page.locator("#grip")).to_contain_text("yellow in front and green on top")
    expect_cube(page, simulated("R U2 F' X"))
    expect(page.locator("#moves svg")).to_have_count(3)
    link = page.get_by_role("link", name="alg.cubing.net").get_attribute("href")
    assert link == "https://alg.cubing.net/?setup=R_B2_U-&alg=U_B2_R-"
    press(page, "Play")
    expect(page.locator("#next")).to_have_text("Solved!")
    press(page, "Back")
    page.reload()
    expect_cube(page, simulated("R X"))
    expect(page.locator("#next")).to_contain_text("right face a quarter turn anticlockwise")
    expect(text).to_have_value("R U2 F' x")


def test_a_stray_click_on_a_step_leaves_the_cube_alone(page, text):
    text.fill("R U")
    press(page, "Solve")
    press(page, "Next")
    page.locator("#net .sticker").first.click(force=True)
    expect_cube(page, simulated("R"))
    press(page, "Change the cube")
    expect_cube(page, simulated("R U"))
    expect(page.locator("#answer")).to_be_hidden()


@on_every_device
def test_painting_marks_the_likely_sticker_and_is_kept(page, text):
    expect(page.locator("#net figcaption")).to_have_text(
        ["Top", "Right", "Front", "Bottom", "Left", "Back"]
    )
    press(page, "Front 2: green")
    expect(page.locator("#fault")).to_contain_text("10 white, 8 green")
    expect(page.locator(".blamed")).to_have_accessible_name("Front 2: white, check this one")
    page.get_by_role("link", name="Packing").click()
    with suppress(Error):  # The page may be gone before it has answered.
        page.evaluate("history.back()")  # Playwright awaits a load, and Firefox has kept the page.
    press(page, "green")
    press(page, "Top 8: white")
    page.get_by_role("link", name="Sliding").click()
    page.get_by_role("link", name="Cube").click()
    expect(page.locator("#fault")).to_contain_text("edge at Top-Front is flipped. First check")
    expect(page.locator(".blamed")).to_have_count(2)


def test_back_undoes_a_button_that_replaced_the_cube(page, text):
    text.fill("F2 D")
    press(page, "Random scramble")
    expect(text).not_to_have_value("F2 D")
    page.go_back()
    expect_cube(page, simulated("F2 D"))


def test_the_server_decides_what_pasted_text_is(page, text):
    text.fill(" ".join(simulated("R U").translate(str.maketrans("WRGYOB", "URFDLB"))))
    press(page, "Solve")
    expect(page.locator("#moves li")).to_have_text(["U'", "R'"])
    text.fill("Tom's cube\n" + (EXAMPLES / "cube.txt").read_text())
    expect(page.locator("#answer")).to_be_hidden()
    press(page, "Solve")
    expect(page.locator("#summary")).to_contain_text("face turn")


def test_a_limit_on_the_turns_is_heeded(page, text):
    text.fill("R U F")
    field(page, "Most turns").fill("2")
    press(page, "Solve")
    expect(page.get_by_role("alert")).to_contain_text("No solution has 2 turns or fewer")
    field(page, "Most turns").fill("5000")
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "Solve")
    expect(page.get_by_role("alert")).to_have_text("Most turns: give 1,000 or less.")


def test_a_stopped_proof_keeps_its_answer_and_a_changed_cube_stops_its_proof(page, text, server):
    text.fill(scramble(40, 3))
    page.get_by_label("Effort").select_option("optimal")
    press(page, "Solve")
    expect(page.locator("#status")).to_contain_text("Depth 15 is ruled out")
    press(page, "Stop")
    expect(page.locator("#summary")).to_contain_text("not proven shortest: at least 16")
    press(page, "Solve")
    job = job_of(page)
    text.fill("R")
    wait_for_state(server, job, "cancelled")
    expect(button(page, "Stop")).to_be_hidden()
    expect(page.locator("#answer")).to_be_hidden()


def test_a_goal_is_reached_and_a_doubtful_scramble_is_explained(page, text):
    text.fill("[R, U, F']")
    expect(page.locator("#notes")).to_contain_text("read as a list")
    page.locator("[name=goal]").fill("R U")
    press(page, "Solve")
    expect(page.locator("#summary")).to_have_text("1 face turn to the goal, proven shortest.")
    press(page, "Next")
    expect(page.locator("#next")).to_have_text("That is the goal.")
    expect_cube(page, simulated("R U"))


def test_a_pasted_list_is_answered_line_by_line(page):
    page.goto("/cube")
    page.get_by_label("Scramble, net or 54 letters").fill(
        "1. 21.40 R U2 F'\n2. 9.00 R Q U\n3. 19.85 L D2 B"
    )
    expect(page.locator("#notes")).to_have_text("This is a list of 3 cubes.")
    button(page, "Solve").click()
    expect(page.locator("#list li")).to_contain_text(["F U2 R'", "Line 2:", "B' D2 L'"])
