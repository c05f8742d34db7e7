import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.calculators.actions import open_section, settled

pytestmark = pytest.mark.bundled_course


def value(page, title):
    return page.locator(".results .values > div", has_text=title).first.locator("dd")


def test_results_follow_typing_and_the_slider_and_the_address_reproduces_them(page, open_page):
    page.goto("calc/distribution?card=p-value")
    box = page.locator(".dock .slider input[type=text]").first

    box.fill("2,086")  # the 5% point of Student's distribution with 20 degrees of freedom
    expect(value(page, "p-value")).to_have_text("0.05")
    box.fill("2..")
    expect(page.locator(".dock .reason")).to_contain_text("“2..” is not a number")
    expect(box).to_have_value("2..")
    page.locator(".dock input[type=range]").first.fill("3")
    expect(value(page, "p-value")).to_have_text("0.007076")
    expect(page).to_have_url(re.compile("=3$"))

    elsewhere = open_page(java_script_enabled=False)
    elsewhere.goto(page.url)
    expect(value(elsewhere, "p-value")).to_have_text("0.007076")


def test_the_form_calculates_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("calc/distribution?card=p-value")
    page.locator(".dock .slider input[type=text]").first.fill("3")
    page.locator(".dock").get_by_role("button", name="Calculate").click()

    expect(value(page, "p-value")).to_have_text("0.007076")


@pytest.mark.parametrize("means", ["pointer", "keyboard"])
def test_moving_a_point_gives_the_correlation_of_the_points_as_drawn(page, means):
    def drawn_correlation():
        places = page.locator(".handle").evaluate_all("all => all.map(handle => handle.getAttribute('transform'))")
        return -np.corrcoef(np.array([re.findall(r"[\d.]+", place) for place in places], float).T)[0, 1]

    page.goto("calc/correlation?card=sample-correlation")
    shown = page.locator(".results .values dd").first
    before, handle = float(shown.inner_text()), page.locator(".handle").first
    if means == "pointer":
        handle.hover()
        page.mouse.down()
        frame = page.locator(".chart").first.bounding_box()
        page.mouse.move(frame["x"] + frame["width"] * 0.9, frame["y"] + frame["height"] * 0.8, steps=5)
        page.mouse.up()
    else:
        handle.focus()
        for key in ["ArrowDown", "ArrowRight"] * 12:
            page.keyboard.press(key)
            expect(page.locator("form.calculator")).not_to_have_attribute("aria-busy", "true")
    expect(page).to_have_url(re.compile("moved="))
    expect(page.locator("form.calculator")).not_to_have_attribute("aria-busy", "true")

    after = float(shown.inner_text().replace("−", "-"))
    assert abs(after - before) > 0.05
    assert after == pytest.approx(drawn_correlation(), abs=0.005)


def test_a_folded_section_is_computed_when_opened_and_stays_open(page):
    page.goto("calc/ols")
    section = open_section(page, "standardised")
    expect(section.locator(".step, .grid, .values").first).to_be_visible()
    before = section.inner_text()

    page.get_by_role("checkbox", name=re.compile("metro", re.I)).first.check()

    expect(section).not_to_have_text(before, use_inner_text=True)
    expect(section.locator(".step, .grid, .values").first).to_be_visible()


SEND_EACH_FORM_BACK = """async () => {
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const read = async (...request) => parse(await (await fetch(...request)).text());
  const shown = (page) => page.querySelector(".results").textContent;
  const differing = [];
  for (const { try_url } of (await (await fetch("api/v1/cards")).json()).cards) {
    const page = await read(try_url);
    const form = page.querySelector("form.calculator");
    const update = await read(form.dataset.live, { method: "POST", body: new FormData(form) });
    const { address } = update.querySelector(".results").dataset;
    if (shown(update) !== shown(page) || address !== try_url) differing.push(try_url);
  }
  return differing;
}"""


def test_every_cards_form_sent_back_untouched_gives_the_same_results(page):
    page.goto("")
    assert page.evaluate(SEND_EACH_FORM_BACK) == []


MARKUP = """() => [".results", ".more"].map((part) => {
  const copy = document.querySelector(part).cloneNode(true);
  for (const formula of copy.querySelectorAll(".math")) formula.replaceWith(formula.dataset.tex);
  const described = (each) => [each.tagName, ...[...each.attributes].map(({ name, value }) => name + value).sort()];
  return [copy.textContent, ...[copy, ...copy.querySelectorAll("*")].map(described)];
})"""


@pytest.mark.parametrize("card", ["spearman-residual-test", "decision-tree", "panel-model-choice"])
def test_an_update_keeps_what_is_unchanged_and_ends_as_a_fresh_page_would(page, open_page, course, card):
    page.goto(f"calc/{course.cards[card].calculator}?card={card}")
    chart, slider = page.query_selector(".results .chart"), page.locator(".dock input[type=range]").first
    before = page.evaluate(MARKUP)
    for end in ("End", "Home"):
        slider.press(end)
        settled(page)
    assert chart.evaluate("chart => chart.isConnected")

    fresh = open_page()
    fresh.goto(page.url)
    assert page.evaluate(MARKUP) == fresh.evaluate(MARKUP) != before
