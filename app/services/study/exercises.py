"""A card's exercise: posing it, marking an answer, and remembering how it went."""

import secrets
from collections.abc import Sequence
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
from app.practice.exercise import Exercise, pose
from app.practice.marking import Marks, Verdict
from app.practice.specification import Spec
from app.practice.typed_answer import NotAnAnswer, read_answer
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

    def label_html(self, answer: str, language: Language) -> str:
        """Empty for a lone answer, which has no name."""
        label = self.card.labels(language).get(answer, answer)
        return self.card.line_html(fill(self.exercise, label, language), language) if label else ""

    def slip_html(self, slip: str, language: Language) -> str:
        return self._html(self.card.slips(language).get(slip, ""), language)

    def written_solution_html(self, language: Language) -> str:
        return self._html(self.card.block("solution", language), language)

    def has_solution(self, language: Language) -> bool:
        return bool(self.exercise.solution or self.card.block("solution", language))

    @property
    def boxes(self) -> list[str]:
        """The id of each answer's box, which a refusal names."""
        count = len(self.exercise.keys)
        return [f"answer-{number}" for number in range(1, count + 1)] if count > 1 else ["answer"]

    def _html(self, source: str, language: Language) -> str:
        return self.card.html(fill(self.exercise, source, language), language)


class Attempt(Form):
    answer: list[str]
    give_up: Ticked = False

    def marks(self, task: Task) -> Marks:
        """Someone who gives up on some of several answers still learns how the others went."""
        has_several = len(task.boxes) > 1
        return mark(task, self.answer if has_several or not self.give_up else [], blank_is_wrong=self.give_up)


def card_after(course: Course, card: Card) -> Card:
    """The next card that has an exercise; after the last comes the first."""
    cards = [each for each in course.cards.values() if each.exercise]
    return cards[(cards.index(card) + 1) % len(cards)]


def fresh_seed() -> int:
    return secrets.randbelow(SEEDS)


def task_of(course: Course, card: Card, seed: int) -> Task:
    return _kept_task(card, seed, course.data_files)


def draw_task(card: Card, seed: int, data_files: DataFiles) -> Task:
    if not card.exercise:
        raise NotFound
    # The original's wording decides which numbers are quoted, so a seed is the same problem in every language.
    wording = "\n".join([card.original.blocks.get("exercise", ""), *card.original.labels.values()])
    return Task(card, seed, pose(Spec.of(card.exercise), wording, seed, datasets.stored(data_files)))


_kept_task = lru_cache(CACHED_TASKS)(draw_task)


def mark(task: Task, answers: Sequence[str], *, blank_is_wrong: bool = False) -> Marks:
    """Raises `NotAnAnswer`, and so spends no attempt, if something that was typed cannot be judged."""
    typed = [answers[place].strip() if place < len(answers) else "" for place in range(len(task.boxes))]
    verdicts: list[Verdict] = []
    right: dict[str, float] = {}
    for box, name, answer in zip(task.boxes, task.exercise.keys, typed, strict=True):
        key = task.exercise.key_after(name, right)
        try:
            verdicts.append(Verdict(False) if blank_is_wrong and not answer else key.mark(answer))
        except NotAnAnswer as problem:
            problem.field = box
            raise
        if verdicts[-1].correct:
            right[name] = read_answer(answer).value_in(key.unit)
    return Marks(typed, verdicts)


def record(db: Database, user: User, task: Task, marks: Marks, now: datetime) -> None:
    row = {"user_id": user.id, "card_id": task.card.id, "seed": task.seed, "correct": marks.correct, "at": now}
    slips = sorted({verdict.slip for verdict in marks.verdicts if verdict.slip})
    with db.transaction(user.id) as connection:
        connection.execute(db.insert_new(ExerciseAttempt), row | {"slips": slips or None})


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
