from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.datasets import stackloss
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from app.calculators.framework import Conclusion, Note
from app.paths import CONTENT
from app.stats.ols import PerfectFit
from tests.calculations import calculation_of

FOOD = {"data": "food-spending", "y": "food", "x": ["income"]}
FUEL = {"data": "fuel-demand", "y": "sales", "x": ["price"]}


def test_the_course_form_of_breusch_pagan_is_given_beside_koenkers(calculate, csv_of):
    values = calculate("diagnostics", data=csv_of(x=range(1, 9), y=[2, 4, 6, 8, 11, 10, 18, 12]), y="y", x=["x"])

    assert values["breusch_pagan"]["statistic"] == pytest.approx(5.205, abs=5e-4)
    assert values["koenker"]["statistic"] == pytest.approx(4.332, abs=5e-4)


def test_breusch_godfrey_in_both_forms_on_stack_loss(calculate):
    table = stackloss.load_pandas().data

    values = calculate("diagnostics", data=table.to_csv(index=False), y="STACKLOSS", x=list(table)[1:], lags=4)

    # R's bgtest gives 0.676572 with zeros; the centred R² of the 17 complete rows gives 11.09.
    assert values["breusch_godfrey_zero_filled"]["statistic"] == pytest.approx(0.676572, abs=1e-6)
    assert values["breusch_godfrey"]["statistic"] == pytest.approx(11.09, abs=5e-3)


@pytest.mark.parametrize(("funnel", "rejected"), [(0, False), (1.2, True)])
def test_every_variance_test_follows_the_funnel(calculate, funnel, rejected):
    values = calculate("diagnostics", **FOOD, funnel=funnel)

    tests = ("breusch_pagan", "koenker", "white", "goldfeld_quandt", "spearman")
    assert [values[name]["rejected"] for name in tests] == [rejected] * 5


@pytest.mark.parametrize(("rho", "verdict"), [(0.7, "positive"), (-0.7, "negative")])
def test_durbin_watson_follows_rho(calculate, rho, verdict):
    values = calculate("diagnostics", **FUEL, rho=rho)

    assert values["durbin_watson"]["verdict"] == verdict
    assert (values["durbin_watson"]["rejected"], values["durbin_watson_negative"]["rejected"]) == (rho > 0, rho < 0)


def test_a_mean_error_and_endogeneity_move_the_estimates_and_not_the_residuals(calculate):
    clean, spoilt = calculate("diagnostics", **FOOD), calculate("diagnostics", **FOOD, error_mean=5, endogeneity=0.1)

    assert_allclose(spoilt["residuals"], clean["residuals"], atol=1e-10)
    assert spoilt["coefficients"][1] == pytest.approx(clean["coefficients"][1] + 0.1)


def test_a_lagged_response_leaves_durbin_watson_without_a_verdict(calculate):
    values = calculate("diagnostics", **FUEL | {"x": ["price", "lag(sales)"]})

    assert {"p_value", "verdict"}.isdisjoint(values["durbin_watson"])
    assert "p_value" in values["breusch_godfrey"]


def test_a_gap_stops_only_the_tests_that_need_time_order(csv_of):
    y = np.random.default_rng(0).normal(size=20).round(2).tolist()
    y[6] = ""
    inputs = {"data": csv_of(x=range(20), y=y), "y": "y", "x": ["x"]}

    report = calculation_of("diagnostics", inputs).report()

    assert [each.section.name for each in report.outcomes if each.problem] == ["durbin-watson", "breusch-godfrey"]


def test_shuffled_years_are_put_in_order_before_testing_autocorrelation(calculate):
    table = pd.read_csv(CONTENT / "data/longley.csv")
    expected = smf.ols("employment ~ gnp", table).fit()

    shuffled = table.sample(frac=1, random_state=0).to_csv(index=False)
    values = calculate("diagnostics", data=shuffled, y="employment", x=["gnp"])

    assert values["durbin_watson"]["statistic"] == pytest.approx(durbin_watson(expected.resid))


def test_a_perfect_fit_has_nothing_to_diagnose(calculate, csv_of):
    with pytest.raises(PerfectFit):
        calculate("diagnostics", data=csv_of(x=[1, 2, 3, 4], y=[0.1, 0.2, 0.3, 0.4]), y="y", x=["x"])


@pytest.mark.parametrize(
    ("lowest", "defined", "reason"),
    [(0, [0.5, 1, 2], "is zero in some rows"), (-0.5, [-1, 1, 2], "is negative in some rows")],
)
def test_glejser_leaves_out_the_powers_that_do_not_exist_and_says_why(lowest, defined, reason, csv_of):
    table = csv_of(x=[lowest, *range(2, 9)], y=[2, 4, 6, 8, 11, 10, 18, 12])
    calculation = calculation_of("diagnostics", {"data": table, "y": "y", "x": ["x"], "power": -0.5})
    found, calculator = calculation.report().values["glejser_powers"], calculation.calculator

    assert [power for power, t in zip(found["powers"], found["statistics"], strict=True) if t] == defined
    assert reason in str(calculator.compute(calculator.sections["glejser"]).problem)


def said_in(section, table):
    calculator = calculation_of("diagnostics", {"data": table, "y": "y", "x": ["x"]}).calculator
    blocks = calculator.compute(calculator.sections[section]).blocks
    return " ".join(each.text.say("en") for each in blocks if isinstance(each, Note | Conclusion))


def test_skewed_errors_do_not_pass_for_heteroskedasticity(csv_of):
    x, misled = sm.add_constant(np.arange(1.0, 81)), Counter()
    for y in np.random.default_rng(4).exponential(size=(25, 80)):
        e, table = sm.OLS(y, x).fit().resid, csv_of(x=x[:, 1].tolist(), y=y.tolist())
        plain, corrected = (sm.OLS(abs(e) - m * e, x).fit().pvalues[1] for m in (0, np.sign(e).mean()))
        original, koenker = (het_breuschpagan(e, x, robust=each)[1] for each in (False, True))
        ratio = sm.OLS(y[48:], x[48:]).fit().ssr / sm.OLS(y[:32], x[:32]).fit().ssr
        halves, ranks = stats.f.sf(ratio, 30, 30), stats.spearmanr(x[:, 1], abs(e)).pvalue
        second = corrected if stats.jarque_bera(e).pvalue < 0.05 else 0
        tests = {
            "glejser": (plain, corrected),
            "breusch-pagan": (original, koenker),
            "goldfeld-quandt": (halves, max(halves, second)),
            "spearman": (ranks, max(ranks, second)),
        }
        for section, (textbook, valid) in tests.items():
            assert ("this is heteroskedasticity" in said_in(section, table)) == (valid < 0.05)
            misled[section] += textbook < 0.05 <= valid
    assert all(misled.values())


def test_glejser_picks_no_power_of_a_dummy(csv_of):
    table = csv_of(x=[0] * 5 + [1] * 5, y=[1, 2, 1, 2, 1, 20, -20, 18, -19, 22])

    assert "every power fits equally well" in said_in("glejser-powers", table)
