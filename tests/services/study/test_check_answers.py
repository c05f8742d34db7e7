from datetime import UTC, date, datetime, timedelta
from itertools import count
from uuid import uuid4

import pytest
from sqlalchemy import select

from app.db.reviews import CHECK_IS_VOIDED, CheckAnswer, Review
from app.scheduling.spot_checks import RATE, spot_check
from app.services.accounts import users
from app.services.study import check_answers, reviews, schedules

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)


class Log:
    def __init__(self, db, course):
        self.db, self.course, self.user = db, course, users.create(db, "student", None, NOW)
        self.times = (NOW + timedelta(seconds=second) for second in count())

    def grade(self, rating, **more):
        grade = reviews.Grade(id=uuid4(), card="kepler", rating=rating, **more)
        reviews.record(self.db, self.course, self.user, grade, next(self.times))
        return grade.id

    def check(self, correct, reason="spot", **more):
        given = check_answers.Given(**{"id": uuid4()} | more, card="kepler", name="law", answer=0, reason=reason)
        with self.db.transaction(self.user.id) as connection:
            verdict = check_answers.Verdict(correct, 0.25)
            check_answers.append(self.db, connection, self.course, self.user, given, verdict, next(self.times))
        return given.id

    def undo(self, entry):
        reviews.undo(self.db, self.user, entry, NOW)

    @property
    def memory(self):
        return schedules.memories_of(self.db, self.user, NOW.date()).get("kepler")

    @property
    def standing(self):
        with self.db.read() as session:
            return session.scalars(select(CheckAnswer.correct).where(~CHECK_IS_VOIDED).order_by(CheckAnswer.at)).all()


@pytest.fixture
def log(db, course):
    return Log(db, course)


def test_a_grade_keeps_its_missed_points_and_a_capped_time(log, db):
    log.grade(2, missed_points=["a1", "b2", "a1"], seconds=7200)

    with db.read() as session:
        assert session.execute(select(Review.missed_points, Review.seconds)).all() == [(["a1", "b2"], 300)]


def test_only_a_failed_check_moves_the_schedule_and_undo_moves_it_back(log):
    review = log.grade(4)
    passed = log.memory
    log.check(True, review=review)
    log.check(False, "practice")
    assert log.memory == passed

    failed = log.check(False, review=review)
    assert log.memory.due == NOW.date() and log.memory.failed_check and log.memory.stability < passed.stability

    log.undo(failed)
    assert log.memory == passed and log.standing == [True, False]


def test_an_answer_sent_again_changes_nothing_even_if_it_differs(log):
    log.grade(4)
    passed = log.memory
    log.check(False, id=log.check(True))

    assert log.memory == passed and log.standing == [True]


def test_undoing_a_grade_undoes_its_checks_whenever_they_arrive(log):
    review = log.grade(4)
    log.check(False, review=review)
    log.undo(review)
    log.check(False, "ticket", review=review)

    assert log.memory is None and log.standing == []


def test_a_forgotten_card_loses_nothing_more_by_its_check(log):
    log.grade(1)
    before = log.memory
    log.check(False, "point")

    assert (log.memory.stability, log.memory.difficulty) == (before.stability, before.difficulty)


def test_a_lessons_check_starts_no_card_but_a_tickets_does(log):
    log.check(False, "lesson")
    assert log.memory is None

    log.check(False, "ticket")
    assert log.memory.missed_in_ticket


def test_starting_over_undoes_the_checks(log, db):
    log.grade(3)
    log.check(True)
    log.check(False)
    reviews.start_over(db, log.user, NOW)

    assert log.standing == []


def test_spot_checks_fall_evenly_on_days_and_checks():
    drawn = [spot_check(1, "kepler", date(2030, 1, 1) + timedelta(day), "ab") for day in range(4000)]

    assert [drawn.count(name) / 4000 for name in "ab"] == pytest.approx([RATE / 2] * 2, abs=0.015)
