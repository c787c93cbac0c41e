import base64
import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.browser.visiting import (
    PHOTO,
    button,
    choose_variant,
    downloaded,
    drag,
    field,
    held_back,
    on_a_phone,
    on_every_device,
    press,
    resize,
    solved,
    swipe,
)
from tests.harness import EXAMPLES, ROOT
from tests.walls import encoded, rows_of


@on_every_device
def test_a_picture_is_solved_and_its_link_survives_a_reload(studio, server):
    field(studio, "Title").fill("<img src=x> & co")
    resize(studio, 12, 15)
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


def test_the_guide_is_printed_as_the_page_says(studio, server):
    solved(studio, server)
    studio.get_by_label("Paper").select_option("letter")
    assert b"612 792" in downloaded(studio, "Print the guide")


def test_variants_sliders_and_crop_reach_the_job(studio, server):
    choose_variant(studio, "No green")
    studio.get_by_label("Contrast").fill("1.3")
    studio.get_by_label("Zoom").fill("2")
    studio.locator("#crop-box").press("ArrowUp")
    studio.reload()
    request = solved(studio, server)["request"]
    assert (request["style"], request["without"], request["contrast"]) == ("auto", "G", 1.3)
    assert request["crop"] == pytest.approx([0.25, 0.23, 0.5, 0.5], abs=0.01)
    studio.get_by_role("link", name="Change the design").click()
    expect(studio.get_by_label("Contrast")).to_have_value("1.3")
    expect(studio.get_by_label("Zoom")).to_have_value("2")
    assert "job=" not in studio.url


def test_an_untouched_design_is_the_command_line_s_wall(studio, server):
    expected = solve(MosaicRequest(), picture=PHOTO).model_dump()
    assert solved(studio, server)["result"]["cubes"] == expected["cubes"]
    assert Image.open(io.BytesIO(downloaded(studio, "variants.png"))).width > 2000


