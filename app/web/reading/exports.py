"""Taking the course away, on paper or in Anki."""

from functools import lru_cache
from io import BytesIO

from flask import Blueprint, g, render_template, request, send_file
from flask.typing import ResponseReturnValue

from app.course.course import Course
from app.db.database import Database
from app.locale import Language
from app.problems import Refusal
from app.services.content.scope import Scope, TickedScope
from app.text import Text
from app.web.core.admission import BULK, in_lane
from app.web.core.context import course, db, now
from app.web.core.forms import read_query

bp = Blueprint("exports", __name__)


@bp.get("/print")
def paper() -> ResponseReturnValue:
    ticked, answers = read_query(TickedScope), request.args.get("answers")
    try:
        scope = ticked.scope(course())
    except Refusal as refusal:
        g.problem, scope = refusal, Scope(numbered_only=ticked.numbered_only)
    chosen = scope.cards(course()) if answers and "problem" not in g else []
    offered = _layouts()
    layout = answers if answers in offered else "short"
    if layout == "sheet":
        chosen = [card for card in chosen if card.sheet_lines(g.language) or card.block("gist", g.language)]
    page = render_template("reading/print.html", scope=scope, chosen=chosen, answers=layout, offered=offered)
    return page, 422 if "problem" in g else 200


def _layouts() -> dict[str, Text]:
    """Only those that the course has the blocks for."""
    cards = course().cards.values()
    layouts = {
        "sheet": Text("A formula sheet"),
        "none": Text("Questions only"),
        "points": Text("With the gist and key points"),
        "short": Text("With short answers"),
        "full": Text("With derivations and examples too"),
    }
    if not course().has_sheet:
        del layouts["sheet"]
    if not any(card.has_key_points(g.language) for card in cards):
        del layouts["points"]
    return layouts


@bp.get("/export/anki")
@in_lane(BULK)
def anki() -> ResponseReturnValue:
    deck = _deck(db(), course(), g.language, request.url_root.rstrip("/"))
    name = "statcards.apkg" if g.language == course().languages[0] else f"statcards-{g.language}.apkg"
    return send_file(BytesIO(deck), "application/apkg", as_attachment=True, download_name=name)


@lru_cache(2)
def _deck(database: Database, version: Course, language: Language, site: str) -> bytes:
    from app.services.exports.anki_deck import anki_deck  # rarely needed, so a worker starts without it

    return anki_deck(database, version, language, site, now())
