import statistics

import pytest

from app.calculators.run import datasets
from app.practice.exercise import pose
from app.practice.soundness import Texts, check_exercise
from app.practice.specification import Spec
from app.practice.wording import fill

DATA = datasets.bundled()
VARIANCE = {
    "calculator": "describe",
    "draw": {"y": {"from": 1, "to": 9, "count": 4}},
    "answer": "variance",
    "slips": {"n-minus-one": "variance * 4 / 3"},
    "solution": ["variance"],
}
SLIPS = {"n-minus-one": "You divided by 3."}


def faults_of(declared, wording, slips, solution=""):
    return [flaw.message for flaw in check_exercise(declared, Texts(wording, slips, {}, solution), DATA)]


def test_the_key_is_the_statistic_of_the_numbers_that_the_wording_shows():
    shown = set()
    for seed in range(20):
        exercise = pose(Spec.of(VARIANCE), "{{ y }}", seed, DATA)
        numbers = tuple(map(int, fill(exercise, "{{ y }}", "en").split(", ")))
        shown.add(numbers)

        assert exercise.keys[""].is_right(round(statistics.pvariance(numbers), 2))
        assert not exercise.keys[""].is_right(round(statistics.variance(numbers), 2))
        assert exercise.keys[""].slip_in(round(statistics.variance(numbers), 2)) == "n-minus-one"
    assert len(shown) > 15


def test_an_answer_worked_from_the_rounded_figures_in_the_wording_is_right():
    spec = Spec.of(VARIANCE | {"draw": {"y": [1, 2, 4]}, "answer": "3000 * mean", "slips": {}})
    exercise = pose(spec, "$m={{ mean }}$", 0, DATA)

    assert fill(exercise, "$m={{ mean }}$", "ru") == "$m=2{,}333$"
    assert [exercise.keys[""].is_right(answer) for answer in (6999, 7000, 7001)] == [True, True, False]
    assert (exercise.keys[""].shown("en"), exercise.keys[""].shown_from_rounded("en")) == ("7000", "6999")


@pytest.mark.parametrize(
    ("slips", "right"),
    # Exactly, 36.67. From b = 0.33, a is 3.4 and the forecast 36.4; from a = 3.3 alone, it is 36.63.
    [({}, [36.4, 36.63, 36.67]), ({"known": "36.4"}, [36.63, 36.67])],
)
def test_an_answer_worked_from_earlier_ones_as_they_were_typed_is_right_unless_it_is_a_slip(slips, right):
    answers = {
        "slope": {"answer": "b"},
        "intercept": {"answer": "a", "decimals": 1},
        "forecast": {"answer": "a + 100 * b", "slips": slips},
    }
    spec = Spec.of({"draw": {"n": 3}, "compute": {"b": "1 / n", "a": "10 - 20 * b"}, "answers": answers})
    keys = pose(spec, "", 0, DATA).keys

    assert [tenths / 10 for tenths in range(100) if keys["intercept"].is_right(tenths / 10)] == [3.3, 3.4]
    assert [cents / 100 for cents in range(5000) if keys["forecast"].is_right(cents / 100)] == right
    assert keys["forecast"].shown("en") == "36.67"


def test_an_earlier_answer_that_rounds_to_zero_still_leaves_a_sound_problem():
    answers = {"small": {"answer": "b"}, "large": {"answer": "inverse"}}
    spec = Spec.of({"draw": {"n": 300}, "compute": {"b": "1 / n", "inverse": "1 / b"}, "answers": answers})

    assert pose(spec, "", 0, DATA).keys["large"].is_right(300)


def test_the_last_step_of_a_solution_may_quote_the_answer_and_is_checked():
    spec = Spec.of(VARIANCE | {"draw": {"y": [1, 3]}, "answer": "100 * variance", "slips": {}})
    assert fill(pose(spec, "", 0, DATA), "{{ answer }}", "en") == "100"
    (fault,) = faults_of(VARIANCE, "{{ y }}", SLIPS, "{{ lost }}")
    assert "lost" in fault.say("en")


def test_the_key_is_shown_rounded_as_at_school():
    spec = Spec.of(VARIANCE | {"answer": "-2.675", "slips": {}})
    assert pose(spec, "", 0, DATA).keys[""].shown("ru") == "−2,68"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"answer": "varience"}, "varience"),
        ({"solution": ["nowhere"]}, "nowhere"),
        ({"calculator": "abacus"}, "abacus"),
        ({"where": ["variance > 1000"]}, "variance > 1000"),
        ({"slips": {"n-minus-one": "variance"}}, "gives the right answer"),
        ({"slips": {}}, "n-minus-one"),
        ({"draw": {"y": {"from": 1, "to": 2, "count": 5, "distinct": True}}}, "too few"),
        ({"decimals": -1}, "decimals"),
        ({"unit": "furlong"}, "unit"),
        ({"draw": {"y": {"from": -1e308, "to": 1e308}}}, "too many"),
        ({"draw": {"y": [1, 2, 3], "z": [1, 2], "w": "y + z"}}, "differ in length"),
        ({"answer": "variance * 1e30"}, "too large"),
    ],
)
def test_a_faulty_declaration_is_explained(change, named):
    assert faults_of(VARIANCE, "{{ y }}", SLIPS) == []
    (fault,) = faults_of(VARIANCE | change, "{{ y }}", SLIPS)
    assert named in fault.say("en")


@pytest.mark.parametrize(
    ("wording", "slip", "named"),
    [("{{ y }}", "{{ lost }}", "lost"), ("Take {{y}}.", "", "{{y}}"), ("{{ f_test }}", "", "f_test")],
)
def test_a_placeholder_that_cannot_be_filled_is_explained(wording, slip, named):
    draw = {"y": [1, 2, 4, 7], "x": [1, 2, 3, 4]}
    declared = {"calculator": "ols", "draw": draw, "answer": "1", "slips": {"two": "2"}, "solution": ["fit"]}

    assert faults_of(declared, r"$\frac{{y}}{2}$, {{ y }}", {"two": "{{ x }}"}) == []
    (fault,) = faults_of(declared, wording, {"two": slip})
    assert named in fault.say("en")
