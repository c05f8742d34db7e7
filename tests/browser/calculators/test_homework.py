"""A student does homework on a table from Russian Excel."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect
from statsmodels.stats.diagnostic import het_white

from app.tables.writer import write_xlsx
from app.text import format_number
from scripts.browser import PHONE
from tests.browser.calculators.actions import open_panel, open_section, paste, settled, unfold_panel

pytestmark = pytest.mark.bundled_course

rng = np.random.default_rng(7)
WORKERS = pd.DataFrame({"years": rng.integers(1, 30, 24).astype(float), "sex": rng.choice(["жен", "муж"], 24)})
WORKERS["wage"] = np.exp(10 + WORKERS.years / 30 + (WORKERS.sex == "муж") / 5 + rng.normal(0, 0.1, 24)).round(1)
WORKERS.loc[5, "years"] = np.nan


def as_excel_copies_it():
    def russian(number):
        return "" if np.isnan(number) else f"{number:,.1f}".replace(",", "\u00a0").replace(".", ",")

    rows = [f"{row.Index + 1}\t{russian(row.wage)}\t{russian(row.years)}\t{row.sex}" for row in WORKERS.itertuples()]
    return "\r\n".join(["Вариант 7. Зарплата и стаж\t\t\t", "№\tЗарплата, руб\tСтаж\tПол", *rows, ""])


def test_from_a_paste_to_a_shared_link(open_page, sign_up):
    fit = smf.ols("np.log(wage) ~ years + sex", WORKERS).fit()
    white = format_number(het_white(fit.resid, fit.model.exog)[0], "ru")
    page = sign_up(open_page(locale="ru-RU", **PHONE))

    open_panel(page, "ols")
    paste(page, as_excel_copies_it())
    expect(page.locator(".preview")).to_contain_text("Вариант 7")
    page.click(".dock-handle")
    page.fill("[name='y:expression']", "log(Зарплата, руб)")
    page.press("[name='y:expression']", "Enter")
    expect(page.locator("select[name=y]")).to_have_value("log(Зарплата, руб)")
    page.check("[name=x][value=Пол]")
    for coefficient in fit.params:
        expect(page.locator(".results")).to_contain_text(format_number(coefficient, "ru"))
    expect(page.locator(".results")).to_contain_text("23 из 24")

    page.click(".onward [formaction$=diagnostics]")
    page.wait_for_url("**/diagnostics?*")
    open_section(page, "white")
    expect(page.locator("[data-section=white]")).to_contain_text(white)
    page.click("[data-section=share] > summary")
    page.get_by_text("Сохранить и получить ссылку").click()
    link = page.locator(".saved code").inner_text()

    friend = open_page(locale="ru-RU")
    friend.goto(link)
    expect(friend.locator("[data-section=white]")).to_contain_text(white)
    assert friend.locator(".values dd").all_text_contents() == page.locator(".values dd").all_text_contents() != []


def test_the_table_and_model_follow_until_set_aside_or_cleared(page):
    open_panel(page, "ols")
    paste(page, "a;b;c\n1;4;9\n3;2;5\n6;8;1\n7;3;3\n9;9;8")
    expect(page.locator("select[name=y]")).to_have_value("a")
    page.select_option("select[name=y]", "c")
    settled(page)

    page.goto("calc/influence")
    expect(page.locator("select[name=y]")).to_have_value("c")
    page.select_option("select[name=data]", "wages.csv")
    settled(page)
    page.goto("calc/describe")
    expect(page.locator(".own-table > summary")).to_contain_text("Paste or upload")
    page.select_option("select[name=data]", "")
    expect(page.locator(".own-table > summary")).to_contain_text("5 rows")

    page.click("[data-clear]")
    expect(page.locator(".own-table > summary")).to_contain_text("Paste or upload")
    page.reload()
    page.select_option("select[name=data]", "")
    expect(page.locator("[name=table]")).to_be_focused()
    expect(page.locator("[name=table]")).to_have_value("")


def test_typing_in_the_grid_and_answering_a_doubt(page):
    open_panel(page, "describe")
    page.click("[data-grid]")
    page.get_by_label("Row 1, column 1").click()
    page.keyboard.type("y\n1,250\n3,750\n")

    page.get_by_role("button", name="A fraction").click()
    expect(page.locator(".results .values dd").get_by_text("2.5", exact=True).first).to_be_visible()
    page.click("[data-grid]")
    expect(page.locator("[name=table]")).to_have_value("y\n1,250\n3,750")


def test_a_decimal_comma_typed_over_an_uploaded_number_is_asked_about(page):
    book = write_xlsx({"a": [["y", "x"], [955, 0.5], [968.1, 1.5]]}, "en")
    open_panel(page, "describe")
    page.set_input_files("[name=file]", {"name": "book.xlsx", "mimeType": "application/zip", "buffer": book})
    expect(page.locator("select[name=y]")).to_have_value("y")
    unfold_panel(page)
    page.click("[data-grid]")
    page.get_by_label("Row 3, column 1").fill("968,125")

    page.get_by_role("button", name="A fraction").click()
    expect(page.locator(".results .values dd").get_by_text("961.6", exact=True).first).to_be_visible()


def test_another_sheet_of_an_upload_and_a_download(page):
    book = write_xlsx({"First": [["a"], [1], [2]], "Second": [["b"], [10], [20], [60]]}, "en")
    open_panel(page, "describe")
    page.set_input_files("[name=file]", {"name": "book.xlsx", "mimeType": "application/zip", "buffer": book})
    page.select_option("[name=sheet]", "Second")
    expect(page.locator("select[name=y]")).to_have_value("b")

    page.click("[data-section=share] > summary")
    with page.expect_download() as download:
        page.click("[formaction*='table.csv']")
    assert download.value.path().read_text("utf-8-sig").split() == ["b", "10", "20", "60"]


def test_a_large_table_is_sent_only_on_the_button(page):
    open_panel(page, "describe")
    paste(page, "a;b\n" + "1,5;7,25\n2,5;9,25\n" * 15_000)
    expect(page.locator(".own-table > summary")).to_contain_text("30\u202f000")
    unfold_panel(page)
    expect(page.locator(".large-note")).to_be_visible()

    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    page.select_option("select[name=y]", "b")
    expect(page.locator(".live-status")).to_contain_text("Press Calculate")
    page.click(".dock > .button")
    expect(page.locator(".results")).to_contain_text("8.25")
    assert len(sent) == 1


def test_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    open_panel(page, "ols")
    page.fill("[name=table]", "y;x\n3;1\n5;2\n7,5;3\n9;4")
    page.click(".own-table .primary")
    expect(page.locator(".results")).to_contain_text("2.05")
    page.click(".onward [formaction$=influence]")
    expect(page.locator(".own-table > summary")).to_contain_text("4 rows")


def test_bundled_columns_are_explained(phone):
    phone.goto("calc/ols?lang=ru")
    phone.tap(".dock-handle")
    expect(phone.locator(".dock [data-field=x]").get_by_text("area — Площадь")).to_be_in_viewport()
