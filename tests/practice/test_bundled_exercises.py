"""Every bundled exercise, solved as a student would: from the numbers in its wording."""

import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest

from app.calculators.run import datasets
from app.course.course import build_course
from app.paths import CONTENT
from app.practice.exercise import pose
from app.practice.specification import PLACEHOLDER, Spec
from app.practice.wording import fill
from app.services.content.course_folder import read_folder
from tests.practice.workings import WORKINGS

COURSE = build_course(read_folder(CONTENT)[0])
EXERCISES = [card.id for card in COURSE.cards.values() if card.exercise]
SEEDS = range(20)
SEPARATORS = {"en": ",", "ru": ";"}

pytestmark = pytest.mark.bundled_course


def read_cell(written):
    plain = written.replace("{,}", ".").replace(",", ".").replace("−", "-")
    plain = re.sub(r"\\cdot ?10\^\{(.*)\}", r"e\1", re.sub(r"\\[ ,.]|\s", "", plain))
    return plain if plain.isalpha() else float(plain)


def numbers_shown(card, exercise, language):
    """What stands in the posed text at each of the wording's gaps, in the order of the English gaps."""
    wording = card.block("exercise", language)
    pattern = "(.+?)".join(map(re.escape, PLACEHOLDER.split(wording)[::2]))
    written = re.fullmatch(pattern, fill(exercise, wording, language), re.DOTALL).groups()
    gaps = dict(zip(PLACEHOLDER.findall(wording), written, strict=True))
    numbers = []
    for name in dict.fromkeys(PLACEHOLDER.findall(card.block("exercise", "en"))):
        if name == "table":
            rows = gaps[name].strip().splitlines()[2:]
            numbers += [np.array([read_cell(cell) for cell in row.split("|")[2:-1]]) for row in rows]
        else:
            cells = [read_cell(cell) for cell in re.split(rf"(?<!\\){SEPARATORS[language]}", gaps[name])]
            numbers.append(np.array(cells) if len(cells) > 1 else cells[0])
    return numbers


def test_every_exercise_has_a_working():
    assert sorted(WORKINGS) == sorted(EXERCISES)
    assert len(EXERCISES) >= 40


@pytest.mark.parametrize("card_id", EXERCISES)
def test_an_answer_worked_from_the_numbers_shown_is_right_and_a_slip_is_not(card_id):
    card = COURSE.cards[card_id]
    spec, wordings = Spec.of(card.exercise), set()
    for seed in SEEDS:
        exercise = pose(spec, card.block("exercise", "ru"), seed, datasets.stored(COURSE.data_files))
        wordings.add(fill(exercise, card.block("exercise", "ru"), "ru"))
        for language in SEPARATORS:
            answers = np.atleast_1d(WORKINGS[card_id](*numbers_shown(card, exercise, language)))
            for key, worked in zip(exercise.keys.values(), answers, strict=True):
                rounded = Decimal(f"{worked:.9f}").quantize(Decimal(10) ** -key.decimals, ROUND_HALF_UP)

                assert key.mark(f"{rounded} {key.unit_shown(language)}").correct, seed
                # A key that is merely close would fail a student on the rare seed where the two round apart.
                assert key.right.as_shown == pytest.approx(worked, rel=1e-6, abs=1e-7), seed
        for key in exercise.keys.values():
            for name, slip in key.slips.items():
                assert not key.mark(f"{slip.as_shown:.{key.decimals}f}").correct, (name, seed)
    assert len(wordings) >= 8
    assert not re.search(r"\+ ?[-−]", "".join(wordings))


@pytest.mark.parametrize(
    ("address", "typed", "said"),
    [
        ("series-level/7", "-10,7%", "Верно."),
        ("series-level/7", "-0,107", "неверно"),
        ("critical-t/24", "2,15", "Верно."),
        ("critical-t/24", "≈2,14", "Верно."),
        ("critical-t/24", "2,16", "неверно"),
    ],
)
def test_the_page_takes_an_answer_as_it_is_typed(client, address, typed, said):
    assert said in client.get(client.submit(f"/exercises/{address}", answer=typed).location).text


@pytest.mark.parametrize("query", ["give_up=", "answer=1"])
def test_an_address_shows_a_student_the_key_only_once_the_attempt_is_spent(student, query):
    address = "/exercises/sample-variance/5"
    assert 'id="verdict"' not in student.get(f"{address}?{query}").text

    student.submit(address, give_up="")
    assert 'id="verdict"' in student.get(f"{address}?{query}").text


def test_a_solution_goes_on_to_the_per_cent_where_its_calculator_gives_a_share():
    cards = [COURSE.cards[card_id] for card_id in EXERCISES]
    scaled = [card for card in cards if re.fullmatch(r"100 \* [\w.]+", str(card.exercise.get("answer")))]

    assert len(scaled) >= 2
    for card in scaled:
        assert all("={{ answer }}" in card.block("solution", language) for language in SEPARATORS), card.id
