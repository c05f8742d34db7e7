from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.linalg import toeplitz
from scipy.signal import lfilter
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.tsa.stattools import acf

from app.stats.diagnostics.dependent import normality_test, score_test, serial_test, whitened
from app.stats.diagnostics.heteroskedasticity import breusch_pagan
from app.stats.diagnostics.reset import reset
from app.stats.ols import fit_ols
from app.stats.samples.normality import jarque_bera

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


def with_clusters(fit):
    fit = replace(fit, errors="cluster", clusters=CLUSTERS)
    squares = breusch_pagan(fit).auxiliary
    return (
        score_test(squares.of_another(squares.y - 1).with_errors_of(fit), 1),
        score_test(reset(fit)[1].with_errors_of(fit), 2),
        normality_test(fit.residuals, CLUSTERS),
    )


def in_a_series(fit):
    spread = breusch_pagan(whitened(fit), fit.regressors).studentised
    return spread, serial_test(reset(fit)[1], 2), normality_test(fit.residuals, None)


@pytest.mark.parametrize(("draw", "robust_tests"), [(clustered, with_clusters), (serial, in_a_series)])
def test_they_keep_their_level_where_the_textbooks_do_not(draw, robust_tests):
    rng, p_values = np.random.default_rng(4), []
    for _ in range(200):
        x = draw(rng)
        fit = fit_ols(x, x + draw(rng))
        textbook = breusch_pagan(fit).studentised, reset(fit)[0], jarque_bera(fit.residuals)
        p_values.append([[test.p_value for test in tests] for tests in (textbook, robust_tests(fit))])

    textbook, robust = np.mean(np.array(p_values) < 0.05, axis=0)
    assert textbook.min() > 0.15
    assert robust == pytest.approx(0.05, abs=0.04)


def test_a_short_series_with_hac_errors_still_shows_a_plain_curve(calculate, csv_of):
    t = np.arange(20)
    y = (t - 8) ** 2 + 3 * serial(np.random.default_rng(5))[:20]

    found = calculate("ols", data=csv_of(t=t, y=y), y="y", x=["t"], errors="hac")["diagnostics"]

    assert found["functional_form"]["p_value"] < 0.05


def test_the_variance_of_a_series_is_tested_on_its_whitened_rows(calculate, csv_of):
    t = np.arange(25)
    y, design = t + np.exp(t / 8) * serial(np.random.default_rng(6))[:25], sm.add_constant(t)
    rho = acf(sm.OLS(y, design).fit().resid, nlags=1)[1]
    e = sm.GLS(y, design, sigma=toeplitz(rho**t)).fit().resid
    expected = het_breuschpagan(np.r_[e[0] * np.sqrt(1 - rho**2), e[1:] - rho * e[:-1]], design)[1]

    found = calculate("ols", data=csv_of(t=t, y=y), y="y", x=["t"], errors="hac")["diagnostics"]

    assert found["heteroskedasticity"]["p_value"] == pytest.approx(expected)
    assert expected < 0.05
