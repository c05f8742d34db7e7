"""The calculators as JSON."""

import re
from codecs import BOM_UTF8
from typing import Any

from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from app.calculators.output import reference
from app.calculators.run.calculation import Calculation
from app.problems import OverLimit, Refusal
from app.services.calculations.slots import slot
from app.text import Text
from app.web.calculators.fields import inputs_of
from app.web.calculators.pages import LARGEST_REQUEST
from app.web.core.context import course
from app.web.core.security import accepts_up_to, csrf

MOST_STRUCTURE, MOST_STRINGS = 1_000_000, 10_000
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')
_JSON_OBJECT = TypeAdapter(dict[str, Any])

bp = Blueprint("calculators_api", __name__, url_prefix="/api/v1")
csrf.exempt(bp)  # calculating changes nothing


@bp.get("/openapi.json")
def openapi() -> dict[str, Any]:
    return reference.openapi(request.script_root)


@bp.post("/calculators/<name>")
@accepts_up_to(LARGEST_REQUEST)
def calculate(name: str) -> ResponseReturnValue:
    request.get_data(parse_form_data=True)  # before taking a slot, which a slow upload must not hold
    with slot():
        answer = Calculation(name, _inputs(), course().data_dir).report().as_json(g.language)
        # Several times quicker than the standard encoder on long lists of floats.
        return Response(to_json(answer), mimetype="application/json")


def _inputs() -> dict[str, Any]:
    if request.mimetype == "multipart/form-data":
        fields = inputs_of(request.form)
        return fields | ({"data": request.files["data"].read()} if "data" in request.files else {})
    body = request.get_data()
    # Only the table's text may be large: a megabyte of brackets would unpack into a hundred.
    if len(body) > MOST_STRUCTURE and (size := len(_STRING.sub(b"", body, count=MOST_STRINGS))) > MOST_STRUCTURE:
        what = Text("Bytes of JSON outside its strings")
        raise OverLimit(what=what, found=size, limit=MOST_STRUCTURE)
    try:
        return _JSON_OBJECT.validate_json(body.removeprefix(BOM_UTF8) or b"{}")
    except ValidationError:
        message = Text("Send the inputs as a JSON object in UTF-8, or as multipart form data.")
        raise Refusal(message) from None
