import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats.anova import anova_lm

from app.paths import CONTENT
from app.problems import OverLimit, Problem
from app.stats.problems import ConstantColumn, ExactDependence
from tests.calculations import calculation_of

WAGES = pd.read_csv(CONTENT / "data" / "wages.csv")
CAFES = {"data": "cafes.csv", "y": "revenue", "x": ["ads"]}


@pytest.fixture
def wage_model(calculate):
    return lambda *x, **inputs: calculate("ols", data="wages.csv", y="wage", x=list(x), **inputs)


@pytest.fixture
def line(calculate, csv_of):
    return lambda x, y, **inputs: calculate("ols", data=csv_of(x=x, y=y), y="y", x=["x"], **inputs)


def notes(**inputs):
    return " ".join(note.say("en") for note in calculation_of("ols", inputs).report().notes)


def test_the_example_of_the_cards_matches_the_arithmetic_by_hand(calculate):
    values = calculate("ols", **CAFES, value=2, own_intercept=9, own_slope=2)

    assert values["coefficients"] == pytest.approx([5, 3])
    assert values["standard_errors"] == pytest.approx([6**0.5, 3**-0.5])
    assert [values[key] for key in ("tss", "ess", "rss", "own_rss")] == pytest.approx([100, 90, 10, 20])
    assert [values["covariance_xy"], values["x_variance"]] == pytest.approx([6, 2])
    assert values["sums"] == {"n": 5, "x": 20, "xx": 90, "y": 85, "xy": 370}
    assert_allclose(values["inverse_gram"], [[1.8, -0.4], [-0.4, 0.1]])
    assert [values["f_test"]["statistic"], values["t_test"]["statistic"]] == pytest.approx([27, 3**0.5])
    assert set(values["identities"].values()) == {0}


def test_dummies_a_nested_test_and_a_prediction_agree_with_statsmodels(wage_model):
    at = {"schooling": 14, "experience": 10, "region": "south"}
    short = "wage ~ schooling + np.log(experience + 1)"
    peer = smf.ols(short + " + region", WAGES).fit()
    expected = peer.get_prediction(pd.DataFrame([at])).summary_frame(0.1).iloc[0]

    values = wage_model("region", "schooling", "log(experience+1)", drop=["region"], at=at, alpha=0.1)

    assert_allclose(values["coefficients"], peer.params)
    assert_allclose(np.column_stack([values["interval_lower"], values["interval_upper"]]), peer.conf_int(0.1))
    table = anova_lm(smf.ols(short, WAGES).fit(), peer)
    assert_allclose([values["nested"]["statistic"], values["restricted_rss"]], [table.F[1], table.ssr[0]])
    assert_allclose(values["prediction"]["mean_interval"], expected[["mean_ci_lower", "mean_ci_upper"]])
    assert_allclose(values["prediction"]["new_interval"], expected[["obs_ci_lower", "obs_ci_upper"]])


def test_a_weighted_polynomial_with_robust_errors_agrees_with_statsmodels(wage_model):
    peer = smf.wls("wage ~ experience + I(experience**2)", WAGES, weights=1 / WAGES.age).fit(cov_type="HC3")

    values = wage_model(
        "experience", degree=2, weights="1/age", errors="hc3", drop=["experience^2"], at={"experience": 7}
    )

    assert_allclose(values["standard_errors"], peer.bse)
    assert_allclose(values["nested"]["statistic"], peer.tvalues.iloc[2] ** 2)
    assert_allclose(values["prediction"]["value"], peer.params @ [1, 7, 49])


def test_each_group_gets_the_line_of_its_own_regression(wage_model):
    expected = [np.polyfit(group.schooling, group.wage, 1) for _, group in WAGES.groupby("region")]

    groups = wage_model("schooling", "region", "schooling*region")["groups"]

    assert_allclose(np.column_stack([groups["slopes"], groups["intercepts"]]), expected)


def test_sigma_restricted_coding_measures_from_the_mean_of_group_means(wage_model):
    means = WAGES.groupby("region").wage.mean()

    values = wage_model("region", coding="effects", at={"region": "centre"})

    assert_allclose(values["coefficients"], [means.mean(), *(means - means.mean()).iloc[1:]])
    assert_allclose(values["prediction"]["value"], means["centre"])


def test_adding_regressors_traces_each_shorter_model(wage_model):
    peers = [smf.ols(f"wage ~ {terms}", WAGES).fit() for terms in ("age", "age + female")]

    growth = wage_model("age", "female")["growth"]

    assert_allclose(growth["adjusted_r_squared"], [peer.rsquared_adj for peer in peers])
    assert_allclose(growth["bic"], [peer.bic for peer in peers])


