"""Reporting a mistake on a card."""

from flask import Blueprint, g, render_template
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.services.teaching import mistakes
from app.text import Text
from app.web.core.context import card_or_404, db, now, user
from app.web.core.forms import back, read_form, submit, tell

bp = Blueprint("mistakes", __name__)


@bp.route("/cards/<card_id>/report", methods=["GET", "POST"])
@login_required
def report(card_id: str) -> ResponseReturnValue:
    card = card_or_404(card_id)

    def send() -> ResponseReturnValue:
        mistakes.report(db(), user(), card, g.language, read_form(mistakes.Mistake), now())
        tell(Text("Thank you. The instructor will see your report."))
        return back("reading.card", card_id=card_id)

    return submit(send, lambda: render_template("reading/report.html", card=card, limit=mistakes.MAX_LENGTH))
