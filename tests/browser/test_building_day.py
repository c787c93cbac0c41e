"""Phones, a projector and an organiser, on one kept wall."""

import functools
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.browser.building import Child, wait_for_a_cube
from tests.browser.visiting import (
    PHOTO,
    field,
    held_back,
    offline,
    on_a_phone,
    on_every_device,
    press,
    resize,
    solved,
)
from tests.harness import EXAMPLES, http, is_ready, wait_until
from tests.walls import keep_wall, simulate


def brightness(canvas):
    return canvas.evaluate("""(canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.reduce((sum, value) => sum + value, 0);
    }""")


def test_three_phones_build_a_wall_across_a_restart_while_a_projector_fills_in(
    page, phones, deployment
):
    deployment.configure(token="s3cret", public_url="http://127.0.0.1:1")
    deployment.everything(["image", "cube"])
    options = {"picture": PHOTO.read_bytes(), "cubes": "3x2", "simplify": 1}
    keys = keep_wall(deployment, builders=3, headers={"Authorization": "Bearer s3cret"}, **options)
    page.goto(f"{deployment.url}/show?wall={keys['builder']}")
    expect(page.locator("#count")).to_have_text("0 of 6 cubes")
    page.wait_for_function("() => document.querySelector('#join img').naturalWidth > 0")
    lights = [brightness(page.locator("#growing"))]

    link = f"{deployment.url}/build?wall={keys['builder']}"
    scanner, picker, dealt = (Child(phones(url)) for url in (f"{link}&builder=1", link, link))
    press(scanner.page, "Start building")
    expect(picker.page.get_by_role("button", name="1 taken")).to_be_visible()
    press(picker.page, "3")
    expect(dealt.page.get_by_role("button", name="3 taken")).to_be_visible()
    press(dealt.page, "I have no number: give me one")
    expect(dealt.page.locator("#count")).to_contain_text("Builder 2")

    wait_for_a_cube(picker.page)
    built = dict([scanner.build()])
    expect(page.locator("#count")).to_have_text("1 of 6 cubes")
    lights.append(brightness(page.locator("#growing")))

    for process in deployment.processes:
        process.stop()
    built |= [picker.build()]
    expect(picker.page.locator(".screen:visible")).to_contain_text("to send")
    for process in deployment.processes:
        process.start()
    wait_until(lambda: is_ready(deployment.url))
    expect(page.locator("#count")).to_have_text("2 of 6 cubes")

    dealt.pick_up()
    dealt.turn(slip_at=1)
    assert dealt.mend() <= 2
    built |= [dealt.place()]
    for child in (scanner, picker, dealt):
        while child.page.locator("#cube").is_visible():
            built |= [child.build()]
        if child is scanner:
            expect(child.page.locator("#well-done")).to_have_text("Your share is finished!")

    expect(page.locator("#count")).to_have_text("The wall is finished!")
    for child in (scanner, picker, dealt):
        expect(child.page.locator("#well-done")).to_have_text("The wall is finished!")
    assert lights[0] < lights[1] < brightness(page.locator("#growing"))
    cubes = deployment.api("GET", f"walls/{keys['viewer']}").json["wall"]["cubes"]
    assert built == {
        f"Row {c['row']}, column {c['column']}": simulate(c["algorithm"]) for c in cubes
    }


@on_a_phone
def test_one_cube_fills_the_screen_and_nothing_loses_the_place(page, server):
    keys = keep_wall(server, solver="kociemba")
    page.goto(f"/build?wall={keys['builder']}&start")
    expect(page.locator("#place")).to_have_text("Row 1, column 1")
    spot = page.locator("#next").bounding_box()
    Child(page).build()
    for _ in range(3):
        press(page, "Next →")
        assert page.locator("#next").bounding_box() == spot
        assert page.evaluate("document.documentElement.scrollHeight") <= 720

    def is_in_place():
        expect(page.locator("#place")).to_have_text("Row 1, column 2")
        expect(page.locator("#strip li").nth(3)).to_have_attribute("aria-current", "step")
        expect(page.locator("#cube")).to_be_visible()

    press(page, "My cubes")
    page.reload()
    field(page, "Row").fill("")
    press(page, "Go to that cube")
    expect(page.get_by_role("alert")).to_contain_text("Give a row from 1 to 2")
    page.go_back()
    is_in_place()
    press(page, "My cube looks wrong")
    page.go_back()
    is_in_place()
    page.reload()
    is_in_place()


