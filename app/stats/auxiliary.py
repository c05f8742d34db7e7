"""Auxiliary regressions, on which tests rest. Only the span of their columns matters to a test."""

from contextlib import suppress

import numpy as np

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.least_squares import DEPENDENCE, dependences, quick_root
from app.stats.moments import deviations
from app.stats.ols import Regression, fit_ols
from app.stats.problems import ConstantColumn, ExactDependence, TooFewRows
from app.text import Text

# Centring a column magnifies its rounding, so among centred columns a far looser dependence counts as exact.
REDUNDANT = 1e-10


class NothingToAdd(Problem):
    wording = Text("The terms that this test adds only repeat what the model already has, so there is nothing to test.")


def fit_auxiliary(x: Matrix, y: Vector, intercept: bool = True, weights: Vector | None = None) -> Regression:
    """Least squares without the columns that repeat earlier ones, as a dummy's square does."""
    if not intercept:
        with suppress(ExactDependence, ConstantColumn, TooFewRows):
            return fit_ols(x, y, intercept=False, weights=weights)
    columns, tolerance = (deviations(x), REDUNDANT) if intercept else (x, DEPENDENCE)
    if quick_root(columns) is None:
        columns = np.delete(columns, [relation[-1] for relation in dependences(columns, tolerance)], axis=1)
    return fit_ols(columns, y, intercept=intercept, weights=weights)


def auxiliary_r_squared(x: Matrix, y: Vector, intercept: bool = True) -> float:
    """That of `fit_auxiliary`, which takes several times as long because it also finds the coefficients."""
    columns, variation = (deviations(x), deviations(y)) if intercept else (x, y)
    root, total = quick_root(columns), float(variation @ variation)
    if root is None or not total:
        return fit_auxiliary(x, y, intercept).r_squared
    # The root has only ten sure digits, but an error in the coefficients enters this sum of squares squared.
    fitted = columns @ (root @ ((variation @ columns) @ root))
    return min(max(float(fitted @ (2 * variation - fitted)) / total, 0.0), 1.0)
