"""Auxiliary regressions, on which tests rest. Only the span of their columns matters to a test."""

from contextlib import suppress

import numpy as np

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.least_squares import DEPENDENCE, dependences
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
    repeats = [relation[-1] for relation in dependences(columns, tolerance)]
    return fit_ols(np.delete(columns, repeats, axis=1), y, intercept=intercept, weights=weights)
