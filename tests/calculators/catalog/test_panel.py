import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from app.problems import OverLimit, Problem, Refusal
from app.stats.problems import ExactDependence

FARMS = {"data": "farms", "y": "harvest", "x": ["fertilizer"], "entity": "farm", "time": "year"}
TINY = {"y": "y", "x": ["x"], "entity": "i", "time": "t"}


@pytest.fixture(scope="module")
def grunfeld():
    return sm.datasets.grunfeld.load_pandas().data


def test_the_example_agrees_with_a_dummy_regression(calculate, grunfeld):
    expected = smf.ols("invest ~ value + capital + firm", grunfeld).fit()
    first_year = smf.ols("invest ~ value + capital", grunfeld.query("year == 1935")).fit()

    values = calculate("panel")

    assert_allclose(values["within"]["coefficients"], expected.params[["value", "capital"]])
    assert_allclose(values["within"]["standard_errors"], expected.bse[["value", "capital"]])
    assert_allclose(values["cross_sections"]["slopes"][0], first_year.params["value"])


def test_a_lag_stays_within_its_entity(calculate, grunfeld):
    lagged = grunfeld.assign(before=grunfeld.groupby("firm").value.shift())
    expected = smf.ols("invest ~ before + firm", lagged).fit()

    values = calculate("panel", x=["lag(value)"])

    assert values["observations"] == 209
    assert_allclose(values["within"]["coefficients"], expected.params["before"])


def test_period_effects_leave_every_test_defined(calculate, grunfeld):
    expected = smf.ols("invest ~ value + firm + C(year)", grunfeld).fit()

    values = calculate("panel", x=["value", "factor(year)"])

    assert_allclose(values["within"]["coefficients"][0], expected.params["value"])
    assert 0 <= values["hausman"]["p_value"] <= 1
    assert "between" not in values


@pytest.mark.parametrize(
    ("story", "chosen"), [({"link": -0.8}, "within"), ({"link": 0}, "random"), ({"effect": 0}, "pooled")]
)
def test_the_tests_find_the_model_that_made_the_data(calculate, story, chosen):
    assert calculate("panel", **FARMS, entities=60, **story)["chosen"] == chosen


def test_the_verdict_rests_on_the_robust_form_where_the_matrix_form_cries_wolf(calculate):
    values = calculate("panel", **FARMS, entities=10, link=0, seed=4)

    assert values["hausman"]["matrix_form"]["rejected"]
    assert values["chosen"] == "random"


def test_period_effects_are_not_compared_even_in_an_unbalanced_panel(calculate):
    values = calculate("panel", **FARMS | {"x": ["fertilizer", "factor(year)"]}, missing=0.2)

    assert values["hausman"]["df"][0] == 1


def test_clustered_errors_replace_the_classical_ones(calculate):
    values = calculate("panel", **FARMS, errors="clustered")

    assert values["within"]["standard_errors"] == values["within"]["clustered_errors"]


def test_only_loss_by_outcome_biases_the_slope(calculate):
    slopes = calculate("panel", **FARMS, entities=100, periods=20, link=0, effect=1, lost=0.5)["attrition"]

    assert slopes["at_random"] == pytest.approx(2, abs=0.2)
    assert slopes["by_outcome"] < 1.5


def test_refusals(calculate, csv_of):
    table = {"i": [1, 1, 2, 2, 3, 3], "t": [1, 2, 1, 2, 1, 2], "x": [1, 2, 4, 3, 7, 9], "y": [1, 3, 2, 5, 4, 4]}
    with pytest.raises(Problem, match=r"“1” occurs more than once in period 1 \(rows 1, 2\)"):
        calculate("panel", data=csv_of(**table | {"t": [1, 1, 1, 2, 1, 2]}), **TINY)
    with pytest.raises(ExactDependence):
        calculate("panel", data=csv_of(**table), **TINY | {"x": ["x", "2*x"]})
    with pytest.raises(Refusal, match="different columns"):
        calculate("panel", data=csv_of(**table), **TINY | {"time": "i"})
    with pytest.raises(OverLimit):
        calculate("panel", **FARMS | {"x": ["factor(farm)"]}, entities=100)


def test_layout_counts_gaps_and_reshapes(calculate, csv_of, grunfeld):
    table = csv_of(firm=["a", "a", "b", "b"], year=[2020, 2021, 2021, 2022], sales=[1, 2, 3, 4])

    values = calculate("panel-layout", data=table, entity="firm", time="year")

    assert (values["balanced"], values["gaps"], values["complete_entities"]) == (False, 2, 0)
    assert values["wide"] == [[1, None], [2, 3], [None, 4]]
    example = calculate("panel-layout")
    wide = grunfeld.pivot(index="year", columns="firm", values="invest")[example["entity_names"]]
    assert example["balanced"]
    assert_allclose(example["wide"], np.asarray(wide))