def test_the_turns_shown_follow_the_slider_and_the_touch_ups(studio, server):
    effort = studio.locator("#effort")
    expect(effort).to_contain_text("hours for one beginner")
    expect(studio.get_by_label("Simplify")).to_have_value("0.3")
    for change in (
        lambda: studio.get_by_label("Simplify").fill("0.8"),
        lambda: studio.locator("[name=sides]").select_option("1"),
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


def test_the_subject_s_tool_shows_its_outline_and_a_tap_takes_away_or_adds(page, server):
    page.goto("/")
    page.set_input_files("#file", ROOT / "examples/snapshot.jpg")
    outline, cropper = page.locator("#outline path"), page.locator("#cropper")
    expect(page.locator("#crop-box")).to_have_attribute("style", re.compile(r"width: [34]\d"))
    expect(outline).to_be_hidden()
    page.get_by_label("Change the subject").check()
    expect(outline).to_be_visible()

    def tap(x, y):
        side = cropper.bounding_box()["width"]
        cropper.click(position={"x": x * side, "y": y * side})

    tap(0.45, 0.27)
    expect(outline).to_have_attribute("d", "")
    tap(0.45, 0.27)
    expect(outline).to_be_visible()
    tap(0.6, 0.31)
    press(page, "On blue")
    page.reload()
    job = solved(page, server)
    request = job["request"]
    assert (request["focus"], request["ignore"]) == ([pytest.approx([0.6, 0.31], abs=0.01)], [])
    assert job["result"]["ground"] == "B"


def test_inks_and_rotation_are_chosen_and_kept_for_a_later_change(page, server):
    page.goto("/")
    page.set_input_files("#file", ROOT / "tests/image/art/lettering.png")
    expect(page.locator("#facts")).to_contain_text("34 \u00d7 17")
    page.get_by_label("Sticker for #ffffff").select_option("yellow")
    page.get_by_role("button", name="Rotate").click()
    expect(page.locator("#facts")).to_contain_text("17 \u00d7 34")
    first = solved(page, server)["result"]
    assert (first["inks"]["#ffffff"], first["rows"]) == ("Y", 34)
    page.get_by_role("link", name="Change the design").click()
    expect(page.get_by_label("Sticker for #ffffff")).to_have_value("Y")
    assert solved(page, server)["result"] == first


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


def test_a_file_that_failed_can_be_chosen_again(page):
    page.goto("/")
    page.route("**/pictures", lambda route: route.fulfill(status=500), times=1)
    page.set_input_files("#file", PHOTO)
    expect(page.get_by_role("alert")).to_contain_text("Try again")
    expect(page.locator("#file")).to_have_value("")
    page.set_input_files("#file", PHOTO)
    expect(button(page, "Make the guide")).to_be_enabled()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_double_click_makes_one_job(studio, server):
    accepted = 'puzzlebus_jobs_accepted_total{kind="mosaic"}'
    before = server.metric(accepted) or 0
    with held_back(studio, "jobs"):
        button(studio, "Make the guide").dblclick()
    expect(studio.get_by_role("link", name="Build on this screen")).to_be_visible()
    assert server.metric(accepted) == before + 1


def test_another_picture_keeps_what_is_the_builder_s(studio, server):
    field(studio, "How many cubes do you have?").fill("100")
    field(studio, "Use orange").uncheck()
    field(studio, "Shade of red").fill("#cc0000")
    studio.get_by_label("Contrast").fill("1.4")
    solved(studio, server)
    studio.get_by_role("link", name="Change the design").click()
    expect(field(studio, "Title")).to_have_value("portrait")
    studio.set_input_files("#other-file", EXAMPLES / "cat.jpg")
    expect(field(studio, "Title")).to_have_value("cat")
    assert "job=" not in studio.url
    request = solved(studio, server)["request"]
    kept = request["cubes"], request["without"], request["palette"]["R"], request["contrast"]
    assert kept == ("100", "O", "#cc0000", 1)


def test_a_saved_wall_opens_as_it_was_saved_whatever_the_builder_owns(studio, server, tmp_path):
    wall = solve(MosaicRequest(cubes="4x5", sides=1), picture=PHOTO)
    (tmp_path / "mosaic.json").write_text(wall.model_dump_json())
    field(studio, "How many cubes do you have?").fill("100")
    field(studio, "Use orange").uncheck()
    studio.set_input_files("#other-file", tmp_path / "mosaic.json")
    expect(studio.locator("#facts")).to_contain_text("20 cubes")
    assert solved(studio, server)["result"]["cubes"] == wall.model_dump()["cubes"]
    studio.go_back()
    field(studio, "Cube size, mm").fill("30")
    studio.set_input_files("#other-file", PHOTO)
    expect(field(studio, "How many cubes do you have?")).to_have_value("100")
    expect(field(studio, "Cube size, mm")).to_have_value("30")
    expect(studio.locator("[name=sides]")).to_have_value("2")


def test_with_cubes_owned_the_crop_box_has_the_wall_s_shape(studio):
    def shapes():
        expect(button(studio, "Make the guide")).to_be_enabled()
        box = studio.locator("#crop-box").bounding_box()
        columns, rows = (int(field(studio, side).input_value()) for side in ("Columns", "Rows"))
        assert box["width"] / box["height"] == pytest.approx(columns / rows, rel=0.03)
        return columns, rows

    field(studio, "How many cubes do you have?").fill("24")
    press(studio, "Make wide")
    assert shapes() == (6, 4)
    press(studio, "Make upright")
    assert shapes() == (4, 6)
    drag(studio.locator("#crop-box"), (0.97, 0.97), (0.25, 0.97))
    assert shapes() == (2, 12)


def test_a_threshold_pushes_along_those_that_it_crosses(studio, server):
    studio.get_by_label("red from").fill("170")
    sliders = studio.locator("#thresholds input")
    shown = [int(slider.input_value()) for slider in sliders.all()]
    assert shown[:2] == [170, 170]
    assert solved(studio, server)["request"]["thresholds"] == shown


@on_every_device
def test_the_preview_and_its_button_stay_in_sight_while_adjusting(studio):
    for control in (studio.get_by_label("Sharpen"), field(studio, "Title")):
        control.scroll_into_view_if_needed()
        expect(studio.locator("#wall")).to_be_in_viewport(ratio=1)
        expect(button(studio, "Make the guide")).to_be_in_viewport(ratio=1)


@on_a_phone
def test_scrolling_over_a_slider_or_the_picture_changes_nothing(studio):
    design = studio.url
    for control in (studio.locator("#cropper"), studio.get_by_label("Brightness")):
        control.evaluate("(element) => element.scrollIntoView({ block: 'end' })")
        before = studio.evaluate("scrollY")
        swipe(control, (0.8, 0.5), (0.8, 0.5 - 100 / control.bounding_box()["height"]))
        studio.wait_for_function("(before) => scrollY > before", arg=before)
        assert studio.evaluate("location.href") == design


def test_a_crop_keeps_its_zoom_through_other_shapes(studio):
    field(studio, "Zoom").fill("2")
    for size in ((6, 12), (15, 5), (6, 12)):
        resize(studio, *size)
        studio.locator("#crop-box").press("ArrowUp")
    expect(field(studio, "Zoom")).to_have_value("2")


def test_tuning_outlasts_an_unrelated_colour_and_back_undoes_a_variant(studio):
    studio.get_by_label("red from").fill("40")
    field(studio, "Use green").uncheck()
    choose_variant(studio, "Warm")
    expect(studio.get_by_label("red from")).to_be_hidden()
    studio.go_back()
    expect(studio.get_by_label("red from")).to_have_value("40")
    expect(field(studio, "Use green")).not_to_be_checked()
