"""A card's exercise: posing it, marking an answer, and remembering how it went."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from sqlalchemy import Integer, cast, func, select

from app.calculators.run import datasets
from app.course.course import Card, Course
from app.course.data_files import DataFiles
from app.db.accounts import User
from app.db.database import Database
from app.db.preparation import ExerciseAttempt
from app.locale import Language
from app.practice.drawing import Exercise, pose
from app.practice.marking import Verdict
from app.practice.specification import Spec
from app.practice.wording import fill
from app.services.errors import NotFound
from app.services.form_fields import Form, Ticked

SEEDS = 10**9
CACHED_TASKS = 300


@dataclass(frozen=True, slots=True)
class Task:
    card: Card
    seed: int
    exercise: Exercise

    def wording_html(self, language: Language) -> str:
        return self._html(self.card.block("exercise", language), language)

    def slip_html(self, slip: str, language: Language) -> str:
        return self._html(self.card.slips(language).get(slip, ""), language)

    def last_step_html(self, language: Language) -> str:
        return self._html(self.card.block("solution", language), language)

    def _html(self, source: str, language: Language) -> str:
        return self.card.html(fill(self.exercise, source, language), language)


class Attempt(Form):
    answer: str = ""
    give_up: Ticked = False

    def verdict(self, task: Task) -> Verdict:
        return Verdict(False) if self.give_up else mark(task, self.answer)


def card_after(course: Course, card: Card) -> Card:
    """The next card that has an exercise; after the last comes the first."""
    cards = [each for each in course.cards.values() if each.exercise]
    return cards[(cards.index(card) + 1) % len(cards)]


def fresh_seed() -> int:
    return secrets.randbelow(SEEDS)


def task_of(course: Course, card: Card, seed: int) -> Task:
    return _posed(card, seed, course.data_files)


@lru_cache(CACHED_TASKS)
def _posed(card: Card, seed: int, data_files: DataFiles) -> Task:
    if not card.exercise:
        raise NotFound
    # The original's wording decides which numbers are quoted, so a seed is the same problem in every language.
    wording = card.original.blocks.get("exercise", "")
    return Task(card, seed, pose(Spec.of(card.exercise), wording, seed, datasets.stored(data_files)))


def mark(task: Task, typed: str) -> Verdict:
    """Raises `NotAnAnswer`, and so spends no attempt, if what was typed cannot be judged."""
    return task.exercise.key.mark(typed)


def record(db: Database, user: User, task: Task, verdict: Verdict, now: datetime) -> None:
    row = {"user_id": user.id, "card_id": task.card.id, "seed": task.seed, "correct": verdict.correct, "at": now}
    with db.transaction(user.id) as connection:
        connection.execute(db.insert_new(ExerciseAttempt), row)


def recorded(db: Database, user: User, task: Task) -> Verdict | None:
    """How the student's first attempt at these numbers went; None if they have made none."""
    query = select(ExerciseAttempt.correct).filter_by(user_id=user.id, card_id=task.card.id, seed=task.seed)
    with db.read() as session:
        correct = session.scalar(query)
    return None if correct is None else Verdict(correct)


def scores_of(db: Database, user: User) -> dict[str, tuple[int, int]]:
    """Right answers and attempts, by card."""
    query = select(ExerciseAttempt.card_id, func.sum(cast(ExerciseAttempt.correct, Integer)), func.count())
    with db.read() as session:
        rows = session.execute(query.filter_by(user_id=user.id).group_by(ExerciseAttempt.card_id))
        return {card_id: (right, tried) for card_id, right, tried in rows}
