"""Signing up, in and out."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.services.accounts import groups, users
from app.text import Text
from app.web.core.context import address, db, now, site
from app.web.core.errors import failure
from app.web.core.forms import back, go_to, page_to_return_to, submit
from app.web.core.security import public, sign_in, sign_out

NO_SIGN_UP = {
    "link": Text("Accounts here are made through a group's link. Ask your instructor for it."),
    "closed": Text("Sign-up is closed. Ask the site's administrator for an account."),
}

bp = Blueprint("accounts", __name__)


@bp.route("/signup", methods=["GET", "POST"])
@public
def signup() -> ResponseReturnValue:
    mode, invitation = site().settings.signup, request.args.get("invitation")
    if mode == "closed" or (mode == "link" and not invitation):
        return failure(NO_SIGN_UP[mode], 403)
    group = groups.invited_to(db(), invitation)[0] if invitation else None

    def onward() -> ResponseReturnValue:
        return go_to("joining.join", invitation=invitation) if group else back("study.page")

    def create() -> ResponseReturnValue:
        form = request.form
        sign_in(users.create(db(), form["username"], form["password"], now(), form.get("time_zone", "")))
        return onward()

    if current_user.is_authenticated and request.method == "GET":
        return onward()
    return submit(create, lambda: render_template("accounts/signup.html", group=group))


@bp.route("/login", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    def enter() -> ResponseReturnValue:
        sign_in(users.authenticate(db(), request.form["username"], request.form["password"], address(), now()))
        return back("teaching.overview" if current_user.is_instructor else "study.page")

    return submit(enter, lambda: render_template("accounts/login.html"))


@bp.post("/logout")
@public
def logout() -> ResponseReturnValue:
    sign_out()
    return go_to("reading.home")


@bp.app_template_global()
def after_signing_in() -> str | None:
    """Where the header's link leads in the end: back here, or on to where this page would have led."""
    if request.blueprint == bp.name:
        invitation = request.args.get("invitation")
        return url_for("joining.join", invitation=invitation) if invitation else request.args.get("next")
    return None if request.endpoint in ("reading.home", "password_reset.page") else page_to_return_to()
