"""Mistakes that students report on cards."""

import posixpath
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated

from sqlalchemy import ColumnElement, Select, func, or_, select

from app.course.course import Card
from app.db.accounts import User
from app.db.course import CardRecord
from app.db.database import Database
from app.db.groups import Group, Membership, MistakeReport
from app.locale import Language
from app.problems import Refusal
from app.services.accounts.groups import require_instructor
from app.services.errors import NotFound
from app.services.form_fields import Form, text_up_to
from app.text import Text

MAX_LENGTH = 2000
MAX_PER_DAY = 30
MAX_SHOWN = 200


class Mistake(Form):
    text: Annotated[str, text_up_to(MAX_LENGTH)]


@dataclass(frozen=True, slots=True)
class Reported:
    report: MistakeReport
    file: str
    author: str | None  # as listed in the instructor's group


def report(db: Database, user: User, card: Card, language: Language, form: Mistake, now: datetime) -> None:
    recent = select(func.count()).where(MistakeReport.user_id == user.id, MistakeReport.at > now - timedelta(days=1))
    with db.write(user.id) as session:
        if session.scalars(recent).one() >= MAX_PER_DAY:
            reason = Text("At most @limit reports a day.")
            raise Refusal(reason(limit=MAX_PER_DAY), "text")
        read_in = card.language_for(language)
        translation = "" if card.text(language) is card.original else read_in
        session.add(MistakeReport(user_id=user.id, card_id=card.id, language=translation, text=form.text, at=now))


def open_reports(db: Database, instructor: User) -> list[Reported]:
    require_instructor(instructor)
    author = _listings().where(Group.owner_id == instructor.id).limit(1).scalar_subquery()
    query = select(MistakeReport, CardRecord.path, author).join(CardRecord).where(_open_to(instructor))
    with db.read() as session:
        rows = session.execute(query.order_by(MistakeReport.at.desc()).limit(MAX_SHOWN))
        return [Reported(found, _edition(path, found.language), name) for found, path, name in rows]


def resolve(db: Database, instructor: User, report_id: int) -> None:
    require_instructor(instructor)
    with db.write() as session:
        found = session.scalar(select(MistakeReport).filter_by(id=report_id).where(_open_to(instructor)))
        if not found:
            raise NotFound
        found.resolved = True


def _listings() -> Select:
    names = select(Membership.listed_name).join(Group).where(Membership.user_id == MistakeReport.user_id)
    return names.where(~Group.archived).correlate(MistakeReport)


def _open_to(instructor: User) -> ColumnElement[bool]:
    """A report goes to the author's instructors; one from a student in no group goes to all, unsigned."""
    mine = _listings().where(Group.owner_id == instructor.id).exists()
    return ~MistakeReport.resolved & or_(mine, ~_listings().exists())


def _edition(path: str, language: str) -> str:
    stem, suffix = posixpath.splitext(path)
    return f"{stem}.{language}{suffix}" if language else path