@on_a_phone
def test_on_its_side_a_phone_still_shows_the_cube_and_its_buttons(page, server):
    page.set_viewport_size({"width": 720, "height": 360})
    page.goto(f"/build?wall={keep_wall(server)['builder']}&start")
    expect(page.locator("#next")).to_be_in_viewport(ratio=1)
    assert page.locator("#pictures svg").bounding_box()["height"] > 150


@on_a_phone
def test_a_tap_made_offline_is_sent_after_the_page_was_closed(page, server):
    keys = keep_wall(server)
    link = f"/build?wall={keys['builder']}"
    page.goto(link)
    press(page, "Start building")
    wait_for_a_cube(page)
    expect(page.locator("#place")).to_be_visible()
    with offline(page):
        Child(page).build()
        expect(page.locator("#count")).to_have_text("5 cubes to go · 1 to send")
        page.goto("about:blank")
    assert server.api("GET", f"walls/{keys['viewer']}").json["placed"] == []
    page.goto(link)
    expect(page.locator("#count")).to_have_text("5 cubes to go")
    assert server.api("GET", f"walls/{keys['viewer']}").json["placed"] == [[1, 1]]
    press(page, "← Back")
    press(page, "Not placed after all")
    wait_until(lambda: server.api("GET", f"walls/{keys['viewer']}").json["placed"] == [])


@on_a_phone
def test_a_scrambled_cube_is_walked_through_all_six_faces(page, server):
    keys = keep_wall(server)
    page.goto(f"/build?wall={keys['builder']}&start")
    expect(page.locator("#place")).to_be_visible()
    child = Child(page)
    child.moves = "R U2 F' L D B2 R' U F2 D' L2 B"
    assert child.mend(trusts=False) == 6
    first = server.api("GET", f"walls/{keys['viewer']}").json["wall"]["cubes"][0]
    assert child.place()[1] == simulate(first["algorithm"])


def test_those_who_come_to_a_wall_that_is_not_shared_out_get_cubes_of_their_own(phones, server):
    link = f"{server.url}/build?wall={keep_wall(server, (4, 2))['builder']}"
    first = phones(f"{link}&start")
    expect(first.locator("#place")).to_be_visible()
    second = phones(link)
    press(second, "I have no number: give me one")
    expect(second.locator("#place")).to_have_text("Row 2, column 1")
    expect(first.locator("#place")).to_have_text("Row 1, column 1")
    expect(first.locator("#count")).to_have_text("Builder 1 · 4 cubes to go")


def test_two_phones_that_scan_at_once_do_not_get_the_same_cube(phones, server):
    link = f"{server.url}/build?wall={keep_wall(server, (4, 2))['builder']}"
    first, second = phones("about:blank"), phones("about:blank")
    with held_back(first, "walls/*/builders"), held_back(second, "walls/*/builders"):
        for phone in (first, second):
            with phone.expect_request("**/builders"):
                phone.goto(f"{link}&start")
    for phone in (first, second):
        expect(phone.locator("#count")).to_contain_text("4 cubes to go")
    assert first.inner_text("#place") != second.inner_text("#place")


