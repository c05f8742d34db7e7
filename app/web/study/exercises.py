"""Problems with fresh numbers. Anyone can solve them; a signed-in student's first answer is remembered."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.services.study import exercises
from app.services.study.exercises import Attempt
from app.web.core.context import card_or_404, course, db, now, user
from app.web.core.forms import go_to, read_form, read_query, show_outcome, submit
from app.web.core.repeated_forms import has_own_id

bp = Blueprint("exercises", __name__, url_prefix="/exercises")


@bp.get("")
def index() -> str:
    scores = exercises.scores_of(db(), user()) if current_user.is_authenticated else {}
    return render_template("study/exam/exercises.html", scores=scores)


@bp.get("/<card_id>")
def fresh(card_id: str) -> ResponseReturnValue:
    return go_to(".page", card_id=card_or_404(card_id).id, seed=exercises.fresh_seed())


@bp.route("/<card_id>/<id:seed>", methods=["GET", "POST"])
@has_own_id
def page(card_id: str, seed: int) -> ResponseReturnValue:
    task = exercises.task_of(course(), card_or_404(card_id), seed)

    def show() -> str:
        attempt = read_query(Attempt)
        answered, first = bool(attempt.answer or attempt.give_up), None
        if answered and current_user.is_authenticated:
            # An address can be typed by hand, so it shows the key only once the attempt is spent.
            first = exercises.recorded(db(), user(), task)
            answered = first is not None
        verdict = attempt.marks(task) if answered else None
        following = exercises.card_after(course(), task.card)
        return render_template("study/exam/exercise.html", task=task, verdict=verdict, first=first, following=following)

    def check() -> ResponseReturnValue:
        marks = read_form(Attempt).marks(task)
        if current_user.is_authenticated:
            exercises.record(db(), user(), task, marks, now())
        return show_outcome()

    return submit(check, show)
