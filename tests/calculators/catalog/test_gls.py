import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from app.calculators.framework import Grid
from app.paths import CONTENT
from app.problems import Problem
from app.stats.gls import RhoRunsToOne, ZeroResidual
from tests.calculations import calculation_of

ECONOMY = pd.read_csv(CONTENT / "data" / "us-economy.csv")
OKUN = {"y": "diff(unemployment)", "x": ["diff(log(gdp))"]}
serial = pytest.mark.parametrize("method", ["cochrane-orcutt", "prais-winsten"])


def outcome(section, **inputs):
    calculator = calculation_of("gls", inputs).calculator
    return calculator.compute(calculator.sections[section])


def cautions(**inputs):
    return " ".join(block.text.say("en") for block in outcome("comparison", **inputs).blocks if hasattr(block, "tone"))


@serial
def test_the_rows_follow_their_dates_in_any_order(method, calculate):
    tables = ECONOMY, ECONOMY[::-1], ECONOMY.sample(frac=1, random_state=1)

    clean, *others = (calculate("gls", data=each.to_csv(index=False), method=method, **OKUN) for each in tables)

    assert clean["n"] == 202 - (method == "cochrane-orcutt")
    for other in others:
        assert_allclose([other["rho"], *other["coefficients"]], [clean["rho"], *clean["coefficients"]])


@serial
def test_a_gap_and_a_panel_are_refused_but_weights_need_no_order(method, calculate):
    gap = {"data": ECONOMY.drop(index=50).to_csv(index=False), "y": "unemployment", "x": ["prices"]}
    panel = {"data": "grunfeld.csv", "y": "invest", "x": ["value"]}
    for inputs, reason in ((gap, "gap"), (panel, "panel")):
        with pytest.raises(Problem, match=reason):
            calculate("gls", method=method, **inputs)
        assert calculate("gls", **inputs)["coefficients"]


@serial
def test_consumption_in_levels_gets_its_reason_and_the_model_in_differences(method, calculate):
    inputs = {"data": "us-economy.csv", "y": "consumption", "x": ["gdp"], "method": method}
    changes = ECONOMY[["consumption", "gdp"]].diff().dropna()

    with pytest.raises(RhoRunsToOne, match="differences"):
        calculate("gls", **inputs)
    found = next(block.values for block in outcome("differences", **inputs).blocks if hasattr(block, "values"))
    peer = sm.OLS(changes.consumption, sm.add_constant(changes.gdp)).fit()
    assert_allclose(found["differences"]["coefficients"], peer.params)


@pytest.mark.parametrize("method", ["fgls", "cochrane-orcutt", "prais-winsten"])
def test_the_page_leads_with_the_robust_errors_and_the_api_keeps_the_textbooks(method, calculate):
    inputs = {"data": "us-economy.csv", "method": method, **OKUN}
    values = calculate("gls", **inputs)
    grid = next(block for block in outcome("comparison", **inputs).blocks if isinstance(block, Grid))

    shown = grid.columns[-1].values[-1].parts.values()
    assert pytest.approx(values["gls_robust"]["standard_errors"][1]) in shown
    assert pytest.approx(values["standard_errors"][1]) not in shown


def test_a_trend_is_the_intercept_of_the_differences(calculate):
    values = calculate("gls", data="fuel-demand", y="sales", x=["row"], method="prais-winsten")

    assert values["differences"]["terms"] == ["row"]


def test_a_zero_residual_is_named_by_its_row_in_the_table(calculate, csv_of):
    table = csv_of(y=[1, "", 4, 2, 7, 5, 9], x=[1, 2, 3, 4, 5, 6, 8], kind=list("aaaabaa"))

    with pytest.raises(ZeroResidual, match="observation 5"):
        calculate("gls", data=table, y="y", x=["x", "kind"])


def test_a_doubtful_result_carries_its_caution(csv_of):
    fuel = {"data": "fuel-demand", "y": "sales", "method": "cochrane-orcutt"}
    x = np.arange(60)
    steep = csv_of(x=x, y=np.exp(x / 8) * np.random.default_rng(0).normal(size=60))

    assert not cautions(x=["price"], **fuel)
    assert "lag of" in cautions(x=["price", "lag(sales)"], **fuel)
    assert "close to 1" in cautions(data="us-economy.csv", y="unemployment", x=["prices"], method="prais-winsten")
    two_dips = csv_of(x=[3, 7, 9, 5, 7, 1, 9, 3], y=[4, 2, 9, 9, 2, 5, 1, 7])
    assert "local minimum" in cautions(data=two_dips, y="y", x=["x"], method="cochrane-orcutt")
    assert "weights differ" in cautions(data=steep, y="y", x=["x"])
