import pytest

from app.charts.paint import PALETTE, PALETTE_SIZE
from tests.pixels import painted, pixels

pytestmark = pytest.mark.bundled_course

COLORS = """(count) => Array.from({ length: count }, (_, number) => {
    const line = document.querySelector(".chart .line");
    line.setAttribute("class", `line c${number}`);
    return getComputedStyle(line).stroke;
})"""


def test_a_dark_page_repaints_a_chart_and_has_a_colour_for_each_of_the_palette(open_page):
    page = open_page(color_scheme="dark")
    page.goto("calc/ols")
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")

    picture = pixels(page.locator(".chart").first.screenshot())
    *colors, unthemed = page.evaluate(COLORS, PALETTE_SIZE + 1)

    assert len({*colors, unthemed}) == PALETTE_SIZE + 1
    assert painted(picture, colors[0], paper).sum() > 1000
    assert painted(picture, colors[1], paper).sum() > 300
    assert not (picture == list(bytes.fromhex(PALETTE[1][1:]))).all(axis=-1).any()
