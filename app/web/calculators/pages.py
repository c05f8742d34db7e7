"""The gallery, a calculator's page, and the updates that keep it live."""

from io import BytesIO
from itertools import groupby, islice

from flask import Blueprint, Response, g, render_template, request, send_file
from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from app.calculators.output.downloads import MEDIA_TYPES, Downloads
from app.calculators.run import registry
from app.calculators.run.parsing import parse_read_options
from app.calculators.run.request import UploadedFile
from app.calculators.writeup.document import of_calculation
from app.course.course import Chapter
from app.services.content.lessons import lesson_bench
from app.services.errors import TableIsGone
from app.tables.limits import MOST_BYTES
from app.tables.origin import PREFIX as ORIGIN_LINE
from app.tables.reader import read_for_grid
from app.web.calculators.fields import raw_fields, view_of
from app.web.calculators.held import asks_to_hold, held_table, hold_if_asked
from app.web.calculators.shared import shared_view
from app.web.calculators.table_panel import TablePanel
from app.web.calculators.view import View, writer
from app.web.core.admission import CALCULATIONS, in_lane
from app.web.core.context import course
from app.web.core.security import accepts_up_to, csrf

LARGEST_REQUEST = 2 * MOST_BYTES

bp = Blueprint("calculators", __name__)
csrf.exempt(bp)  # calculating changes nothing
bp.add_app_template_global(writer)


@bp.get("/calc")
def gallery() -> str:
    """Within a topic, in the order in which the course comes to them."""
    met = list(dict.fromkeys([*(card.calculator for card in course().cards.values()), *registry.names()]))
    shelves = [
        (topic, sorted(kinds, key=lambda kind: met.index(kind.name)))
        for topic, kinds in groupby(registry.everything(), lambda kind: kind.topic)
    ]
    return render_template("calculators/gallery.html", shelves=shelves)


@bp.route("/calc/<name>", methods=["GET", "POST"])
@accepts_up_to(LARGEST_REQUEST)
@in_lane(CALCULATIONS)
def page(name: str) -> str:
    fields = request.form if request.method == "POST" else request.args
    return show(shared_view(name, fields, request.files.get("file")))


def show(view: View) -> str:
    return render_template("calculators/page.html", view=view)


@bp.post("/calc/<name>/update")
@accepts_up_to(LARGEST_REQUEST)
@in_lane(CALCULATIONS)
def update(name: str) -> str:
    fields, file, held = request.form, request.files.get("file"), held_table()
    if isinstance(held, UploadedFile):  # the API's, while a page needs the text
        raise TableIsGone(field="data")
    view = shared_view(name, fields, file, fields.get("frame", ""), held)
    is_large = view.table.is_large and not view.refusal
    if is_large:
        hold_if_asked(view.bench.request.data)
    # Sending a large text back would take longer than reading and fitting it.
    is_text_file = file and not view.table.text.startswith(ORIGIN_LINE)
    decoded_as = view.upload.browser_encoding if is_text_file and is_large and asks_to_hold() and view.upload else None
    return render_template(
        "calculators/update.html",
        view=view,
        reshaped=view.bench.shape != fields.get("shape"),
        lacks_table=file or not (held or "table" in fields),
        decoded_as=decoded_as,
    )


@bp.post("/calc/<name>/report")
@accepts_up_to(LARGEST_REQUEST)
@in_lane(CALCULATIONS)
def report(name: str) -> str:
    fields = MultiDict(request.form)
    if "whole" in request.args and name in registry.names():
        fields.setlist("open", registry.find(name).sections)
    return render_template("calculators/report.html", view=shared_view(name, fields))


@bp.post("/calc/<name>/download/<file>")
@accepts_up_to(LARGEST_REQUEST)
@in_lane(CALCULATIONS)
def download(name: str, file: str) -> Response:
    view = view_of(name, request.form)
    if view.bench.problem:
        raise view.bench.problem
    bench = view.bench
    if file == "results.docx":
        content = of_calculation(bench.calculation, bench.source, bench.shown, g.language)
    else:
        moved = {(move.row, move.name): move.before for move in bench.moves}
        content = Downloads(bench.source.table, bench.shown, view.write, moved).file(file)
    return send_file(BytesIO(content), MEDIA_TYPES[file.rpartition(".")[2]], as_attachment=True, download_name=file)


@bp.post("/calc/table/cells")
@in_lane(CALCULATIONS)
def cells() -> dict[str, object]:
    """A table's cells as written, for the editable grid; None if they would not fit in it."""
    most_rows, most_columns = TablePanel.grid_size
    options = parse_read_options(raw_fields(request.form)).value
    preamble, rows = read_for_grid(request.form.get("table", ""), options)
    first = list(islice(rows, most_rows + 1))
    fits = len(first) <= most_rows and all(len(row) <= most_columns for row in first)
    return {"rows": first if fits else None, "preamble": preamble}


@bp.app_template_global()
def embed_calculator(chapter: Chapter, preset_name: str) -> Markup:
    if not (bench := lesson_bench(course(), chapter, preset_name, g.language)):
        return Markup()
    origin = {"lesson": chapter.id, "preset": preset_name}
    return Markup(render_template("calculators/form.html", view=View(bench, origin, embedded=True)))
