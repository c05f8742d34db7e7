import re

import pytest
from playwright.sync_api import expect

from tests.checked_card import CARD, add_card

PRINTED_WIDTH = 703  # A4 less its margins, in pixels
SPILLING = """[...document.querySelectorAll(".formulas section")].filter((entry) =>
  [...entry.querySelectorAll("math")].some((math) =>
    math.getBoundingClientRect().right > entry.getBoundingClientRect().right + 1)).map((entry) => entry.innerText)"""


def printed(page, address):
    """The PDF. The page is left laid out as on paper."""
    page.set_viewport_size({"width": PRINTED_WIDTH, "height": 900})
    page.goto(address)
    page.evaluate("document.fonts.ready")
    pdf = page.pdf(format="A4")
    page.emulate_media(media="print")
    return pdf


@pytest.mark.bundled_course
@pytest.mark.parametrize("language", ["ru", "en"])
def test_the_numbered_cards_fit_six_legible_pages(open_page, course, language):
    page = open_page(cdn=False)
    pdf = printed(page, f"print?answers=sheet&numbered_only=on&lang={language}")

    assert 1 < len(re.findall(rb"/Type /Page\b", pdf)) <= 6
    assert sorted(map(int, page.locator(".formulas .card-number").all_inner_texts())) == sorted(course.numbered)
    assert page.locator(".formulas p").first.evaluate("p => parseFloat(getComputedStyle(p).fontSize)") >= 7 * 96 / 72
    assert page.evaluate(SPILLING) == []


def test_a_formula_that_is_wider_than_a_column_takes_the_page(open_page, content, resync):
    add_card(content, CARD + "\n/// sheet\n- Long: $" + "+".join("abcdefghijklmnopqrstu") + "$\n///\n")
    resync()
    page = open_page(cdn=False)
    printed(page, "print?answers=sheet")

    assert page.locator(".formulas math").bounding_box()["width"] > PRINTED_WIDTH / 2
    assert page.evaluate(SPILLING) == []


def test_what_is_laid_out_comes_into_view_and_returns_with_its_options(phone):
    phone.goto("print")
    phone.get_by_label("Only some chapters").check()
    phone.locator("[name=chapter]").first.check()
    phone.get_by_role("button", name="Lay out").click()
    expect(phone.locator(".sheet h2").first).to_be_in_viewport()

    phone.locator("[name=chapter]").first.uncheck()
    expect(phone.locator(".sheet")).to_be_hidden()
    phone.locator("[name=chapter]").first.check()
    expect(phone.locator(".sheet")).to_be_visible()
