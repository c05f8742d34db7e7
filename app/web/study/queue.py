"""The day's cards. Plain forms do everything; static/js/study/queue.js does the same without waiting."""

from uuid import UUID, uuid4

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_required
from pydantic import TypeAdapter

from app.scheduling.days import day_start
from app.scheduling.queue import ASK_AGAIN_AFTER, Queue
from app.services.study import daily_queue, reviews
from app.services.study.progress import Progress
from app.web.core.context import course, db, now, user
from app.web.core.forms import back

MAX_QUEUE = 200  # a longer queue is sent in parts
MORE = 10

bp = Blueprint("study", __name__, url_prefix="/study")
bp.add_app_template_global(uuid4, "new_review_id")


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
@login_required
def grade() -> ResponseReturnValue:
    reviews.record(db(), course(), user(), reviews.Grade.model_validate(request.form.to_dict()), now())
    return back(".page")


@bp.post("/undo")
@login_required
def undo() -> ResponseReturnValue:
    card_id = reviews.undo(db(), user(), TypeAdapter(UUID).validate_python(request.form["id"]), now())
    return back(".page", first=card_id, chapter=request.args.getlist("chapter"), more=request.args.get("more"))


def _render(template: str) -> str:
    chapters = [chapter for chapter in request.args.getlist("chapter") if chapter in course().chapters]
    practised = [card for card in dict.fromkeys(request.args.getlist("practise")) if card in course().cards]
    more = max(request.args.get("more", 0, type=int), 0)
    day = daily_queue.day_of(db(), course(), user(), now(), chapters)
    queue = Queue(practised) if practised else day.queue(more)
    sent = sorted(queue.cards, key=lambda card: card != request.args.get("first"))[:MAX_QUEUE]
    further = day.taken_beyond_share() + MORE
    return render_template(
        template,
        day=day,
        progress=Progress(day),
        queue=queue,
        questions=[day.question(course().cards[card]) for card in sent],
        practised=practised,
        ask_again_after=ASK_AGAIN_AFTER,
        day_start=day_start(day.today, user().time_zone),
        chapters=chapters,
        scope={"chapter": chapters, "more": more or None},
        further=further,
        further_count=0 if sent else len(day.queue(further).cards),
    )
