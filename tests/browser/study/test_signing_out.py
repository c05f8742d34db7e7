"""Signing out never deletes a person's work without naming it first."""

import re

from playwright.sync_api import expect

from tests.browser.calculators.actions import start_with
from tests.fixtures import PASSWORD


def question_on(page, button):
    """Declines it."""
    page.wait_for_load_state("networkidle")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.get_by_role("button", name=button).click()
    return asked.value.message


def test_unsent_ticks_and_marks_are_named_until_the_server_has_them(open_page, sign_up):
    page = open_page(service_workers="block")  # or the script that is held back below may come from its cache
    sign_up(page).goto("exam/list")
    page.fill("#text", "1. What causes the seasons?")
    page.get_by_role("button", name="Find the cards").click()
    page.route("**/ticks", lambda route: route.abort())
    page.locator("[name=tick]:checked").first.click()
    expect(page.locator("#unsent")).to_be_visible()
    page.goto("exam/ticket")
    page.fill("#questions", "1")
    page.get_by_role("button", name="Draw a ticket").click()
    page.wait_for_selector("#clock")
    page.wait_for_load_state()
    late = []
    page.route("**/ticket-draft.js", lambda route: late.append(route), times=1)
    with page.expect_request("**/ticket-draft.js"):
        page.get_by_role("button", name="show the answers").click()
    page.get_by_label("Part").check()  # before the script that keeps it has come
    late[0].continue_()
    page.wait_for_load_state()

    page.goto("login")
    page.fill("#username", "neighbour")
    page.fill("#password", PASSWORD)
    assert "Answers to a ticket" in question_on(page, "Sign in")
    page.goto("settings")
    assert "Ticks in the list of questions\n• Answers to a ticket" in question_on(page, "Sign out")

    page.get_by_role("link", name="Answers to a ticket").click()
    expect(page.get_by_label("Part")).to_be_checked()
    page.get_by_role("button", name="Finish").click()
    page.wait_for_url("**finish**")
    page.goto("settings")
    page.unroute("**/ticks")
    page.get_by_role("link", name="Ticks in the list").click()
    page.wait_for_function("() => !JSON.stringify(localStorage).includes('#ticks')")
    page.goto("settings", wait_until="networkidle")
    page.get_by_role("button", name="Sign out").click()  # a question would be declined
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def test_a_note_that_is_refused_on_the_way_out_stops_it(page, sign_up, laptop):
    sign_up(page).goto("cards/kepler", wait_until="networkidle")
    for letter in "abcd":
        laptop().api("PATCH", "marks/kepler", {"note": letter * 4999, "note_was": ""})
    page.route("**/marks/kepler", lambda route: route.abort())
    page.get_by_text("Your private note").click()
    page.locator("[data-note]").fill("equal areas")
    page.goto("settings")
    expect(page.locator("[data-state=waiting]")).to_be_visible()
    held = []
    page.route("**/marks/kepler", lambda route: held.append(route))
    with page.expect_request("**/marks/kepler"):
        pass
    page.get_by_role("button", name="Sign out").click()
    held[0].continue_()

    expect(page.locator("#refused-notes textarea")).to_have_value("equal areas")
    assert "Your private note: equal areas" in question_on(page, "Sign out")


def test_the_marks_of_a_quick_pass_are_named_while_they_last(page, sign_up, pass_time):
    sign_up(page).goto("exam/pass")
    page.locator("#verdicts [value=unknown]").click()
    page.goto("settings")
    assert "Marks of the quick pass" in question_on(page, "Sign out")

    pass_time(page, days=4)
    page.reload(wait_until="networkidle")
    expect(page.locator("#drafts-left")).to_be_hidden()


def test_a_table_is_named_and_can_be_gone_back_to(page, sign_up):
    start_with(sign_up(page), "correlation", "height,weight\n170,65\n180,81\n165,58")
    page.goto("settings")
    link = page.get_by_role("link", name="Your table: height,weight")
    expect(link).to_be_visible()
    assert "Your table: height,weight" in question_on(page, "Sign out")

    link.click()
    expect(page.locator("[name=table]")).to_have_value(re.compile("180,81"))


def test_another_accounts_report_and_table_are_neither_shown_nor_deleted(page, sign_up):
    start_with(sign_up(page, "first"), "correlation", "height,weight\n170,65\n180,81\n165,58")
    page.locator("[data-excerpt]").first.click()
    expect(page.locator(".to-writeup")).to_have_attribute("data-count", "1")
    cookies = page.context.cookies()
    page.context.clear_cookies()

    sign_up(page, "second").goto("calc/my-report")
    expect(page.locator("[data-notice=empty]")).to_be_visible()
    page.goto("settings")
    page.get_by_role("button", name="Sign out").click()  # a question would be declined
    expect(page.locator("meta[name=departed]")).to_have_count(1)
    page.wait_for_load_state("networkidle")

    page.context.add_cookies(cookies)
    page.goto("settings")
    expect(page.locator("#writeup-left")).to_be_visible()
    expect(page.get_by_role("link", name="Your table: height,weight")).to_be_visible()
