import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from app.stats.binary.effects import Derivatives, marginal_effects
from app.stats.binary.likelihood import fit_binary
from app.stats.binary.links import LOGIT, PROBIT
from app.stats.binary.separation import Separation, is_separated
from app.stats.problems import ConstantColumn, ExactDependence

both_links = pytest.mark.parametrize("link", [LOGIT, PROBIT], ids=["logit", "probit"])


def simulated(seed, n=200, slopes=(1.0, -0.5, 0.3)):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, len(slopes)))
    return x, 0.4 + x @ slopes + rng.logistic(size=n) > 0


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("link", "peer"), [(LOGIT, sm.Logit), (PROBIT, sm.Probit)], ids=["logit", "probit"])
def test_agrees_with_statsmodels(link, peer, seed):
    x, y = simulated(seed)
    expected = peer(y, sm.add_constant(x)).fit(disp=False, tol=1e-12)

    fit = fit_binary(x, y, link=link)

    assert_allclose(fit.estimates.coefficients, expected.params, rtol=1e-8)
    assert_allclose(fit.estimates.standard_errors, expected.bse, rtol=1e-8)
    assert_allclose(
        [fit.log_likelihood, fit.mcfadden, fit.lr_test.statistic, fit.aic, fit.bic],
        [expected.llf, expected.prsquared, expected.llr, expected.aic, expected.bic],
    )
    for at, rows in (("overall", x), ("mean", x.mean(axis=0, keepdims=True))):
        effects = expected.get_margeff(at)
        found = marginal_effects(fit, rows, [Derivatives("x", [j], np.ones((len(rows), 1))) for j in range(3)])
        assert_allclose(found.coefficients, effects.margeff)
        assert_allclose(found.standard_errors, effects.margeff_se, rtol=1e-6)


@given(st.integers(0, 1000), st.integers(-9, 9))
def test_logit_solves_its_score_equations_in_any_units(seed, power):
    x, y = simulated(seed, n=80)

    fit = fit_binary((x + 1000) * 10.0**power, y)

    assert_allclose(sm.add_constant(x).T @ (y - fit.probabilities), 0, atol=1e-7)
    assert (np.diff(fit.climb) > -1e-9).all()


def test_the_likelihood_ratio_test_has_its_size():
    p_values = [fit_binary(*simulated(seed, slopes=(0.0, 0.0))).lr_test.p_value for seed in range(600)]

    assert np.mean(np.less(p_values, 0.05)) == pytest.approx(0.05, abs=0.027)


@both_links
@pytest.mark.parametrize("x", [[1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 4, 5]], ids=["complete", "tied"])
def test_separation_names_the_regressor(link, x):
    with pytest.raises(Separation, match="“age”"):
        fit_binary(np.array(x, float)[:, None], np.arange(6) > 2, ["age"], link)


@both_links
def test_a_rare_category_with_one_outcome_is_separation(link):
    x, y = simulated(1, n=2000)
    rare = np.arange(2000) == y.argmax()

    with pytest.raises(Separation, match="“rare”"):
        fit_binary(np.column_stack([x, rare]), y, ["a", "b", "c", "rare"], link)


@both_links
def test_separation_by_a_combination(link):
    x, _ = simulated(2, n=1000)

    with pytest.raises(Separation, match="combination"):
        fit_binary(x, x[:, 0] > x[:, 1], link=link)


@both_links
def test_a_small_sample_is_estimated_exactly_when_it_is_not_separated(link):
    verdicts = set()
    for seed in range(40):
        x, y = simulated(seed, n=14, slopes=(2.0, -2.0))
        x = np.round(x)
        try:
            estimated = np.isfinite(fit_binary(x, y, link=link).estimates.standard_errors).all()
        except Separation:
            estimated = False
        assert estimated != is_separated(x, y)
        verdicts.add(bool(estimated))
    assert verdicts == {True, False}


def test_a_far_outlier_on_its_own_side_is_not_separation():
    x, y = simulated(3, slopes=(1.0,))
    expected = sm.Logit(y, sm.add_constant(x)).fit(disp=False)

    fit = fit_binary(np.vstack([x, [1e6]]), np.append(y, True))

    assert_allclose(fit.estimates.coefficients, expected.params, rtol=1e-6)


def test_questions_with_no_answer():
    x, y = simulated(4)
    with pytest.raises(ConstantColumn):
        fit_binary(x, np.ones(len(y), bool))
    with pytest.raises(ExactDependence):
        fit_binary(np.column_stack([x, 2 * x[:, 0]]), y)
