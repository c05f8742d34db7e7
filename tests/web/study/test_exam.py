import re

import pytest

from app.services.accounts import groups
from app.services.study.daily_queue import day_of
from app.services.study.progress import Progress
from app.services.teaching.class_report import class_report

CARDS = ["moon-phases", "seasons", "kepler"]


def queue(client, query=""):
    return re.findall(r'class="asked" data-card="([\w-]+)"', client.get(f"/study{query}").text)


def plan(client, **fields):
    return client.submit("/exam/plan", **{"exam_date": "2030-03-10", "minutes": "15"} | fields)


def test_a_plan_brings_known_cards_back_before_the_exam_and_ends_with_it(student, clock):
    for card in CARDS:
        student.grade(card, 4)
    clock.advance(days=2)
    assert queue(student) == []

    plan(student, exam_date="2030-03-07")
    assert sorted(queue(student)) == sorted(CARDS)
    assert "The exam is tomorrow" in student.get("/exam").text

    clock.advance(days=2)
    assert queue(student) == []


def test_a_plan_keeps_to_its_chapters_and_others_can_still_be_chosen(student):
    plan(student, chapter="orbits")

    assert queue(student) == ["kepler"]
    assert queue(student, "?chapter=sky") == CARDS[:2]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"exam_date": "2030-03-03"}, "from today"),
        ({"exam_date": "soon"}, "2030-06-15"),
        ({"minutes": "0"}, "from 2 to"),
    ],
)
def test_a_bad_plan_is_refused_with_what_was_typed(student, fields, reason):
    reply = plan(student, **fields)

    assert reply.status_code == 422
    assert reason in reply.text
    assert f'value="{next(iter(fields.values()))}"' in reply.text


@pytest.mark.bundled_course
def test_too_little_effort_is_said_plainly(student):
    plan(student, exam_date="2030-03-07", numbered_only="on")
    page = student.get("/exam?lang=en").text

    assert "about 51\u00a0cards will stay unseen" in page
    assert len(queue(student)) == 30


def test_a_groups_exam_is_followed_until_the_student_declines_it(student, instructor, db, course, clock):
    group = groups.create(db, instructor.user, groups.NewGroup(name="Astronomy"))
    exam = groups.GroupSettings(name="Astronomy", exam_date="2030-03-09", chapter=["orbits"])
    groups.configure(db, course, instructor.user, group.id, exam, clock().date())
    groups.join(db, student.user, group.invitation, groups.Enrolment(listed_name="Student"), clock())
    assert queue(student) == ["kepler"]

    student.submit("/exam/plan", drop="")
    assert queue(student) == CARDS

    student.submit("/exam/plan", follow="", minutes="10")
    assert queue(student) == ["kepler"]


def test_ten_practice_passes_leave_the_intervals_alone(student, clock):
    student.grade("kepler")
    clock.advance(days=3)
    before = re.findall(r"<small>.+?</small>", student.get("/study?chapter=orbits").text)
    for _ in range(10):
        student.grade("kepler", 4, mode="practice")

    assert len(before) == 4
    assert re.findall(r"<small>.+?</small>", student.get("/study?chapter=orbits").text) == before


def test_progress_puts_the_weakest_card_first_and_counts_the_days(student, clock):
    student.grade("seasons", 4)
    clock.advance(days=1)
    student.grade("kepler", 1)
    page = student.get("/exam").text

    assert "/study?practise=kepler&amp;practise=seasons" in page
    assert re.search(r"2\sdays in the last 15 weeks, 2\sanswers", page)
    assert queue(student, "?practise=kepler&practise=seasons") == ["kepler", "seasons"]


def test_a_suspended_card_leaves_the_queue_and_comes_back_with_its_note(student, signed_in):
    student.api("PATCH", "marks/seasons", {"note": "<b>tilt</b>"})
    student.submit("/cards/seasons/mark", suspended="true")
    assert "seasons" not in queue(student)
    assert "Suspended cards" in student.get("/exam").text

    student.submit("/cards/seasons/mark", suspended="false")
    assert "seasons" in queue(student)
    assert "&lt;b&gt;tilt&lt;/b&gt;" in student.get("/study").text
    assert "tilt&lt;" not in signed_in("another").get("/cards/seasons").text


def test_a_note_that_is_too_long_is_given_back(student):
    reply = student.submit("/cards/seasons/mark", note="я" * 5001)

    assert reply.status_code == 422
    assert "я" * 5001 in reply.text


def test_progress_with_every_card_suspended(student):
    plan(student)
    for card in CARDS:
        student.api("PATCH", f"marks/{card}", {"suspended": True})

    assert student.get("/exam").text.count("Bring back") == 3
    assert queue(student) == []


@pytest.mark.parametrize("exam_date", ["", "2030-03-04", "2030-03-20"])
def test_the_instructor_sees_the_readiness_that_the_student_does(student, instructor, db, course, clock, exam_date):
    group = groups.create(db, instructor.user, groups.NewGroup(name="Astronomy"))
    instructor.submit(f"/teach/groups/{group.id}", name="Astronomy", exam_date=exam_date)
    groups.join(db, student.user, group.invitation, groups.Enrolment(listed_name="Student"), clock())
    student.grade("kepler", 1)

    (listed,) = class_report(db, course, instructor.user, group.id, clock()).students

    assert listed.readiness == pytest.approx(Progress(day_of(db, course, student.user, clock()), db).recall.mean())
