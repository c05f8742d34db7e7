"""Calculations saved with a student's own table, and the links that share them."""

from dataclasses import replace

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_required
from werkzeug.datastructures import MultiDict

from app.calculators.page import shown
from app.calculators.run import registry
from app.calculators.writeup.outline import Outline
from app.services.calculations import saved
from app.text import Text
from app.web.calculators import writeup
from app.web.calculators.pages import LARGEST_REQUEST, show
from app.web.calculators.shared import shared_view
from app.web.core.admission import CALCULATIONS, in_lane
from app.web.core.context import db, now, user
from app.web.core.forms import go_to, read_form, submit, tell
from app.web.core.security import accepts_up_to

NOT_KEPT = ("csrf_token", "title", "shape", "frame", "embedded")

bp = Blueprint("saved", __name__)


@bp.post("/calc/<name>/save")
@accepts_up_to(LARGEST_REQUEST)
@login_required
def save(name: str) -> ResponseReturnValue:
    fields = [
        (key, value)
        for key, value in request.form.items(multi=True)
        if key not in NOT_KEPT and not key.startswith(shown.PREFIX) and (key, value) != ("open", "share")
    ]

    def keep() -> ResponseReturnValue:
        return go_to("saved.item", token=saved.save(db(), user(), read_form(saved.Label), name, fields, now()))

    registry.find(name)  # refuses an unknown one
    return submit(keep, lambda: show(shared_view(name, request.form)))


@bp.post("/calc/my-report/save")
@accepts_up_to(LARGEST_REQUEST)
@login_required
def save_writeup() -> ResponseReturnValue:
    written = request.form.get(writeup.FIELD, "")
    Outline.read(written)  # refuses what could not be opened again
    token = saved.save(db(), user(), read_form(saved.Label), writeup.SAVED_AS, [(writeup.FIELD, written)], now())
    return go_to("saved.item", token=token)


@bp.get("/saved/<token>")
@in_lane(CALCULATIONS)
def item(token: str) -> ResponseReturnValue:
    found, fields = saved.load(db(), token)
    if found.calculator == writeup.SAVED_AS:
        page = writeup.show(found, dict(fields)[writeup.FIELD])
    else:
        page = show(replace(shared_view(found.calculator, MultiDict(fields)), saved=found))
    return page, {"X-Robots-Tag": "noindex"}


@bp.get("/saved")
@login_required
def listing() -> str:
    return render_template("calculators/saved.html", items=saved.of_user(db(), user()))


@bp.post("/saved/<token>/delete")
@login_required
def delete(token: str) -> ResponseReturnValue:
    saved.delete(db(), user(), token)
    tell(Text("The calculation is deleted, and its link no longer works."))
    return go_to("saved.listing")
