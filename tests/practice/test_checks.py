from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.course.mathml import Typesetter
from app.practice.checks.formula_tex import formula_tex
from app.practice.checks.symbols import Symbol, tex_by_rule
from app.practice.checks.typed_formula import readings
from app.practice.typed_answer import NotAnAnswer
from tests.checked_card import poser

SYMBOLS = [Symbol(name, tex_by_rule(name)) for name in ("a", "b", "n", "N", "n1", "sigma", "s_x")]
SYMBOLS += [Symbol("b2", r"\widehat\beta_2"), Symbol("e", "e", is_list=True)]
VALUES = {"a": 12, "b": 3, "n": 4, "N": 50, "n1": 7, "sigma": 5, "s_x": 6, "b2": 9, "e": [1, 3, 7]}


@pytest.fixture
def posed(content):
    return poser(content)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("2n", 8),
        ("a(n-1)", 36),
        ("a·b − n", 32),
        ("σ²/n", 6.25),
        ("sigma**2", 25),
        ("sigma2", 25),
        ("n⁻¹", 0.25),
        ("а*b", 36),  # a Cyrillic а
        ("A/B", 4),
        ("N - n", 46),
        ("n1 + n₁ + n_1", 21),
        ("s_x + sx + s_{x}", 18),
        ("β̂₂", 9),
        (r"\frac{\widehat\beta_2}{\sqrt{n}}\cdot 2", 9),
        ("0,5a", 6),
        ("t = a/√n.", 6),
        ("корень(n)", 2),
        ("|b − a|·|n|", 36),
        ("[a + b]/{n + 1}", 3),
        ("a/2b", 2),
        ("1/n sum(e)", 2.75),
        ("Σ(e_i − 1)²", 40),
        ("sum(e − 1)²", 64),
        ("Σ(e_t − e_{t−1})²/Σe²", 20 / 59),
        ("log2(n) + ln 1", 2),
        ("-b^2", -9),
        ("bⁿ", 81),
        ("(a − b)2", 81),
        (r"a\b", 4),
        ("s²x + s^2_x", 72),
        ("Σ a/e_k", 12 + 4 + 12 / 7),
        ("Σ eₜeₜ₋₁", 24),
        (r"\frac1n\sum_{i=1}^n e_i", 2.75),
        ("Σ1/√" * 14 + "1", 1),
        ("Σ(" * 25 + "a" + "-1)" * 25, -13),
    ],
)
def test_a_formula_is_read_as_people_write_it(typed, value):
    assert readings(typed, SYMBOLS)[0].evaluate(VALUES) == pytest.approx(value)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "missing at its end"),
        ("a/", "missing at its end"),
        ("(a + b", "left open"),
        ("a + b)", "“)” is out of place"),
        ("a*SSR", "“SSR” is none of the symbols"),
        ("n2", "“n2” is none"),
        ("2 3", "out of place"),
        ("t = a = b", "several “=”"),
        ("дисперсия", "“дисперсия” is none"),
        ("a+" * 200, "over 300 characters"),
        ("(" * 99 + "a" + ")" * 99, "too many levels"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(typed, cause):
    with pytest.raises(NotAnAnswer) as refusal:
        readings(typed, SYMBOLS)

    assert cause in str(refusal.value)


PIECES = [
    "a",
    "n",
    "e",
    "σ",
    "2",
    "0,5",
    "²",
    "^",
    "(",
    ")",
    "|",
    "/",
    "-",
    "+",
    " ",
    "Σ",
    "√",
    "ln",
    "mean",
    "_",
    "\\",
]


@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=8))
def test_whatever_is_read_can_be_typeset_and_computed(typed):
    try:
        understood = readings(typed, SYMBOLS)
    except NotAnAnswer:
        return
    for formula in understood:
        assert Typesetter({}).error(formula_tex(formula, {each.name: each.tex for each in SYMBOLS}, "ru")) is None
        assert np.shape(formula.evaluate(VALUES)) in ((), (3,))