def test_with_no_intercept_r_squared_is_uncentred_and_the_identities_fail(line):
    values = line([1, 2, 3, 4, 5], [10, 9, 11, 10, 9], intercept=False)

    assert values["r_squared"] == pytest.approx(146**2 / 55 / 483)
    assert values["centred_r_squared"] == pytest.approx(1 - (483 - 146**2 / 55) / 2.8)
    assert values["identities"]["residuals"] == pytest.approx(49 - 15 * 146 / 55)
    assert values["identities"]["regressor"] == 0


@pytest.mark.parametrize(
    ("age", "experience", "expected"),
    [(40, 18, False), (70, 30, True), (22, 33, True)],
    ids=["inside", "beyond", "hidden"],
)
def test_extrapolation_is_flagged(wage_model, age, experience, expected):
    values = wage_model("age", "experience", at={"age": age, "experience": experience})

    assert values["prediction"]["extrapolation"] is expected


def test_a_constant_response_has_no_r_squared_and_says_why(line):
    assert line([1, 2, 3], [0.1, 0.1, 0.1])["r_squared"] is None
    assert "“y” has the same value" in notes(data="x,y\n1,0.1\n2,0.1\n3,0.1", y="y", x=["x"])


def test_two_points_give_a_line_without_standard_errors(line):
    values = line([1, 3], [2, 8])

    assert values["coefficients"] == pytest.approx([-1, 3])
    assert values["standard_errors"] == [None, None]


def test_a_constant_regressor_is_refused(line):
    with pytest.raises(ConstantColumn, match="“x”"):
        line([2, 2, 2], [1, 2, 4])


@pytest.mark.parametrize(
    ("x", "named"),
    [(["age", "schooling", "2*age"], r"age, 2\*age\."), (["female", "1-female"], "intercept, female, 1-female")],
)
def test_an_exact_dependence_is_named(wage_model, x, named):
    with pytest.raises(ExactDependence, match=named):
        wage_model(*x)


@pytest.mark.parametrize(
    ("inputs", "field"),
    [
        ({"degree": 2}, "degree"),
        ({"drop": ["region"]}, "drop"),
        ({"at": {"age": 30}}, "at"),
        ({"at": {"age": 30, "female": 1, "height": 2}}, "at"),
        ({"drop": ["age"], "at": {"age": 30}}, "at"),
        ({"weights": "female"}, "weights"),
        ({"coefficient": 4}, "coefficient"),
        ({"coding": "effects", "intercept": False}, "coding"),
    ],
)
def test_a_bad_input_is_refused_by_name(wage_model, inputs, field):
    with pytest.raises(Problem) as refusal:
        wage_model("age", "female", **inputs)

    assert refusal.value.field == field


def test_too_long_a_hac_window_is_refused_before_it_starts(wage_model, monkeypatch):
    monkeypatch.setattr("app.calculators.catalog.ols.model.MOST_HAC_WORK", 1000)

    with pytest.raises(OverLimit):
        wage_model("age", errors="hac", lags=50)


def test_the_projection_splits_the_squared_length_of_y_as_statsmodels_does(wage_model):
    expected = smf.ols("wage ~ schooling + experience", WAGES).fit()

    projection = wage_model("schooling", "experience")["projection"]

    assert projection["residual_products"] == [0, 0, 0]
    assert projection["squared_lengths"] == pytest.approx(
        {"observed": expected.uncentered_tss, "fitted": expected.uncentered_tss - expected.ssr}
    )


@pytest.mark.parametrize("at", [80, "80", "80,0"])
def test_one_variable_needs_no_name_to_predict_at(calculate, at):
    model = {"x": ["area", "area^2"]}

    assert calculate("ols", at=at, **model)["prediction"] == calculate("ols", at={"area": 80}, **model)["prediction"]


def test_a_bare_value_is_refused_with_two_variables(calculate):
    with pytest.raises(Problem, match="Name each value"):
        calculate("ols", data="wages.csv", y="wage", x=["schooling", "experience"], at="12")


def test_terms_are_russian_on_a_russian_page_and_as_typed_in_the_api():
    calculation = calculation_of("ols", {"data": "wages.csv", "y": "wage", "x": ["experience^2", "log(schooling)"]})

    assert calculation.report().values["terms"][1:] == ["experience^2", "log(schooling)"]
    square, logarithm = (title.say("ru") for title in calculation.calculator.design.titles)
    assert re.fullmatch(r"[А-я ]+\^2", square)
    assert re.fullmatch(r"log\([А-я ]+\)", logarithm)
