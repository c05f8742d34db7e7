import numpy as np
import pytest
import statsmodels.api as sm

from app.stats.diagnostics.glejser import USUAL_POWERS, glejser, p_value_of_best
from app.stats.ols import fit_ols

DRAWS = 2000


@pytest.mark.parametrize("power", [-1, 0, 0.5, 2])
def test_it_is_the_t_test_of_the_absolute_residuals_on_the_power(power):
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 9, 40)
    y = x + x * rng.normal(size=40)
    sizes = np.abs(sm.OLS(y, sm.add_constant(x)).fit().resid)
    peer = sm.OLS(sizes, sm.add_constant(x**power if power else np.log(x))).fit()

    test = glejser(fit_ols(x, y), x, power).test

    assert (test.statistic, test.p_value) == pytest.approx((peer.tvalues[1], peer.pvalues[1]))


def test_the_simulated_rejection_rates_are_those_that_the_card_quotes():
    rng = np.random.default_rng(2)
    x = rng.uniform(30, 190, 100)
    normal = [fit_ols(x, y) for y in rng.normal(size=(DRAWS, 100))]
    by_power = np.array([[glejser(fit, x, power).test.p_value for power in USUAL_POWERS] for fit in normal]) < 0.05
    skewed = [glejser(fit_ols(x, y), x) for y in rng.exponential(size=(DRAWS, 100))]

    assert by_power.mean(axis=0) == pytest.approx(0.05, abs=0.015)
    assert by_power.any(axis=1).mean() == pytest.approx(0.08, abs=0.015)
    assert np.mean([each.test.p_value < 0.05 for each in skewed]) == pytest.approx(0.13, abs=0.02)
    assert np.mean([each.corrected.p_value < 0.05 for each in skewed]) == pytest.approx(0.05, abs=0.015)


@pytest.mark.parametrize("law", ["normal", "exponential"])
def test_the_best_of_the_powers_keeps_its_level(law):
    rng = np.random.default_rng(3)
    x = rng.uniform(30, 190, 100)
    fits = [fit_ols(x, y) for y in getattr(rng, law)(size=(600, 100))]

    p_values = np.array([p_value_of_best([glejser(fit, x, power) for power in USUAL_POWERS]) for fit in fits])

    assert np.mean(p_values < 0.05) == pytest.approx(0.05, abs=0.02)
