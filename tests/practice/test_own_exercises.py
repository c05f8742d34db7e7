"""Exercises with no calculator, a written solution and several answers."""

import re
from uuid import uuid4

import pytest

from app.calculators.run import datasets
from app.paths import CONTENT
from app.practice.exercise import pose
from app.practice.specification import Spec
from app.services.content.calculation_checks import check_calculations
from app.services.content.checking import load_folder
from app.services.study import exercises
from tests.own_exercise import CARD, PATH, add_exercise

ADDRESS = "/exercises/shares/5?lang=en"


@pytest.fixture
def _added(content, resync):
    add_exercise(content)
    assert not resync().faults


def worked(page):
    crops = list(map(int, re.search(r"grew (\d+), (\d+), (\d+)", page).groups()))
    return sum(crops), f"{sum(crops) / 3:.2f}", f"{100 * max(crops) / sum(crops):.1f}"


def sent(client, address, **fields):
    return client.get(client.submit(address, **fields).location).text


@pytest.mark.usefixtures("_added")
def test_each_answer_is_marked_and_the_solution_has_the_numbers(student, db):
    total, mean, share = worked(student.get(ADDRESS).text)

    page = sent(student, ADDRESS, answer=[str(total), f"{share}%"])

    assert "1 of 2 right" in page and f"{total} is not right." in page and "That is the sum of" in page
    assert f"The sum is {total}." in page
    assert "2 of 2 right" in sent(student, ADDRESS, answer=[mean, share])
    assert exercises.scores_of(db, student.user) == {"shares": (0, 1)}


@pytest.mark.usefixtures("_added")
@pytest.mark.parametrize("second", ["", "a lot"])
def test_a_box_that_cannot_be_judged_is_named_and_spends_nothing(student, db, second):
    reply = student.submit(ADDRESS, answer=["12,5", second])

    assert reply.status_code == 422
    assert re.findall(r'id="(answer-\d)"[^>]*value="([^"]*)"( aria-invalid)?', reply.text) == [
        ("answer-1", "12,5", ""),
        ("answer-2", second, " aria-invalid"),
    ]
    assert exercises.scores_of(db, student.user) == {}


@pytest.mark.usefixtures("_added")
def test_giving_up_on_one_answer_still_marks_the_other(client):
    _, mean, _ = worked(client.get(ADDRESS).text)
    assert "1 of 2 right" in sent(client, ADDRESS, answer=[mean, ""], give_up="")


@pytest.mark.usefixtures("_added")
def test_a_ticket_gives_a_share_of_the_point_for_each_answer(student):
    address = f"/exam/ticket/{uuid4()}?card=kepler&exercise=shares&lang=en"
    _, _, share = worked(student.get(address).text)

    marking = student.submit(address, answer=["", share], answered="").location

    assert "1 of 2 right" in student.get(marking).text
    summary = sent(student, marking, finish="", **{"mark-kepler": "knew"})
    assert "1.5 of 2" in summary and ">1/2<" in summary


def test_what_is_computed_from_a_rounded_quotation_is_right_too():
    declared = {"draw": {"y": [1, 2, 4]}, "compute": {"m": "mean(y)", "big": "3000 * m"}, "answer": "big"}
    key = pose(Spec.of(declared), "{{ m }}", 0, datasets.bundled()).keys[""]
    assert [key.is_right(answer) for answer in (6999, 7000, 7001)] == [True, True, False]


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        (["0.13", "130"], [True, True]),
        (["0.12", "120"], [True, True]),  # a tie may be rounded down
        (["0,126", "126"], [True, True]),
        (["12.6%", "126"], [True, True]),
        (["0.126", "125"], [True, True]),
        (["0.13", "126"], [True, False]),
        (["0.14", "140"], [False, False]),
        (["0.122", "122"], [True, False]),  # the slip's number
    ],
)
def test_a_later_answer_may_go_on_from_a_right_one_as_it_was_typed(typed, verdicts):
    answers = {"part": {"answer": "p"}, "whole": {"answer": "1000 * p", "decimals": 0, "slips": {"less": "122"}}}
    spec = Spec.of({"draw": {"n": 8}, "compute": {"p": "1 / n"}, "answers": answers})
    task = exercises.Task(None, 0, pose(spec, "", 0, datasets.bundled()))

    assert [verdict.correct for verdict in exercises.mark(task, typed).verdicts] == verdicts


@pytest.mark.parametrize(
    ("old", "new", "at", "named"),
    [
        ("count: 3", "count: many", "count: many", "count"),
        ("sum(y)", "sum(z)", "sum(z)", "“z”"),
        ("centre: total / 3", "y: total / 3", "y: total", "name of its own"),
        ("total > 40", "total > 400", "where:", "does not hold"),
        ("answer: centre", "answer: center", "answer: center", "center"),
        ("no-division: total", "no-division: totl", "totl", "totl"),
        ("no-division: total", "no-division: centre", "slips:", "gives the right answer"),
        ("decimals: 1", "decimals: 9", "decimals: 9", "at most 6"),
        ("  where:", "  decimals: 3\n  where:", "decimals: 3", "inside each"),
        ("  where:", "  solution: [fit]\n  where:", "solution: [fit]", "needs a `calculator`"),
        ("/// answer | share\nThe largest share\n///\n", "", "share: {", "its label"),
        ("/// solution", "/// slip | stray\nOops.\n///\n\n/// solution", "Oops.", "stray"),
        ("{{ answers.centre }}", "{{ answers.middle }}", "answers.middle", "answers.middle"),
        ("{{ y }} tonnes.", "{{ y }}\nor {{ lost }} tonnes.", "{{ lost }}", "lost"),
        ("The largest share", "About {{ answers.share }}", "About", "answers.share"),
        ("is {{ total }}", "is {{total}}", "{{total}}", "not filled in"),
    ],
)
def test_check_names_a_fault_at_its_line(content, old, new, at, named):
    text = CARD.replace(old, new)
    (fault,) = check_calculations(load_folder(add_exercise(content, text))[0], PATH)

    assert at in text.splitlines()[fault.line - 1]
    assert named in fault.message.say("en")


def test_the_example_in_the_guide_is_sound(content, resync, client):
    guide = (CONTENT.parent / "docs/writing-a-course.md").read_text()
    add_exercise(content, re.search(r"```markdown\n(---\nid: slope-by-hand.*?)```", guide, re.DOTALL)[1])

    assert not resync().faults
    assert client.get("/exercises/slope-by-hand/1").text.count('name="answer"') == 2
