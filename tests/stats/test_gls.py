from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.linalg import toeplitz
from scipy.signal import lfilter

from app.stats.gls import Iterations, RhoDoesNotSettle, RhoRunsToMinusOne, RhoRunsToOne, SerialErrors, reweight
from app.stats.ols import fit_ols


def series(rho, n=80, seed=3):
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.normal(size=n).cumsum(), rng.normal(size=n)])
    return x, 5 + x @ [2, -1] + lfilter([1], [1, -rho], rng.normal(size=n + 50))[50:]


def assert_same(fit, peer):
    assert_allclose(fit.coefficients, peer.params, rtol=1e-8)
    assert_allclose(fit.standard_errors, peer.bse, rtol=1e-8)
    assert_allclose(fit.p_values, peer.pvalues, rtol=1e-6)


def test_estimated_weights_are_those_of_three_regressions_in_statsmodels():
    x, y = series(0)
    design = sm.add_constant(x)
    logs = sm.OLS(np.log(sm.OLS(y, design).fit().resid ** 2), design).fit().fittedvalues

    assert_same(reweight(fit_ols(x, y)).fit, sm.WLS(y, design, weights=np.exp(-logs)).fit())


@pytest.mark.parametrize("true_rho", [-0.7, 0, 0.9])
@pytest.mark.parametrize("keeps_first", [False, True])
def test_the_limit_is_gls_at_the_rho_of_its_own_residuals(true_rho, keeps_first):
    x, y = series(true_rho)
    model, design = SerialErrors(fit_ols(x, y), keeps_first), sm.add_constant(x)
    rho = model.iterate().rho
    aitken = sm.GLS(y, design, sigma=toeplitz(rho ** np.arange(len(y))))
    peer = (aitken if keeps_first else sm.GLSAR(y, design, rho=np.array([rho]))).fit()
    e = y - design @ peer.params

    assert_same(model.fit(rho), peer)
    assert rho == pytest.approx(e[1:] @ e[:-1] / (e[:-1] @ e[:-1]), abs=1e-8)


def test_the_grid_has_the_sums_of_squares_of_separate_fits():
    (x, y), rhos = series(0.5), np.array([-0.99, 0, 0.4, 0.99])
    peer = [sm.GLSAR(y, sm.add_constant(x), rho=np.array([rho])).fit().ssr for rho in rhos]

    assert_allclose(SerialErrors(fit_ols(x, y), keeps_first=False).sums_of_squares(rhos), peer)


def test_units_and_origins_do_not_move_rho():
    x, y = series(0.8)
    plain, moved = (SerialErrors(fit_ols(*each), True).iterate().rho for each in ((x, y), (x + 1e7, 1e-9 * y + 1e-3)))

    assert moved == pytest.approx(plain, abs=1e-7)


def test_a_search_that_goes_astray_gives_no_rho():
    with pytest.raises(RhoDoesNotSettle):
        _ = Iterations([0.9, 0.95, 0.9], settled=False).rho
    with pytest.raises(RhoRunsToMinusOne):
        _ = SerialErrors(fit_ols(np.arange(12.0), (-1.3) ** np.arange(12)), keeps_first=True).iterate().rho


def test_a_search_that_is_still_creeping_upwards_has_run_to_one():
    with pytest.raises(RhoRunsToOne):
        _ = Iterations([0.9, 0.9976, 0.9977], settled=False).rho


@pytest.mark.parametrize(("n", "true_rho"), [(25, 0.8), (80, -0.5), (80, 0.95)])
def test_the_errors_that_allow_for_rho_are_an_average_of_aitkens_fits(n, true_rho):
    x, y = series(true_rho, n)
    model, design = SerialErrors(fit_ols(x, y), keeps_first=True), sm.add_constant(x)
    found = model.allowing_for_rho(model.iterate().rho)
    logs, squares = [], []
    for rho in np.tanh(np.arctanh(1 - 0.1 / n) * (np.arange(-60, 60) + 0.5) / 60):
        omega = toeplitz(rho ** np.arange(n))
        fit = sm.GLS(y, design, sigma=omega).fit()
        volumes = np.linalg.slogdet(fit.normalized_cov_params)[1] - np.linalg.slogdet(omega)[1]
        logs.append(np.log(1 - rho**2) + (volumes - fit.df_resid * np.log(fit.ssr)) / 2)
        squares.append(fit.bse**2 + (fit.params - found.coefficients) ** 2)

    expected = np.average(squares, axis=0, weights=np.exp(logs - np.max(logs)))
    assert_allclose(found.standard_errors, np.sqrt(expected), rtol=2e-3)


def rejection_rates(draw, draws=500):
    """Of the true hypothesis that the slope is zero, at the 5% level, in each of the fits that `draw` gives."""
    rng = np.random.default_rng(5)
    return np.mean([[fit.p_values[1] < 0.05 for fit in draw(rng)] for _ in range(draws)], axis=0)


@pytest.mark.parametrize("keeps_first", [False, True])
@pytest.mark.parametrize("regressor", [lambda rng: rng.normal(size=30).cumsum(), lambda _: np.arange(30.0)])
def test_allowing_for_rho_keeps_the_level_in_a_short_drifting_series(regressor, keeps_first):
    def draw(rng):
        model = SerialErrors(fit_ols(regressor(rng), lfilter([1], [1, -0.7], rng.normal(size=80))[50:]), keeps_first)
        rho = np.clip(model.iterate().rhos[-1], -0.99, 0.99)
        return model.fit(rho), model.allowing_for_rho(rho)

    textbook, robust = rejection_rates(draw)

    assert textbook > 0.085
    assert robust == pytest.approx(0.05, abs=0.025)


@pytest.mark.parametrize(("spread", "rate"), [(lambda x: np.exp(x / 80), 0.05), (lambda x: 5 + abs(x - 110), 0.15)])
def test_simulated_size_with_weights_needs_the_right_variance_model_or_robust_errors(spread, rate):
    def draw(rng):
        x = rng.uniform(30, 190, 400)
        fit = reweight(fit_ols(x, spread(x) * rng.normal(size=400))).fit
        return fit, replace(fit, errors="hc3")

    assert_allclose(rejection_rates(draw, 800), [rate, 0.05], atol=0.025)
