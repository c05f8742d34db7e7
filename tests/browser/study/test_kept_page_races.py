"""Replies are held at the server, so that each race is run in its unlucky order."""

import threading

import pytest
from werkzeug.exceptions import ServiceUnavailable

from scripts.servers import wait_until
from tests.browser.study.pages import KEPT_PAGE, until_kept

ACTIVATED = "async () => (await navigator.serviceWorker.getRegistration())?.active?.state === 'activated'"


@pytest.fixture
def hold(app):
    """Makes the next reply to a path at once, and delivers it only on `release`."""
    holds = []

    def start(path):
        answer, made, release = app.wsgi_app, threading.Event(), threading.Event()

        def held(environ, respond):
            reply = answer(environ, respond)
            if environ["PATH_INFO"] == path and not made.is_set():
                made.set()
                release.wait(60)
            return reply

        app.wsgi_app = held
        holds.append(release)
        return made, release

    yield start
    for release in holds:
        release.set()


def until(page, condition):
    for _ in range(300):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("it never happened")


def test_a_page_that_was_on_its_way_while_the_worker_started_is_served_by_it(page, sign_up, hold):
    installing, install = hold("/offline")
    sign_up(page)
    until(page, installing.is_set)
    watcher = page.context.new_page()
    watcher.goto("cards")
    on_its_way, arrive = hold("/study")
    page.evaluate("setTimeout(() => location.reload())")
    until(watcher, on_its_way.is_set)

    install.set()
    until(watcher, lambda: watcher.evaluate(ACTIVATED))
    with page.expect_navigation():
        arrive.set()

    until_kept(page)


def test_an_older_copy_that_arrives_last_does_not_replace_a_newer_one(page, sign_up, hold, laptop):
    until_kept(sign_up(page))
    laptop().api("PATCH", "marks/kepler", {"note": "the older note"})
    made, arrive = hold("/study/kept")
    page.reload()
    until(page, made.is_set)
    laptop().api("PATCH", "marks/kepler", {"note": "the newer note"})
    second_tab = page.context.new_page()
    second_tab.goto("study?lang=en")  # or the browser's own cache would make it wait for the first tab's reply
    until_kept(second_tab, lambda text: "the newer note" in text)

    with page.expect_response("**/figures/**"):  # which are fetched once the copy is stored
        arrive.set()

    assert "the newer note" in page.evaluate(KEPT_PAGE)


def test_a_copy_is_not_taken_as_true_by_another_copys_fingerprints(page, sign_up, laptop):
    until_kept(sign_up(page))
    page.evaluate("async () => { window.older = await caches.match('study', { ignoreVary: true }) }")
    laptop().api("PATCH", "marks/kepler", {"note": "the newer note"})
    second_tab = page.context.new_page()
    second_tab.goto("study")
    until(second_tab, lambda: "kepler" in second_tab.evaluate("JSON.stringify(localStorage)"))

    page.evaluate("caches.open('statcards:/:private').then((cache) => cache.put('study', older))")
    second_tab.reload()

    until_kept(second_tab, lambda text: "the newer note" in text)


def test_a_copy_whose_figures_did_not_come_is_fetched_again(page, sign_up, app):
    answer, refused = app.wsgi_app, threading.Event()

    def refuse_figures(environ, respond):
        if environ["PATH_INFO"].startswith("/figures/") and environ.get("HTTP_SEC_FETCH_DEST") != "image":
            refused.set()
            return ServiceUnavailable()(environ, respond)
        return answer(environ, respond)

    app.wsgi_app = refuse_figures
    sign_up(page)
    page.wait_for_function("() => Object.keys(localStorage).some((key) => key.endsWith('offline:page'))")
    wait_until(refused.is_set, "the request for the figure")
    page.wait_for_load_state("networkidle")
    app.wsgi_app = answer

    page.reload()

    until_kept(page)
