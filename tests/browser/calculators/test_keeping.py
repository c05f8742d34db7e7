"""A page's state outlasts reload, Back, other tabs, signing in and other calculators."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.calculators.actions import (
    OTHER_TABLE,
    TABLE,
    cell,
    open_panel,
    open_section,
    paste,
    settled,
    shows,
    snapshot,
    start_with,
    ticked,
)
from tests.fixtures import PASSWORD

AS_THE_FIRST_RELEASE_KEPT_IT = """(table) => new Promise((done) => {
  const opening = indexedDB.open("statcards:/");
  opening.onupgradeneeded = () => opening.result.createObjectStore("own-table");
  opening.onsuccess = () => {
    const transaction = opening.result.transaction("own-table", "readwrite");
    const own = { "/calc/ols": [["moved", ""], ["x", ""], ["x", "a"], ["x", "b"], ["errors", "hc1"]] };
    const items = transaction.objectStore("own-table");
    items.put({ value: table }, "table");
    items.put({ value: { inUse: true, common: [["y", "c"], ["decimal", ""]], own } }, "model");
    transaction.oncomplete = () => done(opening.result.close());
  };
})"""


def test_the_next_step_survives_reload_back_and_forward(page):
    start_with(page, "ols")
    page.check("[name=x][value=c]")
    open_section(page, "share")
    expect(page.locator(".files")).to_be_visible()
    first = snapshot(page)

    page.click(".onward [formaction$=collinearity]")
    page.wait_for_url("**/collinearity?*")
    shows(page, TABLE)
    second = snapshot(page)
    assert ticked(page) == ["b", "c"]

    for go, name, expected in (
        (page.reload, "collinearity", second),
        (page.go_back, "ols", first),
        (page.go_forward, "collinearity", second),
        (page.go_back, "ols", first),
    ):
        go()
        page.wait_for_url(f"**/{name}?*")  # a page that rewrites its address as it is left ends `go` early
        assert snapshot(page) == expected
    expect(page.locator(".files")).to_be_visible()


def test_a_calculator_visited_earlier_takes_the_newer_model_and_keeps_its_own_settings(page):
    start_with(page, "ols")
    page.click(".settings > summary")
    page.select_option("[name=errors]", "hc1")
    settled(page)
    page.goto("calc/influence")
    shows(page, TABLE)
    page.check("[name=x][value=c]")
    settled(page)

    page.goto("calc/ols")
    shows(page, TABLE)
    assert ticked(page) == ["b", "c"]
    expect(page.locator(".dock > .in-force")).to_contain_text("HC1")


def test_two_tabs_keep_their_own_tables(page):
    start_with(page, "ols")
    second = page.context.new_page()
    second.goto(page.url)
    shows(second, TABLE)
    second.click(".own-table > summary")
    paste(second, OTHER_TABLE)
    shows(second, OTHER_TABLE)

    page.reload()
    shows(page, TABLE)
    second.goto("calc/describe")
    shows(second, OTHER_TABLE)
    second.click(".own-table > summary")
    second.get_by_role("button", name="a · b · c").click()
    shows(second, TABLE)


def test_back_offers_an_edit_made_on_a_later_page(page):
    start_with(page, "ols")
    page.goto("calc/describe")
    shows(page, TABLE)
    page.click(".own-table > summary")
    page.press("[name=table]", "ControlOrMeta+End")
    page.keyboard.type("0")
    shows(page, TABLE + "0")

    page.go_back()
    page.get_by_role("button", name="Use the edited table").click()
    shows(page, TABLE + "0")


@pytest.mark.bundled_course
@pytest.mark.parametrize("link", [".masthead", "[data-section=share]"])
def test_a_table_on_a_cards_calculator_survives_signing_in(page, student, link):
    start_with(page, "ols?card=matrix-ols")
    open_section(page, "share")
    expect(page.locator(".files")).to_be_visible()
    before = snapshot(page)["results"]

    page.locator(link).get_by_role("link", name="Sign in").click()
    page.fill("#username", student.user.username)
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")

    shows(page, TABLE)
    assert snapshot(page)["results"] == before
    expect(page.locator(".calculator-head .back")).to_be_visible()


def test_editing_a_shared_table_makes_a_copy_and_leaves_ones_own(page, student):
    link = student.submit("/calc/describe/save", title="theirs", table=OTHER_TABLE, y="q").location
    start_with(page, "ols")
    page.goto(link)
    page.click(".own-table > summary")
    page.click("[data-grid]")
    cell(page, 2, 2).fill("7")
    expect(page.locator(".last-change")).to_contain_text("a copy")
    copy = OTHER_TABLE.replace("1;2", "1;7").replace(";", "\t")
    shows(page, copy)

    page.reload()
    shows(page, copy)
    page.goto("calc/ols")
    shows(page, TABLE)


def test_an_address_tells_another_browser_nothing_of_the_table(page, open_page):
    start_with(page, "ols")
    assert re.fullmatch(r".*/calc/ols\?kept=\w+", page.url)

    stranger = open_page()
    stranger.goto(page.url)
    expect(stranger.locator("[data-notice=missing]")).to_be_visible()
    expect(stranger.locator(".results")).to_be_visible()
    expect(stranger.locator("[name=table]")).to_have_value("")


def test_a_table_that_the_first_release_remembered_opens_with_its_model(page):
    page.goto("calc")
    page.evaluate(AS_THE_FIRST_RELEASE_KEPT_IT, TABLE)
    page.goto("calc/ols")

    shows(page, TABLE)
    expect(page.locator("[name=y]")).to_have_value("c")
    expect(page.locator("[name=errors]")).to_have_value("hc1")
    assert ticked(page) == ["a", "b"]


def test_a_write_that_is_cut_short_does_not_lose_the_table(page):
    start_with(page, "ols")
    aborting = "IDBObjectStore.prototype.getAllKeys = function () { this.transaction.abort(); }"
    page.add_init_script(f"if (location.pathname.endsWith('describe')) {aborting}")
    page.goto("calc/describe")
    expect(page.locator("[data-notice=unkept]")).to_be_visible()

    page.goto("calc/influence")
    shows(page, TABLE)


def test_with_storage_off_the_page_says_so_and_the_next_step_still_works(page):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }")
    open_panel(page, "ols")
    paste(page, TABLE)
    expect(page.locator("[data-notice=unkept]")).to_be_visible()
    settled(page)

    page.click(".onward [formaction$=influence]")
    page.wait_for_url("**/influence")
    expect(page.locator("[name=table]")).to_have_value(TABLE)
