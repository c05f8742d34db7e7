import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.signal import lfilter
from statsmodels.tsa.stattools import acf

from app.stats.diagnostics.dependent import normality_test, score_test
from app.stats.diagnostics.heteroskedasticity import breusch_pagan
from app.stats.diagnostics.reset import reset
from app.stats.ols import fit_ols

CLUSTERS = np.tile(np.arange(30), 10)


def clustered(rng):
    return rng.normal(size=30)[CLUSTERS] + 0.6 * rng.normal(size=300)


def serial(rng):
    return lfilter([1], [1, -0.8], rng.normal(size=350))[50:]


def test_the_summary_tests_the_clusters_scores_by_hotellings_t_squared(calculate, csv_of):
    rng = np.random.default_rng(1)
    x, y = clustered(rng), clustered(rng)
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    powers = [sm.OLS(fit.fittedvalues**power, fit.model.exog).fit().resid for power in (2, 3)]
    scores = np.column_stack([np.bincount(CLUSTERS, each * fit.resid) for each in powers])
    t_squared = 30 * scores.mean(axis=0) @ np.linalg.solve(np.cov(scores.T), scores.mean(axis=0))
    spreads = np.bincount(CLUSTERS, (x - x.mean()) * (fit.resid**2 - fit.ssr / 300))

    table = csv_of(x=x, y=y, school=CLUSTERS)
    found = calculate("ols", data=table, y="y", x=["x"], errors="cluster", cluster="school")["diagnostics"]

    assert found["functional_form"]["p_value"] == pytest.approx(stats.f.sf(t_squared * 28 / 58, 2, 28))
    assert found["heteroskedasticity"]["p_value"] == pytest.approx(stats.ttest_1samp(spreads, 0).pvalue)
    assert found["normality"]["statistic"] < stats.jarque_bera(fit.resid).statistic / 2


def test_normality_in_a_series_is_lobato_and_velascos_statistic():
    e = serial(np.random.default_rng(2))
    rhos = acf(e, adjusted=True, nlags=30)[1:]
    cubes, fourths = (1 + 2 * (1 - np.arange(1, 31) / 300) @ rhos**power for power in (3, 4))

    expected = 300 * (stats.skew(e) ** 2 / 6 / cubes + stats.kurtosis(e) ** 2 / 24 / fourths)
    assert normality_test(e, None).statistic == pytest.approx(expected, rel=0.02)


def test_clusters_of_one_row_leave_jarque_beras_statistic():
    e = np.random.default_rng(3).exponential(size=40)

    assert normality_test(e, np.arange(40)).statistic == pytest.approx(stats.jarque_bera(e).statistic)


@pytest.mark.parametrize(("draw", "errors", "clusters"), [(clustered, "cluster", CLUSTERS), (serial, "hac", None)])
def test_they_keep_their_level_where_the_textbooks_do_not(draw, errors, clusters):
    rng, p_values = np.random.default_rng(4), []
    for _ in range(300):
        x = draw(rng)
        fit = fit_ols(x, x + draw(rng), errors=errors, clusters=clusters)
        spread, (form, extended) = breusch_pagan(fit), reset(fit)
        robust = (
            score_test(spread.auxiliary.of_another(spread.auxiliary.y - 1).with_errors_of(fit), 1),
            score_test(extended.with_errors_of(fit), 2),
            normality_test(fit.residuals, clusters),
        )
        textbook = [spread.studentised.p_value, form.p_value, stats.jarque_bera(fit.residuals).pvalue]
        p_values.append([textbook, [test.p_value for test in robust]])

    textbook, robust = np.mean(np.array(p_values) < 0.05, axis=0)
    assert textbook.min() > 0.15
    assert robust == pytest.approx(0.05, abs=0.04)
