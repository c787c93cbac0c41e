import base64
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.harness import EXAMPLES, ROOT
from tests.walls import encoded, rows_of

PHOTO = EXAMPLES / "portrait.jpg"


@pytest.fixture
def studio(page):
    page.goto("/")
    page.set_input_files("#file", PHOTO)
    expect(page.locator("#facts")).to_contain_text("cubes")
    return page


def solved(page, server):
    page.get_by_role("button", name="Find the moves").click()
    expect(page.get_by_role("link", name="Start building")).to_be_visible()
    return server.api("GET", f"jobs/{page.url.rpartition('=')[2]}").json


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_picture_is_solved_and_its_link_survives_a_reload(studio, server):
    studio.get_by_label("Title").fill("<img src=x> & co")
    studio.get_by_label("Columns").fill("12")
    studio.get_by_label("Rows").fill("15")
    expect(studio.locator("#facts")).to_contain_text("180 cubes, 67.2")
    cube = solved(studio, server)["result"]["cubes"][-12]
    studio.reload()
    expect(studio.locator("#title")).to_have_text("<img src=x> & co")
    expect(studio.locator("#facts")).to_contain_text("a cube")
    studio.locator("#wall").click(position={"x": 5, "y": 5})
    expect(studio.locator("#place")).to_have_text("Row 15, column 1")
    expect(studio.locator(".moves li")).to_have_text(cube["moves"].split())
    studio.get_by_role("button", name="Flip to the back").click()
    studio.locator("#wall").click(position={"x": 5, "y": 5})
    expect(studio.locator("#place")).to_have_text("Row 15, column 12")
    studio.get_by_label("Paper").select_option("letter")
    with studio.expect_download() as download:
        studio.get_by_role("link", name="guide.pdf").click()
    assert b"612 792" in download.value.path().read_bytes()


def test_variants_sliders_and_crop_reach_the_job(studio, server):
    studio.get_by_role("button", name="No green", exact=True).click()
    studio.get_by_label("Contrast").fill("1.3")
    studio.get_by_label("Zoom").fill("2")
    studio.locator("#crop-box").press("ArrowUp")
    request = solved(studio, server)["request"]
    assert (request["style"], request["without"], request["contrast"]) == ("auto", "G", 1.3)
    assert request["crop"] == pytest.approx([0.25, 0.23, 0.5, 0.5])
    studio.get_by_role("link", name="Change the picture").click()
    expect(studio.get_by_label("Contrast")).to_have_value("1.3")
    expect(studio.get_by_label("Zoom")).to_have_value("2")


def test_touch_ups_by_keyboard_are_undone_and_name_their_cubes(studio, server):
    studio.get_by_role("button", name="green", exact=True).click()
    for key in ["Enter", *["ArrowRight"] * 3, "Enter"]:
        studio.locator("#wall").press(key)
    expect(studio.locator("#changed")).to_have_text(
        "2 cubes changed: row 1, column 1; row 1, column 2."
    )
    studio.keyboard.press("Control+z")
    expect(studio.locator("#changed")).to_have_text("1 cube changed: row 1, column 1.")
    bottom = rows_of(solved(studio, server)["result"])[-1]
    assert (bottom[0], bottom.count("G")) == ("G", 1)


def test_an_untouched_design_is_the_command_line_s_wall(studio, server):
    expected = solve(MosaicRequest(), picture=PHOTO).model_dump()
    assert solved(studio, server)["result"]["cubes"] == expected["cubes"]
    with studio.expect_download() as download:
        studio.get_by_role("link", name="variants.png").click()
    assert Image.open(download.value.path()).width > 2000


def test_the_turns_shown_follow_the_slider_and_the_touch_ups(studio, server):
    effort = studio.locator("#effort")
    expect(effort).to_contain_text("hours for one beginner")
    expect(studio.get_by_label("Simplify")).to_have_value("0.3")
    for change in (
        lambda: studio.get_by_label("Simplify").fill("0.8"),
        lambda: studio.get_by_label("Sides").select_option("1"),
        lambda: studio.locator("#wall").click(position={"x": 3, "y": 3}),
    ):
        studio.get_by_role("button", name="green", exact=True).click()
        before = effort.inner_text()
        change()
        expect(effort).not_to_have_text(before)
    shown, result = effort.inner_text(), solved(studio, server)["result"]
    assert shown.startswith(f"{result['total_moves']:,} turns")
    assert (result["simplify"], rows_of(result)[0][0]) == (0.8, "G")


