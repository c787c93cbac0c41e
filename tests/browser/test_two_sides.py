"""The studio with a picture on each side, and with an old wall."""

import json

import pytest
from playwright.sync_api import expect

from puzzlebus import solve
from puzzlebus.colours import NAMES
from puzzlebus.messages import MosaicRequest
from tests.browser.visiting import EXPIRED, PHOTO, button, drop, field, press, resize, solved
from tests.effort import every
from tests.harness import EXAMPLES
from tests.walls import encoded, random_art, rows_of

CAT = EXAMPLES / "cat.jpg"


@pytest.fixture
def pair(studio):
    resize(studio, 4, 5)
    drop(studio, "#back-file", CAT)
    expect(studio.locator("#effort")).to_contain_text("This is a draft")
    return studio


def paint(page, colour, *keys):
    """From the bottom left sticker."""
    expect(page.locator("#wall")).to_have_attribute("aria-busy", "false")
    press(page, colour)
    for key in ["ArrowLeft", *keys, "Enter"]:
        page.locator("#wall").press(key)


@pytest.mark.parametrize("device", every(2, ["phone", "laptop"]))
def test_each_side_keeps_its_own_settings_and_touch_ups(pair, server):
    expect(button(pair, "Back")).to_have_attribute("aria-pressed", "true")
    press(pair, "Rotate")
    paint(pair, "green")
    press(pair, "Front")
    expect(pair.locator("#changed")).to_be_hidden()
    pair.reload()
    job = solved(pair, server)
    request = job["request"]
    assert (request["rotate"], request["back_rotate"]) == (0, 90)
    assert (request["edits"], request["back_edits"]) == ([], [[1, 1, "G"]])
    assert rows_of(job["result"], "back")[-1][0] == "G"

    pair.get_by_role("link", name="Change the design").click()
    press(pair, "Back")
    expect(pair.locator("#changed")).to_contain_text("1 cube touched up")
    assert solved(pair, server)["result"]["cubes"] == job["result"]["cubes"]


def test_without_its_back_the_wall_is_a_mirror_image_again(pair, server):
    press(pair, "Remove the back's picture")
    expect(pair.locator("#effort")).not_to_contain_text("draft")
    assert solved(pair, server)["result"]["pictures"] == 1


def test_a_touch_up_on_the_finished_wall_is_mended_from_the_other_side(pair, server):
    before = solved(pair, server)["result"]["cubes"]
    pair.get_by_role("link", name="Touch up").click()
    expect(button(pair, "Make the guide")).to_be_enabled()
    expect(pair.locator("#effort")).not_to_contain_text("draft")
    paint(pair, NAMES[before[0]["back"][4]], "ArrowRight", "ArrowUp")
    expect(pair.locator("#fault")).to_contain_text(
        "row 1, column 1, seen from the front, cannot exist"
    )
    expect(button(pair, "Make the guide")).to_be_disabled()
    pair.get_by_role("button", name="Mend it").click()
    expect(pair.locator("#mend")).to_be_hidden()
    press(pair, "Undo")
    press(pair, "Undo")
    expect(pair.locator("#changed")).to_be_hidden()
    expect(button(pair, "Make the guide")).to_be_enabled()
    paint(pair, NAMES[before[0]["back"][4]], "ArrowRight", "ArrowUp")
    pair.get_by_role("button", name="Mend it").click()
    after = solved(pair, server)["result"]["cubes"]
    assert after[0]["front"][4] == before[0]["back"][4]
    assert after[1:] == before[1:]


def test_a_lost_back_is_asked_for_by_name(pair, server):
    press(pair, "Rotate")
    back = solved(pair, server)["request"]["back"]
    pair.go_back()
    pair.goto(pair.evaluate("location.href").replace(back, EXPIRED))
    expect(pair.locator("#gone")).to_contain_text("back picture is gone")
    pair.set_input_files("#file", CAT)
    job = solved(pair, server)
    assert (job["request"]["back_rotate"], job["result"]["title"]) == (90, "portrait")


