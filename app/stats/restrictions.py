"""The test of any linear restrictions Rβ = r on a regression."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from app.stats.arrays import Matrix, Vector
from app.stats.hypothesis import HypothesisTest
from app.stats.least_squares import dependences
from app.stats.noise import without_noise
from app.stats.ols import Regression

# Typed fractions such as 1/3 and 0.1 + 0.2 are not exact.
TYPED_ROUNDING = 1e-12


@dataclass(frozen=True, slots=True)
class Restricted:
    """`gaps` are Rb - r and `spread` is their covariance. `coefficients` and `rss` are those of the restricted fit."""

    test: HypothesisTest
    gaps: Vector
    spread: Matrix
    coefficients: Vector
    rss: float


def first_repeat(weights: Matrix, values: Vector) -> tuple[int, bool] | None:
    """The first restriction whose left side those before it determine, and whether it agrees with them."""
    if not (relations := dependences(weights.T, TYPED_ROUNDING)):
        return None
    *others, row = relations[0]
    shares = np.linalg.lstsq(weights[others].T, weights[row])[0]
    size = np.abs(shares) @ np.abs(values[others]) + abs(values[row])
    return row, bool(abs(shares @ values[others] - values[row]) <= 1e3 * TYPED_ROUNDING * size)


def restrict(fit: Regression, weights: Matrix, values: Vector) -> Restricted:
    """The rows of `weights` must be independent. The test uses the fit's own kind of errors."""
    root = fit.factorization.root
    subspace, triangle = np.linalg.qr((weights @ root).T)
    gaps = without_noise(weights @ fit.coefficients - values, np.abs(weights) @ np.abs(fit.coefficients))
    distance = solve_triangular(triangle, gaps, trans="T", check_finite=False)
    test = fit.wald_test(subspace, distance)
    coefficients = without_noise(fit.coefficients - root @ subspace @ distance, 10 * np.abs(fit.coefficients))
    used = weights.any(axis=0)
    spread = weights[:, used] @ fit.covariance[used][:, used] @ weights[:, used].T
    return Restricted(test, gaps, spread, coefficients, fit.rss + float(distance @ distance))
