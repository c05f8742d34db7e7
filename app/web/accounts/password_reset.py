"""Setting a password by a one-time link. Its secret follows the `#`, so no proxy sees it and none can log it."""

import re

from flask import Blueprint, make_response, render_template, request
from flask.typing import ResponseReturnValue

from app.services.accounts import users
from app.text import Text
from app.web.core.context import db, now
from app.web.core.forms import go_to, submit, tell
from app.web.core.security import public, sign_in

bp = Blueprint("password_reset", __name__)


@bp.route("/reset", methods=["GET", "POST"])
@bp.route("/reset/<secret>", methods=["GET", "POST"])  # as release 0.1 wrote its links
@public
def page(secret: str = "") -> ResponseReturnValue:
    """Opening the link does not spend it: messengers open links to preview them."""
    account = users.awaiting_reset(db(), secret, now()) if secret else None

    def set_password() -> ResponseReturnValue:
        password, time_zone = request.form["password"], request.form.get("time_zone", "")
        sign_in(users.reset_password(db(), secret or _sent_secret(), password, time_zone, now()))
        tell(Text("The password is set."))
        return go_to("reading.home")

    reply = make_response(
        submit(set_password, lambda: render_template("accounts/reset.html", account=account, secret=secret))
    )
    reply.headers.update({"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"})
    return reply


@bp.post("/api/v1/reset-link")
@public
def account() -> ResponseReturnValue:
    """Lets the page say whose link it is, or that it is dead, before a password is typed."""
    return {"username": users.awaiting_reset(db(), _sent_secret(), now()).username}


def _sent_secret() -> str:
    """A browser without scripts sends the whole link, pasted."""
    return re.split(r"[#/]", request.form.get("link", "").strip())[-1]
