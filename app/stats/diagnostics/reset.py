"""Ramsey's RESET test of a regression's functional form."""

import numpy as np

from app.stats.auxiliary import REDUNDANT, NothingToAdd, fit_auxiliary
from app.stats.hypothesis import HypothesisTest, fisher
from app.stats.moments import deviations
from app.stats.ols import Regression


def reset(fit: Regression) -> tuple[HypothesisTest, Regression]:
    """The F test of the square and cube of the fitted values, with the regression that includes them."""
    fit.require_residuals()
    if fit.ess <= REDUNDANT**2 * fit.tss:
        raise NothingToAdd
    # Built from the regressors, the fitted values of equal rows are exactly equal, however large the level of y.
    fitted = (deviations(fit.regressors) if fit.intercept else fit.regressors) @ fit.coefficients[fit.intercept :]
    fitted = fitted / np.abs(fitted).max()
    # Two fitted values have one square about their mean, which only rounding would tell from a constant.
    powers = [power for power in (fitted**2, fitted**3) if np.ptp(power) > REDUNDANT]
    extended = fit_auxiliary(np.column_stack([fit.regressors, *powers]), fit.residuals, fit.intercept, fit.weights)
    if (added := extended.k - fit.k) < 1:
        raise NothingToAdd
    extended.require_residuals()
    return HypothesisTest.against(fisher(added, extended.df), extended.ess / added / extended.variance), extended
