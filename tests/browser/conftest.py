import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    """By module: Playwright's event loop must be gone before an asyncio test starts."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("PUZZLEBUS_CHROMIUM") or shutil.which("chromium")
        )


@pytest.fixture
def page(browser, server, request):
    """Any script error or breach of the content security policy fails the test.

    With PUZZLEBUS_SCREENSHOTS set to a folder, each test leaves its last view there.
    """
    page = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 900})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console",
        lambda message: "Content Security" in message.text and errors.append(message.text),
    )
    yield page
    if folder := os.environ.get("PUZZLEBUS_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{request.node.name[5:40]}.png", full_page=True)
    page.close()
    assert not errors
