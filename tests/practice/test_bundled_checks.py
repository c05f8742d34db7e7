"""What every bundled card has, and that no trick passes its checks."""

import re

import numpy as np
import pytest

from app.course.course import build_course
from app.course.lesson_places import lesson_places
from app.locale import LANGUAGES
from app.paths import CONTENT
from app.practice.checks import pose
from app.services.content.course_folder import read_folder

COURSE = build_course(read_folder(CONTENT)[0])
CHECKS = [(card, check) for card in COURSE.cards.values() for check in card.checks.values()]
FORMULAS = [(card, check) for card, check in CHECKS if check.kind == "formula"]


def stems(text):
    return {word[:5] for word in re.findall(r"\w{5,}", text.lower())}


def apart_in_length(option, check):
    return abs(len(option) - np.mean([len(each.text) for each in check.options]))


TRICKS = {
    "longest": lambda option, check: len(option),
    "shortest": lambda option, check: -len(option),
    "most usual length": lambda option, check: -apart_in_length(option, check),
    "least usual length": apart_in_length,
    "most formulas": lambda option, check: option.count("$"),
    "most commas": lambda option, check: option.count(","),
    "no absolute word": lambda option, check: not re.search(r"(?i)always|never|only|всегда|никогда|только", option),
    "a hedge": lambda option, check: bool(re.search(r"(?i)\b(may|can|usually|might|мо[жг][еу]т|обычно)\b", option)),
    "a denial": lambda option, check: bool(re.search(r"(?i)\b(no|not|false|не|нет|неверно)\b", option)),
    "echoes the prompt": lambda option, check: len(stems(option) & stems(check.prompt)),
    "most like the others": lambda option, check: sum(
        len(stems(option) & stems(each.text)) for each in check.options if each.text != option
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_card_has_its_points_with_a_check_for_each_and_a_place_in_a_lesson(language):
    for card in COURSE.cards.values():
        text = card.editions[language]

        assert {"gist", "points", "cue", "names"} <= text.blocks.keys(), card.id
        assert {check.point for check in card.checks.values()} == set(range(len(card.points(language)))), card.id
        assert len(text.checks) >= 2, card.id
        assert all(option.explanation for check in text.checks.values() for option in check.options), card.id
        assert lesson_places(COURSE, language)[card.id].anchor.startswith("teaches"), card.id


def test_sixty_cards_or_more_have_a_formula_to_type():
    assert len({card.id for card, check in CHECKS if check.kind == "formula"}) >= 60


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("trick", TRICKS)
def test_no_trick_beats_chance(trick, language):
    """By more than two standard errors. A tie between options is settled by lot."""
    choices = [check.editions[language] for _, check in CHECKS if check.kind == "choice"]
    chances = np.array([1 / len(check.options) for check in choices])
    won = 0.0
    for check in choices:
        scores = [TRICKS[trick](option.text, check) for option in check.options]
        won += (scores[check.right] == max(scores)) / scores.count(max(scores))

    assert won <= chances.sum() + 2 * np.sqrt(chances @ (1 - chances))


def test_every_key_is_typeset_and_is_right_when_typed_back_from_its_own_keys():
    for card, check in CHECKS:
        if check.kind == "formula":
            posed = pose(COURSE, card, check.name, 0, "ru")
            typed = check.declared["formula"].replace("^2", "²").replace("*", "·").replace("sqrt", "√")

            assert COURSE.renderer.typesetter.error(next(iter(posed.meanings(typed)))) is None, card.id
            assert posed.mark(typed).right and not posed.mark(f"1 + 2({typed})").right, card.id


def formulas_of(card_id):
    return [pose(COURSE, card, check.name, 0, "ru") for card, check in FORMULAS if card.id == card_id]


def test_every_symbol_may_be_typed_as_its_key_shows_it():
    for card, check in FORMULAS:
        posed = pose(COURSE, card, check.name, 0, "ru")
        for symbol in posed.key.symbols:
            assert list(posed.meanings(symbol.tex)) == [symbol.tex], card.id


@pytest.mark.parametrize(
    ("card", "right", "wrong"),
    [
        ("variance", "M(x²) − μ²", "E[x²] − μ"),
        ("sample-covariance", "СУММ((x-xср)*(y-yср))/n", "Σ(x-x̄)(y-ȳ)/n-1"),
        ("sample-covariance", r"\overline{xy}-\bar x\bar y", r"x\bar y-\bar x\bar y"),
        ("variance-properties", "D(x)+Var(Y)+2cov(y;x)", "D(x)+D(y)+cov(x,y)"),
        ("slope-t-test", "(b2-c)/se(b2)", "b2-c/se(β̂₂)"),
        ("overall-f-test", "R²/(k-1) : (1-R²)/(n-k)", "R²/(k-1)/(1-R²)/(n-k)"),
        ("vif", "1/(1-R²j)", "1/(1-Rj)"),
        ("logit", "ln p/(1-p)", "ln(p)/(1-p)"),
        ("trend-types", "k/(1+be^-at)", "k/(1+be^(-a)t)"),
        ("differencing", "yₜ-2yₜ₋₁+yₜ₋₂", "yₜ-yₜ₋₂"),
        ("differencing", "y_t-2y_t-1+y_t-2", "y_t-2*y(t-1)-y(t-2)"),
        ("goodness-of-fit", "Σ(O-E)²/E", "Σ(O-E)²/ΣE"),
        ("information-criteria", "-2lnL+k ln n", "-2lnL+2k"),
        ("normal-equations", "(nΣxy-ΣxΣy)/(nΣx²-(Σx)²)", "(nΣxy-ΣxΣy)/(nΣx²-Σx²)"),
    ],
)
def test_a_formula_as_a_notebook_has_it_is_right_and_its_slip_is_not(card, right, wrong):
    (posed,) = formulas_of(card)

    assert posed.mark(right).right and not posed.mark(wrong).right
