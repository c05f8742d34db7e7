"""Ramsey's RESET test of a regression's functional form."""

import numpy as np

from app.stats.arrays import Vector
from app.stats.auxiliary import REDUNDANT, NothingToAdd
from app.stats.hypothesis import HypothesisTest, fisher
from app.stats.least_squares import Factorization
from app.stats.moments import deviations
from app.stats.ols import Regression


def reset(fit: Regression) -> tuple[HypothesisTest, Regression]:
    """The F test of the square and cube of the fitted values, with the regression that includes them."""
    fit.require_residuals()
    if fit.ess <= REDUNDANT**2 * fit.tss:
        raise NothingToAdd
    # Built from the regressors, the fitted values of equal rows are exactly equal, however large the level of y.
    x, slopes = fit.regressors, fit.coefficients[fit.intercept :]
    fitted = deviations((x - x[0]) @ slopes) if fit.intercept else x @ slopes
    fitted = fitted / np.abs(fitted).max()
    # Two fitted values have one square about their mean, which only rounding would tell from a constant.
    powers = [power for power in (fitted**2, fitted**2 * fitted) if np.ptp(power) > REDUNDANT]
    extended = residuals_on(fit, powers)
    if (added := extended.k - fit.k) < 1:
        raise NothingToAdd
    extended.require_residuals()
    return HypothesisTest.against(fisher(added, extended.df), extended.ess / added / extended.variance), extended


def residuals_on(fit: Regression, columns: list[Vector]) -> Regression:
    """The weighted residuals on the fit's own orthonormal basis, extended by what is new in each of the columns."""
    roots = 1.0 if fit.weights is None else np.sqrt(fit.weights)
    basis, width = np.empty((fit.n, fit.k + len(columns)), order="F"), fit.k
    np.matmul(fit.factorization.rough_basis, fit.factorization.correction, out=basis[:, :width])
    for column in columns:
        known, rest = basis[:, :width], column * roots
        size = np.linalg.norm(rest)
        rest -= known @ (rest @ known)
        if np.linalg.norm(rest) < size / 2:  # So much has cancelled that a second pass must remove the rounding.
            rest -= known @ (rest @ known)
        if (length := np.linalg.norm(rest)) > REDUNDANT * size:
            basis[:, width], width = rest / length, width + 1
    basis = basis[:, :width]
    y, unit = fit.residuals * roots, np.eye(basis.shape[1])
    coefficients = y @ basis
    residuals = y - basis @ coefficients
    if np.linalg.norm(residuals) < REDUNDANT * np.linalg.norm(y):
        residuals[:] = 0
    names = tuple(f"q{at + 1}" for at in range(len(unit)))
    factorization = Factorization(basis, None, unit.diagonal(), unit, None, basis, unit, condition=1.0)
    return Regression(names, basis, y, coefficients, residuals, False, None, "classical", None, factorization)
