import json
import re

import pytest
from pydantic import ValidationError

from app.calculators.run.datasets import Description
from app.course.front_matter import CardFields, CourseFields
from app.practice.specification import Spec
from app.services.study.reviews import Grade
from app.validation import file_fault, request_refusal

GRADE = {"id": "00000000-0000-4000-8000-000000000001", "card": "kepler", "rating": 3}
EXERCISE = {"calculator": "describe", "draw": {"n": 1}, "answer": "mean", "solution": ["summary"]}


def error_of(validate, value, **options):
    with pytest.raises(ValidationError) as caught:
        validate(value, **options)
    return caught.value


@pytest.mark.parametrize(
    ("body", "field", "cause"),
    [
        ("{", None, "well-formed JSON"),
        ("[]", None, "names with their values"),
        ("{}", "id", "a value is needed"),
        (json.dumps(GRADE | {"id": "7"}), "id", "a UUID"),
        (json.dumps(GRADE | {"card": 7}), "card", "text is needed"),
        (json.dumps(GRADE | {"card": "@№ 7"}), "card", "“@№ 7” does not fit"),
        (json.dumps(GRADE | {"rating": 5}), "rating", "at most 4"),
        (json.dumps(GRADE | {"rating": "3"}), "rating", "a whole number"),
        (json.dumps(GRADE | {"at": "2030-03-04T12:00:00"}), "at", "with its zone"),
        (json.dumps(GRADE | {"at": "1899-03-04T12:00:00Z"}), "at", "more than 1900-01-01"),
        (json.dumps(GRADE | {"mode": "cram"}), "mode", "one of 'study', 'practice'"),
    ],
)
def test_a_request_is_refused_with_its_field_and_cause_in_either_language(body, field, cause):
    refusal = request_refusal(error_of(Grade.model_validate_json, body, strict=True))

    assert refusal.field == field
    assert cause in refusal.message.say("en")
    assert set(re.findall("[a-z]{2,}", refusal.message.say("ru"))) <= {field, "study", "practice"}


@pytest.mark.parametrize(
    ("model", "declared", "message"),
    [
        (CardFields, {"id": "a", "number": -1}, "`number`: it must be at least 0."),
        (CourseFields, {"languages": []}, "`languages`: too few items; the least is 1."),
        (CourseFields, {"title": ["a"]}, "`title`: text is needed."),
        (Spec, {"calculator": "describe"}, "`draw` is required"),
        (Spec, EXERCISE | {"draw": {"n": {"step": 0}}}, "`draw.n.step`: it must be more than 0."),
        (Spec, EXERCISE | {"draw": {"n": {"form": 1}}}, "`draw.n.form`: there is no such field."),
        (Spec, EXERCISE | {"where": "n > 1"}, "`where`: a list is needed."),
        (Description, {"titel": "a"}, "unknown field `titel`; known: title, story, source, columns, categories"),
        (Description, ["a"], "names with their values are needed."),
    ],
)
def test_a_fault_in_a_file_names_the_key_as_its_author_wrote_it(model, declared, message):
    assert file_fault(error_of(model.model_validate, declared), model, declared).say("en") == message
