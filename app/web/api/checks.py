"""The cards' checks as JSON. Marking here needs no account and records nothing."""

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, StrictInt

from app.practice.checks import Posed, pose
from app.practice.checks.formula import Formula
from app.problems import Problem
from app.web.core.admission import CALCULATIONS, in_lane
from app.web.core.context import course
from app.web.core.security import csrf
from app.web.study.checks import SEEDS, posed_or_404

bp = Blueprint("checks_api", __name__, url_prefix="/api/v1/checks")
csrf.exempt(bp)


class Answered(BaseModel):
    answer: StrictInt | str | list[StrictInt]
    seed: int = Field(0, ge=0, lt=SEEDS)


@bp.get("")
@in_lane(CALCULATIONS)
def checks() -> ResponseReturnValue:
    cards = course().cards.values()
    listed = (_described(pose(course(), card, name, 0, g.language)) for card in cards for name in card.checks)
    return {"checks": list(filter(None, listed))}


@bp.post("/<card_id>/<name>")
def mark(card_id: str, name: str) -> ResponseReturnValue:
    answered = Answered.model_validate_json(request.get_data())
    marked = posed_or_404(card_id, name, answered.seed).mark(answered.answer)
    return {"right": marked.right, "explanation": marked.explanation}


def _described(posed: Posed) -> dict[str, object] | None:
    """None for a check that cannot be posed, which `statcards check` names."""
    try:
        return {
            "card": posed.card.id,
            "name": posed.check.name,
            "kind": posed.check.kind,
            "point": posed.check.point,
            "prompt": posed.prompt,
            "options": [option.text for option in posed.options],
            "symbols": [symbol.name for symbol in posed.key.symbols] if isinstance(posed, Formula) else [],
            "url": url_for("checks.page", card_id=posed.card.id, name=posed.check.name, seed=0),
        }
    except Problem:
        return None
