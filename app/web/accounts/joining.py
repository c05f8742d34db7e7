"""A student's side of a group: joining by its link, and leaving."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.services.accounts import groups
from app.text import Text
from app.web.core.context import db, now, user
from app.web.core.forms import go_to, read_form, submit, tell
from app.web.core.security import public

bp = Blueprint("joining", __name__)


@bp.route("/join/<invitation>", methods=["GET", "POST"])
@public
def join(invitation: str) -> ResponseReturnValue:
    group, instructor = groups.invited_to(db(), invitation)

    @login_required
    def enrol() -> ResponseReturnValue:
        groups.join(db(), user(), invitation, read_form(groups.Enrolment), now())
        tell(Text("You have joined “@name”.")(name=group.name))
        return go_to("study.page")

    return submit(enrol, lambda: render_template("accounts/join.html", group=group, instructor=instructor))


@bp.post("/groups/<id:group_id>/leave")
@login_required
def leave(group_id: int) -> ResponseReturnValue:
    groups.leave(db(), user(), group_id)
    return go_to("settings.page")
