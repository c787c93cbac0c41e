from playwright.sync_api import expect

from tests.browser.visiting import button, held_back, on_every_device, press


@on_every_device
def test_the_moves_survive_a_reload_and_go_when_a_sticker_is_repainted(page):
    page.goto("/pattern")
    press(page, "Find the moves")
    expect(page.locator(".moves li")).to_have_count(7)
    page.reload()
    expect(page.locator(".moves li")).to_have_count(7)
    press(page, "Sticker 2: yellow")
    expect(page.locator("#answer")).to_be_hidden()
    page.reload()
    expect(page.get_by_label("Pattern, row by row")).to_have_value("WWO BRG YWO")
    expect(page.locator("#answer")).to_be_hidden()


def test_the_face_that_is_drawn_is_the_one_that_is_solved(page):
    page.goto("/pattern")
    typed = page.get_by_label("Pattern, row by row")
    typed.fill("red red red green green green")
    expect(page.locator("#face .sticker")).to_have_text(list("RRRGGG???"))
    expect(button(page, "Find the moves")).to_be_disabled()
    typed.fill("red red red green green green Orange, white, blue")
    press(page, "Find the moves")
    for face in (page.locator("#face"), page.locator("#answer .face").first):
        expect(face.locator(".sticker")).to_have_text(list("RRRGGGOWB"))


def test_a_stop_while_sending_is_acknowledged(page):
    page.goto("/pattern")
    with held_back(page, "jobs"):
        with page.expect_request("**/jobs"):
            press(page, "Find the moves")
        press(page, "Stop")
    expect(page.get_by_role("alert")).to_have_text("Stopped before it had an answer.")


def test_a_late_answer_for_an_older_face_is_dropped(page):
    page.goto("/pattern")
    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        with held_back(page, "jobs"):
            press(page, "Find the moves")
            press(page, "Sticker 2: yellow")
        expect(page.locator("#status")).to_be_hidden()
    expect(page.locator("#answer")).to_be_hidden()
    assert "job=" not in page.url


def test_another_pattern_behind_is_solved_or_its_stickers_are_blamed(page):
    page.goto("/pattern")
    page.get_by_label("Another pattern behind").check()
    press(page, "Find the moves")
    expect(page.locator("#answer")).to_contain_text("No grip has fewer moves.")
    expect(page.locator("#answer .face").last.locator(".sticker")).to_have_text(list("RWYBOGRYW"))
    press(page, "Back sticker 5: orange")
    press(page, "Find the moves")
    expect(page.get_by_role("alert")).to_contain_text("centre")
    expect(page.locator(".blamed")).to_have_text(["R", "W"])


def test_a_scrambled_cube_is_turned_straight_into_the_pattern(page):
    page.goto("/pattern")
    page.get_by_label("Pattern, row by row").fill("GGG GGG GGG")
    page.get_by_text("Start from a cube that is not solved").click()
    page.get_by_label("Its scramble, net or 54 letters").fill("R U")
    press(page, "Find the moves")
    expect(page.locator(".moves li")).to_have_count(2)


def test_the_pattern_waits_while_the_cube_is_entered(page):
    page.goto("/pattern")
    page.get_by_label("Pattern, row by row").fill("GGG GGG GGW")
    page.get_by_text("Start from a cube that is not solved").click()
    page.get_by_role("link", name="paint your cube").click()
    page.wait_for_url("**/cube")
    press(page, "Random scramble")
    page.get_by_role("link", name="Make a pattern of it").click()
    expect(page.get_by_label("Pattern, row by row")).to_have_value("GGG GGG GGW")
    expect(page.get_by_label("Its scramble, net or 54 letters")).not_to_be_empty()
