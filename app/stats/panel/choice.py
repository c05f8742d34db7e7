"""The tests that choose among pooled OLS, fixed effects and random effects."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.auxiliary import fit_auxiliary
from app.stats.estimates import Estimates, wald_test
from app.stats.hypothesis import NORMAL, HypothesisTest, chi_squared, fisher
from app.stats.ols import SingularRestrictions
from app.stats.panel.models import Panel, PanelFit
from app.stats.problems import TooFewRows
from app.text import Text

Model = Literal["pooled", "between", "within", "random"]


class NothingToCompare(Problem):
    wording = Text("The regressors have the same means in every entity, so fixed and random effects cannot differ.")


def effects_f_test(panel: Panel) -> HypothesisTest:
    """That every entity has the same intercept."""
    rss, df = panel.within_residuals
    restrictions = panel.pooled.df - df
    panel.require_entities(panel.entities - restrictions + 1)
    gain = max(panel.pooled.regression.rss - rss, 0.0)
    return HypothesisTest.against(fisher(restrictions, df), gain / restrictions / (rss / df))


@dataclass(frozen=True, slots=True)
class EffectsLm:
    """The statistic is `factor` · (`ratio` - 1)²; the ratio sets the entities' summed residuals against RSS."""

    ratio: float
    factor: float
    test: HypothesisTest


def effects_lm_test(panel: Panel) -> EffectsLm:
    """Breusch and Pagan's test that the effects have no variance; Baltagi and Li's on an unbalanced panel."""
    fit = panel.pooled.regression
    fit.require_residuals()
    if not (pairs := int(panel.sizes @ (panel.sizes - 1))):
        raise TooFewRows(needed=panel.entities + 1, found=panel.n)
    sums = np.bincount(panel.entity, fit.residuals)
    ratio, factor = float(sums @ sums) / fit.rss, panel.n**2 / (2 * pairs)
    return EffectsLm(ratio, factor, HypothesisTest.against(chi_squared(1), factor * (ratio - 1) ** 2))


@dataclass(frozen=True, slots=True)
class Hausman:
    """`fixed` and `random` hold the time-varying regressors only. `test` is in the form that `form` names."""

    fixed: Estimates
    random: Estimates
    difference: Vector
    covariance: Matrix
    form: Literal["matrix", "regression"]
    test: HypothesisTest


def hausman_test(panel: Panel, clustered: bool = False) -> Hausman:
    """The matrix form, unless errors are clustered or the covariance difference is not positive definite."""
    fixed, random = panel.within.estimates(clustered), panel.random.estimates(clustered).take(list(panel.varying + 1))
    difference, covariance = fixed.coefficients - random.coefficients, fixed.covariance - random.covariance
    # The difference of two matrices that agree to rounding has no sign worth reading.
    if not clustered and (covariance.diagonal() > 1e-9 * fixed.covariance.diagonal()).all():
        try:
            return Hausman(fixed, random, difference, covariance, "matrix", wald_test(difference, covariance))
        except SingularRestrictions:
            pass
    return Hausman(fixed, random, difference, covariance, "regression", mundlak_test(panel, clustered))


def mundlak_test(panel: Panel, clustered: bool = False) -> HypothesisTest:
    """Hausman's test as a regression: do the within deviations add anything to the random-effects model?"""
    random = panel.partly_demeaned
    fit = fit_auxiliary(np.hstack([random.design, panel.x_within[:, panel.varying]]), random.y, intercept=False)
    if fit.k == random.k:
        raise NothingToCompare
    fit.require_residuals()
    added = PanelFit(fit, panel.entity, fit.df, NORMAL).estimates(clustered).take(range(random.k, fit.k))
    return wald_test(added.coefficients, added.covariance)


def choose_model(effects_f: HypothesisTest, lm: HypothesisTest, hausman: HypothesisTest, alpha: float) -> Model:
    if min(effects_f.p_value, lm.p_value) >= alpha:
        return "pooled"
    return "within" if hausman.p_value < alpha else "random"
