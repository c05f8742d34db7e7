import re
import statistics

import pytest
from playwright.sync_api import expect

from tests.browser.keys import grade


@pytest.mark.bundled_course
def test_a_plan_ends_the_day_when_its_answers_are_spent(page, sign_up, pass_time):
    sign_up(page).goto("exam")
    page.get_by_role("link", name="Make a plan").click()
    page.fill("#minutes", "2")
    page.fill("#exam_date", "2030-06-01")
    page.get_by_role("button", name="Save the plan").click()
    expect(page.locator("h1")).to_have_text("The exam is in 89 days")

    page.locator("main").get_by_role("link", name="Study", exact=True).click()
    failed = page.locator(".asked").get_attribute("data-card")
    for rating in (1, 3, 3):
        grade(page, rating)
    expect(page.locator(".asked")).to_have_attribute("data-card", failed)
    grade(page, 3)
    expect(page.get_by_text("if you keep to the plan")).to_be_visible()

    pass_time(page, days=3)
    page.goto("exam")
    expect(page.locator("h1")).to_have_text("The exam is in 86 days")
    page.get_by_role("link", name="Practise these").click()
    expect(page.locator(".asked")).to_have_attribute("data-card", failed)
    for _ in range(3):
        grade(page, 4)
    expect(page.locator("h1")).to_have_text("Practice is over")


@pytest.mark.bundled_course
def test_an_exercise_names_a_slip_and_accepts_a_fraction(phone):
    def numbers():
        return [int(number) for number in re.findall(r"\d+", phone.locator("main .prose").inner_text())[:5]]

    phone.goto("cards/sample-variance")
    phone.get_by_role("link", name="Exercise", exact=True).click()
    phone.fill("#answer", "many")
    phone.get_by_role("button", name="Check").click()
    expect(phone.locator("#problem")).to_contain_text("3/4")
    phone.wait_for_load_state()
    phone.get_by_label("Change the sign").tap()
    expect(phone.locator("#answer")).to_have_value("−many")

    phone.fill("#answer", f"{statistics.variance(numbers()):.2f}".replace(".", ","))
    phone.get_by_role("button", name="Check").click()
    expect(phone.locator("#verdict .math").first).to_have_attribute("data-tex", re.compile(r"n ?- ?1"))
    expect(phone.locator(".working").first).to_be_visible()

    phone.get_by_role("link", name="New numbers").click()
    expect(phone.locator("#answer")).to_be_visible()
    phone.wait_for_load_state()
    phone.fill("#answer", str(round(25 * statistics.pvariance(numbers()))))
    phone.get_by_label("Fraction bar").tap()
    phone.keyboard.type("25\n")
    expect(phone.locator("#verdict")).to_contain_text("Correct.")
    phone.goto(phone.url)
    expect(phone.locator("#verdict")).to_contain_text("Correct.")


def test_a_ticket_runs_against_the_clock_and_returns_the_miss(phone, sign_up, pass_time):
    sign_up(phone).goto("exam/ticket")
    phone.fill("#questions", "2")
    phone.get_by_role("button", name="Draw a ticket").click()
    expect(phone.get_by_role("timer")).to_have_text(re.compile(r"9:5\d"))
    pass_time(phone, minutes=11)
    expect(phone.get_by_role("timer")).to_have_text("Time is up")

    phone.get_by_role("button", name="show the answers").click()
    phone.get_by_label("All of it").first.check()
    phone.get_by_label("Little").last.check()
    missed = phone.get_by_label("Little").last.get_attribute("name").removeprefix("mark-")
    phone.get_by_role("button", name="Finish").click()
    expect(phone.locator("h1")).to_have_text("1 of 2")

    log = phone.request.get("api/v1/reviews").json()["reviews"]
    assert [(review["card"], review["rating"]) for review in log if review["mode"] == "study"] == [(missed, 1)]


def test_marks_and_the_result_of_a_ticket_outlast_a_look_at_another_page(page, sign_up):
    def look_elsewhere():
        page.get_by_role("link", name="Cards", exact=True).click()
        page.wait_for_url("**/cards")
        with page.expect_request("**/exam/ticket/**") as again:
            page.go_back()
        # Intercepted requests hide the browser's refusal to repeat a POST, so the method is checked.
        assert again.value.method == "GET"

    sign_up(page).goto("exam/ticket")
    page.fill("#questions", "1")
    page.get_by_role("button", name="Draw a ticket").click()
    page.get_by_role("button", name="show the answers").click()
    page.get_by_label("Part").check()
    look_elsewhere()
    expect(page.get_by_label("Part")).to_be_checked()

    page.get_by_role("button", name="Finish").click()
    expect(page.locator("h1")).to_have_text("0.5 of 1")
    look_elsewhere()
    expect(page.locator("h1")).to_have_text("0.5 of 1")


def test_slash_opens_search_from_any_page_but_types_in_a_field(page):
    page.goto("cards/kepler")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("orbits/\n")

    expect(page.get_by_role("searchbox")).to_have_value("orbits/")
    expect(page.locator(".hit h2 mark")).to_have_text("orbit")


@pytest.mark.bundled_course
def test_a_reload_keeps_what_was_typed_and_marked_on_a_ticket(page, sign_up):
    sign_up(page).goto("exam/ticket")
    page.fill("#questions", "1")
    page.get_by_role("button", name="Draw a ticket").click()
    page.wait_for_url("**/ticket/**")
    page.fill("#answer", "0,75")
    page.reload()
    expect(page.locator("#answer")).to_have_value("0,75")

    page.get_by_role("button", name="show the answers").click()
    page.wait_for_url("**answered**")
    page.locator(".missed-points input").first.check()
    page.reload()
    expect(page.locator(".missed-points input").first).to_be_checked()


@pytest.mark.bundled_course
def test_the_way_back_to_the_cards_outlasts_an_exercise(page, sign_up):
    sign_up(page).evaluate("location.assign('cards/sample-variance')")
    page.get_by_role("link", name="Exercise", exact=True).click()
    page.fill("#answer", "1")
    page.get_by_role("button", name="Check").click()
    page.get_by_role("link", name="New numbers").click()
    expect(page.locator("#answer")).to_have_value("")

    page.get_by_role("link", name="Back to the cards").click()

    page.wait_for_url("**/study")
