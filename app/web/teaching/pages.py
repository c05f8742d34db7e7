"""The instructor's pages: groups and their reports, reported mistakes, and faults in the course's files."""

from io import BytesIO

from flask import Blueprint, Response, g, render_template, send_file
from flask.typing import ResponseReturnValue
from flask_login import login_required
from markupsafe import Markup

from app.charts import Axis, Bars, Chart, svg
from app.practice.wording import without_slots
from app.scheduling.days import study_day
from app.services.accounts import groups
from app.services.content.scope import Scope
from app.services.study.term import dates_of
from app.services.teaching import chapter_dates, mistakes
from app.services.teaching.class_report import ClassReport, all_groups, class_misses, class_report
from app.services.teaching.class_workbook import class_workbook
from app.services.teaching.course_status import course_status
from app.text import Text
from app.web.core.admission import BULK, in_lane
from app.web.core.context import course, db, now, user
from app.web.core.forms import go_to, read_form, submit, tell

bp = Blueprint("teaching", __name__, url_prefix="/teach")
bp.add_app_template_filter(without_slots)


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


@bp.get("/groups/<id:group_id>/reteach")
def reteach(group_id: int) -> str:
    taught, misses = class_misses(db(), course(), user(), group_id)
    return render_template("teaching/reteach.html", group=taught, misses=misses, scope=Scope.of(taught))


@bp.get("/groups")
@in_lane(BULK)
def together() -> str:
    reports, misses = all_groups(db(), course(), user(), now())
    return render_template("teaching/all_groups.html", reports=reports, misses=misses)


@bp.get("/groups/<id:group_id>/report.xlsx")
def workbook(group_id: int) -> Response:
    report = class_report(db(), course(), user(), group_id, now())
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    name = f"group-{group_id}-{report.today}.xlsx"
    return send_file(BytesIO(class_workbook(report, g.language)), kind, as_attachment=True, download_name=name)


@bp.post("/reports/<id:report_id>/resolve")
def resolve(report_id: int) -> Response:
    mistakes.resolve(db(), user(), report_id)
    return go_to(".overview", _anchor="reports")


def _group_page(group_id: int) -> str:
    report = class_report(db(), course(), user(), group_id, now())
    dates, too_late = dates_of(report.group), chapter_dates.too_late(course(), report.group, report.today)
    activity, version = _activity_chart(report), groups.version_of_settings(report.group)
    return render_template(
        "teaching/group.html", report=report, activity=activity, dates=dates, too_late=too_late, version=version
    )


def _activity_chart(report: ClassReport) -> Markup:
    chart = Chart(
        Text("Students who studied, by day"),
        Axis(Text("Days, 0 being today"), whole=True),
        Axis(Text("Students", context="how many"), limits=(0, max(len(report.students), 1)), whole=True),
        Bars([(day - report.today).days for day in report.studying], list(report.studying.values())),
        height=200,
    )
    return Markup(svg.figure(chart, g.language))
