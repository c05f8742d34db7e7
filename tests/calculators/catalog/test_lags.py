import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.stattools import durbin_watson
from statsmodels.tsa.stattools import grangercausalitytests
from statsmodels.tsa.tsatools import lagmat

from app.calculators.framework import Conclusion, Note
from app.problems import Problem
from app.stats.diagnostics.breusch_godfrey import breusch_godfrey
from app.stats.series.distributed_lags import almon_test, fit_free, fit_koyck, granger
from app.stats.series.filters import undo_lags
from tests.calculations import calculation_of

RNG = np.random.default_rng(0)
X = RNG.normal(10, 2, 70).round(2)
Y = (np.convolve(X - 10, [1, 0.8, 0.5, 0.3, 0.2])[:70] + RNG.normal(20, 0.5, 70)).round(2)
LAGS = lagmat(X, 4, trim="both", original="in")
YEARS = np.arange(1950, 2020)


@pytest.fixture
def run(calculate, csv_of):
    return lambda y=Y, x=X, **inputs: calculate("lags", data=csv_of(y=y, x=x), y="y", x="x", **inputs)


def said(data, **inputs):
    outcomes = calculation_of("lags", {"data": data, "y": "y", "x": "x", **inputs}).report().outcomes
    return " ".join(b.text.say("en") for each in outcomes for b in each.blocks if isinstance(b, Note | Conclusion))


@pytest.mark.parametrize("errors", ["classical", "hac"])
def test_free_lags_and_their_sums(run, errors):
    robust = {"cov_type": "HAC", "cov_kwds": {"maxlags": 3}} if errors == "hac" else {}
    fit, found = sm.OLS(Y[4:], sm.add_constant(LAGS)).fit(**robust), run(errors=errors)
    sums = fit.t_test(np.tril(np.ones((6, 6)))[1:] * [0, 1, 1, 1, 1, 1])

    assert found["coefficients"] == pytest.approx(fit.params)
    assert found["weight_errors"] == pytest.approx(fit.bse[1:])
    assert found["interim"] == pytest.approx(sums.effect) and found["interim_errors"] == pytest.approx(sums.sd)
    assert (found["long_run"], found["long_run_error"]) == pytest.approx((sums.effect[-1], sums.sd[-1]))
    assert found["mean_lag"] == pytest.approx(np.average(range(5), weights=fit.params[1:]))
    assert found["median_lag"] == 1


def test_almon_is_the_regression_on_his_variables(run):
    powers = np.vander(np.arange(5), 3, increasing=True)
    fit, free = (sm.OLS(Y[4:], sm.add_constant(columns)).fit() for columns in (LAGS @ powers, LAGS))
    weights, found = fit.t_test(np.pad(powers, ((0, 0), (1, 0)))), run(method="almon")

    assert found["almon"]["z2"] == pytest.approx(LAGS @ np.arange(5) ** 2)
    assert found["almon"]["coefficients"] == pytest.approx(fit.params)
    assert found["almon"]["standard_errors"] == pytest.approx(fit.bse)
    assert found["weights"] == pytest.approx(weights.effect) and found["weight_errors"] == pytest.approx(weights.sd)
    assert found["restriction"]["p_value"] == pytest.approx(free.compare_f_test(fit)[1])
    assert run(method="almon", degree=4)["weights"] == pytest.approx(free.params[1:])


def test_koyck_by_the_delta_method(run):
    fit, found = sm.OLS(Y[1:], sm.add_constant(np.c_[X[1:], Y[:-1]])).fit(), run(method="koyck")
    _, b, decay = fit.params

    def error_of(function):
        gradient = np.array([function(*(fit.params + 1e-20j * step)).imag * 1e20 for step in np.eye(3)])
        return np.sqrt(gradient @ fit.cov_params() @ gradient)

    assert found["long_run"] == found["adjustment"]["slope"] == pytest.approx(b / (1 - decay))
    assert found["long_run_error"] == pytest.approx(error_of(lambda a, b, d: b / (1 - d)))
    assert found["weight_errors"][3] == pytest.approx(error_of(lambda a, b, d: b * d**3))
    assert found["interim_errors"][2] == pytest.approx(error_of(lambda a, b, d: b * (1 + d + d * d)))
    assert found["mean_lag"] == pytest.approx(np.average(range(500), weights=decay ** np.arange(500)))
    assert decay ** found["median_lag"] == pytest.approx(0.5)
    h = (1 - durbin_watson(fit.resid) / 2) * np.sqrt(69 / (1 - 69 * fit.bse[2] ** 2))
    assert found["durbin_h"] == pytest.approx(h)
    z = sm.add_constant(np.c_[X[1:], X[:-1]])
    assert found["instrument"]["coefficients"] == pytest.approx(np.linalg.solve(z.T @ fit.model.exog, z.T @ Y[1:]))


