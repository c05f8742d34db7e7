"""For monitoring."""

from flask import Blueprint, Flask, current_app
from flask.typing import ResponseReturnValue

from app.services.operations.health import HealthCheck
from app.settings import Settings
from app.web.core.admission import HEALTH, in_lane
from app.web.core.context import course, site
from app.web.core.security import public

bp = Blueprint("health", __name__)


@bp.get("/healthz")
@public
@in_lane(HEALTH)
def healthz() -> ResponseReturnValue:
    """Answers 503 whenever a grade would be refused."""
    if trouble := current_app.extensions["health"].trouble():
        return {"status": trouble}, 503
    site().library.refresh()
    return {"status": "ok", "cards": len(course().cards), "revision": site().library.revision}


def install(app: Flask, settings: Settings) -> None:
    app.extensions["health"] = HealthCheck(app.extensions["site"].db, settings, app.extensions["site"].clock)
