"""The quick pass, a ticket's points and checks, and checks in a lesson."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from app.db.reviews import CheckAnswer
from tests.checked_card import CARD, add_card

IS_KEPT = """async () => {
  while (!(navigator.serviceWorker.controller && (await caches.match("/exam/pass", { ignoreVary: true }))))
    await new Promise((resolve) => setTimeout(resolve, 50));
}"""


@pytest.fixture(autouse=True)
def checked_card(content, resync):
    add_card(content)
    (content / "2-orbits/index.md").write_text("# Orbits\n\nA summary.\n\n::card fit\n")
    resync()


@pytest.fixture
def answers(db):
    def read():
        with db.read() as session:
            return session.execute(select(CheckAnswer.name, CheckAnswer.reason, CheckAnswer.correct)).all()

    return read


def test_a_pass_outlasts_a_reload_with_no_signal_and_ends_in_the_unknown_cards(phone, sign_up, signal):
    def shown():
        return phone.locator("#pass article:visible").evaluate_all("cards => cards.map((card) => card.dataset.card)")

    sign_up(phone).goto("exam")
    phone.get_by_role("link", name="Quick pass").click()
    expect(phone.locator("#pass .shown")).to_have_attribute("data-card", "moon-phases")
    phone.get_by_role("button", name="Don't know").dblclick()
    assert shown() == ["seasons"]

    phone.evaluate(IS_KEPT)
    signal(phone, False)
    phone.reload()
    expect(phone.locator("#left")).to_have_text("3")
    for key in ("ArrowLeft", "z", "ArrowRight", "ArrowLeft"):
        phone.keyboard.press(key)
    phone.get_by_role("button", name="Know", exact=True).tap()
    expect(phone.locator("#result h2")).to_have_text("You know: 2 / 4")
    unknown = shown()
    assert (len(unknown), unknown[0], "seasons" in unknown) == (2, "moon-phases", False)

    phone.get_by_role("button", name="Start over").click()
    expect(phone.locator("#left")).to_have_text("4")
    phone.get_by_role("button", name="Undo").click()
    signal(phone, True)
    phone.get_by_role("button", name="Study the unknown ones").click()
    phone.wait_for_url("**/study?practise={}&practise={}".format(*unknown))
    expect(phone.locator("#left")).to_have_text("2")
    assert phone.request.get("api/v1/reviews").json()["reviews"] == []


def test_a_pass_shows_its_result_early_and_forgets_old_marks(open_page, sign_up, content, resync, pass_time):
    page = sign_up(open_page(service_workers="block"))  # or a kept copy would stand in for a slow server
    page.goto("exam/pass?chapter=orbits")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="result so far").click()
    expect(page.locator("#result h2")).to_have_text("You know: 1 / 1")
    page.get_by_role("button", name="Go on with").click()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#result h2")).to_have_text("You know: 1 / 2")
    expect(page.get_by_role("button", name="Go on with")).to_be_hidden()

    add_card(content, CARD.replace("id: fit", "id: fit\ncorrection: 1") + "\n/// correction\nIt was wrong.\n///\n")
    resync()
    pass_time(page, days=2)
    page.reload()
    expect(page.locator("#left")).to_have_text("1")
    expect(page.locator("#pass .shown")).to_have_attribute("data-card", "fit")

    page.keyboard.press("ArrowRight")
    pass_time(page, days=2)
    page.reload()
    expect(page.locator("#left")).to_have_text("1")
    expect(page.locator("#pass .shown")).to_have_attribute("data-card", "kepler")


def test_with_no_scripts_the_pass_is_a_list_to_tick(open_page, sign_up):
    page = sign_up(open_page(java_script_enabled=False))
    page.goto("exam/pass")
    page.locator("[data-card=kepler]").get_by_label("Don't know").check()
    page.get_by_role("button", name="Study the unknown ones").click()

    page.wait_for_url("**/study?practise=kepler")


def test_a_ticket_is_marked_by_points_and_its_check_counts_once(phone, sign_up, answers):
    sign_up(phone).goto(f"exam/ticket/{uuid4()}?card=fit")
    phone.get_by_role("button", name="show the answers").click()
    phone.get_by_label("Sums of squares").check()
    phone.wait_for_load_state()
    phone.reload()
    expect(phone.get_by_label("Sums of squares")).to_be_checked()
    phone.get_by_role("button", name="On to the checks").click()
    phone.wait_for_url("**/check?**")
    phone.get_by_role("button", name="Nothing changes").click()
    expect(phone.get_by_text("This counts as Again")).to_be_visible()
    phone.get_by_role("link", name="Continue").click()
    expect(phone.get_by_text("Key points made: 0 of 2.")).to_be_visible()

    phone.go_back()
    phone.reload()
    expect(phone.get_by_text("Only your first answer")).to_be_visible()
    phone.get_by_role("button", name="does not fall").click()
    phone.get_by_role("link", name="Continue").click()
    expect(phone.get_by_text("Not borne out by the check")).to_be_visible()
    assert answers() == [("noise", "ticket", False)]


def test_a_tickets_check_is_never_marked_unrecorded_nor_left_behind_unsent(open_page, sign_up, answers):
    page = sign_up(open_page(service_workers="block"))

    def open_check():
        page.goto(f"exam/ticket/{uuid4()}?card=fit&answered=")
        page.get_by_label("Sums of squares").check()
        page.get_by_role("button", name="On to the checks").click()
        page.wait_for_url("**/check?**")

    page.route("**/ticket-check.js*", lambda route: route.abort())
    open_check()
    page.get_by_role("button", name="does not fall").click()
    expect(page.get_by_text("Correct.")).to_be_visible()
    assert answers() == [("noise", "ticket", True)]
    page.unroute("**/ticket-check.js*")

    page.route("**/check-answers", lambda route: route.abort())
    open_check()
    page.get_by_role("button", name="Nothing changes").click()
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("#outbox [data-state=waiting]")).to_be_in_viewport()
    page.reload()
    page.get_by_role("button", name="does not fall").click()
    page.unroute("**/check-answers")
    expect(page.get_by_text("counts, and it was wrong")).to_be_visible()
    page.get_by_role("link", name="Continue").click()
    expect(page.get_by_text("Key points made: 0 of 2.")).to_be_visible()


def test_a_lesson_loads_a_check_when_asked_and_records_only_a_students_answer(page, sign_up, answers):
    def give_up_a_check():
        page.goto("chapters/orbits")
        page.get_by_text("Show the answer").click()
        expect(page.get_by_text("Noise never lowers")).to_be_visible()
        expect(page.get_by_text("The whole answer")).to_be_hidden()
        expect(page.locator(".quiz, link[href$='check.css']")).to_have_count(0)
        page.get_by_role("link", name="Answer a check").dblclick()
        page.get_by_role("button", name="I don't know").click()
        expect(page.locator(".quiz .verdict")).to_contain_text("Not right")

    give_up_a_check()
    page.get_by_role("link", name="Another check").click()
    expect(page.locator(".quiz:not(.answered)")).to_have_attribute("data-name", "slope")

    sign_up(page)
    with page.expect_response("**/check-answers"):
        give_up_a_check()
    assert answers() == [("adjusted", "lesson", False)]


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_failed_check_in_a_lesson_withdraws_the_day_that_was_promised(page, sign_up, reloaded):
    page.set_viewport_size({"width": 360, "height": 400})
    sign_up(page).goto("chapters/orbits")
    page.get_by_text("Show the answer").click()
    page.get_by_role("button", name="Easy").click()
    expect(page.get_by_text("Next review")).to_be_visible()
    if reloaded:
        page.goto("chapters/orbits")
        page.get_by_text("Show the answer").click()
        expect(page.locator(".promised")).to_contain_text("Next review")
    page.get_by_role("link", name="Answer a check").click()
    page.get_by_role("button", name="I don't know").click()

    expect(page.get_by_text("this counts as Again")).to_be_in_viewport()
    expect(page.get_by_text("Next review")).to_have_count(0)
