"""Taking things away: the course on paper or in Anki, and one's own data."""

from functools import lru_cache
from io import BytesIO

from flask import Blueprint, Response, g, render_template, request, send_file
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.course.course import Course
from app.locale import Language
from app.services.calculations.slots import slot
from app.services.content.scope import Scope
from app.services.exports import personal_data
from app.web.core.context import course, db, now, user

bp = Blueprint("exports", __name__)


@bp.get("/print")
def paper() -> str:
    scope = Scope.ticked(course(), request.args.getlist("chapter"), "numbered_only" in request.args)
    answers = request.args.get("answers")
    chosen = scope.cards(course()) if answers else []
    return render_template("reading/print.html", scope=scope, chosen=chosen, answers=answers or "short")


@bp.get("/export/anki")
def anki() -> ResponseReturnValue:
    deck = _deck(course(), g.language, request.url_root.rstrip("/"))
    return send_file(BytesIO(deck), "application/apkg", as_attachment=True, download_name="statcards.apkg")


@lru_cache(2)
def _deck(version: Course, language: Language, site: str) -> bytes:
    from app.services.exports.anki_deck import anki_deck  # rarely needed, so a worker starts without it

    with slot():
        return anki_deck(version, language, site, now())


@bp.get("/export/my-data")
@login_required
def my_data() -> Response:
    headers = {"Content-Disposition": "attachment; filename=statcards-my-data.json"}
    return Response(personal_data.export(db(), user()), mimetype="application/json", headers=headers)
