"""What an instructor may know about a group. It reads reviews and attempts, and never notes or tables."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
from sqlalchemy import Select, select

from app.course.course import Chapter, Course
from app.db.accounts import User
from app.db.database import Database
from app.db.groups import Group, Membership
from app.db.reviews import IS_VOIDED, Review
from app.scheduling.days import credible_days, study_day
from app.services.accounts import groups, staff
from app.services.accounts.spellings import folded
from app.services.content.scope import ExamQuestion, Listed, Scope, listed_from, shares_of
from app.services.study.exam_lists import Opened
from app.services.study.exams import days_ahead
from app.services.study.list_draft import Draft
from app.services.teaching.class_activity import answers_by_day
from app.services.teaching.class_misses import ClassMisses
from app.services.teaching.class_recall import class_recall, private_cards

ACTIVITY_DAYS = 28
WEEK = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Student:
    id: int
    name: str
    username: str
    has_claimed: bool  # a name on the roster
    last_day: date | None
    answers_this_week: int
    started: int
    readiness: float  # expected recall of the exam's questions with no more study
    by_chapter: list[float]


@dataclass(frozen=True, slots=True)
class ClassReport:
    group: Group
    today: date
    measured_on: date  # the exam's day or, with none ahead, a week on
    scope: Scope
    questions: list[ExamQuestion]
    chapters: list[Chapter]
    students: list[Student]
    studying: dict[date, int]  # students on each of the last days
    misses: ClassMisses
    missing: list[str]  # the roster's names that nobody has claimed
    has_draft: bool  # of the list, and it differs from the saved one

    @property
    def saved_list(self) -> tuple[Listed, ...]:
        """Whether or not the exam follows it."""
        return listed_from(self.group.questions)

    @property
    def active(self) -> int:
        return sum(student.answers_this_week > 0 for student in self.students)

    @property
    def readiness(self) -> float:
        return float(np.mean([student.readiness for student in self.students]))

    @property
    def by_chapter(self) -> list[float]:
        return np.mean([student.by_chapter for student in self.students], axis=0).tolist()


def class_report(db: Database, course: Course, instructor: User, group_id: int, now: datetime) -> ClassReport:
    today, members = study_day(now, instructor.time_zone), _members(group_id)
    recent = [today - timedelta(ago) for ago in reversed(range(ACTIVITY_DAYS))]
    with db.read() as session:
        group = groups.own_group(session, instructor, group_id)
        listed = sorted(session.execute(_roll(group_id, today)), key=lambda row: folded(row.listed_name))
        scope, has_draft, roster = Scope.of(group), Opened(group, Draft.of(group)).is_changed, group.roster or {}
        cards, questions = scope.cards(course), scope.questions(course)
        exam = group.exam_date if group.exam_date and group.exam_date >= today else None
        horizon = today + timedelta(days_ahead(exam, today))
        ids = [card.id for card in cards]
        started, recall = class_recall(session, members, [row.id for row in listed], ids, today, horizon)
        answers = defaultdict(dict, answers_by_day(session.connection(), members, recent[0], today))

    shares, columns = shares_of(questions), defaultdict(list)
    for column, card in enumerate(cards):
        columns[card.chapter].append(column)
    chapters = [chapter for chapter in course.chapters.values() if chapter.id in columns]
    by_chapter = np.zeros((len(listed), len(chapters)))
    for place, chapter in enumerate(chapters):
        by_chapter[:, place] = recall[:, columns[chapter.id]].mean(axis=1)
    readiness, week_ago = recall @ np.array([shares[card] for card in ids]), today - WEEK
    students = [
        Student(
            row.id,
            row.listed_name,
            row.username,
            has_claimed=row.roster_key in roster,
            last_day=max(filter(None, [row.last_review, *answers[row.id]]), default=None),
            answers_this_week=sum(count for day, count in answers[row.id].items() if day > week_ago),
            started=int(started[place].sum()),
            readiness=float(readiness[place]),
            by_chapter=by_chapter[place].tolist(),
        )
        for place, row in enumerate(listed)
    ]
    present = Counter(day for days in answers.values() for day in days)
    claimed = {row.roster_key for row in listed}
    return ClassReport(
        group,
        today,
        exam or horizon,
        scope,
        questions,
        chapters,
        students,
        studying={day: present[day] for day in recent},
        misses=ClassMisses(db, course, members),
        missing=sorted((name for key, name in roster.items() if key not in claimed), key=folded),
        has_draft=has_draft,
    )


def class_misses(db: Database, course: Course, instructor: User, group_id: int) -> tuple[Group, ClassMisses]:
    with db.read() as session:
        return groups.own_group(session, instructor, group_id), ClassMisses(db, course, _members(group_id))


def all_groups(db: Database, course: Course, instructor: User, now: datetime) -> tuple[list[ClassReport], ClassMisses]:
    """Those that are not archived, and what they miss together. A student who is in two counts once there."""
    current = [group for group, _ in groups.taught_by(db, instructor) if not group.archived]
    members = (
        select(Membership.user_id).join(Group).where(Group.id.in_(staff.groups_of(instructor.id)), ~Group.archived)
    )
    return [class_report(db, course, instructor, group.id, now) for group in current], ClassMisses(db, course, members)


def _members(group_id: int) -> Select:
    return select(Membership.user_id).filter_by(group_id=group_id)


def _roll(group_id: int, today: date) -> Select:
    counts = ~IS_VOIDED, Review.card_id.not_in(private_cards(_members(group_id)))
    reviewed = select(Review.day).where(Review.user_id == User.id, Review.day.between(*credible_days(today)), *counts)
    last_review = reviewed.order_by(Review.day.desc()).limit(1).scalar_subquery().label("last_review")
    named = select(User.id, Membership.listed_name, User.username, Membership.roster_key, last_review)
    return named.join(Membership, Membership.user_id == User.id).where(Membership.group_id == group_id)
