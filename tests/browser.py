"""A pytest plugin: the `page` fixture is a tab of headless Chromium, with no network.

The browser is the one that STATGRADE_BROWSER names, else the first on PATH. Without one the test
is skipped, unless STATGRADE_REQUIRE_BROWSER=1. A script error or a request to anything but a
local file fails the test.
"""

import os
import shutil

import pytest

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


# Playwright keeps an event loop running, under which a later test could not call `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    setting = os.environ.get("STATGRADE_BROWSER")
    names = [setting] if setting else NAMES
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        reason = f"no browser ({', '.join(names)}): install Chromium, or set STATGRADE_BROWSER"
        required = os.environ.get("STATGRADE_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)(reason)

    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    tab = browser.new_page(offline=True)
    tab.set_default_timeout(20_000)
    errors, requests = [], []
    tab.on("pageerror", lambda error: errors.append(str(error)))
    tab.on("request", lambda request: requests.append(request.url))
    yield tab
    tab.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []
