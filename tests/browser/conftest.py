"""Chromium against the app on loopback. The CDN's address is answered from the npm package, never fetched."""

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.browser import NODE_MODULES, PHONE, answer_for_cdn, find_chromium, launch
from tests.fixtures import PASSWORD, skip_unless

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    skip_unless(find_chromium(), "Chromium on PATH for the browser tests")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def node_modules():
    skip_unless((NODE_MODULES / "katex").is_dir(), "`npm install` for KaTeX and axe-core")
    return NODE_MODULES


@pytest.fixture
def open_page(browser, live_url, clock, spot):
    """Opens a fresh browser profile. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def watch(page):
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))

    def make(cdn=True, **options):
        context = browser.new_context(**{"base_url": live_url, "locale": "en-GB", "timezone_id": "UTC", **options})
        contexts.append(context)
        if cdn:  # otherwise its name does not resolve, and with no route the browser may use its cache
            answer_for_cdn(context)
        context.clock.set_system_time(clock())
        context.on("page", watch)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def phone(open_page):
    return open_page(**PHONE)


@pytest.fixture
def sign_up():
    def run(page, username="student"):
        page.goto("signup")
        page.fill("#username", username)
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")
        page.wait_for_url("**/study")
        return page

    return run


@pytest.fixture
def pass_time(clock):
    """Moves the server's clock and the browser's together."""

    def run(page, **amount):
        clock.advance(**amount)
        page.context.clock.set_system_time(clock())

    return run
