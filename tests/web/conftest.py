"""Real Chromium and real servers, for the tests of the table, the editor and the widget."""

import os
import shutil
import threading

import pytest

from tearsim.web.server import Server, listen, local_url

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
    """`open_page(url, phone=False)` is a page on a device of its own. A script error or CSP breach fails the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_(url, *, phone=False):
        contexts.append(browser.new_context(**(PHONE if phone else DESKTOP), reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or str(error)))
        page.on("console", note)
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def run_app():
    """`run_app(app)` serves it on loopback from a thread until the test ends, and gives its address."""
    running = []

    def run(app, *, on_stop=None):
        listener, server = listen(), Server(app, on_stop=on_stop)
        url = local_url(listener)
        running.append((server, threading.Thread(target=server.run, args=([listener],), daemon=True)))
        running[-1][1].start()
        return url

    yield run
    for server, thread in running:
        server.should_exit = True
        thread.join()
