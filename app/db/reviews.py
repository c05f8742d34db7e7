"""The append-only logs of reviews and of checks, and the schedules derived from it."""

from datetime import date, datetime

from sqlalchemy import JSON, Index, TextClause, exists, false, text
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base, CardId, UserId

STUDY = "study"  # the only mode that moves a schedule
# As text, since a partial index serves only a query that spells out its condition.
IS_FAILED, MISSES_POINTS = text("rating = 1"), text("missed_points IS NOT NULL")


def _partial_index(name: str, only: TextClause, *columns: str) -> Index:
    return Index(name, "user_id", "card_id", *columns, sqlite_where=only, postgresql_where=only)


class Review(Base):
    __tablename__ = "reviews"
    __table_args__ = (
        Index("ix_reviews_card", "user_id", "card_id", "mode", "at", "id"),
        Index("ix_reviews_day", "user_id", "day"),
        # These two hold all that a group's pages read. PostgreSQL cannot index JSON, and goes without that column.
        _partial_index("ix_reviews_failed", IS_FAILED, "rating"),
        _partial_index("ix_reviews_missed_points", MISSES_POINTS, "missed_points"),
    )

    user_id: Mapped[UserId] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)  # made by the client, so that a retry counts once
    card_id: Mapped[CardId]
    rating: Mapped[int]
    at: Mapped[datetime]
    day: Mapped[date]
    mode: Mapped[str]
    correction: Mapped[int]  # the card's revision as the student saw it
    missed_in_ticket: Mapped[bool] = mapped_column(server_default=false())
    # Not the student's own grade, but the Again that follows from the `CheckAnswer` with this id.
    failed_check: Mapped[bool] = mapped_column(server_default=false())
    missed_points: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))  # their keys
    seconds: Mapped[int | None]


class CheckAnswer(Base):
    __tablename__ = "check_answers"
    __table_args__ = (
        Index("ix_check_answers_day", "user_id", "day"),
        Index("ix_check_answers_review", "user_id", "review_id"),
        Index("ix_check_answers_card", "user_id", "card_id", "name", "correct", "option", "reason", "day", "chance"),
    )

    user_id: Mapped[UserId] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)  # made by the client
    card_id: Mapped[CardId]
    name: Mapped[str]
    correct: Mapped[bool]
    chance: Mapped[float]  # of guessing it
    option: Mapped[str | None]  # the key of the one chosen
    reason: Mapped[str]  # why it was asked: spot, point, ticket, lesson or practice
    review_id: Mapped[str | None]  # the grade that led to it
    seconds: Mapped[int | None]
    at: Mapped[datetime]
    day: Mapped[date]


class Void(Base):
    """An undone review or answer to a check. It may arrive before what it names, so it has no foreign key to it."""

    __tablename__ = "voids"

    user_id: Mapped[UserId] = mapped_column(primary_key=True)
    review_id: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class Schedule(Base):
    """A cache: replaying a card's latest reviews gives this row. Its other columns are the fields of `Memory`."""

    __tablename__ = "schedules"
    __table_args__ = ({"sqlite_with_rowid": False},)  # a student's rows lie together, whenever each was written

    user_id: Mapped[UserId] = mapped_column(primary_key=True)
    card_id: Mapped[CardId] = mapped_column(primary_key=True)
    stability: Mapped[float]
    difficulty: Mapped[float]
    first_day: Mapped[date]
    last_day: Mapped[date]
    due: Mapped[date]
    correction: Mapped[int]
    reviews: Mapped[int]
    lapses: Mapped[int]
    expected_lapses: Mapped[float]
    missed_in_ticket: Mapped[bool] = mapped_column(server_default=false())
    failed_check: Mapped[bool] = mapped_column(server_default=false())
    failed_at_first_sight: Mapped[bool] = mapped_column(server_default=false())


IS_VOIDED = exists().where(Void.user_id == Review.user_id, Void.review_id == Review.id)
CHECK_IS_VOIDED = exists().where(Void.user_id == CheckAnswer.user_id, Void.review_id == CheckAnswer.id)
