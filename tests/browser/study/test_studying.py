import re

import pytest
from playwright.sync_api import expect

from app.services.accounts import users
from app.services.study import reviews
from scripts.browser import PLAIN_HOST
from tests.fixtures import PASSWORD

REVIEWS = "**/api/v1/reviews"


def shown(page, card):
    expect(page.locator("#stage .asked")).to_have_attribute("data-card", card)


def answer(page, rating):
    page.keyboard.press("Space")
    page.keyboard.press(f"Digit{rating}")


@pytest.fixture
def logged(db):
    return lambda: [(row.card, row.rating) for row in reviews.log_of(db, users.named(db, "student"))]


@pytest.mark.bundled_course
def test_from_sign_up_through_undo_and_a_calculator_to_the_next_day(page, sign_up, pass_time, course, logged):
    first, second = list(course.cards)[:2]
    sign_up(page).goto("settings")
    page.fill("#new_per_day", "2")
    page.press("#new_per_day", "Enter")
    expect(page.get_by_text("Settings saved")).to_be_visible()
    page.goto("study")

    answer(page, 4)
    shown(page, second)
    page.keyboard.press("KeyZ")
    shown(page, first)
    answer(page, 2)

    page.keyboard.press("Space")
    page.get_by_role("link", name="Try it").click()
    expect(page.locator("svg.chart").first).to_be_visible()
    page.get_by_role("link", name="Back to the cards").click()
    shown(page, second)
    page.get_by_role("button", name="Good").click()

    expect(page.get_by_text("Next review tomorrow: 1 card")).to_be_visible()
    assert logged() == [(first, 2), (second, 3)]
    pass_time(page, days=1)
    page.reload()
    shown(page, first)


def test_a_failed_card_returns_and_the_last_grade_can_be_undone(page, sign_up, logged):
    sign_up(page)
    for rating in (1, 3, 3):
        answer(page, rating)
    shown(page, "moon-phases")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Good")).to_contain_text("1 day")
    page.keyboard.press("Digit3")
    expect(page.get_by_role("heading", name="Done for today")).to_be_visible()

    with page.expect_response(f"{REVIEWS}/*"):
        page.evaluate(
            "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'я', code: 'KeyZ', bubbles: true}))"
        )

    shown(page, "moon-phases")
    assert logged() == [("moon-phases", 1), ("seasons", 3), ("kepler", 3)]


def test_a_double_tap_neither_grades_unseen_nor_reveals_the_next_answer(phone, sign_up, logged):
    sign_up(phone).wait_for_load_state("networkidle")
    twice = """() => [0, 1].forEach(() => document.elementFromPoint(220, 700)
        .dispatchEvent(new MouseEvent("click", {detail: 1, bubbles: true, cancelable: true})))"""

    phone.evaluate(twice)
    shown(phone, "moon-phases")
    expect(phone.get_by_role("button", name="Good")).to_be_in_viewport()
    phone.wait_for_timeout(400)
    with phone.expect_response(REVIEWS):
        phone.evaluate(twice)

    shown(phone, "seasons")
    expect(phone.get_by_role("button", name="Good")).to_be_hidden()
    assert logged() == [("moon-phases", 3)]


def test_grades_that_fail_to_save_survive_a_reload_and_arrive_once(open_page, live_url, sign_up, logged):
    page = sign_up(open_page(base_url=live_url.replace("127.0.0.1", PLAIN_HOST)))
    assert page.evaluate("isSecureContext") is False
    page.route(REVIEWS, lambda route: route.abort())

    answer(page, 3)
    answer(page, 4)
    expect(page.locator("#outbox")).to_contain_text(re.compile(r"sent by themselves: 2"), use_inner_text=True)
    page.reload()
    shown(page, "kepler")
    assert logged() == []

    page.unroute(REVIEWS)
    answer(page, 2)
    expect(page.get_by_role("heading", name="Done for today")).to_be_visible()
    assert logged() == [("moon-phases", 3), ("seasons", 4), ("kepler", 2)]


def test_signing_out_waits_for_unsent_grades_and_then_leaves_nothing(page, sign_up, logged):
    sign_up(page).route(REVIEWS, lambda route: route.abort())
    answer(page, 3)
    page.goto("settings", wait_until="networkidle")

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("Signing out now would lose grades")).to_be_visible()
    page.unroute(REVIEWS)
    page.get_by_role("button", name="Sign out").click()

    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert logged() == [("moon-phases", 3)]
    assert page.evaluate("localStorage.length") == 0


def test_an_old_tab_sends_its_grades_to_its_own_account_only(page, sign_up, db, logged):
    sign_up(page)
    other_tab = page.context.new_page()
    page.context.clear_cookies()
    sign_up(other_tab, "other")

    answer(page, 3)
    expect(page.get_by_text("You have been signed out")).to_be_visible()
    assert reviews.log_of(db, users.named(db, "other")) == []

    other_tab.goto("login")
    other_tab.fill("#username", "student")
    other_tab.fill("#password", PASSWORD)
    other_tab.press("#password", "Enter")
    expect(page.get_by_text("You have been signed out")).to_be_hidden()
    assert logged() == [("moon-phases", 3)]


def test_studying_works_without_javascript(open_page, sign_up, logged):
    page = sign_up(open_page(java_script_enabled=False))

    page.get_by_text("Show the answer").click()
    page.get_by_role("button", name="Easy").click()
    shown(page, "seasons")
    assert logged() == [("moon-phases", 4)]
    page.get_by_role("button", name="Undo").click()

    shown(page, "moon-phases")
    assert logged() == []


def test_answering_a_card_in_a_lesson_starts_its_schedule(page, sign_up):
    sign_up(page).goto("chapters/sky")

    page.get_by_text("Show the answer").click()
    with page.expect_response(REVIEWS):
        page.get_by_role("button", name="Easy").click()

    expect(page.locator(".graded")).to_contain_text("8 days")
    page.goto("study")
    shown(page, "seasons")


def test_sign_up_takes_the_browsers_time_zone(open_page, sign_up, db):
    sign_up(open_page(timezone_id="Asia/Yekaterinburg"))

    assert users.named(db, "student").time_zone == "Asia/Yekaterinburg"


def test_the_grades_do_not_cover_the_note_being_typed(phone, sign_up):
    sign_up(phone).keyboard.press("Space")
    phone.get_by_text("Your private note").click()
    note, grades = phone.get_by_role("textbox"), phone.locator(".grades")
    phone.set_viewport_size({"width": 360, "height": 360})  # what a keyboard leaves
    note.evaluate("box => scrollBy(0, box.getBoundingClientRect().top - innerHeight + 60)")

    phone.keyboard.press("Tab")

    expect(note).to_be_focused()
    assert note.bounding_box()["y"] + 30 < grades.bounding_box()["y"]


def test_the_list_of_chapters_closes_on_escape_or_a_click_outside(page, sign_up):
    chapters = sign_up(page).locator(".scope form")
    for dismiss in (lambda: page.keyboard.press("Escape"), lambda: page.get_by_text("Left:").click()):
        page.locator(".scope summary").click()
        expect(chapters).to_be_visible()
        dismiss()
        expect(chapters).to_be_hidden()
