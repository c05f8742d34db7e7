"""Tests for one, two and several variances. All but Levene's rely on normality, in large samples too."""

import math
from collections.abc import Sequence

import numpy as np

from app.stats.arrays import Vector
from app.stats.hypothesis import Alternative, Distribution, HypothesisTest, chi_squared, fisher
from app.stats.moments import moments, require_rows, require_variation
from app.stats.samples.means import ROUNDING, Anova, NoSpreadWithinGroups, anova


def one_variance(x: Vector, sigma: float, alternative: Alternative = "two-sided", name: object = "y") -> HypothesisTest:
    require_variation(x, name)
    return HypothesisTest.against(chi_squared(x.size - 1), moments(x).sum_of_squares / sigma**2, alternative)


def variance_ratio(
    x: Vector, y: Vector, alternative: Alternative = "two-sided", names: Sequence[object] = ("y", "y2")
) -> HypothesisTest:
    """The first sample's variance goes on top, whichever is larger."""
    require_variation(x, names[0])
    require_variation(y, names[1])
    ratio = moments(x).corrected_variance / moments(y).corrected_variance
    return HypothesisTest.against(fisher(x.size - 1, y.size - 1), ratio, alternative)


def scale_interval(pivot: float, law: Distribution, alpha: float, alternative: Alternative) -> tuple[float, float]:
    """The interval for a positive parameter when `pivot` divided by it follows `law`."""
    low, high = law.critical(alpha, alternative)
    return 0.0 if high is None else pivot / high, math.inf if low is None else pivot / low


def bartlett_terms(groups: Sequence[Vector], names: Sequence[object]) -> tuple[float, float]:
    """The likelihood-ratio term M and the small-sample correction C; the statistic is M / C."""
    for group, name in zip(groups, names, strict=True):
        require_variation(group, name)
    pooled = anova(groups).within_variance
    df = np.array([group.size - 1 for group in groups])
    variances = np.array([moments(group).corrected_variance for group in groups])
    correction = 1 + (np.sum(1 / df) - 1 / df.sum()) / (3 * (len(groups) - 1))
    return max(0.0, float(df @ np.log(pooled / variances))), float(correction)


def bartlett(groups: Sequence[Vector], names: Sequence[object]) -> HypothesisTest:
    term, correction = bartlett_terms(groups, names)
    return HypothesisTest.against(chi_squared(len(groups) - 1), term / correction)


def levene(groups: Sequence[Vector], *, from_median: bool = True) -> Anova:
    """Analysis of variance of the distances from each group's median (Brown and Forsythe) or mean (Levene)."""
    for group in groups:
        require_rows(group, 2)
    centres = [np.median(group) if from_median else group.mean() for group in groups]
    distances = [np.abs(group - centre) for group, centre in zip(groups, centres, strict=True)]
    # Two values are equally far from their centre, up to rounding.
    if all(np.ptp(far) <= ROUNDING * np.abs(group).max() for far, group in zip(distances, groups, strict=True)):
        raise NoSpreadWithinGroups
    return anova(distances)
