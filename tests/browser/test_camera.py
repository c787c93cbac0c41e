"""The camera buttons. A file field stands for the phone's camera."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests import camera
from tests.browser.building import Child
from tests.browser.visiting import button, field, press
from tests.harness import wait_until
from tests.image.test_scanning import photographs, scrambled
from tests.walls import encoded, keep_wall, simulate


def take(page, words, *photos):
    with page.expect_file_chooser() as choosing:
        press(page, words)
    files = [{"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo} for photo in photos]
    choosing.value.set_files(files)


def of_a_face(face):
    return camera.of_a_face(face, np.random.default_rng(0), glare=0, make=0)


def test_the_cube_page_reads_six_faces_and_asks_when_two_cubes_fit(page):
    page.goto("/cube")
    first, *others = photographs(scrambled("R U F' L2 D B"))
    take(page, "Photograph its six faces", first)
    take(page, "Photograph face 2 of 6", first, *others[1:])
    expect(page.locator("#scanned")).to_contain_text("1 and 2 show the same face")
    press(page, "Remove photograph 2")
    take(page, "Photograph face 6 of 6", others[0])
    expect(page.locator("#scanned")).to_contain_text("Compare the net")
    press(page, "Solve")
    expect(page.locator("#summary")).to_contain_text("6 face turns")

    press(page, "Change the cube")
    take(page, "Begin again with six new photographs", *photographs(scrambled("R2 L2")))
    press(page, "Cube 2")
    expect(button(page, "Cube 2")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#scanned")).to_contain_text("More than one cube fits")


def test_the_pattern_page_reads_a_photograph_that_is_stored_on_its_side(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    on_its_side = Image.open(io.BytesIO(of_a_face("RRGBWYBOO"))).rotate(90, expand=True)
    page.goto("/pattern")
    take(page, "Copy a face with the camera", encoded(on_its_side, "JPEG", exif=exif))
    expect(field(page, "Pattern, row by row")).to_have_value("RRG BWY BOO")


def test_a_builder_shows_a_wrong_cube_to_the_camera(server, phones):
    phone = phones(f"{server.url}/build?wall={keep_wall(server)['builder']}&start")
    child = Child(phone)
    child.pick_up()
    child.turn(slip_at=2)
    faces = simulate(child.moves)
    press(phone, "My cube looks wrong")
    take(phone, "Use the camera", of_a_face(faces["B"]))
    expect(phone.locator("#miscopied")).to_contain_text("shows another face")
    take(phone, "Use the camera", of_a_face(faces["F"]))
    expect(phone.locator("#how")).to_contain_text("Compare these")
    with phone.expect_request("**/mend") as asking:
        press(phone, "That is it")
    assert asking.value.post_data_json["faces"][0]["stickers"] == faces["F"]


def test_the_organiser_checks_the_wall_and_acts_on_it_with_two_taps(server, page):
    key = keep_wall(server, (8, 6))["organiser"]
    plan = camera.plan_of(server.api("GET", f"walls/{key}").json["wall"])
    plan[16] = f"{plan[16][0]}{'B' if plan[16][1] == 'G' else 'G'}{plan[16][2:]}"
    server.api("PUT", f"walls/{key}/cubes/1/1", {"placed": True})
    page.goto(f"/organise?wall={key}")
    take(page, "Check with a photo", of_a_face("WYORGBWYO"))
    expect(page.locator("#tap-corners")).to_be_visible()
    for x, y in ((20, 20), (200, 20), (200, 200), (20, 200)):
        page.locator("#photo").click(position={"x": x, "y": y})
    expect(page.locator("#unchecked")).to_contain_text("between those corners")

    photo = camera.photograph(plan, camera.Shot(size=(1200, 900), yaw=20), np.random.default_rng(0))
    take(page, "Check with a photo", photo)
    expect(page.locator("#wrong li")).to_contain_text(["Row 1, column 1: One sticker is"])
    press(page, "Hand 1 wrong cube back to its builder")
    press(page, "Mark 47 right cubes as placed")
    wait_until(lambda: len(server.api("GET", f"walls/{key}").json["placed"]) == 47)
    assert [1, 1] not in server.api("GET", f"walls/{key}").json["placed"]
