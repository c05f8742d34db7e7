"""One student takes one table through every calculator that accepts it."""

import numpy as np
import pytest
from playwright.sync_api import expect

from app.calculators.run import registry
from app.settings import KATEX_CDN
from tests.browser.calculators.actions import paste, settled, shows, snapshot, start_with, ticked

rng = np.random.default_rng(3)
TABLE = "\n".join(["sold;price;ads;staff", *(";".join(map(str, row)) for row in rng.integers(10, 99, (30, 4)))])
NAMES = [kind.name for kind in registry.everything() if kind.takes_data()]


def has_the_model(page):
    fields = page.locator("form.calculator").get_attribute("data-model-fields").split()
    if "y" in fields:
        expect(page.locator("[name=y]")).to_have_value("staff")
    if "x" in fields:
        assert ticked(page) == ["price", "ads"]


def hides_results_without_a_signal(page):
    page.context.set_offline(True)
    if not page.is_visible("[name=table]"):
        page.click(".own-table > summary")
    page.press("[name=table]", "ControlOrMeta+End")
    page.keyboard.type("1")
    expect(page.locator(".live-status")).to_contain_text("No connection")
    expect(page.locator(".results")).to_be_hidden()


@pytest.mark.settings(katex_url=KATEX_CDN)
def test_the_state_holds_on_every_calculator(open_page):
    page = open_page(cdn=False)
    start_with(page, "ols", TABLE)
    page.select_option("[name=y]", "staff")
    settled(page)
    for name in ("sold", "price", "ads"):
        page.set_checked(f"[name=x][value={name}]", name != "sold")
        settled(page)

    for name in NAMES:
        page.goto(f"calc/{name}")
        shows(page, TABLE)
        has_the_model(page)
        arrived = snapshot(page)

        hides_results_without_a_signal(page)
        page.context.set_offline(False)
        page.click("[data-undo]")
        assert snapshot(page) == arrived

        paste(page, "only words\nand no numbers")
        settled(page)
        assert page.locator(".results[data-failed]").count() or snapshot(page)["results"] != arrived["results"]
        page.click("[data-undo]")
        shows(page, TABLE)

        page.reload()
        shows(page, TABLE)
        assert snapshot(page) == arrived
