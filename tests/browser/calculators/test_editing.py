"""A student's table changes only when they mean it to, and can be brought back."""

from playwright.sync_api import expect

from app.tables.writer import write_xlsx
from tests.browser.calculators.actions import (
    TABLE,
    UPDATES,
    cell,
    is_kept,
    open_panel,
    settled,
    shows,
    snapshot,
    start_with,
    ticked,
)

BOOK = write_xlsx({"First": [["a"], [1], [2]], "Second": [["b"], [10], [20], [60]]}, "en")


def upload(page, content):
    page.set_input_files("[name=file]", {"name": "book.xlsx", "mimeType": "application/zip", "buffer": content})


def test_clearing_and_uploading_can_be_undone_and_a_refused_file_changes_nothing(page):
    start_with(page, "ols", "y;code\n1;7\n3;7\n8;9\n10;9\n4;8\n6;8")
    page.click(".reading > summary")
    page.check("[name=as_text][value=code]")
    before = snapshot(page)

    upload(page, b"PK\x03\x04")
    expect(page.locator("[data-part=refusal]")).to_contain_text("book.xlsx")
    assert snapshot(page) == before

    for change in (lambda: upload(page, BOOK), lambda: page.click("[data-clear]")):
        change()
        expect(page.locator("[name=as_text][value=code]")).to_have_count(0)
        page.click("[data-undo]")
        assert snapshot(page) == before
    is_kept(page)
    page.reload()
    assert snapshot(page) == before


def test_the_sheet_can_be_chosen_after_back(page):
    open_panel(page, "describe")
    upload(page, BOOK)
    expect(page.locator("[name=sheet]")).to_be_visible()
    is_kept(page)
    page.goto("calc")
    page.go_back()
    settled(page)

    page.click(".own-table > summary")
    page.select_option("[name=sheet]", "Second")
    expect(page.locator("select[name=y]")).to_have_value("b")
    expect(page.locator("[name=sheet]")).to_have_value("Second")


def test_rows_typed_with_no_signal_are_kept(page):
    start_with(page, "describe")
    page.route(UPDATES, lambda route: route.abort())
    page.press("[name=table]", "ControlOrMeta+End")
    page.keyboard.type("\n20;1;1")
    expect(page.locator(".live-status")).to_contain_text("No connection")

    is_kept(page)
    page.reload()
    expect(page.locator("[name=table]")).to_have_value(TABLE + "\n20;1;1")
    expect(page.locator(".results")).to_be_hidden()
    page.unroute(UPDATES)
    expect(page.locator(".own-table > summary")).to_contain_text("7 rows")


def test_a_model_typed_in_the_grid_follows_its_columns(page):
    open_panel(page, "ols")
    page.click("[data-grid]")
    for column, typed in enumerate(["x\n1\n2\n4\n7\n", "y\n3\n5\n6\n11\n"], 1):
        cell(page, 1, column).click()
        page.keyboard.type(typed)
        settled(page)
    expect(page.locator("select[name=y]")).to_have_value("y")

    page.fill(".expression[name=x]", "log(x)")
    page.press(".expression[name=x]", "Enter")
    assert ticked(page) == ["x", "log(x)"]
    page.uncheck("[name=x][value='log(x)']")
    settled(page)
    page.check("[name=x][value='log(x)']")
    cell(page, 1, 1).select_text()
    for key in ["Backspace", *"dose"]:
        page.keyboard.press(key)
        settled(page)
    assert ticked(page) == ["dose", "log(dose)"]

    page.click("[data-undo]")
    expect(cell(page, 1, 1)).to_have_value("x")
    page.click("[data-redo]")
    expect(cell(page, 1, 1)).to_have_value("dose")


def test_an_emptied_table_leaves_no_numbers(page):
    start_with(page, "describe")
    page.fill("[name=table]", "")
    expect(page.locator(".preview .problem")).to_be_in_viewport()
    expect(page.locator(".results .values")).to_have_count(0)
    page.click("[data-undo]")
    shows(page, TABLE)


def test_an_open_grid_follows_a_corrected_separator(page):
    start_with(page, "describe", "a|b;c\n1|2;3\n4|5;6")
    page.click("[data-grid]")
    page.click(".reading > summary")
    for separator, first in (("bar", "1"), ("semicolon", "1|2")):
        page.select_option("[name=separator]", separator)
        expect(cell(page, 2, 1)).to_have_value(first)

    cell(page, 2, 2).fill("7")
    shows(page, "a|b\tc\n1|2\t7\n4|5\t6")


def test_a_paste_over_all_but_the_last_line_break_is_a_new_table(page):
    start_with(page, "describe", TABLE + "\n")
    page.focus("[name=table]")
    page.locator("[name=table]").evaluate("box => box.setSelectionRange(0, box.value.length - 1)")
    page.keyboard.insert_text("p\n1\n5")
    expect(page.get_by_role("button", name="a · b · c")).to_be_visible()
