"""The main things that a student does, in Firefox and in WebKit."""

import time
from datetime import UTC, datetime

import pytest

from app.charts.paint import PALETTE
from scripts.other_browsers import find_firefox, find_webkit, firefox, webkit
from scripts.servers import wait_until
from tests.fixtures import PASSWORD, Clock, skip_unless
from tests.pixels import painted, pixels

pytestmark = pytest.mark.settings(katex_url="/katex")

BROWSERS = {
    "firefox": (firefox, find_firefox, "Firefox on PATH (Debian's firefox-esr)"),
    "webkit": (webkit, find_webkit, "WebKitWebDriver and Xvfb on PATH (Debian's webkit2gtk-driver and xvfb)"),
}
PAPER = "return getComputedStyle(document.body).backgroundColor"
BOX = "return arguments[0].getBoundingClientRect().toJSON()"
CENTRES = """return [...arguments[0].querySelectorAll(".handle circle")].map((circle) => {
    const { x, y, width, height } = circle.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
})"""
FIGURES = "return document.querySelector('.results .values').textContent"


@pytest.fixture(scope="module", params=BROWSERS)
def window(request, tmp_path_factory):
    start, find, what = BROWSERS[request.param]
    skip_unless(find(), what)
    with start(tmp_path_factory.mktemp(request.param)) as opened:
        opened.send("SetWindowRect", width=1200, height=1000)
        yield opened


@pytest.fixture
def clock():
    """The real time, since these browsers' clocks cannot be set."""
    real = Clock()
    real.set(datetime.now(UTC))
    return real


@pytest.fixture
def site(live_url, node_modules):
    return live_url


@pytest.mark.bundled_course
def test_a_chart_shows_its_points_and_line_and_follows_a_drag(window, site):
    window.open(f"{site}/calc/ols")
    chart = window.wait_for(".chart")
    window.run("arguments[0].scrollIntoView({ block: 'center' })", chart)

    def is_drawn():
        box, centres = window.run(BOX, chart), window.run(CENTRES, chart)
        picture = pixels(window.screenshot())
        points, line = (painted(picture, color, window.run(PAPER)) for color in PALETTE[:2])
        inside = line[int(box["top"]) : int(box["bottom"]), int(box["left"]) : int(box["right"])]
        has_points = all(points[y - 4 : y + 5, x - 4 : x + 5].sum() > 10 for x, y in centres)
        return has_points and inside.any(axis=0).mean() > 0.5

    wait_until(is_drawn, "every point, and a line across the chart")
    centres = window.run(CENTRES, chart)
    assert len(centres) > 10

    before = window.run(FIGURES)
    window.drag(*centres[0], right=0, down=-60)
    wait_until(lambda: window.run(FIGURES) != before, "new results")


def test_a_card_is_graded_and_the_next_is_typeset_without_leaving_the_page(window, site, student):
    window.open(f"{site}/login?next=/study")
    window.type("#username", "student")
    window.type("#password", PASSWORD)
    window.click("main .button.primary")
    window.wait_for(".asked[data-card=moon-phases]")
    wait_until(lambda: window.run("return document.readyState") == "complete", "the page's scripts")
    window.run("document.body.dataset.stayed = true")

    tap(window, ".asked .reveal > summary")
    tap(window, ".asked .grades [value='3']")
    window.wait_for("[data-stayed] .asked[data-card=seasons]")
    tap(window, ".asked .reveal > summary")

    window.wait_for(".asked .katex")
    assert [(each["card"], each["rating"]) for each in wait_until(student.reviews, "the grade")] == [("moon-phases", 3)]


def tap(window, selector):
    time.sleep(0.6)  # or Study takes it for the second half of a double tap
    window.click(selector)
