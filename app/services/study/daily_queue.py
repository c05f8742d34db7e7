"""A student's day: what to ask now, what has been done, and what comes next."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import Row, select

from app.course.course import Card, Course
from app.db.accounts import User
from app.db.database import Database
from app.db.preparation import CardMark
from app.db.reviews import IS_VOIDED, Review
from app.scheduling.days import study_day
from app.scheduling.memory import AGAIN, Answer, Memory, after, intervals
from app.scheduling.queue import Queue, Sitting, daily_queue, planned_queue
from app.services.content.scope import Scope
from app.services.study import exams
from app.services.study.card_marks import marks_of
from app.services.study.exams import Exam
from app.services.study.reviews import STUDY, memories_of


@dataclass(frozen=True, slots=True)
class Question:
    """A card as it is put to one student today."""

    card: Card
    memory: Memory | None
    today: date
    mark: CardMark | None = None
    days_to_exam: int | None = None

    @property
    def corrected(self) -> bool:
        return self.memory is not None and self.memory.correction < self.card.correction

    @property
    def intervals(self) -> list[int | None]:
        return self._before_exam(intervals(self.memory, self.today))

    @property
    def intervals_after_failure(self) -> list[int | None]:
        return self._before_exam(intervals(after(self.memory, Answer(self.today, AGAIN)), self.today))

    def _before_exam(self, days: list[int]) -> list[int | None]:
        """None for an interval that ends after the exam: the plan will choose the day instead."""
        return [None if self.days_to_exam and count >= self.days_to_exam else count for count in days]


@dataclass(frozen=True, slots=True)
class Day:
    today: date
    cards: list[Card]  # those in scope and not suspended
    memories: Mapping[str, Memory]
    marks: Mapping[str, CardMark]
    reviews: list[Row]  # today's but for practice, oldest first, the undone ones too: id, card_id, rating, voided
    new_per_day: int
    exam: Exam | None

    @property
    def answers(self) -> list[Row]:
        return [review for review in self.reviews if not review.voided]

    @property
    def sitting(self) -> Sitting:
        corrections = {card.id: card.correction for card in self.cards}
        return Sitting(corrections, self.memories, self.today, [review.card_id for review in self.answers])

    @property
    def started_today(self) -> int:
        return self.sitting.started_today

    @property
    def unseen(self) -> int:
        return sum(card.id not in self.memories for card in self.cards)

    @property
    def latest_chapter(self) -> str | None:
        """The chapter of the card that was started last."""
        started = [card for card in reversed(self.cards) if card.id in self.memories]
        return max(started, key=lambda card: self.memories[card.id].first_day).chapter if started else None

    def question(self, card: Card) -> Question:
        days_to_exam = self.exam.days_left(self.today) if self.exam else None
        return Question(card, self.memories.get(card.id), self.today, self.marks.get(card.id), days_to_exam)

    def queue(self, more: int = 0) -> Queue:
        """`more` is what the student asks for beyond the day's share: new cards or, under a plan, answers."""
        if self.exam:
            return planned_queue(self.sitting, self.exam.days_left(self.today), self.exam.effort, more)
        return daily_queue(self.sitting, self.new_per_day + more)

    def taken_beyond_share(self) -> int:
        if self.exam:
            return max(len(self.answers) - self.exam.effort, 0)
        return max(self.started_today - self.new_per_day, 0)

    def next_reviews(self) -> tuple[date, int] | None:
        """The first day after today that has reviews, and how many."""
        tomorrow = self.today + timedelta(days=1)
        started = [self.memories[card.id] for card in self.cards if card.id in self.memories]
        due = Counter(max(memory.due, tomorrow) for memory in started)
        return min(due.items(), default=None)


def day_of(db: Database, course: Course, user: User, now: datetime, chapters: Collection[str] = ()) -> Day:
    today = study_day(now, user.time_zone)
    query = select(Review.id, Review.card_id, Review.rating, IS_VOIDED.label("voided"))
    with db.read() as session:
        query = query.filter_by(user_id=user.id, day=today, mode=STUDY).order_by(Review.at, Review.id)
        reviews = list(session.execute(query))
    exam = exams.upcoming(db, user, today)
    examined = exam.scope.cards(course) if exam else []
    cards = [card for card in examined if not chapters or card.chapter in chapters]
    if not cards:
        # Chapters that the exam leaves out are studied in the ordinary way.
        exam, cards = None, Scope(chapters, user.numbered_only).cards(course)
    marks = marks_of(db, user)
    cards = [card for card in cards if card.id not in marks or not marks[card.id].suspended]
    return Day(today, cards, memories_of(db, user), marks, reviews, user.new_per_day, exam)
