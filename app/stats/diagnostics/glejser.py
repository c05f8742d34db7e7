"""Glejser's test: do the absolute residuals follow a power of one variable?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.problems import Problem
from app.stats.arrays import Vector
from app.stats.diagnostics.heteroskedasticity import comparable_residuals
from app.stats.hypothesis import HypothesisTest
from app.stats.least_squares import Name
from app.stats.moments import deviations, require_variation
from app.stats.ols import Regression, fit_ols
from app.text import Text, verbatim

USUAL_POWERS = (-1.0, -0.5, 0.5, 1.0, 2.0)


class PowerOfZero(Problem):
    wording = Text("“@column” is zero in some rows, and zero has no negative power or logarithm.")


class PowerOfNegative(Problem):
    wording = Text("“@column” is negative in some rows, and a negative number has no fractional power or logarithm.")


@dataclass(frozen=True, slots=True)
class Glejser:
    """`auxiliary` is the regression of |e| on an intercept and the power."""

    auxiliary: Regression
    residuals: Vector
    signs: Vector

    @property
    def test(self) -> HypothesisTest:
        """Too ready to reject when the errors are skewed, however large the sample."""
        return self.auxiliary.t_test(1)

    @property
    def imbalance(self) -> float:
        """The share of positive residuals less that of negative ones."""
        return float(self.signs.mean())

    @property
    def corrected(self) -> HypothesisTest:
        """Im's correction takes out of |e| what the error in the coefficients adds to it under skewness."""
        return self.auxiliary.of_another(self.auxiliary.y - self.imbalance * self.residuals).t_test(1)


def raised(x: Vector, power: float, name: Name = "x") -> Vector:
    """Power 0 is the logarithm, which is what a slope on ever smaller powers comes to test."""
    if (x < 0).any() and (power == 0 or power % 1):
        raise PowerOfNegative(field="power", column=name)
    if power <= 0 and not x.all():
        raise PowerOfZero(field="power", column=name)
    return x**power if power else np.log(x)


def glejser(fit: Regression, x: Vector, power: float = 1.0, name: Name = "x") -> Glejser:
    comparable = comparable_residuals(fit)
    require_variation(np.abs(comparable), "|e|")
    label = name if power == 1 else verbatim("@x^@power")(x=name, power=power)
    auxiliary = fit_ols(raised(x, power, name), np.abs(fit.residuals), [label])
    auxiliary.require_residuals()
    return Glejser(auxiliary, fit.residuals, np.sign(comparable))


def p_value_of_best(tried: Sequence[Glejser]) -> float:
    """That any of these powers, in ascending order, has a corrected slope as significant as the best one's.

    It is Hotelling's bound, which adds to one test's p-value in proportion to how far the regressor turns on the way.
    """
    best = min((each.corrected for each in tried), key=lambda test: test.p_value)
    columns = np.array([deviations(each.auxiliary.regressors[:, 0]) for each in tried])
    columns /= np.linalg.norm(columns, axis=1, keepdims=True)
    turn = np.arccos(np.minimum(np.abs(np.vecdot(columns[1:], columns[:-1])), 1)).sum()
    df = tried[0].auxiliary.df
    return min(best.p_value + turn / math.pi * (1 + best.statistic**2 / df) ** ((1 - df) / 2), 1.0)
