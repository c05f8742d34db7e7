"""The course's cards as JSON."""

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from app.web.core.context import course
from app.web.core.templating import card_url, try_url

bp = Blueprint("cards_api", __name__)


@bp.get("/api/v1/cards")
def cards() -> ResponseReturnValue:
    listed = [
        {
            "id": card.id,
            "number": card.number,
            "chapter": card.chapter,
            "question": card.text(g.language).title,
            "gist": card.block("gist", g.language),
            "points": [point.text for point in card.points(g.language)],
            "answer": card.text(g.language).body,
            "url": card_url(card.id),
            "calculator": card.calculator,
            "try_url": try_url(card),
        }
        for card in course().cards.values()
    ]
    return {"cards": listed}