def test_a_tap_moves_the_focus_and_the_crop_follows(page, server):
    portrait, two = Image.open(PHOTO), Image.new("RGB", (880, 275), "#d8d0c8")
    for left in (0, 660):
        two.paste(portrait, (left, 0))
    page.goto("/")
    page.set_input_files(
        "#file", {"name": "two.png", "mimeType": "image/png", "buffer": encoded(two)}
    )
    expect(page.locator("#marks span")).to_have_count(2)
    page.get_by_label("Columns").fill("14")
    page.get_by_label("Rows").fill("17")
    width = page.locator("#cropper").bounding_box()["width"]
    for x, left in ((0.12, r"left: \d\D"), (0.88, r"left: 7\d")):
        page.locator("#cropper").click(position={"x": x * width, "y": 0.13 * width})
        expect(page.locator("#crop-box")).to_have_attribute("style", re.compile(left))
        if x < 0.5:
            page.get_by_role("button", name="Reset framing").click()
    request = solved(page, server)["request"]
    assert (request["focus"], request["crop"]) == ([pytest.approx([0.88, 0.42], abs=0.02)], None)


def test_inks_and_rotation_are_chosen_and_kept_for_a_later_change(page, server):
    page.goto("/")
    page.set_input_files("#file", ROOT / "tests/image/art/lettering.png")
    expect(page.locator("#facts")).to_contain_text("34 \u00d7 17")
    page.get_by_label("Sticker for #ffffff").select_option("yellow")
    page.get_by_role("button", name="Rotate").click()
    expect(page.locator("#facts")).to_contain_text("17 \u00d7 34")
    first = solved(page, server)["result"]
    assert (first["inks"]["#ffffff"], first["rows"]) == ("Y", 34)
    page.get_by_role("link", name="Change the picture").click()
    expect(page.get_by_label("Sticker for #ffffff")).to_have_value("Y")
    assert solved(page, server)["result"] == first


def test_own_colours_are_remembered(studio):
    studio.get_by_text("Your stickers").click()
    studio.locator("[name=colour-R]").fill("#cc0000")
    studio.get_by_role("button", name="Save these colours").click()
    studio.reload()
    studio.set_input_files("#file", PHOTO)
    expect(studio.locator("[name=colour-R]")).to_have_value("#cc0000")
    expect(studio.locator("#gallery canvas[width]")).to_have_count(24)


def test_a_pasted_picture_opens_and_a_wrong_file_is_named(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/")
    page.set_input_files("#file", EXAMPLES.parent / "LICENSE")
    expect(page.get_by_role("alert")).to_contain_text("not a picture")
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt())], "a.jpg"));
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        base64.b64encode(PHOTO.read_bytes()).decode(),
    )
    expect(page.locator("#facts")).to_contain_text("cubes")
    assert fits_the_width(page)


def test_building_mode_on_a_phone_remembers_its_place(studio, server):
    studio.set_viewport_size({"width": 360, "height": 740})
    cubes = solved(studio, server)["result"]["cubes"]
    assert fits_the_width(studio)
    studio.get_by_role("link", name="Start building").click()
    studio.get_by_role("button", name="Next").click()
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        studio.keyboard.press(key)
    studio.reload()
    expect(studio.locator("#place")).to_have_text("Row 1, column 3")
    expect(studio.locator(".face .sticker")).to_have_text(
        list(cubes[2]["front"] + cubes[2]["back"])
    )
    assert fits_the_width(studio)


def test_a_single_pattern(page):
    page.goto("/pattern")
    page.get_by_role("button", name="Find the moves").click()
    expect(page.locator(".moves li")).to_have_count(7)
