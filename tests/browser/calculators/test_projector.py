"""A chart fills the screen, stays live there, and gives the page back as it was."""

import pytest
from playwright.sync_api import expect

from tests.browser.calculators.actions import open_section, settled

pytestmark = pytest.mark.bundled_course


def test_by_keyboard_with_a_live_slider(page):
    page.goto("calc/power")
    page.locator(".enlarge button").first.press("Enter")
    page.wait_for_function("() => document.fullscreenElement")
    chart = page.locator(".chart:visible")
    before = chart.inner_html()

    page.keyboard.press("Tab")
    box = page.locator(".slider input:focus")
    value = float(box.input_value())
    page.keyboard.press("ArrowUp")
    assert float(box.input_value()) > value
    settled(page)
    assert chart.inner_html() != before
    assert chart.bounding_box()["width"] > 0.7 * page.viewport_size["width"]
    expect(page.locator(".masthead")).to_be_hidden()

    page.keyboard.press("Escape")
    expect(page.locator(".enlarge button").first).to_be_focused()
    expect(page.locator(".masthead")).to_be_visible()
    assert page.evaluate("document.fullscreenElement") is None


def test_a_lessons_point_is_dragged_where_there_is_no_full_screen(page):
    page.add_init_script("delete Element.prototype.requestFullscreen")
    page.goto("chapters/basics")
    button = page.locator(".calculator:has(.handle) .enlarge button").first
    button.scroll_into_view_if_needed()
    button.click()
    point = page.locator("[data-screen=on] .handle").nth(2)
    point.hover()
    box = point.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 - 60, steps=3)
    page.wait_for_function("top => document.querySelector('.held').getBoundingClientRect().y < top - 30", arg=box["y"])
    page.mouse.up()
    expect(page.locator("[data-screen=on] .handle.moved")).to_be_visible()

    page.click(".leave-screen:visible")
    expect(button).to_be_in_viewport()
    expect(page.locator("h1")).to_be_visible()


def test_a_folded_sections_chart_outlasts_a_mistake_in_its_input(page):
    page.goto("calc/ols")
    fold = open_section(page, "t-test")
    fold.locator(".enlarge button").first.click()
    box = fold.locator(".section-inputs [type=text]:visible").first

    box.fill("much")
    expect(fold.locator(".problem")).to_be_visible()
    box.fill("0.5")
    expect(fold.locator("[data-screen=on] .chart")).to_be_in_viewport()
    expect(page.locator(".chart:visible")).to_have_count(1)
    expect(box).to_be_focused()


def test_a_4_by_3_screen_shows_the_figures_and_a_reply_keeps_the_chart(open_page):
    page = open_page(viewport={"width": 1024, "height": 768})
    page.goto("calc/iv")
    page.click(".enlarge button")
    expect(page.locator(".values:visible")).to_be_in_viewport(ratio=1)
    chart = page.query_selector("[data-screen=on] .chart")

    page.uncheck(".dock [value=distance]:checked")
    settled(page)
    assert chart.is_visible()


def test_another_chart_stands_in_while_a_method_lacks_the_chosen_one(page):
    page.goto("calc/metrics?open=auc")
    page.click("#section-auc .enlarge button")
    caption = page.locator("figcaption:visible")
    chosen, given = caption.inner_text(), page.locator(".dock select").nth(1)

    given.select_option(index=0)
    expect(caption).to_have_text("Confusion matrix")
    given.select_option(label="a table of scores")
    expect(caption).to_have_text(chosen)
