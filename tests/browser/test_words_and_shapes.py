"""Words, codes and shapes, from the studio to the last cube."""

import json

from PIL import Image
from playwright.sync_api import expect

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.browser.building import Child
from tests.browser.visiting import button, field, on_a_phone, press, solved
from tests.harness import ROOT
from tests.walls import encoded, keep_wall, simulate


def test_words_and_codes_need_no_picture_and_stay_text(page, server):
    page.goto("/")
    press(page, "A QR code")
    expect(page.locator("#facts")).to_contain_text("was scanned from these stickers")
    page.go_back()
    press(page, "A wall of words")
    field(page, "The words").fill("<b>日")
    expect(page.locator("#fault")).to_contain_text("The words: the font lacks 日")
    field(page, "The words").fill("<b>")
    field(page, "Or a space to fill").fill("60x30cm")
    page.locator("[name=sides]").select_option("1")
    field(page, "Or a space to fill").blur()
    expect(page.locator("#facts")).to_contain_text("10 \u00d7 5 = 50 cubes")
    assert solved(page, server)["result"]["title"] == "<b>"
    expect(page.locator("#title")).to_have_text("<b>")
    page.get_by_role("link", name="Change the design").click()
    expect(field(page, "The words")).to_have_value("<b>")
    field(page, "Or a space to fill").fill("")
    field(page, "Caption").fill("Hi")
    page.locator("[name=shape]").select_option("circle")
    expect(page.locator("#facts")).to_contain_text("cubes in a box of")
    expect(button(page, "Make the guide")).to_be_enabled()


def fronts(wall):
    return [cube["front"] for cube in wall["cubes"]]


def test_a_saved_wall_of_words_opens_unchanged_and_can_be_changed(page, server, tmp_path):
    design = {"text": "Hi", "cubes": 60, "sides": 1, "without": "B", "background": "red"}
    extras = {"caption": "Al", "caption_at": "above", "edits": [(1, 1, "G")]}
    wall = solve(MosaicRequest(**design, **extras)).model_dump(mode="json")
    (tmp_path / "mosaic.json").write_text(json.dumps(wall))
    page.goto("/")
    page.locator("#file").set_input_files(tmp_path / "mosaic.json")
    expect(field(page, "Caption")).to_have_value("Al")
    assert fronts(solved(page, server)["result"]) == fronts(wall)
    page.get_by_role("link", name="Change the design").click()
    expect(field(page, "Caption")).to_have_value("Al")
    field(page, "Caption").fill("")
    field(page, "The words").fill("Ho")
    field(page, "How many cubes do you have?").fill("24")
    other = solve(MosaicRequest(**design | {"text": "Ho", "cubes": 24}))
    expect(page.locator("#facts")).to_contain_text(f"{len(other.cubes)} cubes")
    result = solved(page, server)["result"]
    assert (result["title"], "caption" in result["options"]) == ("Ho", False)


def test_a_saved_captioned_picture_opens_unchanged_and_can_be_changed(page, server, tmp_path):
    horse = ROOT / "services/gateway/puzzlebus_gateway/web/studio/samples/horse.png"
    request = MosaicRequest(caption="Al", shape="heart", cubes=100, sides=1)
    wall = solve(request, picture=horse).model_dump(mode="json")
    (tmp_path / "mosaic.json").write_text(json.dumps(wall))
    page.goto("/")
    page.locator("#file").set_input_files(tmp_path / "mosaic.json")
    expect(field(page, "Caption")).to_have_value("Al")
    expect(page.locator("[name=shape]")).to_have_value("heart")
    assert fronts(solved(page, server)["result"]) == fronts(wall)
    page.get_by_role("link", name="Change the design").click()
    field(page, "Caption").fill("")
    expect(page.locator("#facts")).to_contain_text(
        f"box of {wall['columns']} \u00d7 {wall['rows'] - 3}"
    )
    field(page, "Caption").fill("Bo")
    field(page, "How many cubes do you have?").fill("70")
    press(page, "Resize it for 70 cubes")
    result = solved(page, server)["result"]
    assert (result["options"]["caption"], len(result["cubes"]) <= 70 < len(wall["cubes"])) == (
        "Bo",
        True,
    )


def test_a_space_needs_its_unit_and_an_old_wall_its_file(page, tmp_path):
    page.goto("/")
    press(page, "A wall of words")
    field(page, "How many cubes do you have?").fill("100")
    space = field(page, "Or a space to fill")
    space.fill("120x60")
    space.blur()
    expect(page.get_by_text("Give the space with its unit")).to_be_visible()
    space.fill("120x60cm")
    space.blur()
    expect(page.locator("#too-few")).to_have_text("That is 110 cubes more than you have.")
    (tmp_path / "moves.txt").write_text("R U")
    page.locator("#after-file").set_input_files(tmp_path / "moves.txt")
    expect(page.get_by_text("the old wall's mosaic.json")).to_be_visible()


@on_a_phone
def test_a_shaped_wall_is_built_to_its_end(page, server):
    tip = Image.open(ROOT / "tests/image/art/shaped.png").crop((6, 12, 15, 18))
    keys = keep_wall(server, picture=encoded(tip), shape="picture")
    cubes = server.api("GET", f"walls/{keys['viewer']}").json["wall"]["cubes"]
    page.goto(f"/build?wall={keys['builder']}&start")
    built = [Child(page).build() for _ in cubes]
    assert built == [
        (f"Row {c['row']}, column {c['column']}", simulate(c["algorithm"])) for c in cubes
    ]
    expect(page.locator("#well-done")).to_have_text("The wall is finished!")
    assert len(cubes) == 4
    assert server.api("PUT", f"walls/{keys['builder']}/cubes/1/1", {"placed": True}).status == 404
