"""Who is signed in."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from flask_login import login_required
from flask_wtf.csrf import generate_csrf

from app.web.core.context import user

bp = Blueprint("session_api", __name__)


@bp.get("/api/v1/session")
@login_required
def whoami() -> ResponseReturnValue:
    """Lets a page that has been open across a new sign-in send its waiting grades, to the right account only."""
    return {"user": user().id, "csrf_token": generate_csrf()}
