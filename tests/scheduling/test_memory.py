from datetime import UTC, date, datetime, timedelta

import fsrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.scheduling.days import day_start, study_day
from app.scheduling.memory import AGAIN, EASY, GOOD, RATINGS, Answer, replay

START = date(2030, 3, 4)


@given(st.lists(st.tuples(st.integers(1, 90), st.integers(1, 4)), min_size=1, max_size=12))
def test_answers_on_separate_days_follow_the_fsrs_library(steps):
    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card, moment, answers = fsrs.Card(card_id=1), datetime(2030, 3, 4, 15, tzinfo=UTC), []
    for wait, rating in steps:
        moment += timedelta(days=wait)
        card, _ = scheduler.review_card(card, fsrs.Rating(rating), moment)
        answers.append(Answer(moment.date(), rating))

    memory = replay(answers)

    assert (memory.stability, memory.difficulty) == pytest.approx((card.stability, card.difficulty))
    assert memory.due == (moment if rating == AGAIN else card.due).date()


def test_a_new_card_offers_the_initial_stabilities_of_fsrs_6():
    assert [(replay([Answer(START, rating)]).due - START).days for rating in RATINGS] == [0, 1, 2, 8]


def test_ten_easy_grades_in_one_evening_count_as_one():
    assert replay([Answer(START, EASY)] * 10).due == START + timedelta(days=8)


@pytest.mark.parametrize(
    ("answers", "failed"),
    [
        ([Answer(START, AGAIN), Answer(START, GOOD), Answer(START + timedelta(1), GOOD)], True),
        ([Answer(START, GOOD), Answer(START, AGAIN)], True),
        ([Answer(START, GOOD), Answer(START, AGAIN, failed_check=True)], False),
        ([Answer(START, GOOD), Answer(START + timedelta(1), AGAIN)], False),
    ],
)
def test_only_the_students_own_again_on_the_first_day_is_a_failure_at_first_sight(answers, failed):
    assert replay(answers).failed_at_first_sight is failed


def test_a_failed_card_stays_due_until_it_is_recalled():
    assert replay([Answer(START, AGAIN)] * 2).due == START
    assert replay([Answer(START, AGAIN), Answer(START, GOOD)]).due == START + timedelta(days=1)


@pytest.mark.parametrize(
    ("local", "day"),
    [("04 22:10", 4), ("04 23:50", 4), ("05 00:10", 4), ("05 03:59", 4), ("05 04:00", 5), ("05 08:10", 5)],
)
def test_days_turn_at_four_in_the_students_zone(local, day):
    assert study_day(datetime.fromisoformat(f"2030-03-{local}+07:00"), "Asia/Novosibirsk") == date(2030, 3, day)


def test_the_day_turns_at_four_by_the_clock_when_summer_time_begins():
    turn = datetime.fromisoformat("2030-03-31 04:00+02:00")

    assert day_start(date(2030, 3, 31), "Europe/Berlin") == turn
    assert study_day(turn, "Europe/Berlin") == date(2030, 3, 31)
    assert study_day(turn - timedelta(minutes=1), "Europe/Berlin") == date(2030, 3, 30)
