from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

import pytest
from sqlalchemy import event, insert

from app.db.reviews import Review
from app.services.accounts import users
from app.services.study import reviews, schedules

NOW = datetime(2030, 3, 4, 12, tzinfo=UTC)
YEAR = timedelta(days=365)


@pytest.fixture
def user(db):
    return users.create(db, "student", None, NOW)


@pytest.fixture
def grade(db, course, user):
    def give(rating, now=NOW, at=None, card="kepler"):
        reviews.record(db, course, user, reviews.Grade(id=uuid4(), card=card, rating=rating, at=at), now)

    return give


@pytest.fixture
def stored(db, user):
    """Writes the log directly, as an earlier release may have left it."""

    def store(times):
        row = {"user_id": user.id, "card_id": "kepler", "rating": 3, "mode": "study", "correction": 0}
        with db.transaction() as connection:
            connection.execute(insert(Review), [row | {"id": str(uuid4()), "at": at, "day": at.date()} for at in times])
            schedules.reschedule(db, connection, user, "kepler")

    return store


@pytest.fixture
def due(db, user):
    return lambda now=NOW: {card: memory.due for card, memory in schedules.memories_of(db, user, now.date()).items()}


def test_a_grade_under_a_fast_server_clock_does_not_hide_the_card(grade, due):
    grade(4, now=NOW + 5 * YEAR)
    assert due() == {}

    grade(1)
    assert due() == due(NOW + 5 * YEAR) == {"kepler": date(2030, 3, 4)}


def test_a_clock_set_back_within_the_term_undoes_no_review(db, user, grade):
    for days in (10, 12, 20):
        grade(3, now=NOW + timedelta(days))
    grade(3)

    assert len(reviews.log_of(db, user)) == 4


def test_undone_grades_do_not_push_a_cards_history_out(db, course, user, grade, due):
    grade(4)
    for _ in range(schedules.ANSWERS_REPLAYED):
        slip = reviews.Grade(id=uuid4(), card="kepler", rating=1)
        reviews.record(db, course, user, slip, NOW + timedelta(hours=1))
        reviews.undo(db, user, slip.id, NOW + timedelta(hours=1))

    assert due() == {"kepler": date(2030, 3, 12)}


def test_a_slow_server_clock_costs_no_history(grade, due):
    grade(4)
    grade(1, now=NOW - 20 * YEAR)

    assert due(NOW - 20 * YEAR) == {"kepler": (NOW - 20 * YEAR).date()}
    assert due() == {"kepler": date(2030, 3, 12)}


@pytest.mark.parametrize("year", [1970, 2010])
def test_a_grade_from_a_phone_whose_clock_was_reset_counts_from_its_receipt(grade, due, year):
    grade(3, at=NOW.replace(year=year))

    assert due() == {"kepler": date(2030, 3, 6)}


def test_such_a_grade_in_an_older_log_lengthens_no_interval(stored, due):
    stored([NOW.replace(year=2010), NOW])

    assert due() == {"kepler": date(2030, 3, 6)}


def test_the_work_of_a_grade_does_not_grow_with_the_history(db, stored, grade):
    if not db.file:
        pytest.skip("counts SQLite's instructions")

    def instructions(reviews_added):
        stored([NOW - timedelta(minutes=ago + 1) for ago in range(reviews_added)])
        counted = []

        def count(connection, *_):
            connection.set_progress_handler(lambda: counted.append(1), 10)

        event.listen(db.engine, "checkout", count)
        grade(3)
        grade(3, at=NOW - YEAR)
        event.remove(db.engine, "checkout", count)
        return len(counted)

    short = instructions(200)
    assert 0 < instructions(5000) < 1.2 * short


def test_a_page_reads_only_the_latest_of_a_days_reviews(db, user, stored, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_REVIEWS_OF_A_DAY", 2)
    times = [NOW + timedelta(minutes=minutes) for minutes in range(3)]
    stored(times)

    assert [review.at for review in reviews.reviews_on(db, user, NOW.date())] == times[1:]
