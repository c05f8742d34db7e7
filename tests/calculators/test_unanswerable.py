"""Where a formula would give zero over zero, or rounding noise, the calculators explain instead."""

from itertools import permutations

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from app.calculators.framework import Note
from app.problems import Problem
from app.stats.diagnostics.collinearity import correlation_spectrum
from app.stats.instruments import IrrelevantInstruments
from app.stats.least_squares import OutOfRange
from app.stats.ols import PowersTooAlike
from app.stats.problems import ConstantColumn
from app.stats.sandwich import NoRobustError
from tests.calculations import calculation_of

FIRM, VISIT = np.divmod(np.arange(48), 8)
PANEL = {"y": "y", "x": ["x"], "entity": "firm", "time": "visit"}


def report_of(name, **inputs):
    return calculation_of(name, inputs).report()


def notes_on_page(report):
    blocks = [block for outcome in report.outcomes for block in outcome.blocks]
    return " ".join(block.text.say("en") for block in blocks if isinstance(block, Note))


def test_a_treatment_of_one_firm_has_no_clustered_error(csv_of):
    y, treated = np.random.default_rng(0).normal(size=48), 1 * ((FIRM == 0) & (VISIT > 3))

    report = report_of("panel", data=csv_of(y=y, x=treated, firm=FIRM, visit=VISIT), errors="clustered", **PANEL)

    within = report.values["within"]
    assert within["coefficients"] == pytest.approx([y[4:8].mean() - y[:4].mean()])
    assert within["standard_errors"] == within["p_values"] == [None]
    assert "No robust standard error for: x." in notes_on_page(report)


def test_a_group_without_spread_loses_only_its_own_robust_error(csv_of):
    y, group = [0.1, 0.1, 0.1, 5, 9, 4], [0, 0, 0, 1, 1, 1]
    expected = sm.OLS(y, sm.add_constant(group)).fit(cov_type="HC1", use_t=True)

    report = report_of("ols", data=csv_of(y=y, x=group), y="y", x=["x"], errors="hc1")

    assert report.values["p_values"] == [None, pytest.approx(expected.pvalues[1])]
    assert "No robust standard error for: intercept." in notes_on_page(report)


def test_a_slope_without_a_robust_error_has_no_test_or_interval(csv_of):
    data = csv_of(y=[1, 1, 1, 2, 4, 9, 5, 5, 5], x="aaabbbccc")

    report = report_of("ols", data=data, y="y", x=["x"], errors="hc1")

    refused = {each.section.name for each in report.outcomes if isinstance(each.problem, NoRobustError)}
    assert refused == {"t-test", "interval"}


def test_means_on_a_line_have_no_between_inference(csv_of):
    x, noise = np.random.default_rng(1).integers(0, 9, 48), np.resize([1, -2, 0, 1], 48)

    report = report_of("panel", data=csv_of(y=2 * x + noise, x=x, firm=FIRM, visit=VISIT), **PANEL)

    assert "between" not in report.values
    assert any("passes through every point" in note.say("en") for note in report.notes)


def test_an_instrument_unrelated_to_a_centred_regressor_is_refused(calculate, csv_of):
    data = csv_of(y=[1, 3, 2, 5, 9, 4, 2, 8], x=[-0.1, 0.3, -0.2, 0, 0.7, -0.4, -0.2, -0.1], z=[0] * 4 + [1] * 4)

    with pytest.raises(IrrelevantInstruments):
        calculate("iv", data=data, y="y", x=["x"], endogenous=["x"], instruments=["z"])


def test_high_powers_of_a_year_are_not_called_dependent(calculate, csv_of):
    with pytest.raises(PowersTooAlike):
        calculate("ols", data=csv_of(y=np.sin(np.arange(21)), x=range(2000, 2021)), y="y", x=["x"], degree=7)