@pytest.mark.parametrize(
    ("name", "typed", "right"),
    [
        ("adjusted", "1 − (1 − R²)(n − 1)/(n − k)", True),
        ("adjusted", "1-rss(n-1)/(tss(n-k))", True),
        ("adjusted", "1 - RSS(n-1)/TSS(n-k)", True),
        ("adjusted", "1 - RSS/TSS(n-1)/(n-k)", True),
        ("adjusted", "(ESS(n-1) - TSS(k-1))/((ESS+RSS)(n-k))", True),
        ("adjusted", "1 - (1 - R²)(n - 1)/(n - k - 1)", False),
        ("adjusted", "ESS/TSS", False),
        ("adjusted", "1/(n-n)", False),
        ("slope", "(mean(xy) − x̄ȳ)/(mean(x²) − x̄²)", True),
        ("slope", "Σ(x−x̄)(y−ȳ)/Σ(x−x̄)²", True),
        ("slope", "sum(x-xbar)y/sum(x-xbar)^2", True),
        ("slope", "(nΣxy − ΣxΣy)/(nΣx² − sum(x)²)", True),
        ("slope", "(nΣxy − ΣxΣy)/(n·sum(x)² − sum(x)²)", False),
        ("slope", "Σxy/Σx²", False),
        ("slope", "y/x", False),
    ],
)
def test_any_equivalent_form_is_right(posed, name, typed, right):
    assert posed(name).mark(typed).right is right


def test_a_wrong_formula_is_shown_failing_on_numbers(posed):
    explanation = posed("adjusted").mark("ESS/TSS").explanation

    numbers = dict(part.split("=") for part in explanation.replace(r"\mathit", "").split("$")[1:10:2])
    ess, rss, tss, n, k = (float(numbers[name]) for name in ("{ESS}", "{RSS}", "{TSS}", "n", "k"))
    assert f"gives ${ess / tss:.4g}$" in explanation
    assert f"right one gives ${1 - rss / tss * (n - 1) / (n - k):.4g}$" in explanation
    assert explanation.endswith("Each sum has its own degrees of freedom.")


def test_the_preview_shows_each_meaning_that_is_judged(posed):
    assert list(posed("slope").meanings("σ_u/2n")) == [r"\frac{\sigma_{u}}{2\,n}", r"\frac{\sigma_{u}}{2}\,n"]
    assert list(posed("adjusted").meanings("(k/(n-1))/(n/k)")) == [r"\frac{k/\left(n-1\right)}{n/k}"]
    assert list(posed("slope").meanings("x-(y-xbar)")) == [r"x-\left(y-\overline x\right)"]


def test_the_right_option_is_in_each_place_equally_often(posed):
    places = Counter()
    for seed in range(600):
        check = posed("noise", seed)
        (right,) = [index for index in range(3) if check.mark(index).right]
        assert check.options[right].text == "Plain $R^2$ does not fall."
        places[right] += 1

    assert min(places[index] for index in range(3)) > 160


def test_a_wrong_option_is_explained_beside_the_right_one(posed):
    check = posed("noise")
    marked = check.mark([option.text for option in check.options].index("The fit has $|t|<1$."))

    assert marked.explanation.split("\n\n") == [
        "Only two times in three.",
        "The right answer: Plain $R^2$ does not fall.",
        "The old fit is still there.",
    ]


def test_steps_are_never_shown_in_order_and_only_that_order_is_right(posed):
    written = ["Fit the line.", "Square the residuals.", "Add them up."]
    for seed in range(30):
        check = posed("steps", seed)
        order = [[step.text for step in check.options].index(text) for text in written]
        assert check.mark(order).right and check.mark(" ".join(map(str, order))).right
        assert not check.mark([0, 1, 2]).right and not check.mark(order[::-1]).right


@pytest.mark.parametrize(("name", "answer"), [("noise", 3), ("noise", -1), ("noise", "a"), ("steps", [0, 0, 1])])
def test_what_is_no_option_spends_no_attempt(posed, name, answer):
    with pytest.raises(NotAnAnswer):
        posed(name).mark(answer)


def test_a_readings_answer_follows_its_numbers(posed):
    answers = Counter()
    for seed in range(12):
        check = posed("sign", seed)
        drawn = check.exhibit.drawing.drawn
        expected = "Up." if np.corrcoef(drawn["x"], drawn["y"])[0, 1] > 0 else "Down."
        assert [check.mark(index).right for index in (0, 1)] == [option.text == expected for option in check.options]
        answers[expected] += 1

    assert len(answers) == 2
