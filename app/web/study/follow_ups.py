"""A check that a grade has led to, as a plain form. static/js/study/check-frame.js does the same without waiting."""

from contextlib import suppress
from typing import Literal
from uuid import UUID

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_required
from pydantic import Field

from app.practice.checks.formula import GIVE_UP
from app.practice.typed_answer import NotAnAnswer
from app.services.form_fields import Form
from app.services.study import check_answers, daily_queue
from app.web.core.admission import CHECKS, GRADES, in_lane
from app.web.core.context import course, db, now, user
from app.web.core.forms import go_to, next_page, read_form, read_query
from app.web.core.repeated_forms import has_own_id
from app.web.study.checks import SEEDS, Attempt, posed_or_404

bp = Blueprint("follow_ups", __name__, url_prefix="/study/check")


class Asked(Form):
    id: UUID
    card: str
    name: str
    reason: Literal["spot", "point"]
    review: UUID
    seed: int = Field(default=0, ge=0, lt=SEEDS)
    answer: list[check_answers.Typed] = Field(default_factory=list, max_length=check_answers.MOST_OPTIONS)


@bp.post("")
@in_lane(GRADES)
@has_own_id
@login_required
def answer() -> ResponseReturnValue:
    asked = read_form(Asked)
    posed_or_404(asked.card, asked.name, asked.seed)
    sent = asked.model_dump() | {"answer": [GIVE_UP] if "give_up" in request.form else asked.answer}
    with suppress(NotAnAnswer):  # the next page says why, and asks again
        check_answers.record(db(), course(), user(), check_answers.Given.model_validate(sent), now())
    return go_to(".outcome", **sent, next=next_page())


@bp.get("")
@in_lane(CHECKS)
@login_required
def outcome() -> str:
    asked = read_query(Asked)
    posed = posed_or_404(asked.card, asked.name, asked.seed)
    return render_template(
        "study/follow_up_page.html",
        asked=asked,
        posed=posed,
        attempt=Attempt.at(posed, asked.answer),
        question=daily_queue.day_of(db(), course(), user(), now()).question(posed.card),
        next=next_page() or url_for("study.page"),
    )
