"""The exam that a student is preparing for: their own, or their group's."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from app.course.course import Course
from app.db.accounts import User
from app.db.database import Database
from app.db.preparation import ExamPlan
from app.services.accounts import groups
from app.services.content.scope import Scope, TickedScope
from app.services.form_fields import Form, TypedDate, between
from app.services.study.pace import seconds_a_card

USUAL_MINUTES = 25
LEAST_MINUTES, MOST_MINUTES = 2, 250
FARTHEST_DAYS = groups.FARTHEST_EXAM_DAYS
DAYS_AHEAD_WITHOUT_EXAM = 7

Minutes = Annotated[int, between(LEAST_MINUTES, MOST_MINUTES)]


class OwnPlan(TickedScope):
    exam_date: TypedDate
    minutes: Minutes


class GroupPlan(Form):
    minutes: Minutes


@dataclass(frozen=True, slots=True)
class Budget:
    """A day's study."""

    minutes: int
    seconds_a_card: int

    @property
    def answers(self) -> int:
        return max(round(60 * self.minutes / self.seconds_a_card), 1)

    def minutes_for(self, answers: int) -> int:
        return math.ceil(answers * self.seconds_a_card / 60)


@dataclass(frozen=True, slots=True)
class Exam:
    day: date
    scope: Scope
    budget: Budget
    group: str | None = None
    """The group whose instructor set the date and chapters, if one did."""

    @property
    def effort(self) -> int:
        """In answers a day."""
        return self.budget.answers

    def days_left(self, today: date) -> int:
        return days_ahead(self.day, today)


def days_ahead(exam_day: date | None, today: date) -> int:
    """How far off recall is measured: at the exam or else a week on, since just after a review it is always full.

    The exam's own morning still counts as a day to revise.
    """
    return max((exam_day - today).days, 1) if exam_day else DAYS_AHEAD_WITHOUT_EXAM


def upcoming(db: Database, user: User, today: date) -> Exam | None:
    with db.read() as session:
        plan = session.get(ExamPlan, user.id)
    if plan and plan.exam_date and plan.exam_date >= today:
        return Exam(plan.exam_date, Scope(plan.chapters, plan.numbered_only), budget_of(db, user, today))
    exam = set_by_group(db, user, today)
    return None if exam and plan and plan.declined == exam.day else exam


def set_by_group(db: Database, user: User, today: date) -> Exam | None:
    exams = [
        Exam(group.exam_date, Scope(group.chapters, group.numbered_only), budget_of(db, user, today), group.name)
        for group, _ in groups.attended_by(db, user)
        if group.exam_date and 0 <= (group.exam_date - today).days <= FARTHEST_DAYS
    ]
    return min(exams, key=lambda exam: exam.day, default=None)


def budget_of(db: Database, user: User, today: date) -> Budget:
    with db.read() as session:
        plan = session.get(ExamPlan, user.id)
        return Budget(math.ceil(plan.effort / 2) if plan else USUAL_MINUTES, seconds_a_card(session, user.id, today))


def plan_own(db: Database, course: Course, user: User, today: date, plan: OwnPlan) -> None:
    groups.require_exam_ahead(plan.exam_date, today)
    _store(db, user, plan.minutes, plan.scope(course), exam_date=plan.exam_date)


def follow_group(db: Database, user: User, plan: GroupPlan) -> None:
    _store(db, user, plan.minutes, Scope())


def drop_plan(db: Database, user: User, today: date) -> None:
    of_group = set_by_group(db, user, today)
    _store(db, user, budget_of(db, user, today).minutes, Scope(), declined=of_group.day if of_group else None)


def _store(
    db: Database, user: User, minutes: int, scope: Scope, exam_date: date | None = None, declined: date | None = None
) -> None:
    row = {"user_id": user.id, "effort": 2 * minutes, "exam_date": exam_date, "declined": declined}
    with db.transaction(user.id) as connection:
        connection.execute(
            db.upsert(ExamPlan), row | {"chapters": list(scope.chapters), "numbered_only": scope.numbered_only}
        )
