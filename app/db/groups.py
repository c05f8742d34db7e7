"""Classes, their members, and what students tell their instructors."""

from datetime import date, datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base, CardId, UserId
from app.db.examined import Examined


class Group(Examined, Base):
    __tablename__ = "study_groups"
    # A page left open on a deleted group must not act on a new one.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[UserId] = mapped_column(index=True)
    name: Mapped[str]
    invitation: Mapped[str] = mapped_column(unique=True)
    exam_date: Mapped[date | None]
    archived: Mapped[bool] = mapped_column(default=False)


class Membership(Base):
    __tablename__ = "memberships"

    group_id: Mapped[int] = mapped_column(ForeignKey("study_groups.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[UserId] = mapped_column(primary_key=True, index=True)
    listed_name: Mapped[str]
    joined_at: Mapped[datetime]


class MistakeReport(Base):
    __tablename__ = "mistake_reports"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[UserId] = mapped_column(index=True)
    card_id: Mapped[CardId]
    language: Mapped[str]  # of the translation that was read; empty for the original
    text: Mapped[str]
    at: Mapped[datetime]
    resolved: Mapped[bool] = mapped_column(default=False)


class ReportAddressee(Base):
    """An instructor of a report's author when it was sent. Later changes to groups show it to nobody new."""

    __tablename__ = "report_addressees"

    report_id: Mapped[int] = mapped_column(ForeignKey("mistake_reports.id", ondelete="CASCADE"), primary_key=True)
    instructor_id: Mapped[UserId] = mapped_column(primary_key=True)
