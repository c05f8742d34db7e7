"""For monitoring."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from app.web.core.context import course, site
from app.web.core.security import public

bp = Blueprint("health", __name__)


@bp.get("/healthz")
@public
def healthz() -> ResponseReturnValue:
    """Reads from the database, so it answers 503 when that is unreachable."""
    site().library.refresh()
    return {"status": "ok", "cards": len(course().cards), "revision": site().library.revision}
