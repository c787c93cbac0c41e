import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import (
    PHOTO,
    button,
    drag,
    field,
    on_a_phone,
    press,
    resize,
    solved,
    swipe,
    wait_for_state,
)
from tests.harness import EXAMPLES
from tests.walls import rows_of


@pytest.fixture
def easel(studio):
    """A portrait that is not cut out has no green, so all green is paint."""
    studio.locator("[name=framing]").select_option("whole")
    studio.locator("[name=backdrop]").select_option("keep")
    resize(studio, 10, 12)
    press(studio, "green")
    return studio.locator("#wall")


def greens(page, server):
    rows = rows_of(solved(page, server)["result"])
    return {(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter == "G"}


def middle(x, y):
    return (x + 0.5) / 30, (y + 0.5) / 36


@pytest.mark.parametrize("device", ["laptop", "firefox"])
def test_a_quick_drag_paints_a_line_and_undo_takes_a_stroke_even_after_a_reload(easel, server):
    drag(easel, middle(2, 5), middle(20, 5))
    drag(easel, middle(4, 10), middle(14, 30))
    easel.page.reload()
    press(easel.page, "Undo")
    assert greens(easel.page, server) == {(x, 5) for x in range(2, 21)}


def test_keys_paint_and_a_clear_can_be_undone(easel, server):
    page = easel.page
    for key in ["Enter", *["ArrowRight"] * 3, "Enter"]:
        easel.press(key)
    press(page, "Clear")
    expect(page.locator("#changed")).to_be_hidden()
    press(page, "Undo")
    expect(page.locator("#changed")).to_have_text(
        "2 cubes touched up: row 1, column 1; row 1, column 2, seen from the front."
    )
    page.keyboard.press("Control+z")
    assert greens(page, server) == {(0, 35)}


@on_a_phone
def test_a_finger_paints_an_unbroken_stroke_only_while_touching_up(easel, server):
    page = easel.page
    scrolled = page.evaluate("scrollY")
    swipe(easel, middle(3, 30), middle(3, 4))
    assert page.evaluate("scrollY") == scrolled
    page.get_by_label("Touch up", exact=True).uncheck()
    scrolled = page.evaluate("scrollY")
    swipe(easel, middle(20, 30), middle(20, 4))
    page.wait_for_function("(before) => scrollY > before", arg=scrolled)
    assert greens(page, server) == {(3, y) for y in range(4, 31)}


def test_a_link_from_before_subjects_were_framed_keeps_its_touch_ups_on_the_whole_picture(
    page, server
):
    picture = server.api("POST", "pictures", (EXAMPLES / "snapshot.jpg").read_bytes()).json[
        "picture"
    ]
    frame = {"rotate": 0, "crop": [0, 0, 1, 1], "covers": [0, 0, 30, 30]}
    sheets = quote(json.dumps([{"frame": frame, "strokes": [["G", 28, 28]]}]))
    page.goto(f"/#picture={picture}&cubes=10x10&sheets={sheets}&v=1")
    job = solved(page, server)
    assert job["result"]["crop"] == [0, 0, 1, 1] and "ground" not in job["result"]
    assert job["request"]["edits"] == [[29, 2, "G"]]


def test_a_job_from_before_subjects_were_framed_reopens_with_the_whole_picture(page, server):
    upload = server.api("POST", "pictures", PHOTO.read_bytes()).json
    job = server.api("POST", "jobs", {"kind": "mosaic", "cubes": "4x4", **upload}).json["id"]
    wait_for_state(server, job, "done")
    as_stored_then = server.api("GET", f"jobs/{job}").json
    del as_stored_then["result"]["crop"]
    page.route(f"**/api/v1/jobs/{job}", lambda route: route.fulfill(json=as_stored_then))
    page.goto(f"/?job={job}")
    expect(page.locator("[name=framing]")).to_have_value("whole")
    expect(page.locator("[name=backdrop]")).to_have_value("keep")


def test_touch_ups_follow_the_picture_to_another_size_and_turn(easel, server):
    page = easel.page
    drag(easel, middle(6, 9), middle(7, 9))
    resize(page, 20, 24)
    expect(page.locator("#changed")).to_contain_text("They have moved with the picture")
    assert greens(page, server) == {(x, y) for x in range(12, 16) for y in (18, 19)}
    page.go_back()
    press(page, "Rotate")
    resize(page, 12, 10)
    assert greens(page, server) == {(35 - 9, 6), (35 - 9, 7)}


def test_touch_ups_that_a_crop_leaves_out_are_counted_and_come_back(easel):
    page = easel.page
    drag(easel, middle(0, 0), middle(1, 0))
    field(page, "Zoom").fill("3")
    expect(page.locator("#changed")).to_have_text("2 painted stickers are outside this crop.")
    press(page, "Reset framing")
    expect(page.locator("#changed")).to_have_text(
        "1 cube touched up: row 12, column 1, seen from the front."
    )


def test_a_touch_up_holds_where_the_sticker_had_its_colour_already(easel, server):
    page = easel.page
    press(page, "white")
    drag(easel, middle(0, 0), middle(0, 0))
    page.get_by_label("Tones, dark to light").fill("BRO")
    top = rows_of(solved(page, server)["result"])[0]
    assert (top[0], top.count("W")) == ("W", 1)
    page.get_by_role("link", name="Change the design").click()
    expect(page.locator("#changed")).to_have_text(
        "1 cube touched up: row 12, column 1, seen from the front."
    )


def test_another_picture_asks_first_and_back_returns_to_the_touch_ups(easel):
    page = easel.page
    drag(easel, middle(0, 0), middle(1, 0))
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.set_input_files("#other-file", PHOTO)
    assert "touch-ups" in asked.value.message
    expect(button(page, "Clear")).to_be_enabled()
    page.once("dialog", lambda dialog: dialog.accept())
    page.set_input_files("#other-file", PHOTO)
    expect(button(page, "Clear")).to_be_disabled()
    page.go_back()
    expect(page.locator("#changed")).to_have_text(
        "1 cube touched up: row 12, column 1, seen from the front."
    )


def test_a_reopened_wall_still_undoes_by_the_stroke(easel, server):
    page = easel.page
    drag(easel, middle(2, 5), middle(4, 5))
    drag(easel, middle(2, 9), middle(9, 12))
    solved(page, server)
    page.get_by_role("link", name="Change the design").click()
    press(page, "Undo")
    assert greens(page, server) == {(2, 5), (3, 5), (4, 5)}


@on_a_phone
def test_scrolling_on_to_the_settings_ends_the_painting(easel):
    field(easel.page, "Title").scroll_into_view_if_needed()
    expect(easel).to_be_in_viewport(ratio=1)
    expect(field(easel.page, "Touch up")).not_to_be_checked()


def test_stickers_painted_one_by_one_are_undone_and_redone_one_by_one_after_solving(easel, server):
    page = easel.page
    for x in range(4):
        drag(easel, middle(x, 5), middle(x, 5))
    solved(page, server)
    page.get_by_role("link", name="Change the design").click()
    expect(button(page, "Redo")).to_be_disabled()
    for name in ("Undo", "Undo", "Undo", "Redo"):
        press(page, name)
    page.keyboard.press("Control+Shift+z")
    assert greens(page, server) == {(0, 5), (1, 5), (2, 5)}
    elsewhere = page.context.new_page()
    elsewhere.goto(page.url.replace("/wall", "/"))
    expect(button(elsewhere, "Make the guide")).to_be_enabled()
    press(elsewhere, "Undo")
    assert greens(elsewhere, server) == {(0, 5), (1, 5)}


def test_zooming_in_keeps_the_last_sticker_in_sight_and_paints_the_right_one(easel, server):
    page, window = easel.page, easel.page.locator("#window")
    page.evaluate("scrollTo(0, 0)")
    drag(easel, middle(20, 25), middle(20, 25))
    before, frame = easel.bounding_box(), window.bounding_box()
    press(page, "Zoom in")
    press(page, "Zoom in")
    assert easel.bounding_box()["width"] == pytest.approx(3 * before["width"], rel=0.05)
    assert window.bounding_box()["height"] == pytest.approx(frame["height"], abs=1)
    drag(easel, middle(21, 26), middle(21, 26))
    assert greens(page, server) == {(20, 25), (21, 26)}