@on_a_phone
def test_a_wall_from_before_there_were_schemes_is_built_too(page, server):
    def as_released(route):
        kept = route.fetch().json()
        del kept["wall"]["scheme"]
        route.fulfill(json=kept)

    key = keep_wall(server)["builder"]
    page.route(f"**/api/v1/walls/{key}", as_released)
    page.goto(f"/build?wall={key}&start")
    expect(page.locator("#place")).to_be_visible()
    assert Child(page).build()[0] == "Row 1, column 1"


@on_every_device
def test_the_studio_leads_to_a_wall_that_its_organiser_runs_finds_again_and_deletes(
    studio, server, device
):
    resize(studio, 6, 6)
    field(studio, "Title").fill(title := f"Class 4b, on {device}")
    solved(studio, server)
    field(studio, "Builders").fill("3")
    studio.get_by_label("Paper").select_option("letter")
    field(studio, "Cut-out cards").check()
    wall_page = studio.url
    studio.get_by_role("link", name="Build together").click()
    expect(studio.locator("#shut")).to_contain_text("Phones cannot get in")
    key = studio.url.partition("wall=")[2][:32]
    cubes = server.api("GET", f"walls/{key}").json["wall"]["cubes"]
    for cube in cubes:
        if cube["builder"] != 2:
            server.api("PUT", f"walls/{key}/cubes/{cube['row']}/{cube['column']}", {"placed": True})
    expect(studio.locator(".behind th")).to_have_text(["2"])
    press(studio, "Move cubes from builder 2")
    field(studio, "How many").press("Control+a")
    studio.keyboard.type("2")
    studio.once("dialog", lambda dialog: dialog.accept())  # Builder 2 may have a sheet.
    press(studio, "Move them")
    first = sum(cube["builder"] == 1 for cube in cubes)
    expect(studio.locator("#builders tr").first).to_contain_text(f"{first} of {first + 2}")
    guide = studio.get_by_role("link", name="Print the guide").get_attribute("href")
    assert "paper=letter" in guide and "cards=true" in guide
    assert http("GET", server.url + guide).body.startswith(b"%PDF")

    studio.evaluate("localStorage.clear()")  # As in another browser.
    studio.goto(wall_page)
    studio.get_by_role("link", name="Build together").click()
    studio.get_by_role("button", name="Open it: 3 builders").click()
    expect(field(studio, "Cut-out cards")).to_be_checked()
    studio.goto(wall_page)
    expect(studio.get_by_role("link", name="Print the guide")).to_have_attribute(
        "href", re.compile(key)
    )

    studio.get_by_role("link", name="Walls", exact=True).click()
    studio.get_by_role("link", name=title).click()
    studio.once("dialog", lambda dialog: dialog.accept())
    press(studio, "Delete this wall")
    expect(studio.get_by_role("heading", name="Your walls")).to_be_visible()
    expect(studio.locator("#own-walls li")).to_have_count(0)
    studio.goto(f"/build?wall={key}")
    expect(studio.get_by_role("alert")).to_contain_text("has been deleted")


def test_another_site_frames_the_wall_and_draws_it_with_the_viewer_s_key(page, deployment):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        deployment.configure(token="s3cret", origins=origin)
        deployment.everything(["image", "cube"])
        keys = keep_wall(deployment, (1, 1), headers={"Authorization": "Bearer s3cret"})
        page.goto(f"{origin}/live_wall.html?gateway={deployment.url}&key={keys['viewer']}")
        site.shutdown()
    frame = (
        "(src) => document.body.append(Object.assign(document.createElement('iframe'), { src }))"
    )
    page.evaluate(frame, f"{deployment.url}/show?wall={keys['viewer']}")
    framed = page.frame_locator("iframe").locator("#count")
    expect(framed).to_have_text("0 of 1 cube")
    assert brightness(page.locator("canvas")) == 0
    deployment.api("PUT", f"walls/{keys['builder']}/cubes/1/1", {"placed": True})
    expect(page.locator("p")).to_have_text("Finished!")
    expect(framed).to_have_text("The wall is finished!")
    assert brightness(page.locator("canvas")) > 0
