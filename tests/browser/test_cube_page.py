from playwright.sync_api import expect

from tests.cubes import is_solved, scramble, simulated


def stickers(page):
    return "".join(page.locator("#net .sticker").all_inner_texts())


def test_a_scramble_is_solved_and_stepped_through(page):
    page.goto("/cube")
    page.get_by_label("Scramble, net or 54 letters").fill("R U2 F' x")
    page.get_by_role("button", name="Solve", exact=True).click()
    expect(page.locator("#summary")).to_have_text("3 face turns, proven shortest.")
    assert stickers(page) == simulated("R U2 F' X")
    link = page.get_by_role("link", name="alg.cubing.net").get_attribute("href")
    assert link == "https://alg.cubing.net/?setup=R_B2_U-&alg=U_B2_R-"
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("Turn 3 of 3")).to_be_visible()
    assert is_solved(stickers(page))
    page.get_by_role("button", name="Back", exact=True).click()
    assert stickers(page) == simulated("R X")


def test_painting_shows_what_is_wrong(page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto("/cube")
    page.get_by_role("button", name="Front 2: green").click()
    expect(page.locator("#fault")).to_contain_text("10 white, 8 green")
    page.get_by_role("button", name="green", exact=True).click()
    page.get_by_role("button", name="Up 8: white").press("Enter")
    expect(page.locator("#fault")).to_contain_text("the green-white edge at UF is flipped")
    expect(page.locator(".blamed")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_stopped_proof_keeps_its_answer(page):
    page.goto("/cube")
    page.get_by_label("Scramble, net or 54 letters").fill(scramble(40, 3))
    page.get_by_label("Effort").select_option("optimal")
    page.get_by_role("button", name="Solve", exact=True).click()
    expect(page.locator("#status")).to_contain_text("depth 15 is ruled out")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#summary")).to_contain_text("not proven shortest: at least 16")
