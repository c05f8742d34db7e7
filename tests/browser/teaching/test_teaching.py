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

    page.reload()
    names = page.locator(".roll tbody th")
    expect(page.locator(".misses li")).to_contain_text(["Why does the Moon have phases?"])
    expect(names).to_contain_text(["Adam", "Zoe"])
    page.get_by_role("button", name="Cards started").click()
    expect(names).to_contain_text(["Zoe", "Adam"])

    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("button", name="Remove").first.click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove").last.click()
    expect(names).to_have_text(["Zoe zoe"])


def test_an_instructor_signs_in_to_the_groups_and_has_one_line_of_sections_on_a_phone(phone, instructor):
    phone.goto("login")
    enter(phone, "instructor")
    expect(phone.locator("h1")).to_have_text("Teaching")

    for language in ("en", "ru"):
        phone.goto(f"teach?lang={language}")
        tops = [link.bounding_box()["y"] for link in phone.locator(".masthead nav a").all()]
        assert tops == [tops[0]] * 6
