"""“My report”. The browser keeps it, and sends it here to be worked out."""

import time
from io import BytesIO

from flask import Blueprint, Response, g, get_template_attribute, render_template, request, send_file
from werkzeug.datastructures import MultiDict

from app.calculators.output import word
from app.calculators.output.formula_text import as_plain_line
from app.calculators.run import datasets
from app.calculators.writeup import document, outline
from app.calculators.writeup.assembly import Assembly
from app.calculators.writeup.fitted_models import ESTIMATORS
from app.calculators.writeup.outline import Entry, Outline
from app.db.saved import SavedCalculation
from app.problems import Refusal
from app.text import Text
from app.web.calculators.fields import raw_fields
from app.web.calculators.pages import LARGEST_REQUEST
from app.web.calculators.view import writer
from app.web.core.admission import CALCULATIONS, in_lane
from app.web.core.context import course
from app.web.core.security import accepts_up_to, csrf

FIELD = "outline"
SAVED_AS = "my-report"  # among the saved calculations, in place of a calculator's name
MOST_SECONDS = 30

bp = Blueprint("writeup", __name__)
csrf.exempt(bp)  # calculating changes nothing
bp.record_once(lambda state: state.app.jinja_env.globals.update(pinnable=ESTIMATORS, writeup_limits=outline))


@bp.get("/calc/my-report")
def page() -> str:
    return show()


def show(saved: SavedCalculation | None = None, written: str = "") -> str:
    return render_template("calculators/writeup/page.html", saved=saved, written=written)


@bp.post("/calc/my-report/parts")
@accepts_up_to(LARGEST_REQUEST)
@in_lane(CALCULATIONS)
def parts() -> dict[str, dict[str, object]]:
    """Each entry's usual title and its results, by its id."""
    assembly, write = _worked_out(), writer()
    draw = get_template_attribute("calculators/writeup/part.html", "results")

    def shown(entry: Entry) -> dict[str, object]:
        part = assembly.part(entry)
        title = as_plain_line(write.prose(part.title))
        return {"title": title, "html": draw(part, write), "formulas": assembly.formulas(entry)}

    return {entry.id: shown(entry) for entry in assembly.outline.entries}


@bp.post("/calc/my-report/docx")
@accepts_up_to(LARGEST_REQUEST)
@in_lane(CALCULATIONS)
def docx() -> Response:
    assembly = _worked_out()
    content = document.of_parts(assembly.outline.title.strip(), assembly.titled_parts(), g.language)
    return send_file(BytesIO(content), word.MEDIA_TYPE, as_attachment=True, download_name="report.docx")


def _worked_out() -> Assembly:
    sent = Outline.read(request.form.get(FIELD, ""))
    data_sets = datasets.stored(course().data_files)
    assembly = Assembly(sent, lambda fields: raw_fields(MultiDict(fields)), data_sets, g.language)
    deadline = time.monotonic() + MOST_SECONDS
    for _ in assembly.calculate():
        if time.monotonic() > deadline:
            message = Text("The report takes over @seconds seconds to calculate. Remove some of its heaviest parts.")
            raise Refusal(message(seconds=MOST_SECONDS))
    return assembly
