"""Tests of the hypothesis that the errors of a fitted regression share one variance."""

from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Indices, Matrix, Vector
from app.stats.auxiliary import NothingToAdd, fit_auxiliary
from app.stats.correlation import Correlation, spearman
from app.stats.hypothesis import HypothesisTest, chi_squared, fisher
from app.stats.least_squares import Name
from app.stats.moments import deviations, require_rows, require_variation
from app.stats.ols import Regression
from app.text import Text

TIE_DIGITS = 11


class PerfectPart(Problem):
    wording = Text("One of the two parts is fitted exactly, so its error variance cannot be estimated.")


@dataclass(frozen=True, slots=True)
class VarianceRegression:
    """Of e² / (RSS/n) on an intercept and the variables that may drive the variance."""

    auxiliary: Regression

    @property
    def df(self) -> int:
        return self.auxiliary.k - 1

    @property
    def original(self) -> HypothesisTest:
        """Breusch and Pagan's ESS/2, which needs normal errors."""
        return HypothesisTest.against(chi_squared(self.df), self.auxiliary.ess / 2)

    @property
    def studentised(self) -> HypothesisTest:
        """Koenker's nR², which does not."""
        return HypothesisTest.against(chi_squared(self.df), self.auxiliary.n * self.auxiliary.r_squared)


def breusch_pagan(fit: Regression, drivers: Matrix | None = None) -> VarianceRegression:
    """The `drivers` of the variance are the model's own regressors unless others are given."""
    require_variation(np.abs(comparable_residuals(fit)), "|e|")
    scaled_squares = fit.residuals**2 / (fit.rss / fit.n)
    if drivers is None and fit.intercept:
        auxiliary = fit.of_another(scaled_squares)
    else:
        auxiliary = fit_auxiliary(fit.regressors if drivers is None else drivers, scaled_squares)
    if auxiliary.k == 1:
        raise NothingToAdd
    auxiliary.require_df()
    return VarianceRegression(auxiliary)


def white(fit: Regression) -> VarianceRegression:
    """On the regressors, their squares and their cross products. White's statistic is the studentised one."""
    x = deviations(fit.regressors)
    x = x / np.where(x.any(axis=0), np.abs(x).max(axis=0), 1)
    first, second = np.triu_indices(x.shape[1])
    # Shifted off zero, an evenly split dummy has a square that repeats it exactly instead of being rounding noise.
    return breusch_pagan(fit, np.column_stack([x, (x[:, first] + 1) * (x[:, second] + 1)]))


@dataclass(frozen=True, slots=True)
class GoldfeldQuandt:
    """The fits to the rows with the smallest and the largest values of the sorting variable."""

    early_rows: Indices
    late_rows: Indices
    early: Regression
    late: Regression

    @property
    def test(self) -> HypothesisTest:
        """Against a variance that grows: the later part is on top."""
        return HypothesisTest.against(fisher(self.late.df, self.early.df), self.late.variance / self.early.variance)


def goldfeld_quandt(fit: Regression, order_by: Vector, omit: int) -> GoldfeldQuandt:
    """`omit` middle rows are left out. Ties keep their order, and the later part takes an odd row."""
    fit.require_residuals()
    require_rows(fit.y, 2 * (fit.k + 1) + omit)
    order, size = np.argsort(order_by, kind="stable"), (fit.n - omit) // 2
    parts = order[:size], order[size + omit :]
    early, late = (fit_auxiliary(fit.regressors[rows], fit.y[rows], fit.intercept) for rows in parts)
    if min(early.rss, late.rss) <= 1e-24 * fit.tss:
        raise PerfectPart
    return GoldfeldQuandt(*parts, early, late)


def spearman_test(fit: Regression, x: Vector, name: Name = "x") -> Correlation:
    """The rank correlation of x with the absolute residuals."""
    return spearman(x, np.abs(comparable_residuals(fit)), (name, "|e|"))


def comparable_residuals(fit: Regression) -> Vector:
    """Residuals as shares of the largest, with those that differ only by rounding made equal, so that they tie."""
    fit.require_residuals()
    return np.round(fit.residuals / np.abs(fit.residuals).max(), TIE_DIGITS)