@pytest.mark.parametrize("decay", [1.05, -1.05])
def test_weights_that_do_not_die_out_have_no_sum(run, csv_of, decay):
    y = undo_lags(np.array([1, -decay]), Y)
    found = run(y=y, method="koyck")

    assert found["long_run"] is found["long_run_error"] is found["mean_lag"] is None
    assert "adjustment" not in found
    assert "There is no long-run multiplier" in said(csv_of(y=y, x=X), method="koyck")


def test_weights_of_both_signs_have_no_mean_lag_and_negative_ones_do(run):
    assert run(y=Y - 2 * X)["mean_lag"] is None
    assert run(y=-Y)["mean_lag"] == pytest.approx(run()["mean_lag"])


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_granger_both_ways(run):
    found = run(lags=3)
    for key, pair in {"granger": np.c_[Y, X], "granger_reverse": np.c_[X, Y]}.items():
        expected = grangercausalitytests(pair, [3])[3][0]["ssr_ftest"]
        assert (found[key]["statistic"], found[key]["p_value"]) == pytest.approx(expected[:2])
    changes = run(y=np.diff(Y), x=np.diff(X))
    assert "toda_yamamoto" not in changes
    assert changes["causality"]["reverse"]["p_value"] == changes["granger_reverse"]["p_value"]


def test_wandering_series_get_a_caution_and_a_spare_lag(run, csv_of):
    y, x = (Y - 19).cumsum(), (X - 9).cumsum()
    fit = sm.OLS(y[3:], sm.add_constant(np.c_[lagmat(y, 3, trim="both"), lagmat(x, 3, trim="both")])).fit()

    assert run(y=y, x=x, lags=2)["toda_yamamoto"]["p_values"][0] == pytest.approx(fit.f_test(np.eye(7)[4:6]).pvalue)
    assert "may be spurious" in said(csv_of(y=y, x=x)) and "may be spurious" not in said(csv_of(y=Y, x=X))


def test_the_verdict_on_unrelated_walks_is_toda_and_yamamotos(csv_of):
    misled = 0
    for y, x in (0.5 + np.random.default_rng(2).normal(size=(12, 2, 60))).cumsum(axis=2):
        fit = sm.OLS(y[2:], sm.add_constant(np.c_[lagmat(y, 2, trim="both"), lagmat(x, 2, trim="both")])).fit()
        usual = grangercausalitytests(np.c_[y, x], [1])[1][0]["ssr_ftest"][1]

        assert (". “x” Granger-causes" in said(csv_of(y=y, x=x), lags=1)) == (fit.pvalues[3] < 0.05)
        misled += usual < 0.05 <= fit.pvalues[3]
    assert misled
    assert "no verdict" in said(csv_of(y=y[:15], x=x[:15]), lags=4)


def test_the_tests_hold_their_size():
    rng, p_values = np.random.default_rng(1), []
    for _ in range(1000):
        shocks, noise = rng.standard_normal((2, 100))
        x, y = undo_lags(np.array([1, -0.5]), shocks), undo_lags(np.array([1, -0.5]), noise)
        tests = (
            granger(y, x, 2).test,
            granger(noise.cumsum(), shocks.cumsum(), 2, spare=1).test,
            almon_test(fit_free(np.convolve(x, [5, 8, 9, 8, 5])[:100] + noise, x, 4), 2),
            breusch_godfrey(fit_koyck(undo_lags(np.array([1, -0.6]), x + noise), x).fit, 1).test,
        )
        p_values.append([test.p_value for test in tests])

    assert np.mean(np.array(p_values) < 0.05, axis=0) == pytest.approx(0.05, abs=0.02)


def test_lags_follow_time_and_reach_back_before_the_response_starts(calculate, csv_of, run):
    late = ["", "", "", "", *Y[4:]]
    newest_first = csv_of(year=YEARS[::-1], y=late[::-1], x=X[::-1])

    assert calculate("lags", data=newest_first, y="y", x="x")["weights"] == pytest.approx(run()["weights"])


@pytest.mark.parametrize(
    ("columns", "inputs", "reason"),
    [
        ({"year": np.delete(np.arange(1950, 2021), 30)}, {}, "has a gap"),
        ({"year": np.tile(YEARS[:35], 2), "firm": np.repeat(["a", "b"], 35)}, {}, "needs one series"),
        ({"x": 3 * YEARS}, {}, "straight line"),
        ({"x": Y}, {}, "the same series"),
        ({}, {"lags": 34}, "at least 71 periods, and there are 70. Take fewer"),
        ({}, {"method": "almon", "lags": 1}, "above the longest lag"),
    ],
)
def test_a_question_with_no_answer_gets_its_reason(calculate, csv_of, columns, inputs, reason):
    with pytest.raises(Problem) as refusal:
        calculate("lags", data=csv_of(**{"y": Y, "x": X} | columns), y="y", x="x", **inputs)

    assert reason in refusal.value.message.say("en")
