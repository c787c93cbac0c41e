import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visiting import LAPTOP, PHONE, PHOTO, button

expect.set_options(timeout=60_000)

NOT_FOR_VISITORS = re.compile(
    r"(^|\s)--(?!lan\b)[a-z]|cube[-_]mm|Input should|\b1 (cube|move|turn)s|undefined|NaN|\[object|has the id"
)

# All but the variants, each of which would cost a preview.
OPEN_THE_FOLDS = """addEventListener("DOMContentLoaded", () => {
  for (const fold of document.querySelectorAll("#studio details:not(#variants), #printing")) fold.open = true;
})"""

FEATURES_OFF = (
    # Each context would render its address bar's popups, which cost more than most of our pages.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    # Playwright's own list, which this one replaces.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,DialMediaRouteProvider,"
    "GlobalMediaControls,HttpsUpgrades,LensOverlay,MediaRouter,PaintHolding,"
    "ThirdPartyStoragePartitioning,BlockOriginHeaderModificationOnRedirect,"
    "AvoidCorsURLLoaderRestartOnRedirect,Translate,AutoDeElevate,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled"
)


@pytest.fixture(scope="package")
def launch():
    """Until a test from another folder: Playwright's event loop must be gone before asyncio's."""
    browsers = {}

    def launch(name):
        if name == "firefox" and name not in browsers:
            path = os.environ.get("PUZZLEBUS_FIREFOX") or shutil.which("firefox-esr")
            browsers[name] = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        elif name not in browsers:
            installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
            path = os.environ.get("PUZZLEBUS_CHROMIUM") or installed
            browsers[name] = playwright.chromium.launch(
                executable_path=path, args=[f"--disable-features={FEATURES_OFF}"]
            )
        return browsers[name]

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def device():
    return "laptop"


@pytest.fixture
def opens_folds():
    """Most tests are of what lies inside them."""
    return True


@pytest.fixture
def page(launch, device, opens_folds, server, request):
    """A script error, a breach of the content security policy or a programmer's word fails the test.

    With PUZZLEBUS_SCREENSHOTS set to a folder, each test leaves its last view there.
    """
    browser = launch("firefox" if device == "firefox" else "chromium")
    context = browser.new_context(base_url=server.url, **(PHONE if device == "phone" else LAPTOP))
    if opens_folds:
        context.add_init_script(OPEN_THE_FOLDS)
    page, errors = context.new_page(), []
    context.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    yield page
    faults = list(errors)  # In Firefox, a screenshot breaches the policy itself.
    if folder := os.environ.get("PUZZLEBUS_SCREENSHOTS"):
        name = re.sub(r"\W+", "_", request.node.name)
        page.screenshot(path=Path(folder) / f"{name}.png")
    words, width = page.inner_text("body"), page.evaluate("document.documentElement.scrollWidth")
    screen = page.viewport_size["width"]
    context.close()
    assert not faults
    assert not NOT_FOR_VISITORS.search(words)
    assert width <= screen


@pytest.fixture
def studio(page):
    page.goto("/")
    page.set_input_files("#file", PHOTO)
    expect(button(page, "Make the guide")).to_be_enabled()
    return page


@pytest.fixture
def phones(launch):
    contexts, errors = [], []

    def phone(url, **options):
        contexts.append(launch("chromium").new_context(**PHONE, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield phone
    for context in contexts:
        context.close()
    assert not errors
