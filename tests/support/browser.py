"""Real Chromium, for every test that needs a browser. tests/conftest.py loads these fixtures."""

import os
import shutil

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


# Playwright's event loop occupies the thread while it is open, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("TEARSIM_REQUIRE_BROWSER") else pytest.skip
        stop("the browser tests need Chromium or Chrome on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """`open_page(url, phone=False)` is a page on a device of its own. A script error or CSP breach fails the test.

    `script` runs before the page's own. Other options go to Playwright's `new_context`.
    """
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_(url, *, phone=False, script=None, **options):
        contexts.append(browser.new_context(**(PHONE if phone else DESKTOP) | options, reduced_motion="reduce"))
        if script:
            contexts[-1].add_init_script(script)
        contexts[-1].on("weberror", lambda event: errors.append(event.error.stack or str(event.error)))
        contexts[-1].on("console", note)
        page = contexts[-1].new_page()
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not errors
