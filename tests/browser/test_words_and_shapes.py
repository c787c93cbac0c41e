"""Words, codes and shapes, from the studio to the last cube."""

from PIL import Image
from playwright.sync_api import expect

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
