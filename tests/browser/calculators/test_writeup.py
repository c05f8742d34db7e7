"""A term project: from a workbook, through pinned models and their diagnostics, to a Word document."""

from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect
from statsmodels.stats.diagnostic import het_white

from app.tables.writer import write_xlsx
from app.text import format_number
from scripts.browser import PHONE
from tests.browser.calculators.actions import (
    open_panel,
    open_section,
    paste,
    settled,
    shows,
    start_with,
    ticked,
    unfold_panel,
)
from tests.documents import Document
from tests.fixtures import PASSWORD

pytestmark = pytest.mark.bundled_course

rng = np.random.default_rng(11)
STAFF = pd.DataFrame({"age": rng.integers(19, 60, 60), "educ": rng.integers(9, 19, 60), "kids": rng.integers(0, 4, 60)})
STAFF.insert(0, "wage", (10 + 0.4 * STAFF.age + 2 * STAFF.educ + rng.normal(0, 4, 60)).round(1))
LINE = "y;x\n1;0\n4;1\n4;2\n7;3"  # the slope is 9/5
STEEPER = "y;x\n1;0\n4;1\n4;2\n17;3"  # and here 24/5
REPORT = "calc/my-report"


def section(page, name):
    """The row of buttons under a section, which is unfolded if need be."""
    open_section(page, name)
    return page.locator(f".takeaway:has([data-excerpt={name}])")


def add(page, name):
    row = section(page, name)
    row.locator("[data-excerpt]").click()
    expect(row.locator("a")).to_be_visible()


def pin(page, number):
    settled(page)
    page.locator("[data-pin]").first.click()
    expect(page.locator("[data-say=pinned] b")).to_have_text(f"({number})")


def download(page, button="[data-download]"):
    with page.expect_download() as started:
        page.locator(button).first.click()
    return Path(started.value.path()).read_bytes()


def test_from_a_workbook_to_a_document(open_page):
    rows = STAFF[STAFF.age > 25]
    regressors = (["educ"], ["age", "educ"], ["age", "educ", "kids"])
    fits = [smf.ols(f"wage ~ {' + '.join(names)}", rows).fit() for names in regressors]
    page = open_page(locale="ru-RU", **PHONE)
    open_panel(page, "ols")
    book = write_xlsx({"Staff": [list(STAFF), *STAFF.to_numpy().tolist()]}, "ru")
    page.set_input_files("[name=file]", {"name": "staff.xlsx", "mimeType": "application/octet-stream", "buffer": book})
    expect(page.locator("select[name=y]")).to_have_value("wage")
    page.click(".table-steps summary")
    page.fill(".new-step", "keep age > 25")
    page.press(".new-step", "Enter")
    page.click(".dock-handle")
    for number, names in enumerate(regressors, 1):
        for name in ("educ", "age", "kids"):
            settled(page)
            page.set_checked(f"[name=x][value={name}]", name in names)
        pin(page, number)
    add(page, "coefficients")
    page.click(".onward [formaction$=diagnostics]")
    page.wait_for_url("**/diagnostics?*")
    add(page, "white")

    page.click(".to-writeup")
    page.click("[data-add-models]")
    entries = page.locator(".entries > li")
    for _ in range(2):
        page.locator(".entries > li:has-text('AIC') [data-move='-1']").click()
    entries.nth(0).locator("input").fill("Три модели")
    entries.nth(0).locator("[data-write]").click()
    page.keyboard.type("Вывод: <b>стаж</b> & $x$")
    page.fill("#writeup-title", "Курсовая")
    document = Document(download(page))

    def shown(number, digits=4):
        return format_number(number, "ru", digits)

    table = document.tables[0]
    for column, fit in enumerate(fits, 1):
        cells = [row[column] for row in table]
        for name in fit.params.index[1:]:
            place = [row[0] for row in table].index(name)
            stars = "*" * sum(fit.pvalues[name] < level for level in (0.05, 0.01, 0.001))
            assert cells[place : place + 2] == [shown(fit.params[name]) + stars, f"({shown(fit.bse[name], 3)})"]
        assert {str(len(rows)), shown(fit.rsquared), shown(fit.rsquared_adj), shown(fit.aic, 6)} <= set(cells)
    lines = document.paragraphs()
    assert lines[:2] == ["Курсовая", "1. Три модели"]
    assert lines[lines.index(document.paragraphs("Heading 1")[1]) - 1] == "Вывод: <b>стаж</b> & $x$"
    assert any(shown(het_white(fits[2].resid, fits[2].model.exog)[0]) in line for line in lines)
    assert sum("keep age > 25" in line for line in lines) == 2  # under the models, and before their sections
    assert document.paragraphs("Equation") and document.file.inline_shapes


def test_the_report_follows_corrections_and_no_other_table(page):
    start_with(page, "ols", LINE)
    add(page, "coefficients")
    add(page, "coefficients")
    pin(page, 1)
    report = page.context.new_page()
    report.goto(REPORT)
    results = report.locator(".entries .worked")
    expect(results).to_contain_text("1.8")

    page.evaluate("document.querySelector('[name=table]').setSelectionRange(16, 16)")
    page.focus("[name=table]")
    page.keyboard.type("1")
    shows(page, STEEPER)
    expect(results).to_contain_text("4.8")
    expect(report.locator("#models")).to_contain_text("4.8")
    page.click("[data-undo]")
    expect(results).to_contain_text("1.8")

    for names in ("p;q", "y;x"):  # every name goes in one edit, and comes back
        page.evaluate("document.querySelector('[name=table]').setSelectionRange(0, 3)")
        page.focus("[name=table]")
        page.keyboard.insert_text(names)
        shows(page, names + LINE[3:])
        report.reload()
        expect(results).to_contain_text("1.8")

    paste(page, STEEPER)
    shows(page, STEEPER)
    report.reload()
    expect(results).to_contain_text("1.8")
    report.click("[data-use]")
    expect(results).to_contain_text("4.8")
    report.click("[data-undo]")
    expect(results).to_contain_text("1.8")

    unfold_panel(page)
    page.click("[data-clear]")
    report.click("[data-unpin]")
    report.click("[data-remove]")
    expect(report.locator("[data-notice=empty]")).to_be_visible()
    report.click("[data-undo]")
    report.click(".entries [data-open]")
    shows(report, LINE)
    expect(report.locator(".to-writeup")).to_have_attribute("data-count", "1")


