"""Homework for Moodle: the page, and the file as Moodle would read it."""

import html
import re
from base64 import b64decode

import numpy as np
import pytest

from app.practice.checks import reading
from app.services.exports.moodle import bank, variants
from tests import checked_card, own_exercise
from tests import moodle_file as moodle

PAGE = "/teach/moodle?lang=en"
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
ROUNDED = """---
id: rounded
exercise:
  draw: {y: {one_of: [7, 8, 10]}}
  compute: {third: y / 3}
  answer: -3000 * third
  decimals: 0
  slips: {sign: 1000 * y}
---
# Is a/b < $R^2$?

Sometimes.

/// exercise
Multiply {{ third }} by −3000. See [the seasons](card:seasons). `_____` ![a farm](farm.svg)
///

/// slip | sign
Mind the sign.
///
"""


@pytest.fixture
def download(content, resync, instructor):
    def get(*items, exercise=own_exercise.CARD, checks=checked_card.CARD, status=200, **fields):
        checked_card.add_card(own_exercise.add_exercise(content, exercise), checks)
        (content / "2-orbits/rounded.md").write_text(ROUNDED)
        (content / "2-orbits/farm.svg").write_bytes(PICTURE)
        assert not [fault for fault in resync().faults if not fault.warning]
        reply = instructor.submit(PAGE, **{"item": list(items), "variants": 3, "language": "en"} | fields)
        assert reply.status_code == status
        return reply.text

    return get


def test_several_answers_are_a_cloze_of_distinct_variants(download):
    questions = moodle.variants(download("shares", variants=12), "shares")

    crops = [
        tuple(map(int, re.search(r"(\d+), (\d+), (\d+) tonnes", moodle.text(each)).groups())) for each in questions
    ]
    assert len(set(crops)) == 12
    for question, grown in zip(questions, crops, strict=True):
        mean, share = moodle.blanks(question)
        assert question.get("type") == "cloze"
        assert moodle.is_right(mean, f"{np.mean(grown):.2f}".replace(".", ","))
        assert moodle.is_right(mean, f"{np.mean(grown):.5f}")
        assert not moodle.is_right(mean, f"{np.mean(grown) + 0.01:.2f}")
        assert moodle.is_right(share, f"{100 * max(grown) / sum(grown):.1f}")
        slip = moodle.marked(mean, str(sum(grown)))
        assert not slip.is_right and r"\(\{y_i\}\)" in html.unescape(slip.feedback)
        assert f"The sum is {sum(grown)}." in moodle.text(question, "generalfeedback")


def test_an_authors_text_cannot_become_cloze_syntax_or_markup(download):
    awkward = r"`{1:SA:=x} {#1} ~=5 \# &amp; <b> ]]>` $\mbox{a}~b$"
    card = own_exercise.CARD.replace("tonnes.", f"tonnes. {awkward}").replace("That is", f"![it](farm.svg) {awkward}")
    question = moodle.variants(download("shares", exercise=card), "shares")[0]

    mean, _ = moodle.blanks(question)
    (feedback,) = {number.feedback for number in mean if not number.is_right}
    assert "{#" not in moodle.text(question)
    for written in (moodle.text(question), feedback):
        assert "<b>" not in written
        assert r"{1:SA:=x} {#1} ~=5 \# &amp; <b> ]]>" in html.unescape(written)
        assert r"\(\def\mbox#1{{\text{#1}}}\mbox{a}~b\)" in html.unescape(written)
    assert b64decode(re.search(r'data:image/svg\+xml;base64,([^"]+)', feedback)[1]) == PICTURE


def test_one_answer_is_numerical_and_right_from_the_rounded_numbers_too(download):
    file = download("rounded", variants=5)

    ((path, questions),) = moodle.categories(file).items()
    assert (path[:2], len(path), path[-1]) == (("$course$", "top"), 5, "Exercise: Is a/b ＜ R2? [rounded]")
    assert len(questions) == 3 and "3 of the 5 asked for" in file
    (question,) = [each for each in questions if "2.333" in moodle.text(each)]
    (blank,) = moodle.blanks(question)
    assert [moodle.is_right(blank, typed) for typed in ("-6998", "-6999", "-7000", "-7001")] == [0, 1, 1, 0]
    assert "Mind the sign." in moodle.marked(blank, "7000").feedback
    assert moodle.pictures(question.find("questiontext")) == [PICTURE]
    assert "See the seasons." in moodle.text(question) and "_____" not in moodle.text(question)


