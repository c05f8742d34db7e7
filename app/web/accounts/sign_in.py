"""Signing up, in and out, and setting a password by a one-time link."""

from flask import Blueprint, render_template, request, session
from flask.typing import ResponseReturnValue
from flask_login import current_user

from app.services.accounts import groups, users
from app.text import Text
from app.web.core.context import address, db, now, site
from app.web.core.errors import failure
from app.web.core.forms import back, go_to, submit, tell
from app.web.core.security import public, sign_in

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
    session.clear()
    return go_to("reading.home")


@bp.route("/reset/<secret>", methods=["GET", "POST"])
@public
def reset(secret: str) -> ResponseReturnValue:
    """Opening the link does not spend it: messengers open links to preview them."""
    account = users.awaiting_reset(db(), secret, now())

    def set_password() -> ResponseReturnValue:
        sign_in(users.reset_password(db(), secret, request.form["password"], now()))
        tell(Text("The password is set."))
        return go_to("reading.home")

    return submit(set_password, lambda: render_template("accounts/reset.html", account=account))