def test_the_stickers_that_gave_way_can_be_shown(page, server, tmp_path):
    page.goto("/")
    for seed, name in enumerate(("#file", "#back-file")):
        (tmp_path / f"{seed}.png").write_bytes(encoded(random_art(6, 6, seed=seed + 1)[0]))
        page.set_input_files(name, tmp_path / f"{seed}.png")
        expect(button(page, "Make the guide")).to_be_enabled()
    expect(page.locator("#facts")).to_contain_text("of the back must give way")
    solved(page, server)
    press(page, "Flip to the back")
    expect(button(page, "Flip to the front")).to_be_visible()
    plain = page.locator("#wall").evaluate("canvas => canvas.toDataURL()")
    field(page, "What gave way").check()
    page.wait_for_function(
        "plain => document.querySelector('#wall').toDataURL() !== plain", arg=plain
    )


def test_a_wall_is_made_of_an_old_one_s_cubes(studio, server, tmp_path):
    old = solve(MosaicRequest(cubes="3x2", title="Spring"), picture=PHOTO)
    (tmp_path / "mosaic.json").write_text(old.model_dump_json())
    drop(studio, "#after-file", tmp_path / "mosaic.json")
    expect(studio.locator("#facts")).to_contain_text("3 \u00d7 2")
    studio.set_input_files("#after-file", CAT)
    expect(studio.locator("#problem")).to_contain_text("mosaic.json")
    expect(studio.locator("#old-wall")).to_contain_text("\u201cSpring\u201d, 3 \u00d7 2")
    studio.set_input_files("#other-file", tmp_path / "mosaic.json")
    expect(field(studio, "Title")).to_have_value("Spring")
    assert solved(studio, server)["result"]["total_moves"] == 0
    studio.locator("#wall").press("Enter")
    expect(studio.locator("#cube")).to_contain_text("On the old wall")
    expect(studio.locator("#old-wall")).to_contain_text("from the same place")
    studio.get_by_role("link", name="Build on this screen").click()
    press(studio, "My cubes")
    expect(studio.locator("#list #old-wall")).to_contain_text("from the same place")


def test_a_saved_pair_keeps_its_old_wall_and_can_lose_its_back(pair, server, tmp_path):
    old = solve(MosaicRequest(cubes="2x1", title="Spring", style="tones"), picture=CAT)
    (tmp_path / "mosaic.json").write_text(old.model_dump_json())
    pair.set_input_files("#after-file", tmp_path / "mosaic.json")
    expect(pair.locator("#facts")).to_contain_text("2 \u00d7 1")
    first = solved(pair, server)
    pair.get_by_role("link", name="Touch up").click()
    expect(pair.locator("#effort")).to_contain_text("That is from the old wall's cubes")
    pair.set_input_files("#other-file", CAT)
    expect(button(pair, "Start from solved cubes")).to_be_visible()

    (tmp_path / "pair.json").write_text(json.dumps(first["result"]))
    press(pair, "Start from solved cubes")
    expect(pair.locator("#old-wall")).to_be_hidden()
    pair.set_input_files("#other-file", tmp_path / "pair.json")
    expect(pair.locator("#old-wall")).to_contain_text("Spring")
    with pair.expect_event("dialog") as asked:
        pair.once("dialog", lambda dialog: dialog.dismiss())
        pair.set_input_files("#other-file", CAT)
    assert "will start from solved cubes" in asked.value.message
    pair.set_input_files("#back-file", PHOTO)
    expect(pair.locator("#effort")).to_contain_text("draft")
    press(pair, "Remove the back's picture")
    result = solved(pair, server)["result"]
    assert (result["pictures"], result["sides"]) == (1, 2)
    assert rows_of(result) == rows_of(first["result"])


def test_a_touched_up_back_names_its_cubes_from_the_front_and_is_not_lost_unasked(pair, server):
    before = solved(pair, server)["result"]["cubes"]
    pair.get_by_role("link", name="Touch up").click()
    press(pair, "Back")
    paint(pair, NAMES[before[3]["front"][4]], "ArrowRight", "ArrowUp")
    for remark in ("#fault", "#changed"):
        expect(pair.locator(remark)).to_contain_text("row 1, column 4, seen from the front")
    press(pair, "Remove the back's picture")  # The question is dismissed.
    press(pair, "Mend it")
    pair.reload()
    press(pair, "Undo")
    expect(button(pair, "Make the guide")).to_be_disabled()
    press(pair, "Undo")
    expect(button(pair, "Front")).to_have_attribute("aria-pressed", "true")
    while button(pair, "Undo").is_enabled():
        press(pair, "Undo")
    expect(button(pair, "Make the guide")).to_be_enabled()
