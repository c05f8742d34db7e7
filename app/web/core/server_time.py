"""Tells a page's scripts the server's time, so that they need not trust the device's clock."""

from datetime import datetime

from flask import Blueprint, Response, g

from app.web.core.context import now

bp = Blueprint("server_time", __name__)


@bp.app_template_filter()
def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


@bp.before_app_request
def note_start() -> None:
    g.started_at = now()


@bp.app_template_global()
def started_at() -> datetime:
    """From before the view read anything, so a page holds every change whose reply bears an earlier time."""
    return g.get("started_at") or now()


@bp.after_app_request
def stamp(response: Response) -> Response:
    if response.is_json:
        response.headers["Statcards-Time"] = str(milliseconds(now()))
    return response
