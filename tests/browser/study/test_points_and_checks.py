"""Studying with key points, choices and a typed formula."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from app.db.reviews import CHECK_IS_VOIDED, IS_VOIDED, CheckAnswer, Review
from scripts.browser import PHONE
from tests.browser.study.pages import shown, until_kept
from tests.checked_card import CARD, add_card

MORE = "- Residuals are squared.\n///\n\n/// cue\nThink of the residuals.\n///\n\nThe whole answer."
POINTS_ARE_IN_VIEW = """() => {
  const box = (part) => document.querySelector(`#stage ${part}`).getBoundingClientRect();
  return box(".in-short").top >= 0 && box(".missed-points").bottom <= box(".grades").top;
}"""
ORBITS = "study?chapter=orbits"


@pytest.fixture(autouse=True)
def _card(content, resync):
    add_card(content, CARD.replace("///\n\nThe whole answer.", MORE))
    resync()


@pytest.fixture
def logged(db):
    """The card's own grades with the number of points missed, and the answers to its checks."""

    def read():
        grades = select(Review).filter_by(card_id="fit", failed_check=False).where(~IS_VOIDED).order_by(Review.at)
        checks = select(CheckAnswer.name, CheckAnswer.reason, CheckAnswer.correct).where(~CHECK_IS_VOIDED)
        with db.read() as session:
            return (
                [(grade.rating, len(grade.missed_points or ())) for grade in session.scalars(grades)],
                session.execute(checks.order_by(CheckAnswer.at)).all(),
            )

    return read


def asks(page, name):
    expect(page.locator("#stage .quiz:not(.answered)")).to_have_attribute("data-name", name)


def suggests(page, grade):
    expect(page.locator(".grades .suggested")).to_contain_text(grade)


def tap(page, words):
    """A tap that closely follows another on the bottom bar is taken for a double tap."""
    expect(page.locator("#stage")).not_to_have_class("just-tapped")
    page.locator("#stage").get_by_text(words).locator("visible=true").last.tap()


def test_on_a_phone(phone, sign_up, logged):
    phone.set_viewport_size({"width": 360, "height": 480})
    sign_up(phone).goto(ORBITS)
    shown(phone, "fit")
    tap(phone, "Jot an answer")
    phone.get_by_label("Your answer").fill("errors against <b>spread")
    tap(phone, "Show the answer")
    suggests(phone, "Good")
    phone.wait_for_function(POINTS_ARE_IN_VIEW)

    tap(phone, "Sums of squares")
    suggests(phone, "Hard")
    tap(phone, "Noise never")
    phone.reload()
    suggests(phone, "Again")
    expect(phone.get_by_label("Your answer")).to_have_value("errors against <b>spread")
    tap(phone, "Again")
    shown(phone, "kepler")
    expect(phone.locator("#left")).to_have_text("4")
    expect(phone.locator(".aids, .suggestion")).to_have_count(0)
    tap(phone, "Show the answer")
    tap(phone, "Good")

    asks(phone, "adjusted")
    for key in re.findall(r"\w+|\S", "1 − RSS/TSS·(n − 1)/(n − k)"):
        phone.locator(f'.keys [data-insert="{key}"]').tap()
    expect(phone.locator(".preview mfrac").first).to_be_visible()
    phone.get_by_role("button", name="Check").tap()
    expect(phone.locator(".verdict")).to_contain_text("Correct.")
    tap(phone, "Continue")
    tap(phone, "Nothing changes")
    expect(phone.get_by_text("the card comes back today")).to_be_visible()
    tap(phone, "Continue")
    tap(phone, "Show the answer")
    tap(phone, "Good")

    expect(phone.get_by_text("Done for today")).to_be_visible()
    assert logged() == ([(1, 2), (3, 0)], [("adjusted", "point", True), ("noise", "point", False)])


