"""Covariance estimators that stay valid under heteroskedasticity (HC), autocorrelation (HAC) and clustering."""

from typing import Literal

import numpy as np

from app.problems import Problem
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.least_squares import Factorization
from app.text import Text

Errors = Literal["classical", "hc0", "hc1", "hc2", "hc3", "hac", "cluster"]

VANISHING = 1e-12
FEW_CLUSTERS = 30


class FullLeverage(Problem):
    wording = Text(
        "Observation @row has leverage 1: the fit passes through it whatever its y, so HC2 and HC3 are undefined."
    )


class NoRobustError(Problem):
    wording = Text(
        "No robust standard error for: @names. Such a coefficient rests on a single cluster or on rows that are "
        "fitted exactly, so the formula gives zero whatever the noise."
    )


class TooFewClusters(Problem):
    wording = Text("Too few clusters: this needs at least @needed, and there are @found.")


def default_lags(n: int) -> int:
    """Newey and West's rule of thumb."""
    return int(4 * (n / 100) ** (2 / 9))


def inflation(factorization: Factorization, errors: Errors) -> Vector:
    """What each squared residual is multiplied by, since residuals run smaller than the errors behind them."""
    n, k = factorization.design.shape
    if errors not in ("hc2", "hc3"):
        return np.full(n, n / (n - k) if errors == "hc1" else 1.0)
    remainder = 1 - factorization.leverage
    if remainder.min() < 1e-10:
        raise FullLeverage(row=int(remainder.argmin()) + 1)
    return 1 / (remainder if errors == "hc2" else remainder**2)


def without_vanishing(covariance: Matrix, classical: Vector) -> Matrix:
    """NaN for each coefficient whose robust variance is mere rounding beside its `classical` one.

    That happens when it rests on one cluster, or on rows fitted exactly: the sandwich then has nothing to measure.
    """
    vanishing = covariance.diagonal() < VANISHING * classical
    return np.where(vanishing | vanishing[:, None], np.nan, covariance)


def cluster_scores(factorization: Factorization, residuals: Vector, clusters: Indices) -> Matrix:
    """A row for each cluster: its residuals times the orthonormal basis, summed."""
    sums = np.array([np.bincount(clusters, column * residuals) for column in factorization.rough_basis.T])
    return sums.T @ factorization.correction


def cluster_middle(factorization: Factorization, residuals: Vector, clusters: Indices) -> Matrix:
    """As `robust_middle`, with the small-sample factor G/(G - 1) · (n - 1)/(n - k)."""
    scores, (n, k) = cluster_scores(factorization, residuals, clusters), factorization.design.shape
    return len(scores) / (len(scores) - 1) * (n - 1) / (n - k) * scores.T @ scores


def robust_middle(factorization: Factorization, residuals: Vector, errors: Errors, lags: int | None = None) -> Matrix:
    """M in the covariance `root @ M @ root.T`. HAC has Bartlett's weights and no small-sample factor."""
    scores = factorization.basis * (residuals * np.sqrt(inflation(factorization, errors)))[:, None]
    middle = scores.T @ scores
    if errors == "hac":
        window = default_lags(len(scores)) if lags is None else lags
        for lag in range(1, min(window, len(scores) - 1) + 1):
            cross = scores[lag:].T @ scores[:-lag]
            middle += (1 - lag / (window + 1)) * (cross + cross.T)
    return middle
