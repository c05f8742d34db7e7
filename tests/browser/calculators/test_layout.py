"""A page leads with its answer, and what a student sets stands beside what it changes."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from app.text import format_number
from scripts.browser import PHONE
from tests.browser.calculators.actions import (
    UPDATES,
    is_kept,
    open_panel,
    open_section,
    paste,
    settled,
    snapshot,
    start_with,
    ticked,
    wide_table,
)

LINE = "y;x\n1;0\n4;1\n4;2\n7;3"  # y = 1.3 + 1.8x
ROOM_FOR_THE_ANSWER = """() => document.querySelector(".dock").getBoundingClientRect().top
  - document.querySelector(".results section").getBoundingClientRect().top"""


def test_thirty_columns_on_a_phone(phone):
    table = wide_table(30)
    open_panel(phone, "ols")
    paste(phone, table)
    expect(phone.locator("[name=table]")).to_be_hidden()
    expect(phone.locator("[data-undo]")).to_be_in_viewport()
    assert phone.evaluate(ROOM_FOR_THE_ANSWER) > 300
    expect(phone.locator(".dock-handle")).to_contain_text("v2")

    phone.tap(".dock-handle")
    picker = phone.locator(".dock .picker")
    search, rows = picker.get_by_role("searchbox"), picker.locator(".options label:visible")
    picker.locator("summary").tap()
    search.fill("REG")
    expect(rows).to_have_text(["region 2 categories"])
    search.press("Enter")
    search.fill("v1")
    picker.get_by_role("checkbox", name="v17").check()
    rows.filter(has_text="v12").get_by_role("checkbox").check()
    picker.locator(".expression").fill("log(v3)")
    picker.locator(".expression").press("Enter")
    assert ticked(phone) == ["v2", "region", "v17", "v12", "log(v3)"]
    expect(search).to_have_value("v1")
    expect(rows).to_have_count(10)

    picker.locator(".chips [value=v2]").press("Space")
    expect(picker.locator(".chips [value=region]")).to_be_focused()
    is_kept(phone)
    before = snapshot(phone)
    fit = smf.ols("v1 ~ region + v17 + v12 + np.log(v3)", pd.read_csv(StringIO(table), sep=";")).fit()
    assert format_number(fit.params["v12"], "en") in before["results"]
    phone.reload()
    assert snapshot(phone) == before

    phone.tap(".dock-handle")
    picker.locator("summary").tap()
    picker.get_by_role("button", name="Clear", exact=True).tap()
    assert ticked(phone) == []
    search.fill("v2")
    picker.get_by_role("button", name="All").tap()
    assert ticked(phone) == ["v2", *(f"v2{digit}" for digit in range(10))]


def test_a_prediction_is_asked_for_in_its_section(phone):
    start_with(phone, "ols", LINE)
    prediction = open_section(phone, "prediction")
    box = prediction.locator("[name=at]")
    expect(box).to_have_attribute("placeholder", "x = …")

    box.fill("x = 1; = ;")
    expect(prediction.locator(".problem")).to_be_visible()
    expect(phone.locator(".results")).to_contain_text("1.8")
    box.fill("x = 10")
    expect(prediction).to_contain_text("19.3")
    expect(box).to_be_focused()

    phone.route(UPDATES, lambda route: route.abort())
    box.fill("x = 20")
    expect(prediction.get_by_text("19.3").first).to_be_hidden()
    expect(box).to_be_visible()
    phone.unroute(UPDATES)
    expect(prediction).to_contain_text("37.3")

    prediction.locator("summary").click()
    expect(prediction.locator("summary .in-force")).to_have_text("Predict at: x = 20", use_inner_text=True)
    is_kept(phone)
    phone.reload()
    expect(open_section(phone, "prediction")).to_contain_text("37.3")


@pytest.mark.bundled_course
def test_a_slider_in_a_section_stays_under_the_pointer_and_a_shared_input_moves_on(page):
    page.goto("calc/ols?open=t-test&open=interval")
    test, interval = page.locator("[data-section=t-test]"), page.locator("[data-section=interval]")
    slider = test.locator("[data-field=value] [type=range]")
    slider.hover()
    place = slider.bounding_box()
    page.mouse.down()
    for share in (0.6, 0.8, 1):
        page.mouse.move(place["x"] + share * place["width"], place["y"] + place["height"] / 2)
        settled(page)
    page.mouse.up()
    page.wait_for_url("**/ols?value=6*")

    expect(interval.locator(".borrowed")).to_be_visible()
    test.locator("summary").click()
    expect(interval.locator("[data-field=coefficient]")).to_be_visible()
    page.click(".question[open] > summary")
    page.wait_for_url(lambda url: "open=" not in url)


def test_with_no_script_a_section_comes_back_into_view(open_page):
    page = open_page(java_script_enabled=False, **PHONE)
    open_panel(page, "ols")
    page.fill("[name=table]", wide_table(9))
    page.click(".own-table .primary")
    page.click(".picker summary")
    page.check(".options [value=v5]")
    page.uncheck(".picker .chips [value=v2]")
    page.click(".dock > .button")
    assert ticked(page) == ["v5"]

    prediction = open_section(page, "prediction")
    prediction.get_by_role("button", name="Calculate").click()
    prediction.locator("[name=at]").fill("v5 = 50")
    prediction.get_by_role("button", name="Calculate").click()
    fit = smf.ols("v1 ~ v5", pd.read_csv(StringIO(wide_table(9)), sep=";")).fit()
    expect(prediction).to_contain_text(format_number(fit.params @ np.array([1, 50]), "en"))
    expect(prediction.locator("[name=at]")).to_be_in_viewport()


def test_an_answer_comes_on_screen_and_stays_there_after_a_reload(phone):
    open_panel(phone, "ols")
    paste(phone, wide_table(30))
    open_section(phone, "chow")
    section = phone.locator("#section-chow")
    box, answer = section.locator("[name=chow]"), section.locator("table").first
    box.fill("v3 > median(v3)")
    expect(answer).to_be_visible()
    box.evaluate("box => scrollBy(0, box.getBoundingClientRect().bottom - innerHeight)")
    expect(answer).not_to_be_in_viewport()

    box.press("Enter")
    expect(answer).to_be_in_viewport()

    settled(phone)  # or the table that is scrolled to may be one that the reply has just replaced
    is_kept(phone)
    section.locator("table").last.evaluate("table => table.scrollIntoView()")
    phone.reload()
    expect(section.locator("table").last).to_be_in_viewport()
