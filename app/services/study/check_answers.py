"""Writing to the log of answered checks. A failed check is also an Again of its card, under the same id."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field
from sqlalchemy import Connection, exists, insert, select

from app.course.course import Course
from app.course.front_matter import MAX_ID_LENGTH
from app.db.accounts import User
from app.db.database import Database
from app.db.reviews import CheckAnswer, Schedule, Void
from app.scheduling.days import credible_time, study_day
from app.scheduling.memory import AGAIN
from app.services.study import reviews
from app.services.study.card_records import require_card

Reason = Literal["spot", "point", "ticket", "lesson", "practice"]


class Given(reviews.Entry):
    """An answer to a check, as a page sends it."""

    name: reviews.Key
    seed: int = Field(default=0, ge=0, le=2**53)
    answer: int | str
    reason: Reason = "practice"
    review: UUID | None = None
    """The grade that led to the check. Undoing it undoes the answer too."""
    version: str | None = Field(default=None, max_length=MAX_ID_LENGTH)
    right: bool | None = None
    """What the page found. It counts only if the check is no longer at `version`."""


@dataclass(frozen=True, slots=True)
class Verdict:
    correct: bool
    chance: float
    option: str | None = None


def append(
    db: Database, connection: Connection, course: Course, user: User, given: Given, verdict: Verdict, now: datetime
) -> bool:
    """Returns whether the answer in the log is right: one whose id is there already changes nothing."""
    logged = connection.scalar(select(CheckAnswer.correct).filter_by(user_id=user.id, id=str(given.id)))
    if logged is not None:
        return logged
    require_card(connection, given.card)
    at, review_id = credible_time(given.at, now), given.review and str(given.review)
    row = {
        "user_id": user.id,
        "id": str(given.id),
        "card_id": given.card,
        "name": given.name,
        "reason": given.reason,
        "review_id": review_id,
        "seconds": given.seconds,
        "at": at,
        "day": study_day(at, user.time_zone),
    }
    connection.execute(insert(CheckAnswer), row | asdict(verdict))
    if review_id and connection.scalar(select(exists().where(Void.user_id == user.id, Void.review_id == review_id))):
        reviews.void(db, connection, user, given.id, now)
    elif not verdict.correct and _brings_back(connection, user, given):
        # With no correction seen: a check does not show the card's answer.
        lapse = reviews.Grade(id=given.id, card=given.card, rating=AGAIN, at=at, correction=0)
        in_ticket = given.reason == "ticket"
        reviews.append(db, connection, course, user, lapse, now, missed_in_ticket=in_ticket, failed_check=True)
    return verdict.correct


def _brings_back(connection: Connection, user: User, given: Given) -> bool:
    """Only a ticket starts a card that the student has never answered."""
    is_started = exists().where(Schedule.user_id == user.id, Schedule.card_id == given.card)
    return given.reason == "ticket" or (given.reason != "practice" and bool(connection.scalar(select(is_started))))
