from uuid import uuid4

import pytest

from app.services.study.card_marks import LONGEST_NOTE
from app.services.study.note_merging import merged


@pytest.mark.parametrize(
    ("stored", "was", "edited", "expected"),
    [
        ("tilt", "tilt", "tilt\n\n23°", "tilt\n\n23°"),
        ("tilt", "tilt", "", ""),
        ("laptop", "", "phone", "laptop\nphone"),
        ("tilt of the axis", "tilt", "tilt 23°", "tilt of the axis\ntilt 23°"),
        ("pho\nlaptop", "pho", "phone", "phone\nlaptop"),
        ("old\nlaptop", "old", "", "laptop"),
        ("", "old", "old\nphone", "phone"),
        ("H0\nreject\nlaptop", "H0\nreject", "H0\nreject\n\nH1\nreject", "H0\nreject\nlaptop\n\nH1\nreject"),
        ("yes\nlaptop\nyes", "yes", "", "yes\nlaptop\nyes"),
        ("laptop", "b", "b\nb", "laptop\nb\nb"),
        ("b\nlaptop", "b", "a\nb\nc", "a\nb\nlaptop\nc"),
    ],
)
def test_an_edit_keeps_what_was_written_elsewhere_and_is_safe_to_repeat(stored, was, edited, expected):
    assert merged(stored, was, edited) == merged(expected, was, edited) == expected


def test_an_old_page_adds_to_a_note_and_a_plain_request_replaces_it(student):
    def note_after(**change):
        return student.api("PATCH", "marks/kepler", change).json["note"]

    note_after(note="laptop", note_was="")
    student.submit("/cards/kepler/mark", note="phone\r\nagain", note_was="")

    assert note_after() == "laptop\nphone\nagain"
    assert note_after(note="script") == "script"


def test_two_full_notes_both_survive_and_can_be_shortened(student):
    for letter in "ab":
        note = student.api("PATCH", "marks/kepler", {"note": letter * LONGEST_NOTE, "note_was": ""}).json["note"]

    assert len(note) == 2 * LONGEST_NOTE + 1
    assert student.api("PATCH", "marks/kepler", {"note": note[:-1], "note_was": note}).json["note"] == note[:-1]


def test_an_edit_that_a_second_tab_sends_late_is_not_merged_again(student):
    edits = [{"id": str(uuid4()), "note_was": was, "note": note} for was, note in [("", "til"), ("til", "tilt")]]

    notes = [student.api("PATCH", "marks/kepler", edit).json["note"] for edit in edits * 2]

    assert notes == ["til", "tilt", "tilt", "tilt"]
