"""A wall's links, and links that have gone bad."""

import re

import pytest
from playwright.sync_api import expect

from puzzlebus import solve
from puzzlebus.messages import MosaicRequest
from tests.browser.visiting import (
    EXPIRED,
    PHOTO,
    button,
    downloaded,
    field,
    held_back,
    job_of,
    on_every_device,
    press,
    resize,
    solved,
    wait_for_state,
)


def submit_wall(server, **options):
    picture = server.api("POST", "pictures", PHOTO.read_bytes()).json["picture"]
    return server.api("POST", "jobs", {"kind": "mosaic", "picture": picture, **options}).json["id"]


@pytest.mark.parametrize("path", ["/", "/wall", "/build"])
def test_a_dead_link_gives_a_cause_and_a_way_on(page, path):
    for job, cause in ((EXPIRED, "keeps work for 7 days"), ("6b2f", "may be cut short")):
        page.goto(f"{path}?job={job}")
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_role("alert")).to_contain_text("mosaic.json")
        expect(page.get_by_role("link", name="Open the studio")).to_be_visible()
        expect(page.get_by_text("Waiting for a worker")).to_be_hidden()


def test_an_unfinished_wall_fills_in_and_a_cancelled_one_leads_to_its_design(page, deployment):
    deployment.everything(["image"])
    job = submit_wall(deployment, cubes="3x4", contrast=1.5)
    page.goto(f"{deployment.url}/?job={job}")
    press(page, "Make the guide")
    press(page, "Cancel")
    other = job_of(page)
    expect(page.get_by_role("alert")).to_contain_text("This wall was cancelled")
    page.goto(f"{deployment.url}/build?job={other}")
    page.get_by_role("link", name="Open its design").click()
    expect(field(page, "Rows")).to_have_value("4")
    expect(page.get_by_label("Contrast")).to_have_value("1.5")

    builder = page.context.new_page()
    builder.goto(f"{deployment.url}/build?job={job}")
    expect(builder.get_by_role("heading", name="not ready yet")).to_be_visible()
    page.goto(f"{deployment.url}/wall?job={job}")
    page.locator("#wall").click()
    expect(button(page, "Cancel")).to_be_hidden()
    expect(page.locator("#cube")).to_contain_text("Not solved yet")
    deployment.worker("cube")
    expect(page.locator("#cube")).to_contain_text("Hold a solved cube")
    expect(builder.locator("#place")).to_have_text("Row 1, column 1")


def test_a_wall_of_one_cube_prints_as_its_job_asked(page, server):
    page.goto(f"/wall?job={submit_wall(server, cubes='1x1', paper='letter')}")
    expect(page.locator("#facts")).to_contain_text("= 1 cube,")
    assert b"612 792" in downloaded(page, "Print the guide")


def test_a_puzzle_outlives_its_answer(page):
    page.goto("/cube#text=R%20U&v=1")
    press(page, "Solve")
    job = job_of(page)
    page.goto(page.url.replace(job, EXPIRED))
    expect(page.get_by_role("alert")).to_contain_text("Your puzzle is still here")
    press(page, "Solve")
    expect(page.locator("#moves li")).to_have_text(["U'", "R'"])


@pytest.mark.parametrize("link", ["/packing#blocked=%5B%221,2", "/packing#blocked=7&v=1"])
def test_a_damaged_link_starts_afresh_and_says_so(page, link):
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("This link is damaged")
    expect(page.locator("#volumes")).to_contain_text("18 cells")


def test_a_design_outlives_its_picture(studio):
    studio.get_by_label("Contrast").fill("1.4")
    studio.goto(re.sub("picture=[0-9a-f]+", f"picture={EXPIRED}", studio.url))
    expect(studio.get_by_role("alert")).to_contain_text("Choose the same picture again")
    studio.set_input_files("#file", PHOTO)
    expect(button(studio, "Make the guide")).to_be_enabled()
    expect(studio.get_by_label("Contrast")).to_have_value("1.4")
    studio.go_back()
    press(studio, "Start afresh instead")
    studio.set_input_files("#file", PHOTO)
    expect(button(studio, "Make the guide")).to_be_enabled()
    expect(studio.get_by_label("Contrast")).to_have_value("1")


@on_every_device
def test_building_begins_at_the_first_cube_or_where_the_builder_was(studio, server, device):
    field(studio, "Title").fill(f"Alone, on {device}")
    solved(studio, server)
    for key in ("Enter", "ArrowRight", "ArrowRight"):
        studio.locator("#wall").press(key)
    wall_page = studio.url
    studio.get_by_role("link", name="Build on this screen").click()
    expect(studio.locator("#cube #place")).to_have_text("Row 1, column 1")
    press(studio, "My cubes")
    press(studio, "Row 1, column 2")
    studio.goto(wall_page)
    studio.get_by_role("link", name="Build on this screen").click()
    expect(studio.locator("#cube #place")).to_have_text("Row 1, column 2")


def test_a_job_s_own_building_link_keeps_its_place_on_this_device(page, server):
    job = submit_wall(server, cubes="3x2")
    page.goto(f"/build?job={job}#index=4&v=1")
    expect(page.locator("#place")).to_have_text("Row 2, column 2")
    page.locator("#strip button").last.click()
    press(page, "Placed ✓")
    page.reload()
    expect(page.locator("#place")).to_have_text("Row 2, column 3")
    expect(page.locator("#count")).to_have_text("5 cubes to go")


def test_a_link_that_has_lost_its_end_says_so(page):
    page.goto("/cube#text=R%20U%20F")
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    expect(page.locator("[name=text]")).to_have_value("R U F")


