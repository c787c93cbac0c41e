"""Three builders on a wall of 6x4, and all the ways in which two once got the same cube."""

import pytest
from playwright.sync_api import expect

from tests.browser.building import Child, wait_for_a_cube
from tests.browser.visiting import button, field, offline, press
from tests.harness import wait_until
from tests.walls import keep_wall


class Lesson:
    def __init__(self, server, phones):
        self.server, self.phones, self.keys = server, phones, keep_wall(server, (6, 4), builders=3)
        self.link = f"{server.url}/build?wall={self.keys['builder']}"

    def api(self, method, path="", body=None):
        return self.server.api(method, f"walls/{self.keys['organiser']}{path}", body).json

    def share(self, builder):
        cubes = self.api("GET")["wall"]["cubes"]
        return [[cube["row"], cube["column"]] for cube in cubes if cube["builder"] == builder]

    def standing(self, builder):
        return self.api("GET", "/builders")["builders"][builder - 1]

    def scan(self, builder):
        phone = self.phones(f"{self.link}&builder={builder}")
        press(phone, "Start building")
        return phone

    def builder(self, number):
        phone = self.scan(number)
        expect(button(phone, "Next →")).to_be_enabled()
        return phone

    def finished(self, number):
        for row, column in self.share(number):
            path = f"walls/{self.keys['builder']}/cubes/{row}/{column}"
            self.server.api("PUT", path, {"placed": True})
        return self.scan(number)

    def organise(self, page):
        page.goto(f"/organise?wall={self.keys['organiser']}")
        return page


@pytest.fixture
def lesson(server, phones):
    return Lesson(server, phones)


def named(place):
    return "Row {}, column {}".format(*place)


def is_at(phone, place, step):
    expect(phone.locator("#place")).to_have_text(named(place))
    expect(phone.locator("#strip li").nth(step)).to_have_attribute("aria-current", "step")


def test_a_cube_that_was_skipped_to_stays_through_helping_unticking_and_moving(lesson, page):
    slow, last = lesson.builder(1), lesson.share(1)[-1]
    first = "/cubes/{}/{}".format(*lesson.share(1)[0])
    press(slow, "My cubes")
    press(slow, named(last))
    with slow.expect_response(lambda reply: '"step":1' in (reply.request.post_data or "")):
        press(slow, "Next →")
    for placed in (True, False):
        lesson.api("PUT", first, {"placed": placed})
    press(lesson.organise(page), "Move cubes from builder 1")
    field(page, "How many").fill("1")
    before = len(lesson.share(1))
    press(page, "Move them")
    wait_until(lambda: len(lesson.share(1)) == before - 1)
    quick = lesson.finished(2)
    press(quick, "Help another builder")
    expect(slow.locator("#count")).not_to_contain_text(f"{before - 1} cubes")
    assert last in lesson.share(1) and len(lesson.share(1)) < before - 1
    is_at(slow, last, 1)


def test_moving_a_cube_in_hand_warns_the_organiser_and_then_stops_its_builder(lesson, page):
    phone, cubes, warnings = lesson.builder(1), lesson.share(1), []
    press(phone, "Next →")
    press(lesson.organise(page), "Move cubes from builder 1")
    field(page, "How many").fill("99")
    with page.expect_event(
        "dialog", lambda dialog: warnings.append(dialog.message) or not dialog.dismiss()
    ):
        press(page, "Move them")
    assert "may be turning" in warnings[0] and lesson.share(1) == cubes
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Move them")
    expect(phone.locator("#asked")).to_contain_text(
        "Stop: row {}, column {} is now".format(*cubes[0])
    )
    press(phone, "Go on building")
    expect(phone.locator("#well-done")).to_have_text("Your share is finished!")


def test_nothing_is_taken_from_a_sheet_and_a_phone_that_is_offline_stops_at_what_it_holds(lesson):
    lesson.builder(1).close()  # They go on from paper.
    quick = lesson.finished(2)
    press(quick, "Help another builder")
    expect(quick.get_by_role("alert")).to_contain_text("No cube is free")

    remote, made = lesson.phones(lesson.link), []
    press(remote, "I have no number: give me one")
    expect(button(remote, "Next →")).to_be_enabled()
    with offline(remote):
        press(quick, "Help another builder")
        expect(button(quick, "Next →")).to_be_enabled()
        while remote.locator("#next").is_enabled():
            made.append(Child(remote).hurry())
        expect(remote.locator("#note")).to_contain_text("Wait for the signal")
    assert len(made) == 4 and not set(made) & set(map(named, lesson.share(2)))
    expect(remote.locator("#well-done")).to_have_text("Your share is finished!")
    wait_until(lambda: set(made) <= set(map(named, lesson.api("GET")["placed"])))


def test_a_second_phone_is_asked_and_the_first_is_told(lesson):
    latecomer = lesson.phones(lesson.link)
    press(latecomer, "I have no number: give me one")
    with latecomer.expect_response(lambda reply: '"step":1' in (reply.request.post_data or "")):
        press(latecomer, "Next →")
    owner = lesson.scan(3)
    expect(owner.locator("#asked")).to_have_text("Another device is builder 3")
    press(owner, "Yes, go on here")
    is_at(owner, lesson.share(3)[0], 1)
    expect(latecomer.locator("#asked")).to_have_text("Builder 3 is now on another device")
    press(latecomer, "Give me other cubes")
    expect(latecomer.locator("#count")).to_contain_text("Builder 2")


