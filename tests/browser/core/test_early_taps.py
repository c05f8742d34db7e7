"""What cannot be undone is asked about, even on a page whose modules have not arrived."""

import pytest

from app.services.accounts import groups
from tests.browser.calculators.actions import start_with
from tests.fixtures import PASSWORD


@pytest.fixture
def open_early(open_page, instructor):
    """Opens a page as the instructor. Returns it, and what lets its modules come."""
    page, held = open_page(service_workers="block"), []
    page.goto("login")
    page.fill("#username", "instructor")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")
    page.wait_for_url(lambda url: "login" not in url)

    def visit(address):
        page.route("**/core/site.js", lambda route: held.append(route), times=1)
        with page.expect_request("**/core/site.js"):
            page.goto(address, wait_until="commit")
        page.wait_for_function("() => document.readyState === 'interactive'")
        return page, lambda: held.pop().continue_()

    return visit


def test_removing_a_student(open_early, instructor, student, db, clock):
    group = groups.create(db, instructor.user, groups.NewGroup(name="Astro"))
    groups.join(db, student.user, group.invitation, groups.Enrolment(listed_name="Adam"), clock())
    page, _ = open_early(f"teach/groups/{group.id}/students/{student.user.id}")

    page.once("dialog", lambda question: question.dismiss())
    with page.expect_event("dialog") as asked:
        page.get_by_role("button", name="Remove").click()

    assert "Remove Adam" in asked.value.message
    assert len(groups.attended_by(db, student.user)) == 1


def test_signing_out_waits_to_learn_what_it_would_delete(open_early):
    page, let_modules_come = open_early("settings")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))

    page.get_by_role("button", name="Sign out", exact=True).click()
    assert (page.url.endswith("/settings"), posts) == (True, [])

    with page.expect_request("**/logout"):
        let_modules_come()


def test_two_early_taps_on_sign_out_ask_once_and_name_the_table(open_early):
    page, let_modules_come = open_early("settings")
    let_modules_come()
    start_with(page, "correlation", "height,weight\n170,65\n180,81\n165,58")
    page, let_modules_come = open_early("settings")
    questions = []
    page.on("dialog", lambda question: (questions.append(question.message), question.dismiss()))

    page.get_by_role("button", name="Sign out", exact=True).dblclick()
    with page.expect_event("dialog"):
        let_modules_come()
    page.wait_for_load_state("networkidle")

    assert ["Your table: height,weight" in question for question in questions] == [True]
    assert page.url.endswith("/settings")
