"""The download of everything that the server holds about a person."""

from flask import Blueprint, Response
from flask_login import login_required

from app.services.exports import personal_data
from app.web.core.context import db, user

bp = Blueprint("personal_data", __name__)


@bp.get("/export/my-data")
@login_required
def download() -> Response:
    headers = {"Content-Disposition": "attachment; filename=statcards-my-data.json"}
    return Response(personal_data.export(db(), user()), mimetype="application/json", headers=headers)
