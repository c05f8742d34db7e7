"""How long a student takes over a card, with the checks that it leads to."""

from datetime import date, timedelta

from sqlalchemy import bindparam, func, select, union_all
from sqlalchemy.orm import Session

from app.db.reviews import CHECK_IS_VOIDED, IS_VOIDED, STUDY, CheckAnswer, Review

USUAL_SECONDS = 30
QUICKEST_SECONDS, SLOWEST_SECONDS = 8, 180
ANSWERS_FOR_HALF_WEIGHT = 20
DAYS_MEASURED = 14

_TIMED = union_all(
    *(
        select(func.count(log.seconds) * counts, func.coalesce(func.sum(log.seconds), 0)).where(
            log.user_id == bindparam("user"), log.day >= bindparam("first"), log.day < bindparam("today"), *stands
        )
        for log, counts, stands in (
            (Review, 1, (Review.mode == STUDY, ~IS_VOIDED)),
            (CheckAnswer, 0, (CheckAnswer.reason.in_(("spot", "point")), ~CHECK_IS_VOIDED)),
        )
    )
)


def seconds_a_card(session: Session, user_id: int, today: date) -> int:
    """Today is left out, so that the day's share does not change while it is being done."""
    rows = session.execute(_TIMED, {"user": user_id, "first": today - timedelta(DAYS_MEASURED), "today": today}).all()
    answers, seconds = (sum(column) for column in zip(*rows, strict=True))
    pace = (seconds + USUAL_SECONDS * ANSWERS_FOR_HALF_WEIGHT) / (answers + ANSWERS_FOR_HALF_WEIGHT)
    return min(max(round(pace), QUICKEST_SECONDS), SLOWEST_SECONDS)
