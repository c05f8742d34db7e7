from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.scheduling import plan
from app.scheduling.calibration import Calibration
from app.scheduling.memory import AGAIN, EASY, GOOD, Answer, after, replay
from app.scheduling.outlook import Deck
from app.scheduling.queue import Sitting, daily_queue, planned_queue

START = date(2030, 1, 1)
COURSE = list(map(str, range(141)))


def day(offset):
    return START + timedelta(offset)


def learned(*history):
    return replay(Answer(day(offset), rating) for offset, rating in history)


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(AGAIN, EASY)), max_size=6), st.integers(1, 60), st.booleans())
def test_the_array_model_agrees_with_the_fsrs_library(steps, wait, known):
    days = np.cumsum([0] + [gap for gap, _ in steps]).tolist()
    memory = learned(*zip(days[1:], (rating for _, rating in steps), strict=True))
    today = day(days[-1] + wait)
    expected = after(memory, Answer(today, GOOD if known else AGAIN))

    deck = Deck.of([memory], today)
    later = deck.tomorrow(np.array([True]), np.array([known]))

    assert deck.recall_in(0)[0] == pytest.approx(memory.recall(today) if memory else 0)
    assert later.stability[0] == pytest.approx(expected.stability)
    assert later.difficulty[0] == pytest.approx(expected.difficulty, abs=0.02)


def follow(effort, exam, skipped=()):
    """A student who fails every other card at first sight; gives the days on which each card was answered."""
    memories, asked = {}, {card: [] for card in COURSE}
    for offset in (offset for offset in range(exam) if offset not in skipped):
        answered = []
        while cards := planned_queue(Sitting(COURSE, memories, day(offset), answered), exam - offset, effort).cards:
            card = cards[0]
            rating = AGAIN if card not in memories and int(card) % 2 else GOOD
            memories[card] = after(memories.get(card), Answer(day(offset), rating))
            answered.append(card)
            asked[card].append(offset)
        assert len(answered) <= effort
    return asked


def test_twelve_days_cover_the_course_with_time_left_to_revise():
    asked = follow(effort=50, exam=12)

    assert max(days[0] for days in asked.values()) <= 7
    assert all(days[-1] > days[0] for days in asked.values())


def test_missed_days_are_made_up():
    assert all(follow(effort=50, exam=12, skipped={1, 2, 3, 4}).values())


def test_a_known_card_due_after_the_exam_is_reviewed_before_it():
    memory = learned((0, GOOD), (2, GOOD), (9, GOOD))
    sitting = Sitting(["card"], {"card": memory}, day(19))

    assert memory.due > day(20)
    assert daily_queue(sitting, 20).cards == []
    assert planned_queue(sitting, days_left=1, effort=10).cards == ["card"]


def test_a_shaky_card_comes_before_a_solid_one():
    memories = {"solid": learned((0, EASY), (8, EASY)), "shaky": learned((8, AGAIN), (8, GOOD))}
    assert planned_queue(Sitting(list(memories), memories, day(10)), 5, effort=1).cards == ["shaky"]


def test_too_little_effort_goes_to_unseen_cards_and_is_reported():
    deck = Deck.of([None] * 141, START)

    assert sum(map(bool, follow(effort=30, exam=3).values())) == 90
    assert plan.project(deck, 3, 30).unreached == 51
    assert plan.project(deck, 3, plan.effort_needed(deck, 3)).unreached == 0


def test_the_forecast_drops_for_a_student_who_fails_more_than_expected():
    def forecast(failing):
        memories = [learned((0, GOOD), (2, AGAIN if card % 10 < failing else GOOD)) for card in range(200)]
        return Calibration.of(memories)(np.array([0.9, 0.0]))

    assert Calibration.of([])(np.array([0.9])) == pytest.approx([0.9])
    assert forecast(failing=1) == pytest.approx([0.89, 0], abs=0.01)  # the model expects 9% to fail, not 10%
    assert 0.6 < forecast(failing=3)[0] < 0.7  # below their record, since the error grows until the exam
