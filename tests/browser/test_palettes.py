import json

from playwright.sync_api import expect

from puzzlebus.colours import CLASSIC
from tests.browser.visiting import PHOTO, button, field, press, solved
from tests.walls import rows_of


def names(page):
    return page.locator("#palettes option:not([disabled])")


def test_colours_are_saved_with_those_left_out_and_can_be_deleted(studio):
    field(studio, "Shade of red").fill("#cc0000")
    field(studio, "Use orange").uncheck()
    field(studio, "Name").fill("<b>Club</b>")
    field(studio, "Name").press("Enter")
    later = studio.context.new_page()
    later.goto("/")
    later.set_input_files("#file", PHOTO)
    expect(field(later, "Shade of red")).to_have_value("#cc0000")
    expect(field(later, "Use orange")).not_to_be_checked()
    later.locator("#palettes").select_option("Classic")
    expect(field(later, "Use orange")).to_be_checked()
    expect(button(later, "Delete")).to_be_disabled()
    later.locator("#palettes").select_option("<b>Club</b>")
    expect(field(later, "Use orange")).not_to_be_checked()
    press(later, "Delete")
    later.reload()
    expect(names(later)).to_have_text(["Classic", "Bright"])


def test_an_invalid_palette_cannot_be_saved(studio):
    field(studio, "Shade of red").fill(CLASSIC["B"])
    press(studio, "Save these colours")
    expect(studio.locator("#palette-note")).to_have_text(
        "Not saved: red and blue have the same shade."
    )
    expect(names(studio)).to_have_count(2)
    expect(button(studio, "Make the guide")).to_be_disabled()


def test_palettes_of_the_first_release_still_open(page):
    shades = CLASSIC | {"G": "#00aa00"}
    page.goto("/")
    for key, value in (("palettes", [["Old", shades]]), ("palette", shades)):
        page.evaluate(
            "([k, v]) => localStorage.setItem(k, v)", [f"puzzlebus.{key}", json.dumps(value)]
        )
    page.set_input_files("#file", PHOTO)
    expect(page.locator("#palettes")).to_have_value("Old")
    expect(field(page, "Shade of green")).to_have_value("#00aa00")


def test_a_colour_that_is_left_out_stays_out_of_every_variant(studio, server):
    field(studio, "Use red").uncheck()
    studio.get_by_text("More variants").click()
    expect(studio.locator("#gallery canvas[aria-busy=false]")).to_have_count(
        28
    )  # Two ramps have become one.
    reds = studio.locator("#gallery canvas").evaluate_all(
        """(canvases) => canvases.filter((canvas) => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          return data.some((red, at) => at % 4 === 0 && red === 0xb7 && data[at + 1] === 0x12);
        }).length"""
    )
    assert reds == 0
    press(studio, "No green")
    expect(field(studio, "Use green")).not_to_be_checked()
    press(studio, "Warm")
    expect(field(studio, "Use green")).to_be_checked()
    expect(studio.locator("#gallery [aria-pressed=true]")).to_have_text("Warm")
    assert set("".join(rows_of(solved(studio, server)["result"]))) == set("OYW")


def test_a_saved_palette_is_not_replaced_unasked(studio):
    field(studio, "Name").fill("Club")
    for shade in ("#cc0000", "#dd0000"):  # The second time, the question is dismissed.
        field(studio, "Shade of red").fill(shade)
        press(studio, "Save these colours")
    studio.locator("#palettes").select_option("Club")
    expect(field(studio, "Shade of red")).to_have_value("#cc0000")
