"""The exam that a student is preparing for: their own, or their group's."""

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

USUAL_EFFORT = 50
LEAST_EFFORT, MOST_EFFORT = 5, 500
FARTHEST_DAYS = groups.FARTHEST_EXAM_DAYS
DAYS_AHEAD_WITHOUT_EXAM = 7

Effort = Annotated[int, between(LEAST_EFFORT, MOST_EFFORT)]


class OwnPlan(TickedScope):
    exam_date: TypedDate
    effort: Effort


class GroupPlan(Form):
    effort: Effort


@dataclass(frozen=True, slots=True)
class Exam:
    day: date
    scope: Scope
    effort: int
    group: str | None = None
    """The group whose instructor set the date and chapters, if one did."""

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
        return Exam(plan.exam_date, Scope(plan.chapters, plan.numbered_only), plan.effort)
    exam = set_by_group(db, user, today, plan.effort if plan else USUAL_EFFORT)
    return None if exam and plan and plan.declined == exam.day else exam


def set_by_group(db: Database, user: User, today: date, effort: int = USUAL_EFFORT) -> Exam | None:
    exams = [
        Exam(group.exam_date, Scope(group.chapters, group.numbered_only), effort, group.name)
        for group, _ in groups.attended_by(db, user)
        if group.exam_date and 0 <= (group.exam_date - today).days <= FARTHEST_DAYS
    ]
    return min(exams, key=lambda exam: exam.day, default=None)


def plan_own(db: Database, course: Course, user: User, today: date, plan: OwnPlan) -> None:
    groups.require_exam_ahead(plan.exam_date, today)
    _store(db, user, plan.effort, plan.scope(course), exam_date=plan.exam_date)


def follow_group(db: Database, user: User, plan: GroupPlan) -> None:
    _store(db, user, plan.effort, Scope())


def drop_plan(db: Database, user: User, today: date) -> None:
    exam, of_group = upcoming(db, user, today), set_by_group(db, user, today)
    effort = exam.effort if exam else USUAL_EFFORT
    _store(db, user, effort, Scope(), declined=of_group.day if of_group else None)


def _store(
    db: Database, user: User, effort: int, scope: Scope, exam_date: date | None = None, declined: date | None = None
) -> None:
    row = {"user_id": user.id, "effort": effort, "exam_date": exam_date, "declined": declined}
    with db.transaction(user.id) as connection:
        connection.execute(
            db.upsert(ExamPlan), row | {"chapters": list(scope.chapters), "numbered_only": scope.numbered_only}
        )
