from playwright.sync_api import expect


def test_the_page_asks_for_the_token_and_then_works(page, deployment):
    deployment.configure(token="a b;c")
    page.goto(deployment.everything(["cube"]).url + "/pattern")
    page.get_by_role("button", name="Find the moves").click()
    page.get_by_label("access token").fill("a b;c")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#answer")).to_contain_text("7 moves")