def test_each_kind_of_check_has_its_type_and_its_key(download):
    file = download(all_of=["drawn:orbits", "fixed:orbits"], variants=4)

    (choice,), (steps,) = moodle.variants(file, "fit:noise"), moodle.variants(file, "fit:steps")
    assert [answer.findtext("text") for answer in choice.findall("answer[@fraction='100']")] == [
        r"Plain \(R^2\) does not fall."
    ]
    assert "The slope moves." in moodle.text(choice.findall("answer")[2], "feedback")
    assert [(step.findtext("text"), moodle.text(step, "answer")) for step in steps.findall("subquestion")] == [
        ("Fit the line.", "Step 1"),
        ("Square the residuals.", "Step 2"),
        ("Add them up.", "Step 3"),
    ]
    leanings = []
    for question in moodle.variants(file, "fit:sign"):
        assert moodle.pictures(question.find("questiontext"))[0].startswith(b"\x89PNG")
        leanings.append(question.findtext("answer[@fraction='100']/text"))
        explanation = moodle.text(question, "generalfeedback") + moodle.text(question.find("answer"), "feedback")
        assert ("it is −" in explanation) == (leanings[-1] == "Down.")
    assert sorted(leanings) == ["Down.", "Down.", "Up.", "Up."]
    for question in moodle.variants(file, "fit:slope"):
        x, y = (re.search(rf"\\\({name}=\((.*?)\)", moodle.text(question))[1] for name in "xy")
        slope = np.polyfit(*([float(cell) for cell in cells.split(r",\ ")] for cells in (x, y)), 1)[0]
        (blank,) = moodle.blanks(question)
        assert moodle.is_right(blank, f"{slope:.9f}") and not moodle.is_right(blank, f"{slope + 0.02:.9f}")


def test_no_address_can_ask_for_a_variants_seed(download, instructor, monkeypatch):
    seeds = []

    def spy(name, place):
        draw = getattr(variants, name)
        monkeypatch.setattr(variants, name, lambda *given: seeds.append(given[place]) or draw(*given))

    spy("draw_task", 1)
    spy("draw_exhibit", 2)
    file = download("shares", "fit:sign", variants=2)

    assert len(set(seeds)) >= 4 and min(seeds) > reading.VARIANTS
    for seed in seeds:
        assert str(seed) not in file
        assert instructor.get(f"/exercises/shares/{seed}").status_code == 404
        assert instructor.get(f"/checks/fit/sign?seed={seed}").status_code in (400, 422)


def test_a_formula_that_gives_a_list_is_left_out_and_named(download, instructor):
    listed = checked_card.CARD.replace("sum((x - xbar)*(y - ybar))/sum((x - xbar)^2)", "x - xbar")

    file = download(all_of="drawn:orbits", checks=listed, variants=1)

    assert "[fit:adjusted]" in file and "[fit:slope]" not in file
    assert re.search(r'value="fit:slope" disabled>.*?gives a list', instructor.get(PAGE).text, re.DOTALL)
    assert "“fit:slope” cannot be set." in download("fit:slope", checks=listed, status=422)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"variants": "101"}, "from 1 to 100"),
        ({"item": ["shares", "gone"]}, "“gone” is no longer in the course"),
        ({"variants": "51"}, "51 questions, and a file holds 50"),
        ({"variants": "50"}, "would be over"),
    ],
)
def test_a_refusal_keeps_the_ticks(download, monkeypatch, fields, said):
    monkeypatch.setattr("app.services.exports.moodle.items.MOST_QUESTIONS", 50)
    monkeypatch.setattr(bank, "MOST_MEGABYTES", 0.01)

    page = download("shares", status=422, **fields)

    assert said in page and 'value="shares" checked' in page and '<details class="fold" open>' in page


def test_nothing_ticked_is_refused_and_the_page_says_whose_answers_are_public(download):
    page = download(status=422)
    assert "Tick at least one exercise or check." in page and "Their answers are open to everyone" in page