@pytest.mark.parametrize("x", [[1, 2, 3], [1, 2, 4, 8], [1, 2, 2, 3, 5]])
def test_a_perfect_order_of_a_few_points_can_be_chance(calculate, csv_of, x):
    y = np.exp(x)
    as_ordered = np.mean([stats.spearmanr(x, shuffled).statistic > 1 - 1e-12 for shuffled in permutations(y)])

    found = calculate("correlation", data=csv_of(x=x, y=y), x=["x", "y"], alternative="greater")

    assert found["spearman"]["p_value"] == pytest.approx(as_ordered)


def test_a_constant_response_is_named_by_two_stage_least_squares(calculate, csv_of):
    data = csv_of(y=[2] * 6, x=[1, 3, 2, 5, 4, 7], z=range(6))

    with pytest.raises(ConstantColumn):
        calculate("iv", data=data, y="y", x=["x"], endogenous=["x"], instruments=["z"])


def test_the_spectrum_of_correlations_names_a_column_too_small_to_square():
    with pytest.raises(OutOfRange, match="“c”"):
        correlation_spectrum(np.random.default_rng(0).normal(size=(9, 3)) * [1, 1, 1e-170], "abc")


@pytest.mark.parametrize("unit", [1, 1e-30])
def test_a_symmetric_arc_has_exactly_no_slope_in_any_units(calculate, csv_of, unit):
    x, y = np.arange(1, 8) / 10, np.array([0.9, 0.4, 0.1, 0, 0.1, 0.4, 0.9]) * unit
    data = csv_of(x=x, y=y, tilted=y + 1e-9 * unit * x)

    line, pair = calculate("ols", data=data, y="y", x=["x"]), calculate("correlation", data=data, x=["x", "y"])

    assert line["coefficients"][1] == line["r_squared"] == pair["pearson"]["r"] == pair["covariance"] == 0
    assert calculate("describe", data=data, y="x")["skewness"] == 0
    assert calculate("ols", data=data, y="tilted", x=["x"])["coefficients"][1] / unit == pytest.approx(1e-9, rel=1e-5)
    tilted = calculate("correlation", data=data, x=["x", "tilted"])
    assert tilted["covariance"] / unit == pytest.approx(1e-9 * x.var(), rel=1e-5, abs=0)


def test_one_column_is_too_few_for_a_regression(calculate):
    with pytest.raises(Problem, match="only one column"):
        calculate("ols", data="y\n1\n4\n2\n")


def test_logistic_loss_asks_for_two_classes(calculate):
    with pytest.raises(Problem, match="Logistic loss is for a response with two values"):
        calculate("boosting", loss="logistic")


def test_a_tree_without_splits_names_the_cause(csv_of):
    pruned = report_of("tree", splits=0)
    flat = report_of("tree", data=csv_of(y=[1] * 6, a=range(6), b=[0, 1] * 3), y="y", x=["a", "b"])

    assert any("importance: The settings" in note.say("en") for note in pruned.notes)
    assert any("importance: No split is possible" in note.say("en") for note in flat.notes)


def test_zeros_of_symmetric_designs_are_exact(calculate, csv_of):
    x, y = np.arange(1, 8) / 10, [0.9, 0.4, 0.1, 0, 0.1, 0.4, 0.9]
    arc = {"data": csv_of(y=y, a=x, b=[1.1, 0.3, 0.7, 0.2, 0.7, 0.3, 1.1]), "y": "y"}
    cells = [1.1, 1.5, 2.1, 2.9, 1.3, 1.7, 2.3, 2.3, 1.2, 1.6, 2.2, 2.6]  # their means add up exactly
    crossed = {"data": csv_of(y=cells, a=[0.1, 0.1, 0.7, 0.7] * 3, b=[0.3, 0.9] * 6), "y": "y", "x": ["a", "b"]}

    assert calculate("influence", **arc, x=["a"])["cooks_distance"][1] == 0
    assert calculate("influence", **arc, x=["a", "b"])["huber"]["coefficients"][1] == 0
    assert calculate("regularization", **arc, x=["a"])["pulls"] == [0]
    assert calculate("collinearity", **crossed)["auxiliary_r_squared"] == [0, 0]
    assert calculate("diagnostics", **crossed)["reset"]["statistic"] == 0
