"""The same linear model under other measures of discrepancy than the sum of squares.

Each starts from the OLS fit and works in its orthonormal basis, so the units and collinearity of x do not matter.
"""

from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Matrix, Vector
from app.stats.hypothesis import NORMAL
from app.stats.least_squares import solve
from app.stats.noise import without_noise
from app.stats.ols import Regression
from app.stats.problems import NoConvergence

HUBER_THRESHOLD = 1.345  # in standard deviations: 95% of OLS's efficiency under normal errors
HUBER_STEPS = 500


@dataclass(frozen=True, slots=True)
class LinearFit:
    coefficients: Vector
    residuals: Vector

    def moved(self, ols: Regression, step: Vector) -> "LinearFit":
        """After a step given in the orthonormal basis of the design."""
        factorization = ols.factorization
        residuals = self.residuals - factorization.basis @ step
        # Not the largest residual, which a gross outlier would set.
        scale = np.abs(factorization.root).sum(axis=1) * np.median(np.abs(residuals))
        return LinearFit(without_noise(self.coefficients + factorization.root @ step, scale), residuals)


def least_absolute(ols: Regression) -> LinearFit:
    """Minimise Σ|e| exactly. The minimum is unique, though the coefficients that reach it may not be."""
    fit, scale = LinearFit(ols.coefficients, ols.residuals), float(np.abs(ols.residuals).mean())
    if scale == 0:
        return fit
    fit = fit.moved(ols, scale * _multipliers(fit.residuals / scale, ols.factorization.basis.T, np.zeros(ols.k), -1))
    # A gross outlier sets so coarse a scale that the other rows fall within the solver's tolerance: solve again.
    if 1e-13 * scale < (typical := float(np.median(np.abs(fit.residuals)))) < 1e-3 * scale:
        gains = np.clip(fit.residuals / typical, -1e6, 1e6)
        fit = fit.moved(ols, typical * _multipliers(gains, ols.factorization.basis.T, np.zeros(ols.k), -1))
    return fit


def minimax(ols: Regression) -> LinearFit:
    """Minimise the largest |e|."""
    fit, scale = LinearFit(ols.coefficients, ols.residuals), float(np.abs(ols.residuals).max())
    if scale == 0:
        return fit
    basis, gains = ols.factorization.basis.T, ols.residuals / scale
    constraints = np.vstack([np.hstack([basis, -basis]), np.ones(2 * ols.n)])
    multipliers = _multipliers(np.concatenate([gains, -gains]), constraints, np.append(np.zeros(ols.k), 1), 0)
    return fit.moved(ols, scale * multipliers[:-1])


def huber(ols: Regression) -> LinearFit:
    """Squares near zero and absolute values beyond the threshold, by reweighting; the scale is the median |e|."""
    fit = LinearFit(ols.coefficients, ols.residuals)
    rounding = 1e-14 * float(np.abs(ols.residuals).max())
    for _ in range(HUBER_STEPS):
        sizes = np.abs(fit.residuals)
        threshold = HUBER_THRESHOLD * float(np.median(sizes)) / NORMAL.upper_quantile(0.25)
        if threshold <= rounding:
            return fit
        roots = np.sqrt(threshold / np.maximum(sizes, threshold))
        step = solve(ols.factorization.basis * roots[:, None], fit.residuals * roots).coefficients
        fit = fit.moved(ols, step)
        if np.abs(step).max() <= 1e-9 * threshold + rounding:
            return fit
    raise NoConvergence(steps=HUBER_STEPS)


def _multipliers(gains: Vector, constraints: Matrix, totals: Vector, lowest: float) -> Vector:
    """Solve the dual linear programme, which has a row per coefficient: its multipliers are the coefficients."""
    from scipy.optimize import linprog

    result = linprog(-gains, A_eq=constraints, b_eq=totals, bounds=(lowest, 1 if lowest else None))
    if not result.success:
        raise NoConvergence(steps=result.nit)
    return -result.eqlin.marginals
