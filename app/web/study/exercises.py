"""Problems with fresh numbers. Anyone can solve them; a signed-in student's first answer is remembered."""

from collections.abc import Mapping

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.services.study import exercises
from app.services.study.exercises import Verdict
from app.web.core.context import card_or_404, course, db, now, user
from app.web.core.forms import go_to, show_outcome, submit

bp = Blueprint("exercises", __name__, url_prefix="/exercises")


@bp.get("")
def index() -> str:
    scores = exercises.scores_of(db(), user()) if current_user.is_authenticated else {}
    return render_template("study/exam/exercises.html", scores=scores)


@bp.get("/<card_id>")
def fresh(card_id: str) -> ResponseReturnValue:
    return go_to(".page", card_id=card_or_404(card_id).id, seed=exercises.fresh_seed())


@bp.route("/<card_id>/<id:seed>", methods=["GET", "POST"])
def page(card_id: str, seed: int) -> ResponseReturnValue:
    task = exercises.task_of(course(), card_or_404(card_id), seed)
    others = [card for card in course().cards.values() if card.exercise]
    following = others[(others.index(task.card) + 1) % len(others)]

    def judge(given: Mapping[str, str]) -> Verdict:
        return Verdict(False) if "give_up" in given else exercises.mark(task, given.get("answer", ""))

    def show() -> str:
        verdict = judge(request.args) if request.args.keys() & {"answer", "give_up"} else None
        return render_template("study/exam/exercise.html", task=task, verdict=verdict, following=following)

    def check() -> ResponseReturnValue:
        verdict = judge(request.form)
        if current_user.is_authenticated:
            exercises.record(db(), user(), task, verdict, now())
        return show_outcome()

    return submit(check, show)
