"""A know-or-don't pass over the gists. Its marks stay in the browser, and move no schedule."""

from flask import Blueprint, g, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_required

from app.problems import Refusal
from app.services.content.scope import TickedScope
from app.services.study import daily_queue, revision
from app.services.study.rounds import MOST_CARDS
from app.web.core.admission import KEPT_PAGES, in_lane
from app.web.core.context import course, db, now, user
from app.web.core.forms import read_query

bp = Blueprint("quick_pass", __name__, url_prefix="/exam/pass")
bp.add_app_template_global(revision.exam_is_near)


@bp.get("")
@login_required
def page() -> ResponseReturnValue:
    return _render()


@bp.get("/kept")
@in_lane(KEPT_PAGES)
@login_required
def kept() -> ResponseReturnValue:
    """What the service worker shows in the place of `page`. It is fetched unseen, so it leaves messages for later."""
    addresses = dict.fromkeys(("this_page", "page_to_return_to"), lambda: url_for(".page"))
    return _render(get_flashed_messages=list, **addresses)


def _render(**context: object) -> ResponseReturnValue:
    day = daily_queue.day_of(db(), course(), user(), now())
    try:
        scope = revision.scope_of(day, read_query(TickedScope))
    except Refusal as refusal:
        g.problem, scope = refusal, revision.scope_of(day, TickedScope())
    asked = revision.weakest_first(day, scope)
    html = render_template(
        "study/exam/quick_pass.html", scope=scope, listed=day.listed, asked=asked, most=MOST_CARDS, **context
    )
    return html, 422 if "problem" in g else 200
