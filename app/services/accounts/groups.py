"""Groups: an instructor sees and changes only their own, and students join by a link."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Annotated

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.orm import Session

from app.course.course import Course
from app.db.accounts import User
from app.db.database import Database
from app.db.groups import Group, Membership
from app.problems import Refusal
from app.services.accounts import users
from app.services.content.scope import SavedScope
from app.services.errors import NotFound, NotInstructor
from app.services.form_fields import Form, OptionalDate, text_up_to
from app.text import Text

MAX_NAME = 100
FARTHEST_EXAM_DAYS = 366

Name = Annotated[str, text_up_to(MAX_NAME)]

_ATTENDED = (
    select(Group, Membership.listed_name)
    .join(Membership)
    .where(Membership.user_id == bindparam("user"), ~Group.archived)
    .order_by(Group.id)
)


class NewGroup(Form):
    name: Name


class GroupSettings(SavedScope):
    name: Name
    exam_date: OptionalDate


class Enrolment(Form):
    listed_name: Name


class DeadInvitation(NotFound):
    wording = Text("This group link no longer works. Ask your instructor for a new one.")


def require_instructor(user: User) -> None:
    if not user.is_instructor:
        raise NotInstructor


def require_exam_ahead(exam_date: date, today: date) -> None:
    if not 0 <= (exam_date - today).days <= FARTHEST_EXAM_DAYS:
        raise Refusal(Text("Choose a day from today to a year ahead."), "exam_date")


def create(db: Database, instructor: User, form: NewGroup) -> Group:
    require_instructor(instructor)
    group = Group(owner_id=instructor.id, name=form.name, invitation=_new_invitation())
    with db.write() as session:
        session.add(group)
    return group


def taught_by(db: Database, instructor: User) -> list[tuple[Group, int]]:
    """Each group with its number of students, the archived ones last."""
    require_instructor(instructor)
    size = select(func.count()).where(Membership.group_id == Group.id).scalar_subquery()
    query = select(Group, size).where(Group.owner_id == instructor.id).order_by(Group.archived, Group.name)
    with db.read() as session:
        return [(group, students) for group, students in session.execute(query)]


def own_group(session: Session, instructor: User, group_id: int) -> Group:
    require_instructor(instructor)
    if group := session.scalar(select(Group).filter_by(id=group_id, owner_id=instructor.id)):
        return group
    raise NotFound


def configure(db: Database, course: Course, instructor: User, group_id: int, form: GroupSettings, today: date) -> None:
    with _changing(db, instructor, group_id) as group:
        if form.exam_date and form.exam_date != group.exam_date:
            require_exam_ahead(form.exam_date, today)
        group.name = form.name
        group.exam_date = form.exam_date
        form.store(course, group)


def set_archived(db: Database, instructor: User, group_id: int, archived: bool) -> None:
    with _changing(db, instructor, group_id) as group:
        group.archived = archived


def renew_invitation(db: Database, instructor: User, group_id: int) -> None:
    with _changing(db, instructor, group_id) as group:
        group.invitation = _new_invitation()


def remove(db: Database, instructor: User, group_id: int) -> Group:
    """Its students keep their accounts and progress, and their reports stay with the instructor."""
    with db.write() as session:
        group = own_group(session, instructor, group_id)
        session.execute(delete(Group).filter_by(id=group.id))
    return group


def remove_student(db: Database, instructor: User, group_id: int, user_id: int) -> None:
    """The student may have left since the page was shown, which is no failure."""
    with db.write() as session:
        group = own_group(session, instructor, group_id)
        session.execute(delete(Membership).filter_by(group_id=group.id, user_id=user_id))


def resettable_student(db: Database, instructor: User, group_id: int, user_id: int) -> Membership:
    """A member whom the instructor may issue a reset link. No instructor can get one for another instructor."""
    with db.read() as session:
        group = own_group(session, instructor, group_id)
        member = session.get(Membership, (group.id, user_id))
        if not member or group.archived or session.get_one(User, user_id).is_instructor:
            raise NotFound
    return member


def issue_student_reset(
    db: Database, instructor: User, group_id: int, user_id: int, secret: str, now: datetime
) -> None:
    users.issue_reset(db, resettable_student(db, instructor, group_id, user_id).user_id, now, secret)


def invited_to(db: Database, invitation: str) -> tuple[Group, str]:
    """The group behind a link, and its instructor's username."""
    query = select(Group, User.username).join(User).where(Group.invitation == invitation, ~Group.archived)
    with db.read() as session:
        if invitation.isprintable() and (found := session.execute(query.where(User.is_instructor)).first()):
            return found[0], found[1]
    raise DeadInvitation


def join(db: Database, user: User, invitation: str, form: Enrolment, now: datetime) -> Group:
    group, _ = invited_to(db, invitation)
    with db.write(user.id) as session:
        member = session.get(Membership, (group.id, user.id))
        member = member or Membership(group_id=group.id, user_id=user.id, joined_at=now)
        member.listed_name = form.listed_name
        session.add(member)
    return group


def leave(db: Database, user: User, group_id: int) -> None:
    with db.write() as session:
        session.execute(delete(Membership).filter_by(group_id=group_id, user_id=user.id))


def attended_by(db: Database, user: User) -> list[tuple[Group, str]]:
    """The student's groups that are not archived, each with the name that they are listed under."""
    with db.read() as session:
        return [(group, name) for group, name in session.execute(_ATTENDED, {"user": user.id})]


@contextmanager
def _changing(db: Database, instructor: User, group_id: int) -> Iterator[Group]:
    with db.write() as session:
        yield own_group(session, instructor, group_id)


def _new_invitation() -> str:
    return secrets.token_urlsafe(12)
