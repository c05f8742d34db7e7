"""Seeded simulations of how often the robust form rejects."""

import numpy as np
import pytest
import statsmodels.api as sm

from app.stats.panel.hausman import TooFewToCompare, regression_test, robust_test
from app.stats.panel.models import Panel


def simulated(seed, entities, errors="classical", link=0.0, regressors=2, periods=5, kept=0.85):
    rng = np.random.default_rng(seed)
    habit = rng.normal(size=(entities, 1, regressors))
    x = habit + rng.normal(size=(entities, periods, regressors))
    effects, noise = 2 * rng.normal(size=(entities, 1)), rng.normal(size=(entities, periods))
    if errors == "heteroskedastic":
        effects, noise = effects * abs(habit[..., 0]), noise * abs(x[..., 0])
    if errors == "autocorrelated":
        x, noise = x.cumsum(axis=1), noise.cumsum(axis=1)
    y = x.sum(axis=2) + link * habit[..., 0] + effects + noise
    seen = rng.random((entities, periods)) < kept
    seen[:, 0] = True
    return Panel(x[seen], y[seen], seen.nonzero()[0])


def rejections(tests):
    return np.mean([test.p_value < 0.05 for test in tests])


@pytest.mark.parametrize("entities", [12, 40])
@pytest.mark.parametrize("errors", ["classical", "heteroskedastic", "autocorrelated"])
def test_the_robust_form_holds_its_size(entities, errors):
    panels = [simulated(seed, entities, errors) for seed in range(600)]

    assert 0.02 < rejections(robust_test(panel).test for panel in panels) < 0.075
    if errors == "heteroskedastic":
        assert rejections(map(regression_test, panels)) > 0.12


def test_it_finds_effects_that_are_tied_to_a_regressor():
    assert rejections(robust_test(simulated(seed, 40, link=2)).test for seed in range(100)) > 0.9


def test_with_many_entities_it_is_the_clustered_wald_test():
    panel = simulated(1, 3000, "heteroskedastic", link=0.2, kept=1)
    design = sm.add_constant(np.hstack([panel.x, panel.x_means[panel.entity]]))
    fit = sm.OLS(panel.y, design).fit(cov_type="cluster", cov_kwds={"groups": panel.entity})

    assert robust_test(panel).wald == pytest.approx(fit.wald_test(np.eye(5)[3:], scalar=True).statistic, rel=0.005)


def test_a_few_entities_cannot_judge_many_regressors():
    with pytest.raises(TooFewToCompare):
        robust_test(simulated(0, 9, regressors=6))
