"""What the checks and the student's pace do to the forecast and to the plan."""

import re
from uuid import uuid4

import pytest

from app.practice.checks import pose
from app.services.study.daily_queue import day_of
from app.services.study.reviews import start_over
from app.services.study.spot_checks import spot_checks_of
from tests.checked_card import add_card


@pytest.fixture
def course(app, content, resync):
    add_card(content)
    resync()
    return app.extensions["site"].library.course()


@pytest.fixture
def check(course):
    key = pose(course, course.cards["fit"], "noise", 0, "en").key[0]

    def answer(student, right, reason="spot", **more):
        body = {"id": str(uuid4()), "card": "fit", "name": "noise", "answer": (key + (not right)) % 3, "reason": reason}
        assert student.api("POST", "check-answers", body | more).status_code < 300
        return body["id"]

    return answer


def figure(student):
    return int(re.search(r"≈(\d+)%", student.get("/exam").text)[1])


def test_missed_checks_lower_the_forecast_and_are_told_until_they_are_old(signed_in, check, clock):
    honest, kind = signed_in("honest"), signed_in("kind")
    for student in (honest, kind):
        for card in ("fit", "kepler", "seasons", "moon-phases"):
            student.grade(card)
    for _ in range(12):
        clock.advance(days=1)
        for student in (honest, kind):
            student.grade("fit")
            check(student, right=student is honest)
            student.grade("fit")

    assert "missed 12 of 12 checks" in kind.get("/exam").text
    assert 'id="kindness"' not in honest.get("/exam").text
    assert figure(kind) < figure(honest)
    clock.advance(days=14)
    assert 'id="kindness"' not in kind.get("/exam").text


@pytest.mark.parametrize("undone", ["answer", "grade"])
def test_a_missed_spot_check_stays_in_the_sample_when_undone_and_answered_again(student, check, db, clock, undone):
    def sample():
        with db.read() as session:
            found = spot_checks_of(session, [student.user.id], clock().date()).get(student.user.id)
        return found and (found.asked, found.missed)

    grade = student.grade("fit").json["id"]
    answer = check(student, right=False, review=grade)
    student.api("DELETE", f"reviews/{answer if undone == 'answer' else grade}")
    check(student, right=True, review=student.grade("fit").json["id"] if undone == "grade" else grade)
    assert sample() == (1, 1)

    clock.advance(days=1)
    start_over(db, student.user, clock())
    student.grade("fit")
    assert sample() is None


def test_minutes_become_answers_at_the_students_pace_with_checks_charged(student, check, clock):
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=10)
    for _ in range(20):
        student.grade("fit", seconds=60)
        check(student, right=True, seconds=30)
    check(student, right=True, reason="practice", seconds=100)
    assert "10 min a day (20\u00a0answers)" in student.get("/exam").text

    clock.advance(days=1)

    # Twenty cards of 90 s weigh as much as the usual 30 s.
    assert "10 min a day (10\u00a0answers)" in student.get("/exam").text


@pytest.mark.parametrize("planned", [True, False])
def test_under_a_plan_a_missed_points_check_stands_in_for_the_repeat(student, check, course, db, clock, planned):
    def is_asked():
        return "fit" in day_of(db, course, student.user, clock()).queue().cards

    if planned:
        student.submit("/exam/plan", exam_date="2030-03-20", minutes=10)
    student.grade("fit", 1, missed_points=[course.cards["fit"].points("en")[1].key])
    assert is_asked() == (not planned)

    clock.advance(minutes=1)
    check(student, right=False, reason="point")
    assert is_asked()
