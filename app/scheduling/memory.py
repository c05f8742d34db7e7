"""FSRS-6 on study days. The library counts whole 24-hour periods, so every review is dated at midnight."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import NamedTuple

import fsrs

AGAIN, HARD, GOOD, EASY = RATINGS = (1, 2, 3, 4)
_SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Answer(NamedTuple):
    day: date
    rating: int
    correction: int = 0
    missed_in_ticket: bool = False
    failed_check: bool = False


@dataclass(frozen=True, slots=True)
class Memory:
    stability: float
    difficulty: float
    first_day: date
    last_day: date
    due: date
    correction: int  # the latest correction of the card that the student has seen
    # Reviews on later days: their number, those that failed, and the failures that the model expected.
    reviews: int = 0
    lapses: int = 0
    expected_lapses: float = 0.0
    missed_in_ticket: bool = False  # and not answered since
    failed_check: bool = False  # likewise
    failed_at_first_sight: bool = False  # the student graded it Again on its first day

    @property
    def failed(self) -> bool:
        """The last answer was Again, so the card is asked again the same day."""
        return self.due == self.last_day

    def due_from(self, today: date) -> date:
        return today if self.failed else max(self.due, today)

    def recall(self, day: date) -> float:
        return _SCHEDULER.get_card_retrievability(_fsrs_card(self), _midnight(day))


class Track(NamedTuple):
    """A student's record over all their cards."""

    cards: int
    reviews: int
    lapses: int
    expected_lapses: float
    failed_at_first_sight: int

    @classmethod
    def of(cls, memories: Collection[Memory]) -> "Track":
        reviews, lapses = sum(memory.reviews for memory in memories), sum(memory.lapses for memory in memories)
        expected = sum(memory.expected_lapses for memory in memories)
        return cls(len(memories), reviews, lapses, expected, sum(memory.failed_at_first_sight for memory in memories))


@lru_cache(1024)  # every unseen card gives the same question
def after(memory: Memory | None, answer: Answer) -> Memory:
    # A move to another time zone can date an answer before the one that it follows.
    day = max(answer.day, memory.last_day) if memory else answer.day
    correction = max(answer.correction, memory.correction) if memory else answer.correction
    if memory and day == memory.last_day and not memory.failed and answer.rating != AGAIN:
        # A second success in one day, in a lesson or on another device, says nothing new about next week.
        return replace(memory, correction=correction)
    if memory and memory.failed and answer.failed_check:
        # The card is known to be forgotten already, and must not lose its stability twice for that.
        return replace(memory, missed_in_ticket=memory.missed_in_ticket or answer.missed_in_ticket, failed_check=True)
    card, _ = _SCHEDULER.review_card(_fsrs_card(memory), fsrs.Rating(answer.rating), _midnight(day))
    assert card.stability is not None and card.difficulty is not None
    due = day if answer.rating == AGAIN else card.due.date()
    causes = answer.missed_in_ticket, answer.failed_check
    is_own_failure = answer.rating == AGAIN and not answer.failed_check
    if memory is None:
        return Memory(card.stability, card.difficulty, day, day, due, correction, 0, 0, 0.0, *causes, is_own_failure)
    # Only the checks that fail come here, so they would bias the record.
    later = day > memory.last_day and not answer.failed_check
    record = (
        memory.reviews + later,
        memory.lapses + (later and answer.rating == AGAIN),
        memory.expected_lapses + later * (1 - memory.recall(day)),
    )
    at_first = memory.failed_at_first_sight or (is_own_failure and day == memory.first_day)
    return Memory(card.stability, card.difficulty, memory.first_day, day, due, correction, *record, *causes, at_first)


def replay(answers: Iterable[Answer]) -> Memory | None:
    memory = None
    for answer in answers:
        memory = after(memory, answer)
    return memory


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def _fsrs_card(memory: Memory | None) -> fsrs.Card:
    """With no id the library sleeps a millisecond to make one, and with no due date it reads the clock."""
    if memory is None:
        return fsrs.Card(card_id=0, due=_midnight(date.min))
    seen = _midnight(memory.last_day)
    return fsrs.Card(0, fsrs.State.Review, None, memory.stability, memory.difficulty, due=seen, last_review=seen)