def test_trying_a_phone_takes_no_share_and_a_silent_one_is_freed_with_a_tap(lesson, page):
    teacher = lesson.phones(f"{lesson.link}&builder=1")
    press(teacher, "Only try it")
    Child(teacher).hurry()
    expect(teacher.locator("#note")).to_contain_text("only trying")
    assert lesson.api("GET")["seq"] == 0

    def an_hour_later(route):
        standings = route.fetch().json()
        if standings["builders"][1]["state"] == "phone":
            standings["builders"][1]["silent_seconds"] = 3000
        route.fulfill(json=standings)

    phone = lesson.builder(2)
    page.route("**/builders", an_hour_later)
    expect(lesson.organise(page).locator("#builders .behind")).to_contain_text("Silent for 50 min")
    press(page, "Free the share of builder 2")
    expect(phone.locator("#asked")).to_contain_text("the organiser has given your cubes to others")
    assert (lesson.standing(2)["state"], lesson.standing(2)["held"]) == ("free", [])
    expect(page.locator("#freed")).to_contain_text(named(lesson.share(2)[0]))
    page.unroute_all(behavior="ignoreErrors")


def test_a_cure_lasts_until_its_cube_is_placed_even_on_another_device(lesson):
    laptop, (first, second, *_) = lesson.builder(1), lesson.share(1)
    child = Child(laptop)
    child.hurry()
    child.pick_up()
    child.turn(slip_at=1)
    press(laptop, "My cube looks wrong")
    while not button(laptop, "Yes").is_visible():
        child.copy_face()
    button(laptop, "Yes").dblclick()
    is_at(laptop, second, 0)
    cure = laptop.inner_text("#strip")
    press(laptop, "← Back")
    is_at(laptop, first, 0)
    press(laptop, "Next →")
    press(laptop, "My cubes")
    press(laptop, named(second))
    assert laptop.inner_text("#strip") == cure
    with laptop.expect_response(
        lambda reply: '"step":1,"cure":{' in (reply.request.post_data or "")
    ):
        press(laptop, "Next →")

    phone = lesson.phones(f"{lesson.link}&builder=1&start")  # What the laptop's code holds.
    is_at(phone, second, 1)
    assert phone.inner_text("#strip") == cure


def test_a_double_tap_is_one_step(lesson):
    phone, (first, second, *_) = lesson.builder(1), lesson.share(1)

    def tap_twice(name):
        phone.wait_for_timeout(400)
        button(phone, name).dblclick(delay=40)

    tap_twice("Next →")
    is_at(phone, first, 1)
    press(phone, "My cubes")
    tap_twice("Go on building")
    is_at(phone, first, 1)
    press(phone, "The last look")
    tap_twice("Placed ✓")
    is_at(phone, second, 0)


def test_each_phone_has_its_own_language_and_may_have_symbols(lesson):
    phone = lesson.phones(f"{lesson.link}&builder=1", locale="de-AT")
    expect(phone.locator("html")).to_have_attribute("lang", "de")
    phone.locator("#asking .symbols").check()
    phone.locator("#asking .language").select_option("ja")
    expect(phone.locator("html")).to_have_attribute("lang", "ja")
    phone.locator("#answers .primary").click()
    wait_for_a_cube(phone)
    expect(phone.locator("#pictures .symbol").first).to_be_visible()
    assert not any(map(str.islower, phone.inner_text("body")))


def test_a_late_sheet_is_told_which_of_its_cubes_have_gone(lesson):
    gone = lesson.share(3)[-1]
    lesson.api("POST", "/handovers", {"builder": 1, "cubes": [gone]})
    phone = lesson.phones(f"{lesson.link}&builder=3")
    press(phone, "I will use my sheet")
    expect(phone.locator("#explained")).to_contain_text(f"others have them: {named(gone)} Nobody")
    assert lesson.standing(3)["state"] == "paper"


def test_looking_through_one_s_cubes_does_not_hold_them_all(lesson):
    phone = lesson.builder(1)
    for place in lesson.share(1)[4:]:
        press(phone, "My cubes")
        press(phone, named(place))
        expect(button(phone, "Next →")).to_be_enabled()
    assert len(lesson.standing(1)["held"]) == 5


def test_a_phone_is_asked_before_it_takes_a_number_that_is_on_paper(lesson):
    lesson.api("PUT", "/builders/3", {"state": "paper"})
    phone = lesson.scan(3)
    expect(phone.locator("#asked")).to_have_text("Builder 3 is working from a sheet")
    assert lesson.standing(3)["state"] == "paper"
    press(phone, "Yes, go on here")
    is_at(phone, lesson.share(3)[0], 0)
    for row, column in lesson.share(3):
        lesson.api("PUT", f"/cubes/{row}/{column}", {"placed": True})
    expect(phone.locator("#well-done")).to_have_text("Your share is finished!")
