import re
from html import unescape

import pytest

from app.services.accounts import groups
from tests.fixtures import everything

PLAN = {"exam_date": "2030-03-10", "minutes": "15"}
GROUP = {"name": "Astronomy", "exam_date": ""}
SETTINGS = {"new_per_day": "10", "time_zone": "UTC"}


@pytest.mark.parametrize(
    ("address", "form", "field", "typed", "reason"),
    [
        ("/exam/plan", PLAN, "minutes", "1", "Give a whole number from 2 to 250."),
        ("/exam/plan", PLAN, "minutes", "7.5", "Give a whole number from 2 to 250."),
        ("/exam/plan", PLAN, "exam_date", "", "Give a date such as 2030-06-15."),
        ("/exam/plan", PLAN, "exam_date", "2030-03-03", "Choose a day from today to a year ahead."),
        ("/settings", SETTINGS, "new_per_day", "501", "Give a whole number from 0 to 500."),
        ("/teach", {}, "name", " \x07 ", "Fill in this field."),
        ("/teach/groups/1", GROUP, "name", "я" * 101, "At most 100 characters; this has 101."),
        ("/teach/groups/1", GROUP, "exam_date", "86400", "Give a date such as 2030-06-15."),
        ("/cards/kepler/report", {}, "text", "x" * 2001, "At most 2000 characters; this has 2001."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refused_form_keeps_what_was_typed_and_saves_nothing(instructor, db, address, form, field, typed, reason):
    groups.create(db, instructor.user, groups.NewGroup(name="Astronomy"))
    before = everything(db)

    reply = instructor.submit(f"{address}?lang=en", **form | {field: typed})

    assert reply.status_code == 422
    assert unescape(re.search(r'id="problem" role="alert">(.*?)<', reply.text)[1]) == reason
    at_fault = re.search(r'<\w+ [^>]*aria-invalid="true"[^>]*>[^<]*', reply.text)[0]
    assert f'name="{field}"' in at_fault
    assert f'value="{typed}"' in at_fault or at_fault.endswith(f">{typed}")
    assert everything(db) == before


def test_text_is_stored_without_control_characters_or_outer_spaces(instructor, db):
    instructor.submit("/teach", name=" Astro\0nomy\r\n")

    assert [group.name for group, _ in groups.taught_by(db, instructor.user)] == ["Astronomy"]


def test_the_api_refuses_in_the_readers_language(student):
    reply = student.api("PATCH", "marks/kepler?lang=ru", {"note": 5})

    assert reply.json == {"error": {"field": "note", "message": "Недопустимое значение note: нужен текст."}}
