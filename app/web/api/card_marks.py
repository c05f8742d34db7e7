"""Suspensions and notes, as a page's outbox sends them."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.services.study import card_marks
from app.web.core.admission import GRADES, in_lane
from app.web.core.context import db, now, user

bp = Blueprint("card_marks_api", __name__)


@bp.patch("/api/v1/marks/<card_id>")
@in_lane(GRADES)  # the outbox sends in order, so the grades behind it wait as long as it does
@login_required
def change(card_id: str) -> ResponseReturnValue:
    wanted = card_marks.Change.model_validate_json(request.get_data(), strict=True)
    mark = card_marks.change(db(), user(), card_id, wanted, now())
    return {"card": card_id, "suspended": mark.suspended, "note": mark.note}
