"""The Breusch–Godfrey test of autocorrelation up to a given order, with the rows in time order."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.stats.arrays import Matrix, Vector
from app.stats.auxiliary import auxiliary_r_squared, fit_auxiliary
from app.stats.hypothesis import HypothesisTest, chi_squared
from app.stats.lazy import lazy
from app.stats.moments import require_rows
from app.stats.ols import Regression

Presample = Literal["dropped", "zeros"]


@dataclass
class BreuschGodfrey:
    """`columns` are the regressors, then the lagged residuals."""

    columns: Matrix
    residuals: Vector
    intercept: bool
    lags: int

    @lazy
    def auxiliary(self) -> Regression:
        return fit_auxiliary(self.columns, self.residuals, self.intercept)

    @lazy
    def test(self) -> HypothesisTest:
        r_squared = auxiliary_r_squared(self.columns, self.residuals, self.intercept)
        return HypothesisTest.against(chi_squared(self.lags), len(self.residuals) * r_squared)


def breusch_godfrey(fit: Regression, lags: int, presample: Presample = "dropped") -> BreuschGodfrey:
    """The course drops the first p rows and takes (n - p)R²; most programs fill their lags with zeros and take nR²."""
    start = lags if presample == "dropped" else 0
    require_rows(fit.y, start + fit.k + lags + 1)
    fit.require_residuals()
    padded = np.pad(fit.residuals, (lags, 0))
    earlier = [padded[lags - lag : -lag] for lag in range(1, lags + 1)]
    columns = np.vstack([fit.regressors.T, *earlier]).T
    return BreuschGodfrey(columns[start:], fit.residuals[start:], fit.intercept, lags)
