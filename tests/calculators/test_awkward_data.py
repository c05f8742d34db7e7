"""The calculators on a table with gaps, ties, text, an unbalanced panel and shuffled rows, in awkward units.

The other programs always see the table in plain units, where they can be trusted. Its numbers are multiples of 1/64,
so adding 1e9 to them rounds nothing.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from linearmodels import IV2SLS, PanelOLS
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model, metrics, tree
from statsmodels.stats import diagnostic
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.tsa import seasonal, stattools

MODEL = {"y": "y", "x": ["a", "b", "region"]}
MEASURED = ["y", "a", "b", "z", "w", "walk"]


@pytest.fixture(scope="module")
def table():
    rng, n = np.random.default_rng(5), 120
    firm, a = np.arange(n) // 8, rng.normal(10, 2, n)
    frame = pd.DataFrame({"firm": firm, "visit": np.arange(n) % 8, "a": a, "b": rng.normal(5, 1.5, n).round()})
    frame["region"] = rng.choice(["north", "south", "west"], n)
    frame["z"], frame["w"] = a + rng.normal(size=(2, n))
    frame["y"] = 30 + a - frame.b + (frame.region == "west") + 2 * rng.normal(size=15)[firm] + rng.normal(0, a / 8)
    frame["bought"] = np.where(a - frame.b + rng.logistic(0, 2, n) > 5, "yes", "no")
    frame.loc[[3, 40, 41], "a"] = frame.loc[[7, 90], "y"] = frame.loc[[12], "region"] = None
    frame = frame.sample(100, random_state=1).reset_index(drop=True)
    frame["walk"] = 50 + rng.normal(size=100).cumsum() + np.resize([3, 0, -2, -1], 100)
    frame[MEASURED] = (frame[MEASURED] * 64).round() / 64
    return frame


@pytest.fixture(scope="module")
def rows(table):
    return table.dropna()


@pytest.fixture(scope="module")
def design(rows):
    return sm.add_constant(pd.get_dummies(rows[MODEL["x"]], drop_first=True, dtype=float))


@dataclass(frozen=True)
class Units:
    factor: float
    level: float

    @property
    def of_slopes(self):
        """Of y on a, b and two dummies."""
        return np.array([1, 1, self.factor, self.factor])


@pytest.fixture(params=[Units(1, 0), Units(1, 1e9), Units(1e-8, 0)], ids=["plain", "offset", "tiny"])
def units(request):
    return request.param


@pytest.fixture
def run(calculate, table, units):
    data = table.assign(**{name: table[name] * units.factor + units.level for name in MEASURED}).to_csv(index=False)
    return lambda name, **inputs: calculate(name, data=data, **inputs)


def same(found, expected):
    assert_allclose(found, expected, rtol=2e-6)


def same_test(found, statistic, p_value):
    same([found["statistic"], found["p_value"]], [statistic, p_value])


def test_moments_and_correlations(run, table, units):
    y, pairs = table.y.dropna(), table[["b", "y"]].dropna()
    described, correlated = run("describe", y="y"), run("correlation", x=["b", "y"])

    same([described["sd"] / units.factor, described["skewness"]], [y.std(ddof=0), stats.skew(y)])
    for key, peer in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
        same([correlated[key]["r"], correlated[key]["p_value"]], list(peer(pairs.b, pairs.y)))


@pytest.mark.parametrize(
    ("test", "peer"), [("anova", stats.f_oneway), ("bartlett", stats.bartlett), ("levene", stats.levene)]
)
def test_groups(run, table, test, peer):
    groups = [part.y.dropna() for _, part in table.groupby("region")]

    same_test(run("tests", test=test, y="y", group="region"), *peer(*groups))


@pytest.mark.parametrize(("errors", "kind"), [("classical", "nonrobust"), ("hc3", "HC3")])
def test_ols(run, rows, design, units, errors, kind):
    expected, found = sm.OLS(rows.y, design).fit(cov_type=kind, use_t=True), run("ols", errors=errors, **MODEL)

    same(found["coefficients"][1:] / units.of_slopes, expected.params[1:])
    same(found["t_values"][1:], expected.tvalues[1:])
    same_test(found["f_test"], expected.fvalue, expected.f_pvalue)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_diagnostics(run, rows, design):
    fit, found = sm.OLS(rows.y, design).fit(), run("diagnostics", **MODEL)
    reset = diagnostic.linear_reset(sm.OLS(rows.y.values, design.values).fit(), use_f=True)

    same_test(found["koenker"], *diagnostic.het_breuschpagan(fit.resid, design)[:2])
    same_test(found["white"], *diagnostic.het_white(fit.resid, design)[:2])
    same_test(found["reset"], reset.fvalue, reset.pvalue)
    assert "durbin_watson" not in found  # rows with gaps are left out, and their neighbours must not be joined


def test_influence_and_inflation(run, rows, design):
    expected, found = sm.OLS(rows.y, design).fit().get_influence(), run("influence", **MODEL)

    assert found["rows"] == list(rows.index + 1)
    same(found["cooks_distance"], expected.cooks_distance[0])
    same(run("collinearity", **MODEL)["vif"], [variance_inflation_factor(design.values, j) for j in range(1, 5)])


def test_lasso(run, rows, design, units):
    x = stats.zscore(design.values[:, 1:])
    expected = linear_model.Lasso(40 / (2 * len(x)), tol=1e-12).fit(x, rows.y).coef_

    found = run("regularization", penalty="lasso", **{"lambda": 40 * units.factor}, **MODEL)

    same(np.divide(found["standardised"], units.factor), expected)


def test_instruments(run, rows, design):
    expected = IV2SLS(rows.y, design.drop(columns="a"), rows.a, rows[["z", "w"]]).fit(
        cov_type="unadjusted", debiased=True
    )

    found = run("iv", endogenous=["a"], instruments=["z", "w"], **MODEL)

    same(found["statistics"][1:], expected.tstats[design.columns[1:]])
    same_test(found["sargan"], expected.sargan.stat, expected.sargan.pval)


@pytest.mark.parametrize(("link", "peer"), [("logit", sm.Logit), ("probit", sm.Probit)])
def test_binary_choice_and_the_errors_of_its_marginal_effects(run, table, units, link, peer):
    rows = table.dropna(subset=["a"])
    expected = peer(rows.bought == "yes", sm.add_constant(rows[["a", "b"]])).fit(disp=False, tol=1e-12)

    found = run("binary", y="bought", x=["a", "b"], link=link)

    same(found["statistics"][1:], expected.tvalues[1:])
    same(np.multiply(found["marginal_effect_errors"], units.factor), expected.get_margeff().margeff_se)


def test_panel(run, rows, design):
    index = pd.MultiIndex.from_frame(rows[["firm", "visit"]])
    within = PanelOLS(rows.y.set_axis(index), design.iloc[:, 1:].set_axis(index), entity_effects=True).fit()

    found = run("panel", entity="firm", time="visit", **MODEL)

    same(found["within"]["statistics"], within.tstats)
    with_dummies = sm.OLS(rows.y, design.join(pd.get_dummies(rows.firm, drop_first=True, dtype=float))).fit()
    same_test(found["effects_f"], *with_dummies.compare_f_test(sm.OLS(rows.y, design).fit())[:2])
    together = rows.firm.values[:, None] == rows.firm.values
    covariance = found["random"]["effect_variance"] * together + found["random"]["error_variance"] * np.eye(len(rows))
    same(found["random"]["statistics"][1:], sm.GLS(rows.y, design, covariance).fit().tvalues[1:])


@pytest.mark.filterwarnings("ignore:adfuller currently returns")
def test_series(run, table, units):
    found, parts = run("series", y="walk", lags=6, adf_lags=2), run("decompose", y="walk", period=4)

    same(found["pacf"], stattools.pacf(table.walk, 6, method="ldb")[1:])
    same_test(found["adf"], *stattools.adfuller(table.walk, 2, "ct", autolag=None)[:2])
    same(np.divide(parts["seasonal"], units.factor), seasonal.seasonal_decompose(table.walk, period=4).seasonal)


def test_arima_about_a_mean(run, table, units):
    # From its own start, the other program climbs a lower peak of this likelihood.
    model, search = sm.tsa.ARIMA(table.walk, order=(1, 0, 1)), {"method": "nm", "maxiter": 2000, "xtol": 1e-7}
    expected = model.fit([50, 0.95, -0.5, 7], method_kwargs=search).get_forecast(3)

    found = run("forecast", y="walk", method="arima", p=1, d=0, q=1, horizon=3, holdout=False)

    same((np.array(found["forecast"]) - units.level) / units.factor, expected.predicted_mean)
    same(np.divide(found["standard_errors"], units.factor), expected.se_mean)


def test_tree_and_ranking(run, table, rows, design, units):
    grown = tree.DecisionTreeRegressor(max_depth=3, min_samples_leaf=4).fit(design, rows.y)

    found = run("tree", max_depth=3, min_leaf=4, **MODEL)

    same(found["training_error"] / units.factor**2, metrics.mean_squared_error(rows.y, grown.predict(design)))
    same(run("metrics", y="bought", score="b")["auc"], metrics.roc_auc_score(table.bought, table.b))


def test_a_trend_is_extended_by_half_its_span(run, table, units):
    points = table[["a", "y"]].dropna()
    at = points.a.max() + np.ptp(points.a) / 2

    found = run("trend", y="y", x="a", curves=["polynomial"], degree=3)

    same((found["at"] - units.level) / units.factor, at)
    same(
        (found["predictions"]["polynomial"] - units.level) / units.factor,
        np.polyval(np.polyfit(points.a, points.y, 3), at),
    )