def test_typed_text_outlasts_two_tabs_no_signal_and_a_full_storage(page):
    page.goto("calc/distribution")
    add(page, page.locator("[data-excerpt]").first.get_attribute("data-excerpt"))
    page.route("**/my-report/parts*", lambda route: route.abort())
    page.goto(REPORT)
    expect(page.locator("[data-notice=failed]")).to_contain_text("No connection")
    other = page.context.new_page()
    other.goto(REPORT)

    page.locator("[data-write]").first.click()
    page.keyboard.type("first")
    expect(other.locator("textarea")).to_have_value("first")
    other.fill("#writeup-title", "Shared")
    expect(page.locator("#writeup-title")).to_have_value("Shared")
    page.unroute("**/my-report/parts*")
    page.click("[data-retry]")
    expect(page.locator(".entries .plot").first).to_be_visible()

    page.evaluate("() => { window.put = IDBObjectStore.prototype.put; IDBObjectStore.prototype.put = null }")
    page.fill("textarea", "unstored")
    expect(page.locator("[data-notice=unkept]")).to_be_visible()
    assert "unstored" in Document(download(page)).paragraphs()
    page.evaluate("() => { IDBObjectStore.prototype.put = window.put }")
    page.fill("#writeup-title", "Room again")
    expect(page.locator("[data-notice=unkept]")).to_be_hidden()
    other.reload()
    expect(other.locator("textarea")).to_have_value("unstored")


def test_it_passes_to_an_account_and_a_second_device_but_not_to_the_next_person(open_page, sign_up):
    page = open_page()
    start_with(page, "ols", LINE)
    add(page, "coefficients")
    sign_up(page).goto(REPORT)
    page.click("[data-with-content] summary")
    for title in ("Draft", "</script>Final"):
        page.fill("#writeup-title", title)
        with page.expect_response("**/saved/*") as saved:
            page.click("[data-save] .row button")
        expect(page.locator("[data-link] code")).to_have_text(saved.value.url)

    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.reload()
    expect(page.locator("[data-notice=empty]")).to_be_visible()
    page.context.add_cookies(cookies)
    page.goto("settings")
    expect(page.locator("#writeup-left")).to_be_visible()
    page.once("dialog", lambda question: question.dismiss())
    page.click("#sign-out button")
    page.goto(REPORT)
    expect(page.locator(".entries .worked")).to_contain_text("1.8")
    page.goto("settings")
    expect(page.locator("#writeup-left")).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    page.click("#sign-out button")
    expect(page.locator("meta[name=departed]")).to_have_count(1)
    page.wait_for_load_state()

    page.goto("login?next=/calc/my-report")
    page.fill("#username", "student")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")
    expect(page.locator("[data-notice=empty]")).to_be_visible()
    page.goto("saved")
    page.get_by_text("</script>Final").click()
    expect(page.locator("[data-remove]")).to_be_hidden()
    page.click("[data-adopt]")
    page.click(".entries [data-open]")
    shows(page, LINE)


def test_a_chart_downloads_and_a_formula_copies(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    start_with(page, "ols", LINE)
    working = page.locator(".working:has([data-tex*='\\\\se'])").first
    assert download(page, "[formaction*='.png']").startswith(b"\x89PNG")
    section(page, "t-test")

    copied = {}
    for kind in ("tex", "mathml"):
        working.click()
        page.click(f".formula-menu [value={kind}]")
        copied[kind] = page.evaluate("navigator.clipboard.readText()")

    assert r"\operatorname{se}" in copied["tex"]
    assert r"\se" not in copied["tex"]
    math = fromstring(copied["mathml"])
    assert math.tag == "{http://www.w3.org/1998/Math/MathML}math"
    assert "".join(math.itertext()).endswith(copied["tex"].rpartition("=")[2])


def test_parts_and_pins_follow_columns_that_are_renamed_and_then_shifted(page):
    def retype(table):
        """All but the last character, or it would be another table."""
        page.locator("[name=table]").evaluate("box => box.setSelectionRange(0, box.value.length - 1)")
        page.focus("[name=table]")
        page.keyboard.insert_text(table[:-1])
        shows(page, table)

    start_with(page, "ols", LINE)
    add(page, "coefficients")
    pin(page, 1)
    retype("y;dose" + LINE[3:])
    retype("x;y;dose\n5;1;0\n2;4;1\n9;4;2\n3;7;3")  # a new column takes the old name
    page.goto(REPORT)

    expect(page.locator(".entries tr:has-text('dose')").first).to_contain_text("1.8")
    expect(page.locator(".pins")).to_contain_text("y ~ dose")
    page.click(".entries [data-open]")
    page.wait_for_url("**/ols?*")
    expect(page.locator("[name=x][value=dose]")).to_be_checked()
    assert ticked(page) == ["dose"]
