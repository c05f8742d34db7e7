"""The day's cards. Plain forms do everything; static/js/study/queue.js does the same without waiting."""

from uuid import UUID, uuid4

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.scheduling.days import day_start
from app.scheduling.queue import ASK_AGAIN_AFTER
from app.services.form_fields import Form
from app.services.study import reviews, rounds
from app.services.study.progress import Progress
from app.web.core.admission import GRADES, in_lane
from app.web.core.context import course, db, now, user
from app.web.core.forms import back, read_form, read_query
from app.web.core.repeated_forms import has_own_id

bp = Blueprint("study", __name__, url_prefix="/study")
bp.add_app_template_global(uuid4, "new_review_id")


class Undo(Form):
    id: UUID


@bp.get("")
@login_required
def page() -> str:
    return _render("study/page.html")


@bp.get("/summary")
@login_required
def summary() -> str:
    """The end-of-day screen alone, for a page that has gone through its queue by itself."""
    return _render("study/summary.html")


@bp.post("")
@in_lane(GRADES)
@has_own_id
@login_required
def grade() -> ResponseReturnValue:
    reviews.record(db(), course(), user(), read_form(reviews.Grade), now())
    return back(".page")


@bp.post("/undo")
@in_lane(GRADES)
@login_required
def undo() -> ResponseReturnValue:
    card_id = reviews.undo(db(), user(), read_form(Undo).id, now())
    return back(".page", first=card_id, chapter=request.args.getlist("chapter"), more=request.args.get("more"))


def _render(template: str) -> str:
    asked = rounds.round_of(db(), course(), user(), read_query(rounds.Selection), now())
    return render_template(
        template,
        day=asked.day,
        progress=Progress(asked.day),
        queue=asked.queue,
        questions=[asked.day.question(card) for card in asked.cards],
        practised=asked.practised,
        ask_again_after=ASK_AGAIN_AFTER,
        day_start=day_start(asked.day.today, user().time_zone),
        chapters=asked.chapters,
        scope={"chapter": asked.chapters, "more": asked.more or None},
        further=asked.further,
        further_count=asked.further_count,
    )
