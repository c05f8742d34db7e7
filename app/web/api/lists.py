"""Suggested cards for a pasted list. It needs no account and stores nothing."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from app.course.lists.matching import matcher_of
from app.course.lists.reading import read_list
from app.web.core.admission import CALCULATIONS, in_lane
from app.web.core.context import course
from app.web.core.security import accepts_up_to, csrf

bp = Blueprint("lists_api", __name__, url_prefix="/api/v1/lists")
csrf.exempt(bp)


class Pasted(BaseModel):
    text: str


@bp.post("/match")
@in_lane(CALCULATIONS)
@accepts_up_to(2_000_000)  # JSON may spell each Russian letter in six bytes
def match() -> ResponseReturnValue:
    read, matcher = read_list(Pasted.model_validate_json(request.get_data()).text), matcher_of(course())
    questions = [
        {"number": each.number, "text": each.text, "section": each.section, "cards": matcher.suggest(each.text).cards}
        for each in read.questions
    ]
    return {"questions": questions, "left_out": read.left_out}
