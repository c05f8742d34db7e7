"""The instructor's pages: groups and their reports, reported mistakes, and faults in the course's files."""

import secrets
from io import BytesIO

from flask import Blueprint, Response, g, render_template, request, send_file
from flask.typing import ResponseReturnValue
from flask_login import login_required
from markupsafe import Markup

from app.charts import Axis, Bars, Chart, svg
from app.scheduling.days import study_day
from app.services.accounts import groups, users
from app.services.errors import NotFound
from app.services.teaching import mistakes
from app.services.teaching.class_report import ClassReport, class_report
from app.services.teaching.class_workbook import class_workbook
from app.services.teaching.course_status import course_status
from app.text import Text
from app.web.core.context import course, db, now, site, user
from app.web.core.forms import go_to, read_form, require_confirmation, submit, tell
from app.web.core.security import keyed_digest

bp = Blueprint("teaching", __name__, url_prefix="/teach")


@bp.before_request
@login_required
def instructors_only() -> None:
    groups.require_instructor(user())


@bp.route("", methods=["GET", "POST"])
def overview() -> ResponseReturnValue:
    def create() -> ResponseReturnValue:
        return go_to(".group", group_id=groups.create(db(), user(), read_form(groups.NewGroup)).id)

    def page() -> str:
        return render_template(
            "teaching/overview.html",
            groups=groups.taught_by(db(), user()),
            reports=mistakes.open_reports(db(), user()),
            status=course_status(db(), user()),
        )

    return submit(create, page)


@bp.route("/groups/<id:group_id>", methods=["GET", "POST"])
def group(group_id: int) -> ResponseReturnValue:
    def save() -> ResponseReturnValue:
        today = study_day(now(), user().time_zone)
        groups.configure(db(), course(), user(), group_id, read_form(groups.GroupSettings), today)
        tell(Text("The group is saved."))
        return go_to(".group", group_id=group_id)

    return submit(save, lambda: _group_page(group_id))


@bp.post("/groups/<id:group_id>/delete")
def delete(group_id: int) -> ResponseReturnValue:
    def erase() -> ResponseReturnValue:
        require_confirmation()
        tell(Text("The group “@name” is deleted.")(name=groups.remove(db(), user(), group_id).name))
        return go_to(".overview")

    return submit(erase, lambda: _group_page(group_id))


@bp.get("/groups/<id:group_id>/report.xlsx")
def workbook(group_id: int) -> Response:
    report = class_report(db(), course(), user(), group_id, now())
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    name = f"group-{group_id}-{report.today}.xlsx"
    return send_file(BytesIO(class_workbook(report, g.language)), kind, as_attachment=True, download_name=name)


@bp.post("/groups/<id:group_id>/<any(archive, reopen):change>")
def archive(group_id: int, change: str) -> Response:
    groups.set_archived(db(), user(), group_id, change == "archive")
    return go_to(".group", group_id=group_id)


@bp.post("/groups/<id:group_id>/new-link")
def renew_link(group_id: int) -> Response:
    groups.renew_invitation(db(), user(), group_id)
    tell(Text("The old link no longer works."))
    return go_to(".group", group_id=group_id)


@bp.post("/groups/<id:group_id>/students/<id:user_id>/remove")
def remove_student(group_id: int, user_id: int) -> Response:
    groups.remove_student(db(), user(), group_id, user_id)
    return go_to(".group", group_id=group_id, _anchor="students")


@bp.route("/groups/<id:group_id>/students/<id:user_id>/reset", methods=["GET", "POST"])
def reset_student(group_id: int, user_id: int) -> ResponseReturnValue:
    """The link has a page of its own, so that reloading shows it again and does not replace it."""
    if not site().settings.instructor_resets:
        raise NotFound

    def issue() -> ResponseReturnValue:
        seed = secrets.token_urlsafe(12)
        groups.issue_student_reset(db(), user(), group_id, user_id, _reset_secret(user_id, seed), now())
        return go_to(".reset_student", group_id=group_id, user_id=user_id, issued=seed)

    def page() -> str:
        student = groups.resettable_student(db(), user(), group_id, user_id)
        secret = _reset_secret(user_id, request.args.get("issued", ""))
        works = users.reset_works(db(), secret, now())
        return render_template("teaching/reset_link.html", student=student, secret=secret if works else None)

    return submit(issue, page)


@bp.post("/reports/<id:report_id>/resolve")
def resolve(report_id: int) -> Response:
    mistakes.resolve(db(), user(), report_id)
    return go_to(".overview", _anchor="reports")


def _group_page(group_id: int) -> str:
    report = class_report(db(), course(), user(), group_id, now())
    return render_template("teaching/group.html", report=report, activity=_activity_chart(report))


def _reset_secret(student_id: int, seed: str) -> str:
    """The seed may be logged or stored: only this server, for this instructor, turns it into the link."""
    return keyed_digest("reset", user().id, student_id, seed)[:40]


def _activity_chart(report: ClassReport) -> Markup:
    chart = Chart(
        Text("Students who studied, by day"),
        Axis(Text("Days, 0 being today"), whole=True),
        Axis(Text("Students", context="how many"), limits=(0, max(len(report.students), 1)), whole=True),
        Bars([(day - report.today).days for day in report.studying], list(report.studying.values())),
        height=200,
    )
    return Markup(svg.figure(chart, g.language))
