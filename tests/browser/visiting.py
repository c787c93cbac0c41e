"""What a visitor does on the pages, and what a network does to them."""

import time
from contextlib import contextmanager
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.effort import IS_THOROUGH
from tests.harness import EXAMPLES, wait_until

PHOTO = EXAMPLES / "portrait.jpg"
EXPIRED = f"{int(time.time()) - 8 * 24 * 3600:08x}{32 * '0'}"
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}

# Firefox has the laptop's screen, and every other test has it in Chromium.
_DEVICES = ["phone", "firefox", "laptop"] if IS_THOROUGH else ["phone", "firefox"]
on_every_device = pytest.mark.parametrize("device", _DEVICES)
on_a_phone = pytest.mark.parametrize("device", ["phone"])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def press(page, name):
    if "/build" in page.url:  # A key, since that page takes quick taps for one.
        expect(button(page, name)).to_be_enabled()
        button(page, name).press("Enter")
    elif page.viewport_size == PHONE["viewport"]:
        button(page, name).tap()
    else:
        button(page, name).click()


def choose_variant(page, name):
    page.locator("#variants").evaluate("(fold) => (fold.open = true)")
    press(page, name)


def drop(page, target, path):
    """The file, on the box of that input."""
    page.locator(target).evaluate(
        """(input, bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped"));
            input.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        list(path.read_bytes()),
    )


def resize(page, columns, rows):
    """Key by key, as a visitor types over the size that the studio has filled in."""
    for side, length in (("Columns", columns), ("Rows", rows)):
        field(page, side).press("Control+a")
        field(page, side).press_sequentially(str(length))
    expect(page.locator("#facts")).to_contain_text(f"{columns} \u00d7 {rows}")


def job_of(page, key="job"):
    """The id that the page's address has, or is about to."""
    page.wait_for_function(f"() => /[?#&]{key}=/.test(location.href)")
    address = urlsplit(page.evaluate("location.href"))
    return parse_qs(address.query or address.fragment)[key][0].partition("~")[0]


def wait_for_state(server, job, state):
    wait_until(lambda: server.api("GET", f"jobs/{job}").json["state"] == state)


def solved(page, server):
    """From the studio, the finished job."""
    press(page, "Make the guide")
    expect(page.get_by_role("link", name="Build on this screen")).to_be_visible()
    return server.api("GET", f"jobs/{job_of(page)}").json


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_bytes()


@contextmanager
def held_back(page, path):
    """A slow link: requests to this path get through only on leaving. Yields those that wait."""
    held, is_holding = [], True
    page.route(
        f"**/api/v1/{path}", lambda route: held.append(route) if is_holding else route.fallback()
    )
    yield held
    is_holding = False
    for route in held:
        route.fallback()


@contextmanager
def offline(page):
    page.context.set_offline(True)
    yield
    page.context.set_offline(False)


def spots(element, *fractions):
    box = element.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in fractions]


def drag(element, start, end):
    """In one jump of the mouse, between fractions of the element."""
    mouse, (first, last) = element.page.mouse, spots(element, start, end)
    mouse.move(*first)
    mouse.down()
    mouse.move(*last)
    mouse.up()


def swipe(element, *fractions):
    """With a finger, through the browser's own handling of touch, so that it may scroll."""
    session = element.page.context.new_cdp_session(element.page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    points = spots(element, *fractions)
    touch("touchStart", points[0])
    for (x, y), (u, v) in pairwise(points):
        for step in range(1, 7):
            touch("touchMove", (x + (u - x) * step / 6, y + (v - y) * step / 6))
    element.page.wait_for_timeout(300)  # At rest, for a tap during a fling would only stop that.
    touch("touchEnd")
