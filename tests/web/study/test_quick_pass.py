import re
from datetime import timedelta


def order(page):
    return re.findall(r'<article data-card="([\w-]+)"', page.text)


def test_the_pass_has_the_plans_cards_or_the_ticked_ones_weakest_first(student):
    student.grade("moon-phases", 4)
    student.grade("seasons", 1)
    assert order(student.get("/exam/pass")) == ["kepler", "seasons", "moon-phases"]

    student.submit("/exam/plan", exam_date="2030-04-01", minutes="30", chapter="sky")
    assert order(student.get("/exam/pass")) == ["seasons", "moon-phases"]
    assert order(student.get("/exam/pass?chapter=orbits")) == ["kepler"]
    assert student.get("/exam/pass?part=chapters").status_code == 422

    student.api("PATCH", "marks/seasons", {"suspended": True})
    assert order(student.get("/exam/pass?part=course")) == ["kepler", "moon-phases"]


def test_the_exam_page_leads_with_the_pass_in_the_last_three_days(student, clock):
    student.submit("/exam/plan", exam_date=str(clock().date() + timedelta(4)), minutes="30")
    far = student.get("/exam").text
    clock.advance(days=1)

    assert ('href="/exam/pass"' in far, "night-before" in far) == (True, False)
    assert "night-before" in student.get("/exam").text
