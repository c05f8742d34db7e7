"""The append-only review log, and the schedules derived from it."""

from datetime import date, datetime

from sqlalchemy import Index, exists, false
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base, CardId, UserId

STUDY = "study"  # the only mode that moves a schedule


class Review(Base):
    __tablename__ = "reviews"
    __table_args__ = (
        Index("ix_reviews_card", "user_id", "card_id", "mode", "at", "id"),
        Index("ix_reviews_day", "user_id", "day"),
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


class Void(Base):
    """An undone review. It may arrive before the review that it names, so it has no foreign key to it."""

    __tablename__ = "voids"

    user_id: Mapped[UserId] = mapped_column(primary_key=True)
    review_id: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class Schedule(Base):
    """A cache: replaying a card's latest reviews gives this row. Its other columns are the fields of `Memory`."""

    __tablename__ = "schedules"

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


IS_VOIDED = exists().where(Void.user_id == Review.user_id, Void.review_id == Review.id)
