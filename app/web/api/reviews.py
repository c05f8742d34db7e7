"""The signed-in student's logs of reviews and of checks."""

from uuid import UUID

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.services.study import check_answers, reviews
from app.web.core.admission import GRADES, in_lane
from app.web.core.context import course, db, now, user

bp = Blueprint("reviews_api", __name__, url_prefix="/api/v1")


@bp.post("/reviews")
@in_lane(GRADES)
@login_required
def add() -> ResponseReturnValue:
    grade = reviews.Grade.model_validate_json(request.get_data(), strict=True)
    reviews.record(db(), course(), user(), grade, now())
    return {"id": grade.id}


@bp.post("/check-answers")
@in_lane(GRADES)
@login_required
def answer_check() -> ResponseReturnValue:
    given = check_answers.Given.model_validate_json(request.get_data(), strict=True)
    return {"id": given.id, "right": check_answers.record(db(), course(), user(), given, now())}


@bp.delete("/reviews/<uuid:review_id>")
@in_lane(GRADES)
@login_required
def undo(review_id: UUID) -> ResponseReturnValue:
    reviews.undo(db(), user(), review_id, now())
    return {"id": review_id}


@bp.get("/reviews")
@login_required
def log() -> ResponseReturnValue:
    rows = reviews.log_of(db(), user())
    return {"reviews": [row._asdict() | {"at": row.at.isoformat(), "day": row.day.isoformat()} for row in rows]}
