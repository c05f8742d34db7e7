from pathlib import Path

from playwright.sync_api import expect

from tests import moodle_file as moodle
from tests.fixtures import PASSWORD
from tests.own_exercise import add_exercise


def test_an_instructor_downloads_homework_and_a_ticket_keeps_every_answer(page, instructor, content, resync):
    add_exercise(content)
    resync()
    page.goto("teach")
    page.fill("#username", "instructor")
    page.fill("#password", PASSWORD)
    page.press("#password", "Enter")
    page.get_by_role("link", name="Homework for Moodle").click()
    page.locator(".homework summary").click()
    page.get_by_label("All of them").check()

    for count in (4, 2):  # the form stays on the page, and works again
        page.get_by_label("Variants of each").fill(str(count))
        with page.expect_download() as download:
            page.get_by_role("button", name="Download for Moodle").click()
        assert len(moodle.variants(Path(download.value.path()).read_bytes(), "shares")) == count

    page.goto("exam/ticket/00000000-0000-0000-0000-000000000007?card=kepler&exercise=shares")
    page.fill("#answer-1", "12,5")
    page.get_by_label("The largest share").fill("40")
    page.reload()
    expect(page.locator("#answer-1")).to_have_value("12,5")
    expect(page.locator("#answer-2")).to_have_value("40")
