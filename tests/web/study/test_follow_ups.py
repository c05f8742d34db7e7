"""Points and the checks that they lead to, with no scripts."""

import re
from html import unescape
from uuid import uuid4

import pytest
from sqlalchemy import select

from app.db.reviews import CheckAnswer
from app.scheduling.suggestion import suggested_grade
from tests.checked_card import CARD, add_card

OTHERS = ["moon-phases", "seasons", "kepler"]
FORMULA, NOISE = 0, 1  # the points


@pytest.fixture
def keys(app, content, resync, spot):
    add_card(content)
    resync()
    return [point.key for point in app.extensions["site"].library.course().cards["fit"].points("en")]


@pytest.fixture
def logged(db):
    def rows(*columns):
        with db.read() as session:
            return session.execute(select(*columns).order_by(CheckAnswer.at)).all()

    return rows


def stage(client, query=""):
    return client.get(f"/study{query}").text.partition('id="stage"')[2].partition("<template")[0]


def shown(client, query=""):
    """The check's name, or else the card's id."""
    html = stage(client, query)
    found = re.search(r'data-name="([\w-]+)"', html) or re.search(r'data-card="([\w-]+)"', html)
    return found and found[1]


def hidden_fields(html):
    return {name: unescape(value) for name, value in re.findall(r'type="hidden" name="(\w+)"(?: value="(.*?)")?', html)}


def choose(client, words):
    html = stage(client)
    answer = next(value for value, text in re.findall(r'value="(\d)">(.*?)</button>', html, re.DOTALL) if words in text)
    return client.post("/study/check", data=hidden_fields(html) | {"answer": answer}, follow_redirects=True).text


def undo(client):
    form = re.search(r'id="undo".*?</form>', client.get("/study").text, re.DOTALL)[0]
    client.post("/study/undo", data=hidden_fields(form))


def test_the_suggested_grade_follows_the_share_of_points_missed():
    assert [suggested_grade(missed, 4) for missed in range(5)] == [3, 2, 1, 1, 1]
    assert [suggested_grade(missed, 1, hinted=True) for missed in range(2)] == [2, 1]


def test_a_missed_point_comes_back_as_its_check_three_answers_later(keys, student, logged):
    student.submit("/study", id=uuid4(), card="fit", rating=2, missed_points=keys[NOISE])
    student.grade("moon-phases", 1)
    for card in OTHERS[1:]:
        assert shown(student) == card
        student.grade(card)
    assert shown(student) == "noise" and shown(student, "?chapter=sky") == "moon-phases"

    outcome = choose(student, "does not fall")
    assert "Correct." in outcome and "counts as Again" not in outcome
    assert shown(student) == "moon-phases"
    assert logged(CheckAnswer.reason, CheckAnswer.correct) == [("point", True)]


def test_a_failed_spot_check_brings_the_card_back_past_the_plans_last_answer(keys, student, spot):
    spot(fit="noise")
    student.submit("/exam/plan", exam_date="2030-03-20", minutes=2)
    for card in [*OTHERS, "fit"]:
        student.grade(card, 4)

    assert "It is in today" in choose(student, "Nothing changes")
    assert shown(student) == "fit" and "missed in a check" in stage(student)
    undo(student)
    assert shown(student) == "noise"
    choose(student, "Nothing changes")
    student.grade("fit")
    assert shown(student) is None


def test_only_the_days_first_answer_is_spot_checked_and_only_if_it_is_a_pass(keys, student, spot, clock):
    spot(fit="noise")
    for card in OTHERS:
        student.grade(card, 4)
    student.grade("fit", 1)
    assert shown(student) == "fit"
    student.grade("fit", 4)
    assert shown(student) is None

    clock.advance(days=1)
    student.grade("fit", 4)
    assert shown(student) == "noise"
    clock.advance(days=1)
    assert shown(student) != "noise"


def test_a_check_left_overnight_is_asked_unless_its_card_is_due_or_suspended(keys, student, clock):
    student.grade("fit", 3, missed_points=[keys[NOISE], "reworded"])
    clock.advance(days=1)
    assert shown(student) == "noise"
    student.api("PATCH", "marks/fit", {"suspended": True})
    assert shown(student) == "moon-phases"

    student.api("PATCH", "marks/fit", {"suspended": False})
    clock.advance(days=1)
    assert shown(student) == "fit"


def test_an_unreadable_formula_is_kept_and_spends_nothing(keys, student, logged):
    student.grade("kepler")
    student.grade("fit", 1, missed_points=[keys[FORMULA]])
    form = hidden_fields(stage(student, "?chapter=orbits"))
    again = student.post("/study/check", data=form | {"answer": "1 - (RSS"}, follow_redirects=True).text
    assert 'value="1 - (RSS"' in again and logged(CheckAnswer.id) == []

    student.post("/study/check", data=hidden_fields(again) | {"answer": "", "give_up": ""})
    assert logged(CheckAnswer.name, CheckAnswer.correct, CheckAnswer.chance) == [("adjusted", False, 0)]


def test_the_server_marks_an_answer_itself_unless_the_check_has_changed(keys, student, app, content, resync, logged):
    check = app.extensions["site"].library.course().cards["fit"].checks["noise"]
    key = int(re.search(r'data-key="(\d)"', student.get("/checks/fit/noise?seed=5").text)[1])

    def send(**changes):
        sent = {"card": "fit", "name": "noise", "seed": 5, "answer": (key + 1) % 3, "version": check.version}
        return student.api("POST", "check-answers", sent | {"id": str(uuid4()), "right": True} | changes)

    assert [send().json["right"], send(answer=key, right=False).json["right"]] == [False, True]
    assert logged(CheckAnswer.option, CheckAnswer.chance)[1] == (check.option_keys[1], pytest.approx(1 / 3))
    for unfit in ({"answer": 3}, {"answer": None}, {"card": "none"}, {"name": "none", "right": None}):
        assert send(**unfit).status_code == 422

    add_card(content, CARD.replace("Nothing changes.", "All stays."))
    resync()
    assert send().json["right"] is True and send(name="removed").json["right"] is True


def test_a_pass_is_sampled_once_though_two_devices_ask_its_check(keys, student, logged):
    review = student.grade("fit").json["id"]
    for _ in range(2):
        sent = {"id": str(uuid4()), "card": "fit", "name": "noise", "answer": 0, "reason": "spot", "review": review}
        student.api("POST", "check-answers", sent)

    assert logged(CheckAnswer.reason) == [("spot",), ("point",)]
