"""Tokens, and browsers that keep nothing."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.building import Child
from tests.browser.visiting import PHOTO, press, solved

BLOCK_STORAGE = """
for (const area of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, area, { get() { throw new DOMException("denied", "SecurityError"); } });
}
Object.defineProperty(document, "cookie", { get: () => "", set() {} });
"""


@pytest.fixture
def guarded(deployment):
    deployment.configure(token="a b;ç")
    return deployment.everything(["cube"])


def enter_token(page, token):
    page.get_by_label("access token").fill(token)
    page.keyboard.press("Enter")


def test_a_wrong_token_is_named_and_a_right_one_outlasts_the_browser(page, guarded):
    page.goto(guarded.url + "/pattern")
    press(page, "Find the moves")
    enter_token(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("That token is not right")
    enter_token(page, "a b;ç")
    expect(page.locator("#answer")).to_contain_text("7 moves")
    (cookie,) = (each for each in page.context.cookies() if each["name"] == "puzzlebus-token")
    assert cookie["expires"] > time.time() + 300 * 24 * 3600


def test_a_token_works_where_cookies_are_blocked(page, guarded):
    page.add_init_script(BLOCK_STORAGE)
    page.goto(guarded.url + "/pattern")
    press(page, "Find the moves")
    enter_token(page, "a b;ç")
    expect(page.locator("#answer")).to_contain_text("7 moves")
    assert not page.context.cookies()


def test_with_storage_blocked_the_studio_and_building_still_work(page, server):
    page.add_init_script(BLOCK_STORAGE)
    page.goto("/")
    page.set_input_files("#file", PHOTO)
    press(page, "Save these colours")
    expect(page.locator("#palette-note")).to_contain_text("only until the page closes")
    solved(page, server)
    page.get_by_role("link", name="Build on this screen").click()
    expect(page.locator("#cube #place")).to_have_text("Row 1, column 1")
    with page.expect_response("**/cubes/1/1"):
        Child(page).build()
    page.reload()
    expect(page.locator("#place")).to_have_text("Row 1, column 2")
