import pytest
from playwright.sync_api import expect

from tests.fixtures import PASSWORD


def enter(page, username):
    page.fill("#username", username)
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")


def test_a_student_joins_by_link_and_shows_in_the_instructors_report(page, phone, instructor):
    page.goto("teach")
    enter(page, "instructor")
    page.get_by_label("A new group's name").fill("Astro 1")
    page.get_by_role("button", name="Create").click()
    page.get_by_label("The exam's date").fill("2030-03-20")
    page.get_by_role("button", name="Save").click()
    link = page.get_by_label("The link for students").input_value()

    for username, name in (("zoe", "Zoe"), ("adam", "Adam")):
        phone.context.clear_cookies()
        phone.goto(link)
        expect(phone.get_by_text("The exam is on 20 March")).to_be_visible()
        phone.get_by_role("link", name="Sign up").click()
        enter(phone, username)
        phone.get_by_label("Your name in the group's list").fill(name)
        phone.get_by_role("button", name="Join the group").click()
    phone.wait_for_url("**/study")
    phone.get_by_text("Show the answer").press("Enter")
    with phone.expect_response("**/api/v1/reviews"):
        phone.keyboard.press("Digit1")

    page.get_by_role("link", name="To reteach").click()
    expect(page.locator(".misses li")).to_contain_text(["Why does the Moon have phases?"])
    page.get_by_role("link", name="Students").click()
    names = page.locator(".roll tbody th")
    expect(names).to_contain_text(["Adam", "Zoe"])
    page.get_by_role("button", name="Cards started").click()
    expect(names).to_contain_text(["Zoe", "Adam"])

    page.get_by_role("link", name="Adam").click()
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Remove").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove").click()
    expect(names).to_have_text(["Zoe zoe"])


def test_a_term_from_the_roster_and_the_timetable_to_a_students_first_day(page, phone, instructor):
    instructor.submit("/teach", name="Astro 1")
    page.goto("teach/groups/1/students")
    enter(page, "instructor")
    page.get_by_label("One student a line").fill("No.\tFull name\n1\tAdam Hill\n2\tZoe Lake")
    page.get_by_role("button", name="Save the roster").click()
    page.get_by_role("link", name="Dates").click()
    page.get_by_label("The first class").fill("2030-03-11")
    page.get_by_label("The last class").fill("2030-03-18")
    page.get_by_role("button", name="Spread the chapters").click()
    page.get_by_role("button", name="Save the dates").click()
    page.get_by_role("link", name="Overview").click()

    phone.goto(page.get_by_label("The link for students").input_value())
    phone.get_by_role("link", name="Sign up").click()
    enter(phone, "zoe")
    phone.get_by_label("Find yourself on the roster").select_option("Zoe Lake")
    phone.get_by_role("button", name="Join the group").click()

    expect(phone.locator("#stage")).to_contain_text("open on 11 March")
    page.get_by_role("link", name="Students").click()
    expect(page.locator(".missing li")).to_have_text(["Adam Hill"])


@pytest.mark.bundled_course  # which has exercises, and so all seven sections
def test_an_instructor_signs_in_to_the_groups_and_has_one_line_of_sections_on_a_phone(phone, instructor):
    phone.goto("login")
    enter(phone, "instructor")
    expect(phone.locator("h1")).to_have_text("Teaching")

    for language in ("en", "ru"):
        phone.goto(f"teach?lang={language}")
        tops = [link.bounding_box()["y"] for link in phone.locator(".masthead nav a:visible").all()]
        assert tops == [tops[0]] * 6
