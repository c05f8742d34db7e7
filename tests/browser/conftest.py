"""Chromium against the app on loopback. The CDN's address is answered from the npm package, never fetched."""

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.middleware.shared_data import SharedDataMiddleware
from werkzeug.test import run_wsgi_app

from app.settings import KATEX_CDN
from app.web.core.assets import FOREVER
from scripts.browser import NODE_MODULES, PHONE, answer_for_cdn, find_chromium, launch
from tests.fixtures import PASSWORD, skip_unless

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    skip_unless(find_chromium(), "Chromium on PATH for the browser tests")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def node_modules():
    skip_unless((NODE_MODULES / "katex").is_dir(), "`npm install` for KaTeX and axe-core")
    return NODE_MODULES


@pytest.fixture(scope="session")
def lasting_replies():
    return {}


@pytest.fixture
def live_url(app, live_url, lasting_replies):
    """With KaTeX at /katex. Like a proxy, it asks the app only once for a file that may be kept for ever."""
    answer = app.wsgi_app

    def proxy(environ, respond):
        if not environ["PATH_INFO"].startswith("/static/"):
            return answer(environ, respond)
        key = environ["REQUEST_METHOD"], environ["PATH_INFO"], environ.get("HTTP_ACCEPT_ENCODING")
        body, status, headers = reply = lasting_replies.get(key) or run_wsgi_app(answer, environ, buffered=True)
        if status == "200 OK" and headers.get("Cache-Control") == FOREVER:
            lasting_replies[key] = reply
        respond(status, headers.to_wsgi_list())
        return body

    app.wsgi_app = SharedDataMiddleware(proxy, {"/katex": str(NODE_MODULES / "katex/dist")})
    return live_url


@pytest.fixture
def open_page(browser, live_url, settings, clock, spot):
    """Opens a fresh browser profile. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def watch(page):
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))

    def make(cdn=True, **options):
        context = browser.new_context(**{"base_url": live_url, "locale": "en-GB", "timezone_id": "UTC", **options})
        contexts.append(context)
        # Otherwise the CDN's name does not resolve, and with no route the browser may use its cache.
        if cdn and settings.katex_url == KATEX_CDN:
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
