"""The tests for entity effects, and the choice among pooled OLS, fixed effects and random effects."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.stats.hypothesis import HypothesisTest, chi_squared, fisher
from app.stats.panel.models import Panel
from app.stats.problems import TooFewRows

Model = Literal["pooled", "between", "within", "random"]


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


def choose_model(effects_f: HypothesisTest, lm: HypothesisTest, hausman: HypothesisTest, alpha: float) -> Model:
    if min(effects_f.p_value, lm.p_value) >= alpha:
        return "pooled"
    return "within" if hausman.p_value < alpha else "random"