def test_by_keyboard(page, sign_up, spot, logged):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    spot(fit="noise")
    sign_up(page).goto(ORBITS)
    press("KeyH", "KeyJ")
    page.keyboard.type("zq 1")
    expect(page.get_by_text("Think of the residuals.")).to_be_visible()
    press("Enter")
    suggests(page, "Hard")
    press("KeyE", "KeyQ")
    suggests(page, "Again")
    press("KeyE", "Enter")
    expect(page.locator("#left")).to_have_text("3")
    press("Space", "Digit4")

    asks(page, "noise")
    right = int(page.locator("#stage .quiz").get_attribute("data-key"))
    press(f"Digit{(right + 1) % 3 + 1}")
    expect(page.locator("#left")).to_have_text("2")
    press("KeyZ")
    asks(page, "noise")
    press(f"Digit{right + 1}", "Space")
    asks(page, "adjusted")
    page.keyboard.type("1 - RSS/")
    press("Enter")
    expect(page.locator(".quiz .error")).to_contain_text("missing at its end")
    expect(page.get_by_text("Leave it for later")).to_be_hidden()
    page.keyboard.type("TSS")
    press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Not right.")
    press("KeyZ")
    asks(page, "adjusted")
    press("Tab", "Tab", "Enter")
    expect(page.get_by_text("the card comes back today")).to_be_visible()
    press("Enter")
    shown(page, "fit")
    press("Space", "Enter")

    expect(page.get_by_text("Done for today")).to_be_visible()
    assert logged() == ([(2, 1), (3, 0)], [("noise", "point", True), ("adjusted", "point", False)])


def test_with_no_signal_a_choice_is_marked_and_undone_and_a_formula_waits(open_page, sign_up, signal, logged):
    phone = sign_up(open_page(**PHONE))
    until_kept(phone)
    signal(phone, on=False)
    phone.goto(ORBITS)
    for words in ("Show the answer", "Sums of squares", "Noise never", "Hard", "Show the answer", "Good"):
        tap(phone, words)
    tap(phone, "Nothing changes")
    phone.reload()
    shown(phone, "fit")
    phone.get_by_role("button", name="Undo").tap()
    tap(phone, "does not fall")
    tap(phone, "Continue")
    expect(phone.get_by_text("That is all for now")).to_be_visible()

    signal(phone, on=True)
    expect(phone.locator(".follow-up.ours .quiz")).to_have_attribute("data-name", "adjusted")
    phone.get_by_label("Your formula").fill("R")
    signal(phone, on=False)
    phone.get_by_role("button", name="Check").tap()
    tap(phone, "Leave it for later")
    expect(phone.get_by_text("That is all for now")).to_be_visible()
    assert logged() == ([(2, 2)], [("noise", "point", True)])


def test_under_a_plan_a_card_is_repeated_if_its_check_needs_a_signal(page, sign_up, laptop, signal):
    sign_up(page)
    laptop().submit("/exam/plan", exam_date="2030-03-07", minutes=15, chapter="orbits")
    page.goto(ORBITS)
    shown(page, "fit")
    signal(page, on=False)
    for key in ("Space", "KeyQ", "Digit1", "Space", "Digit4"):
        page.keyboard.press(key)

    shown(page, "fit")
    expect(page.locator("#left")).to_have_text("1")


def test_a_check_outlasts_the_night_with_no_signal_and_can_bring_its_card_back(page, sign_up, signal, pass_time):
    until_kept(sign_up(page))
    signal(page, on=False)
    page.goto(ORBITS)
    for key in ("Space", "KeyW", "Digit4"):
        page.keyboard.press(key)
    shown(page, "kepler")
    pass_time(page, days=1)
    page.reload()
    asks(page, "noise")
    page.get_by_text("Nothing changes").click()
    page.keyboard.press("Space")
    expect(page.locator("#left")).to_have_text("2")
    for key in ("Space", "Digit4"):
        page.keyboard.press(key)
    shown(page, "fit")


def test_with_no_scripts(open_page, sign_up, spot, logged):
    spot(fit="steps")
    page = sign_up(open_page(java_script_enabled=False))
    page.goto(ORBITS)
    page.get_by_text("Show the answer").click()
    page.get_by_label("Residuals are squared").check()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Hard").click()
    shown(page, "kepler")
    page.get_by_text("Show the answer").click()
    page.get_by_role("button", name="Good").click()

    for turn, step in enumerate(re.findall(r"\d", page.locator("#stage .quiz").get_attribute("data-key")), 1):
        page.get_by_label(f"Step {turn}").select_option(index=int(step))
    page.get_by_role("button", name="Check").click()
    page.get_by_role("link", name="Continue").click()

    expect(page.get_by_text("Done for today")).to_be_visible()
    assert logged() == ([(2, 1)], [("steps", "spot", True)])
