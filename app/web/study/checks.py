"""A check on a page of its own, or as a piece of another. Anyone can try one here, and nothing is recorded."""

from dataclasses import dataclass

from flask import Blueprint, g, get_template_attribute, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from app.practice.checks import Marked, Posed, pose
from app.practice.checks.formula import GIVE_UP, Formula
from app.practice.typed_answer import NotAnAnswer
from app.services.errors import NotFound
from app.services.form_fields import Form
from app.services.study.exercises import SEEDS, fresh_seed
from app.web.core.admission import CHECKS, in_lane
from app.web.core.context import card_or_404, course
from app.web.core.forms import go_to, read_query

bp = Blueprint("checks", __name__, url_prefix="/checks")


class Asked(Form):
    seed: int = Field(0, ge=0, lt=SEEDS)
    answer: list[str]


@dataclass(frozen=True, slots=True)
class Attempt:
    """What the widget shows of an answer: its verdict, or why it could not be judged."""

    answer: list[str]
    marked: Marked | None = None
    problem: NotAnAnswer | None = None

    @classmethod
    def at(cls, posed: Posed, answer: list[str]) -> "Attempt":
        try:
            return cls(answer, posed.mark(answer) if answer else None)
        except NotAnAnswer as problem:
            return cls(answer, problem=problem)


def posed_or_404(card_id: str, name: str, seed: int) -> Posed:
    card = card_or_404(card_id)
    if name not in card.checks:
        raise NotFound
    return pose(course(), card, name, seed, g.language)


@bp.get("/<card_id>/<name>")
@in_lane(CHECKS)
def page(card_id: str, name: str) -> ResponseReturnValue:
    asked = read_query(Asked)
    posed = posed_or_404(card_id, name, asked.seed)
    if "fragment" in request.args:
        return get_template_attribute("study/check.html", "check")(posed)
    if "seed" not in request.args:
        return go_to(".page", card_id=card_id, name=name, seed=fresh_seed())
    return render_template("study/check_page.html", posed=posed, attempt=Attempt.at(posed, _given(asked)))


@bp.get("/<card_id>/<name>/typed")
def typed(card_id: str, name: str) -> ResponseReturnValue:
    """A formula typeset as it is understood and, with `mark`, its verdict."""
    posed, answer = posed_or_404(card_id, name, 0), request.args.get("answer", "")
    if not isinstance(posed, Formula):
        raise NotFound
    try:
        if "mark" not in request.args:
            return {"html": get_template_attribute("study/check.html", "preview")(posed.meanings(answer))}
        marked = posed.mark(answer)
    except NotAnAnswer as problem:
        return {"problem": problem.message.say(g.language)}
    return {"right": marked.right, "html": get_template_attribute("study/check.html", "verdict")(posed, marked)}


def _given(asked: Asked) -> list[str]:
    return [GIVE_UP] if "give_up" in request.args else asked.answer
