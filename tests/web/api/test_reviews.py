from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from uuid import uuid4

import pytest

from app.services.study import reviews, schedules


@pytest.fixture
def memories(db, clock):
    return lambda client: schedules.memories_of(db, client.user, clock().date())


def test_a_repeated_id_succeeds_and_changes_nothing(student, memories):
    review_id = str(uuid4())

    replies = [
        student.grade(card, rating, id=review_id) for card, rating in [("kepler", 3), ("kepler", 1), ("seasons", 4)]
    ]

    assert [reply.status_code for reply in replies] == [200] * 3
    assert [(row["id"], row["card"], row["rating"]) for row in student.reviews()] == [(review_id, "kepler", 3)]
    assert {card: memory.due for card, memory in memories(student).items()} == {"kepler": date(2030, 3, 6)}


def test_undo_restores_the_schedule_and_a_late_retry_does_not_revive_the_review(student, memories, clock):
    student.grade("kepler")
    before = memories(student)
    clock.advance(days=2)
    review_id = student.grade("kepler", 1).json["id"]
    assert memories(student) != before

    student.api("DELETE", f"reviews/{review_id}")
    student.grade("kepler", 1, id=review_id)

    assert memories(student) == before
    assert len(student.reviews()) == 1


def test_an_undo_may_overtake_its_review(student, memories):
    review_id = str(uuid4())

    student.api("DELETE", f"reviews/{review_id}")
    student.grade("kepler", id=review_id)

    assert (student.reviews(), memories(student)) == ([], {})


def test_grades_give_one_schedule_in_whatever_order_they_arrive(signed_in, memories, clock):
    history = [
        ((clock() - timedelta(days=ago)).isoformat(), rating) for ago, rating in [(9, 3), (6, 1), (5, 3), (1, 4)]
    ]
    online, offline = signed_in("online"), signed_in("offline")

    for client, grades in ((online, history), (offline, history[::-1])):
        for at, rating in grades:
            client.grade("kepler", rating, at=at)

    assert memories(offline) == memories(online) != {}
    assert [row["at"] for row in offline.reviews()] == [at for at, _ in history]


def test_a_time_in_the_future_is_capped_at_receipt(student, clock):
    student.grade("kepler", at="2035-01-01T00:00:00Z")

    assert datetime.fromisoformat(student.reviews()[0]["at"]) <= clock()


def test_an_evening_and_the_next_morning_are_a_day_apart(signed_in, clock):
    client = signed_in("muscovite", time_zone="Europe/Moscow")

    for at in ("2030-03-01T22:10+03:00", "2030-03-02T00:10+03:00", "2030-03-02T08:10+03:00"):
        client.grade("kepler", at=at)

    assert [row["day"] for row in client.reviews()] == ["2030-03-01", "2030-03-01", "2030-03-02"]


def test_practice_is_logged_and_moves_no_schedule(student, memories):
    student.grade("kepler", 4, mode="practice")

    assert [row["mode"] for row in student.reviews()] == ["practice"]
    assert memories(student) == {}


def test_a_grade_for_a_card_that_was_retired_meanwhile_is_kept(student, content, resync):
    (content / "1-sky/2-seasons.md").unlink()
    (content / "1-sky/index.md").unlink()  # it links to the card
    assert "1-sky/2-seasons.md" in resync().changed

    assert student.grade("seasons").status_code == 200
    assert len(student.reviews()) == 1


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("rating", rating) for rating in (0, 5, 2.5, True, "3", None)],
        *[("card", card) for card in ("unknown", "a\0b", 7)],
        *[("at", at) for at in ("yesterday", "2030-03-01T10:00:00", "0001-01-01T00:00:00+05:00")],
        ("id", "1"),
        ("mode", "cram"),
    ],
)
def test_a_bad_grade_names_its_field(student, field, value):
    reply = student.grade(**{"card": "kepler", field: value})

    assert (reply.status_code, reply.json["error"]["field"]) == (422, field)
    assert student.reviews() == []


def test_students_cannot_see_or_undo_each_others_reviews(student, signed_in):
    other = signed_in("other")
    review_id = student.grade("kepler").json["id"]

    other.api("DELETE", f"reviews/{review_id}")

    assert other.reviews() == []
    assert [row["id"] for row in student.reviews()] == [review_id]


def test_simultaneous_grades_in_two_workers_are_all_stored(student, make_app, course, clock, memories):
    workers = [make_app().extensions["site"].db for _ in range(2)]
    days = [clock() - timedelta(days=ago) for ago in range(60)]

    def record(index):
        grade = reviews.Grade(id=uuid4(), card="kepler", rating=3, at=days[index])
        reviews.record(workers[index % 2], course, student.user, grade, clock())

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(record, range(60)))

    memory = memories(student)["kepler"]
    assert len(student.reviews()) == 60
    assert (memory.first_day, memory.last_day) == (days[-1].date(), days[0].date())


def test_starting_over_needs_confirming_and_survives_a_late_retry(student, memories):
    review_id = student.grade("kepler").json["id"]

    assert student.submit("/settings/start-over").status_code == 422
    assert memories(student) != {}
    student.submit("/settings/start-over", sure="on")
    student.grade("kepler", id=review_id)

    assert (student.reviews(), memories(student)) == ([], {})
