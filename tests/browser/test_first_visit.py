"""The studio as a newcomer meets it, with every fold closed, and what it remembers of them."""

import pytest
from playwright.sync_api import expect

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.browser.visiting import button, downloaded, field, on_a_phone, press, solved
from tests.harness import ROOT

HOW_MANY = "How many cubes do you have?"
LOGO = ROOT / "tests/image/art/white-logo-on-clear.png"


@pytest.fixture
def opens_folds():
    return False


def unfold(page, heading):
    page.locator("summary", has_text=heading).click()


def with_the_logo(page):
    page.goto("/")
    page.set_input_files("#file", LOGO)
    expect(button(page, "Make the guide")).to_be_enabled()
    return page


@on_a_phone
def test_a_sample_becomes_a_guide_with_a_dozen_controls_in_sight(page, server):
    page.goto("/")
    expect(page.locator("#samples button")).to_have_count(3)
    press(page, "A portrait")
    field(page, HOW_MANY).fill("24")
    expect(page.locator("#facts")).to_contain_text("24 cubes")
    expect(page.locator("#handful canvas[aria-busy=false]")).to_have_count(6)
    assert page.locator("main :is(button, input, select):visible").count() <= 12
    solved(page, server)
    assert downloaded(page, "Print the guide").startswith(b"%PDF")
    page.get_by_role("link", name="Build together").click()
    expect(field(page, "Builders")).to_be_focused()


def test_no_blank_variant_is_offered_and_a_blank_wall_says_so(page):
    with_the_logo(page)
    field(page, HOW_MANY).fill("30")
    unfold(page, "More variants")
    expect(page.locator("#gallery canvas[aria-busy=false]")).to_have_count(19)
    expect(page.locator(".variants button")).to_have_count(19)
    unfold(page, "Colours and background")
    page.locator("[name=style]").select_option("diffusion")
    expect(page.locator("#facts")).to_contain_text("Every sticker is white")


def test_what_is_the_user_s_outlasts_sizes_sides_saved_walls_and_tabs(page, server, tmp_path):
    with_the_logo(page)
    for heading in ("Your cubes", "Crop and size", "The back of the wall", "Title"):
        unfold(page, heading)
    field(page, HOW_MANY).fill("12")
    field(page, "Use orange").uncheck()
    field(page, "Shade of red").fill("#cc0000")
    field(page, "Title").fill("Class 4b")
    field(page, "Columns").fill("9")
    expect(page.locator("#too-few")).to_contain_text("more than you have")
    page.set_input_files("#other-file", ROOT / "tests/image/art/white-on-red.png")
    expect(page.locator("#too-few")).to_be_hidden()
    page.set_input_files("#back-file", LOGO)
    expect(button(page, "Back")).to_have_attribute("aria-pressed", "true")
    field(page, "Use green").uncheck()
    request = solved(page, server)["request"]
    assert (request["title"], request["without"], request["back_without"]) == (
        "Class 4b",
        "OG",
        "OG",
    )
    field(page, "Builders").fill("3")
    page.get_by_label("Paper").select_option("letter")

    later = page.context.new_page()
    later.goto("/")
    solve(MosaicRequest(cubes="5x4", style="tones"), picture=LOGO).save(tmp_path)
    later.set_input_files("#file", tmp_path / "mosaic.json")
    expect(later.locator("#too-few")).to_have_text("That is 8 cubes more than you have.")
    expect(field(later, "Use orange")).to_be_checked()  # The fold is open here too.
    later.set_input_files("#other-file", LOGO)
    expect(field(later, "Use orange")).not_to_be_checked()
    request = solved(later, server)["request"]
    assert (request["cubes"], request["without"], request["palette"]["R"]) == (
        "12",
        "OG",
        "#cc0000",
    )
    expect(field(later, "Builders")).to_have_value("3")
    assert b"612 792" in downloaded(later, "Print the guide")


def test_a_mistyped_scheme_is_forgotten_and_a_saved_wall_keeps_its_size(page, tmp_path):
    with_the_logo(page)
    field(page, HOW_MANY).fill("12")
    unfold(page, "Your cubes")
    field(page, "Colour scheme").fill("WRG")
    expect(page.locator("#handful button")).to_have_count(1)
    assert page.evaluate("localStorage['puzzlebus.scheme']") is None
    field(page, "Colour scheme").fill("WRGYOB")
    expect(page.locator("#handful canvas[aria-busy=false]")).to_have_count(6)

    solve(MosaicRequest(cubes="5x4"), picture=LOGO).save(tmp_path)
    page.set_input_files("#other-file", tmp_path / "mosaic.json")
    expect(page.locator("#too-few")).to_contain_text("8 cubes more")
    field(page, HOW_MANY).fill("18")
    expect(page.locator("#too-few")).to_contain_text("2 cubes more")