def test_damaged_touch_ups_do_not_jam_the_studio(studio):
    studio.goto(studio.url.replace("&v=1", "&sheets=%5B%7B%7D%5D&v=1"))
    expect(studio.get_by_role("alert")).to_contain_text("This link is damaged")
    expect(studio.locator("#welcome")).to_be_visible()


def test_an_edited_link_does_not_bring_the_answer_to_another_question(page):
    page.goto("/pattern#pattern=RRRGGGBBB&v=1")
    press(page, "Find the moves")
    expect(page.locator("#answer")).to_be_visible()
    later = page.context.new_page()
    later.goto(page.url.replace("RRRGGGBBB", "GGGGGGGGG"))
    expect(later.locator("#face .sticker").first).to_have_text("G")
    assert "job=" not in later.evaluate("location.href")


def test_a_job_s_touch_ups_wait_for_a_preview_that_fails_at_first(page, server):
    page.route("**/calls/preview", lambda route: route.fulfill(status=500), times=1)
    page.goto(f"/?job={submit_wall(server, cubes='4x5', edits=[[1, 1, 'G']])}")
    expect(page.locator("#fault")).to_contain_text("reload this page")
    page.reload()
    expect(page.locator("#changed")).to_have_text(
        "1 cube touched up: row 1, column 1, seen from the front."
    )


def test_a_job_s_design_cannot_be_changed_until_its_touch_ups_are_placed(page, server):
    job = submit_wall(server, cubes="4x5", edits=[[1, 1, "G"]])
    options = page.locator("#options")
    with held_back(page, "calls/preview"):
        page.goto(f"/?job={job}")
        expect(options).to_have_js_property("inert", True)
    expect(page.locator("#changed")).to_have_text(
        "1 cube touched up: row 1, column 1, seen from the front."
    )
    expect(options).to_have_js_property("inert", False)


def test_a_job_s_design_can_be_typed_in_once_its_preview_has_failed(page, server):
    page.route("**/calls/preview", lambda route: route.fulfill(status=500), times=1)
    page.goto(f"/?job={submit_wall(server, cubes='4x5', edits=[[1, 1, 'G']])}")
    expect(page.locator("#fault")).to_be_visible()
    resize(page, 12, 10)


def saved_wall(path, **options):
    path.write_text(solve(MosaicRequest(cubes="4x5", **options), picture=PHOTO).model_dump_json())
    return path


@pytest.fixture
def lost_wall(page, server, tmp_path):
    """The mosaic.json of a touched-up job, whose design is open and has lost its picture."""
    path = saved_wall(tmp_path / "lost.json", sides=1)
    picture = server.api("POST", "pictures", path.read_bytes()).json["picture"]
    request = {"kind": "mosaic", "picture": picture, "edits": [[1, 1, "G"]]}
    page.goto(f"/?job={server.api('POST', 'jobs', request).json['id']}")
    expect(page.locator("#changed")).to_contain_text("1 cube touched up")
    page.wait_for_function("() => location.hash.includes('sheets=')")
    page.goto(page.evaluate("location.href").replace(picture, EXPIRED))
    expect(page.locator("#gone")).to_be_visible()
    return path


def test_a_saved_wall_s_design_outlives_its_file(page, lost_wall):
    page.set_input_files("#file", lost_wall)
    expect(page.locator("#changed")).to_contain_text("1 cube touched up")


def test_another_saved_wall_is_no_stand_in_for_a_lost_one(page, lost_wall, tmp_path):
    other = saved_wall(tmp_path / "other.json", sides=2)
    with page.expect_event("dialog") as question:
        page.once("dialog", lambda dialog: dialog.accept())
        page.set_input_files("#file", other)
    assert "Your touch-ups" in question.value.message
    expect(button(page, "Make the guide")).to_be_enabled()
    expect(page.get_by_label("Sides")).to_have_value("2")
    expect(page.locator("#changed")).not_to_contain_text("touched up")


def test_only_the_page_that_started_a_job_stops_it(page, deployment):
    deployment.everything([])  # With no worker, the job waits.
    page.goto(f"{deployment.url}/pattern")
    page.locator("button.primary").click()
    job, guest = job_of(page), page.context.new_page()
    guest.goto(page.url)
    expect(guest.get_by_text("Waiting for a worker")).to_be_visible()
    expect(button(guest, "Stop")).to_be_hidden()
    guest.locator("[name=solver]").select_option("kociemba")
    expect(guest.get_by_text("Waiting for a worker")).to_be_hidden()
    page.reload()
    expect(button(page, "Stop")).to_be_visible()
    assert deployment.api("GET", f"jobs/{job}").json["state"] == "queued"
    press(page, "Stop")
    wait_for_state(deployment, job, "cancelled")


def test_the_studio_erases_its_picture_and_a_wall_s_page_its_job_too(studio, server):
    studio.on("dialog", lambda dialog: dialog.accept())
    resize(studio, 3, 2)
    press(studio, "Erase from the server")
    expect(studio.locator("#gone")).to_contain_text("picture is gone")
    studio.set_input_files("#file", PHOTO)
    job = solved(studio, server)
    assert job["result"]["columns"] == 3
    assert downloaded(studio, "picture.jpg").startswith(b"\xff\xd8")
    press(studio, "Erase from the server")
    expect(studio.locator("#welcome")).to_be_visible()
    for path in (f"jobs/{job['id']}", f"pictures/{job['request']['picture']}"):
        assert server.api("DELETE", path).status == 404
