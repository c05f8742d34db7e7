import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from linearmodels.panel import BetweenOLS, PanelOLS, PooledOLS, RandomEffects
from numpy.testing import assert_allclose

from app.stats.ols import PerfectFit
from app.stats.panel.choice import effects_f_test, effects_lm_test
from app.stats.panel.hausman import Contrast, IndefiniteDifference, NothingToCompare, regression_test, robust_test
from app.stats.panel.layout import Layout
from app.stats.panel.models import NothingVaries, Panel, SameMeans, TooFewEntities
from app.stats.problems import ExactDependence, TooFewRows


def simulated(seed, entities=25, periods=6, kept=1.0, effect=2.0, link=0.0):
    rng = np.random.default_rng(seed)
    rows = rng.permutation(entities * periods)[: round(kept * entities * periods)]
    entity, period = np.unique(rows // periods, return_inverse=True)[1], rows % periods
    habit = rng.normal(size=(entities, 2))
    x = habit[entity] + rng.normal(size=(len(rows), 2))
    effects = effect * rng.normal(size=entities) + link * habit[:, 0]
    return Panel(x, 3 + x @ [1.0, -0.5] + effects[entity] + rng.normal(size=len(rows)), entity), period


def frames(panel, period):
    index = pd.MultiIndex.from_arrays([panel.entity, period])
    return pd.Series(panel.y, index).sort_index(), pd.DataFrame(panel.x, index, ["a", "b"]).sort_index()


def dummies(panel):
    return np.eye(panel.entities)[panel.entity]


def assert_same(ours, theirs):
    assert_allclose(ours.coefficients, theirs.params, rtol=1e-9)
    assert_allclose(ours.standard_errors, theirs.std_errors, rtol=1e-9)


@pytest.mark.parametrize(("seed", "kept"), [(0, 1.0), (1, 0.7)])
def test_estimators_agree_with_linearmodels(seed, kept):
    panel, period = simulated(seed, kept=kept)
    y, x = frames(panel, period)
    fixed = PanelOLS(y, x, entity_effects=True)
    clustering = {"cov_type": "clustered", "cluster_entity": True, "debiased": False}

    assert_same(panel.pooled.estimates(), PooledOLS(y, sm.add_constant(x)).fit())
    assert_same(panel.pooled.estimates(clustered=True), PooledOLS(y, sm.add_constant(x)).fit(**clustering))
    assert_same(panel.between.estimates(), BetweenOLS(y, sm.add_constant(x)).fit())
    assert_same(panel.within.estimates(), fixed.fit())
    assert_same(panel.within.estimates(clustered=True), fixed.fit(**clustering))


def test_balanced_random_effects_agree_with_linearmodels():
    panel, period = simulated(2)
    y, x = frames(panel, period)
    expected = RandomEffects(y, sm.add_constant(x)).fit()

    assert_same(panel.random.estimates(), expected)
    assert_allclose(panel.components.theta(panel.sizes), expected.theta.to_numpy().ravel())


def test_unbalanced_random_effects_are_gls_with_the_baltagi_chang_variances():
    panel, _ = simulated(3, kept=0.6)
    z, d = sm.add_constant(panel.x), dummies(panel)
    averaging = d @ np.linalg.pinv(d)
    error = sm.OLS(panel.y, np.hstack([panel.x, d])).fit().scale
    between = sm.OLS(averaging @ panel.y, averaging @ z).fit().ssr
    trace = np.trace(np.linalg.solve(z.T @ averaging @ z, z.T @ d @ d.T @ z))
    effect = (between - (panel.entities - 3) * error) / (panel.n - trace)
    expected = sm.GLS(panel.y, z, sigma=error * np.eye(panel.n) + effect * d @ d.T).fit()

    assert_allclose([panel.components.error_variance, panel.components.effect_variance], [error, effect])
    assert_allclose(panel.random.estimates().coefficients, expected.params)
    assert_allclose(panel.random.estimates().standard_errors, expected.bse)


def test_fixed_effects_and_their_f_test_are_those_of_the_dummy_regression():
    panel, _ = simulated(4, kept=0.8)
    full = sm.OLS(panel.y, np.hstack([panel.x, dummies(panel)])).fit()
    statistic, p_value, _ = full.compare_f_test(sm.OLS(panel.y, sm.add_constant(panel.x)).fit())

    assert_allclose(panel.effects, full.params[2:])
    assert_allclose([effects_f_test(panel).statistic, effects_f_test(panel).p_value], [statistic, p_value])


def test_grunfeld_matches_r():
    """The figures of the package plm, on the ten-firm version of the data."""
    data = sm.datasets.grunfeld.load_pandas().data.query("firm != 'American Steel'")
    panel = Panel(data[["value", "capital"]].to_numpy(), data.invest.to_numpy(), pd.factorize(data.firm)[0])

    assert effects_f_test(panel).statistic == pytest.approx(49.18, abs=0.005)
    assert effects_lm_test(panel).test.statistic == pytest.approx(798.16, abs=0.005)
    assert Contrast.of(panel).matrix_test().statistic == pytest.approx(2.33, abs=0.005)


@given(st.integers(0, 1000), st.floats(1e-3, 1e6))
def test_fixed_effects_ignore_any_entity_constants(seed, size):
    panel, _ = simulated(seed, entities=6, periods=4)
    shifts = size * np.random.default_rng(seed).normal(size=6)[panel.entity]
    shifted = Panel(panel.x + shifts[:, None], panel.y - shifts, panel.entity)

    assert_allclose(shifted.within.regression.coefficients, panel.within.regression.coefficients, atol=1e-7)


def test_the_tests_have_their_size():
    """The classical forms of Hausman's test need many entities for it."""
    with_effects = [simulated(seed, 300, 5, kept=0.85)[0] for seed in range(400)]
    without = [simulated(seed, 40, 5, kept=0.85, effect=0)[0] for seed in range(400)]
    p_values = [
        [effects_f_test(panel).p_value for panel in without],
        [effects_lm_test(panel).test.p_value for panel in without],
        [Contrast.of(panel).matrix_test().p_value for panel in with_effects],
        [regression_test(panel).p_value for panel in with_effects],
    ]

    assert_allclose(np.mean(np.less(p_values, 0.05), axis=1), 0.05, atol=0.033)


def test_an_indefinite_difference_leaves_the_regression_form():
    panel, _ = simulated(5, effect=0.3, link=5)
    result = Contrast.of(panel)
    theta = panel.components.theta(panel.sizes)[0]
    means = panel.x_means[panel.entity]
    design = np.column_stack([np.full(panel.n, 1 - theta), panel.x - theta * means, (1 - theta) * means])
    expected = sm.OLS(panel.y - theta * panel.y_means[panel.entity], design).fit()

    assert np.linalg.eigvalsh(result.covariance).min() < 0
    with pytest.raises(IndefiniteDifference):
        result.matrix_test()
    assert_allclose(
        regression_test(panel).statistic, expected.wald_test(np.eye(5)[3:], use_f=False, scalar=True).statistic
    )


def test_a_negative_effect_variance_gives_pooled_ols():
    panels = (simulated(seed, effect=0)[0] for seed in range(20))
    panel = next(panel for panel in panels if panel.components.raw_effect_variance < 0)

    assert_allclose(panel.random.regression.coefficients, sm.OLS(panel.y, sm.add_constant(panel.x)).fit().params)


def test_a_time_invariant_regressor_leaves_fixed_effects_and_stays_in_random_effects():
    base, _ = simulated(6)
    panel = Panel(np.column_stack([np.sin(base.entity), base.x]), base.y, base.entity, ["soil", "a", "b"])

    assert panel.within.estimates().names == ("a", "b")
    assert len(panel.random.estimates().coefficients) == 4
    assert Contrast.of(panel).random.names == ("a", "b")
    assert effects_f_test(panel).null.df == (23, 123)


def test_a_common_trend_has_no_between_slope_yet_random_effects_exist():
    base, period = simulated(7)
    panel = Panel((period[:, None] - 2.5) / 10, base.y, base.entity)

    assert_allclose(panel.random.regression.coefficients[1], panel.within.regression.coefficients[0])
    with pytest.raises(SameMeans):
        _ = panel.between
    with pytest.raises(NothingToCompare):
        robust_test(panel)


def test_age_and_year_are_named_as_dependent_within_entities():
    base, period = simulated(8)
    panel = Panel(np.column_stack([period, period + base.entity**2.0]), base.y, base.entity, ["year", "age"])

    with pytest.raises(ExactDependence, match="year, age"):
        _ = panel.within
    assert panel.within_residuals[1] == 150 - 25 - 1


def test_questions_with_no_answer():
    entity, x = np.repeat(np.arange(4), 2), np.arange(8.0)[:, None] ** 2
    with pytest.raises(TooFewEntities):
        Panel(x, x[:, 0], np.zeros(8, int))
    with pytest.raises(NothingVaries):
        _ = Panel(entity[:, None] / 3, x[:, 0], entity).within
    with pytest.raises(PerfectFit):
        _ = Panel(x, 0.1 * x[:, 0] + entity, entity).random
    with pytest.raises(TooFewRows):
        effects_lm_test(Panel(x, np.sin(x[:, 0]), np.arange(8)))


def test_layout_reshapes():
    layout = Layout(np.array([1, 0, 0]), np.array([1, 0, 1]), ["a", "b"], ["2020", "2021"])

    assert not layout.balanced
    assert_allclose(layout.wide(np.array([5.0, 6, 7])), [[6, np.nan], [7, 5]])
