import re

import pytest
from playwright.sync_api import expect

from tests.checked_card import add_card


@pytest.fixture(autouse=True)
def _with_checks(content, resync):
    lesson = content / "1-sky/index.md"
    lesson.write_text(lesson.read_text() + "\n::teaches kepler fit\n\nA line has a [fit](card:fit) to its points.\n")
    add_card(content)
    resync()


def press(page, *keys):
    for key in keys:
        page.locator(f".keys [data-insert='{key}']").tap()


def test_a_formula_is_typed_with_keys_and_kept_with_no_signal(phone):
    phone.goto("checks/fit/adjusted")
    box = phone.get_by_label("Your formula")
    press(phone, "1", "−", "(", "1", "−", "R", "²", ")", "(", "n", "−", "1", ")", "/", "(", "n", "−", "RSS")
    phone.get_by_label("Erase").tap()
    press(phone, "k")
    phone.get_by_role("button", name="Check", exact=True).tap()
    expect(phone.get_by_role("alert")).to_contain_text("a bracket is left open")

    press(phone, ")")
    expect(phone.locator(".preview .math")).to_have_attribute("data-tex", re.compile(r"1-\\frac\{.*\}\{n-k\}$"))
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Check", exact=True).tap()
    expect(phone.get_by_role("alert")).to_contain_text("does not answer")
    expect(box).to_have_value("1−(1−R²)(n−1)/(n−k)")

    phone.context.set_offline(False)
    phone.get_by_role("button", name="Check", exact=True).tap()
    expect(phone.locator(".verdict")).to_contain_text("Correct.")


def test_choices_and_steps_are_marked_once_by_keyboard(page):
    def press_for(text):
        page.keyboard.press(page.locator(".options li", has_text=text).locator(".place").inner_text())

    page.add_init_script("answers = []; addEventListener('check-answered', ({ detail }) => answers.push(detail))")
    page.goto("checks/fit/noise")
    page.context.set_offline(True)
    press_for("Nothing changes")
    page.keyboard.type("123")
    expect(page.locator(".options .wrong")).to_contain_text("The slope moves.")
    expect(page.locator(".options .right")).to_contain_text("does not fall")
    assert page.evaluate("answers.map((each) => each.right)") == [False]

    page.context.set_offline(False)
    page.get_by_role("link", name="Next check").click()
    page.wait_for_url("**/steps?seed=*")
    for step in ("Fit the line", "Add them up", "Add them up", "Square the", "Add them up"):
        press_for(step)
    expect(page.locator(".verdict")).to_have_text("Correct.")
    (answered,) = page.evaluate("answers")
    assert page.request.post("api/v1/checks/fit/steps", data=answered).json()["right"]


def test_a_card_leads_to_its_paragraph_where_a_term_opens_in_place(page):
    page.goto("cards/fit")
    page.get_by_role("link", name="In the lesson").click()
    paragraph = page.locator(":target + .prose > p")
    expect(paragraph).to_have_text("A line has a fit to its points.")

    paragraph.get_by_role("link").click()
    expect(page.get_by_role("note")).to_contain_text("Compare its errors")
    page.keyboard.press("Escape")
    expect(page.get_by_role("note")).to_have_count(0)
    assert "/chapters/" in page.url
