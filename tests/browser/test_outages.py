"""Servers that go away, and networks that let only some things through."""

import re

from playwright.sync_api import expect

from tests.browser.visiting import (
    PHOTO,
    button,
    field,
    held_back,
    job_of,
    offline,
    press,
    solved,
    wait_for_state,
)


def search(page, address=""):
    page.goto(f"{address}/edges")
    press(page, "Generate")
    expect(page.locator("#board svg")).to_be_visible()
    field(page, "Most seconds").fill("200")
    press(page, "Solve")
    expect(page.locator("#summary")).to_have_text(re.compile(r"Best so far: \d+ of 480"))
    return job_of(page)


def test_a_stop_during_an_outage_takes_effect_after_it(page, deployment):
    gateway = deployment.everything(["tiling"]).processes[-1]
    job = search(page, gateway.url)
    gateway.stop()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    expect(page.locator("#status")).to_contain_text("Waiting for the server")
    expect(page.locator("#status progress")).to_be_hidden()
    press(page, "Stop")
    expect(page.locator("#status")).to_contain_text("as soon as the server is back")
    gateway.start()
    expect(page.locator("#summary")).to_contain_text("Not solved. The best found")
    expect(page.locator("#connection")).to_be_hidden()
    wait_for_state(deployment, job, "cancelled")


def test_a_missing_worker_is_named_until_it_comes(page, deployment):
    page.goto(deployment.everything([]).url)
    page.set_input_files("#file", PHOTO)
    expect(page.locator("#activity")).to_have_text("Uploading portrait.jpg…")
    expect(page.locator("#connection")).to_contain_text("No image worker is running")
    deployment.worker("image")
    expect(button(page, "Make the guide")).to_be_enabled()
    expect(page.locator("#notices p:visible")).to_have_count(0)


def test_where_websockets_are_blocked_the_pages_ask_instead(page, server):
    page.add_init_script(
        """WebSocket = class extends WebSocket {
          constructor(url) { super(new URL("/blocked", url)); }
        };"""
    )
    search(page)
    press(page, "Stop")
    expect(page.locator("#summary")).to_contain_text("Not solved")
    page.goto("/")
    page.set_input_files("#file", PHOTO)
    solved(page, server)
    page.locator("#wall").click()
    expect(page.locator("#cube")).to_contain_text("Hold a solved cube")


def test_a_network_that_answers_nothing_is_noticed(page):
    search(page)
    with held_back(page, "jobs/*"):
        expect(page.locator("#connection")).to_contain_text("Reconnecting")
    expect(page.locator("#connection")).to_be_hidden()
    press(page, "Stop")
    expect(page.locator("#summary")).to_contain_text("Not solved")


def test_a_download_waits_out_an_outage(studio, server):
    solved(studio, server)
    with studio.expect_download() as download, offline(studio):
        studio.get_by_role("link", name="Print the guide").click()
        expect(studio.locator("#activity")).to_have_text("Preparing guide.pdf…")
        expect(studio.locator("#connection")).to_contain_text("Reconnecting")
    assert download.value.path().read_bytes().startswith(b"%PDF")
    expect(studio.locator("#notices p:visible")).to_have_count(0)


def test_a_crop_made_offline_is_previewed_before_it_can_be_solved(studio, server):
    before = studio.locator("#effort").inner_text()
    with offline(studio):
        field(studio, "Zoom").fill("2")
        expect(studio.locator("#connection")).to_contain_text("Reconnecting")
        expect(button(studio, "Make the guide")).to_be_disabled()
    expect(button(studio, "Make the guide")).to_be_enabled()
    shown = studio.locator("#effort").inner_text()
    assert shown != before
    assert shown.startswith(f"{solved(studio, server)['result']['total_moves']:,} turns")


def test_a_submission_whose_answer_was_lost_is_still_one_job(page):
    page.goto("/pattern")
    lost = []

    def lose_the_answer(route):
        lost.append(route.fetch().json()["id"])
        route.abort()

    page.route("**/api/v1/jobs", lose_the_answer, times=1)
    press(page, "Find the moves")
    assert [job_of(page)] == lost


def test_a_job_that_is_stopped_before_its_id_is_heard_is_cancelled(page, server):
    page.goto("/edges")
    press(page, "Generate")
    expect(page.locator("#board svg")).to_be_visible()
    cancelling = page.expect_response(lambda reply: reply.request.method == "DELETE")
    with cancelling, held_back(page, "jobs") as held:
        press(page, "Solve")
        expect(page.locator("#connection")).to_contain_text("Reconnecting")
        first = held[0].request
        headers = {"Idempotency-Key": first.headers["idempotency-key"]}
        job = server.api("POST", "jobs", first.post_data_json, headers).json["id"]
        press(page, "Stop")
    assert server.api("GET", f"jobs/{job}").json["state"] == "cancelled"
