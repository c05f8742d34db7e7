"""Covariance (divisor n), and Pearson's and Spearman's correlations with their tests and intervals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import gammaln

from app.stats.arrays import Matrix, Vector
from app.stats.hypothesis import NORMAL, Alternative, HypothesisTest, student
from app.stats.moments import deviations, require_rows, require_variation
from app.stats.noise import without_noise
from app.stats.problems import TooFewRows

ROUNDING = 1e-15


def covariance(x: Vector, y: Vector) -> float:
    return float(covariance_matrix(np.column_stack([x, y]))[0, 1])


def covariance_matrix(columns: Matrix) -> Matrix:
    require_rows(columns, 1)
    centred = deviations(columns)
    covariances = centred.T @ centred / len(columns)
    spreads = np.sqrt(covariances.diagonal())
    return without_noise(covariances, np.outer(spreads, spreads))


def correlation_matrix(columns: Matrix, names: Sequence[object]) -> Matrix:
    for column, name in zip(columns.T, names, strict=True):
        require_variation(column, name)
    covariances = covariance_matrix(columns / 2.0 ** np.frexp(np.abs(columns).max(axis=0))[1])
    spreads = np.sqrt(np.diag(covariances))
    r = covariances / np.outer(spreads, spreads)
    return np.where(np.abs(r) > 1 - ROUNDING, np.sign(r), r)


def ranks(x: Vector) -> Vector:
    """From 1 up; tied values share the mean of their places."""
    _, position, counts = np.unique(x, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[position]


@dataclass(frozen=True, slots=True)
class Correlation:
    r: float
    n: int
    of_ranks: bool = False
    chance_of_order: float = 0.0
    """For ranks that agree perfectly: the share of all orderings that would."""

    def test(self, alternative: Alternative = "two-sided") -> HypothesisTest:
        """Of zero correlation in the population. The statistic is infinite when the points lie on a line."""
        if self.n < 3:
            raise TooFewRows(needed=3, found=self.n)
        unexplained = (1 - self.r) * (1 + self.r)
        t = self.r * math.sqrt((self.n - 2) / unexplained) if unexplained else math.copysign(math.inf, self.r)
        test = HypothesisTest.against(student(self.n - 2), t, alternative)
        # Student's approximation would call a perfect order impossible, though three points fall into one often.
        least = min(self.chance_of_order * (2 if alternative == "two-sided" else 1), 1.0)
        return replace(test, p_value=max(test.p_value, least))

    def interval(self, alpha: float) -> tuple[float, float]:
        """By Fisher's transformation; for ranks, with the wider variance of Bonett and Wright."""
        if self.n < 4:
            raise TooFewRows(needed=4, found=self.n)
        if abs(self.r) == 1:
            return self.r, self.r
        variance = (1 + self.r**2 / 2 if self.of_ranks else 1) / (self.n - 3)
        centre, margin = math.atanh(self.r), NORMAL.upper_quantile(alpha / 2) * math.sqrt(variance)
        return math.tanh(centre - margin), math.tanh(centre + margin)


def pearson(x: Vector, y: Vector, names: Sequence[object] = ("x", "y")) -> Correlation:
    return Correlation(float(correlation_matrix(np.column_stack([x, y]), names)[0, 1]), x.size)


def spearman(x: Vector, y: Vector, names: Sequence[object] = ("x", "y")) -> Correlation:
    r, chance = pearson(ranks(x), ranks(y), names).r, 0.0
    if abs(r) == 1:
        chance = math.exp(gammaln(np.unique(x, return_counts=True)[1] + 1).sum() - gammaln(x.size + 1))
    return Correlation(r, x.size, of_ranks=True, chance_of_order=chance)
