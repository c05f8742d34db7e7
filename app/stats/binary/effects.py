"""Marginal effects of variables, each of which may enter the model through several columns."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from app.stats.arrays import Matrix, Vector
from app.stats.binary.likelihood import BinaryFit
from app.stats.estimates import Estimates
from app.stats.hypothesis import NORMAL
from app.stats.least_squares import Name
from app.stats.ols import with_intercept


@dataclass(frozen=True, slots=True)
class Derivatives:
    """Of the regressors at `columns` with respect to one variable, row by row. The others do not depend on it."""

    name: Name
    columns: list[int]
    values: Matrix

    def of_index(self, coefficients: Vector) -> Vector:
        """The coefficients open with the intercept."""
        return self.values @ coefficients[1:][self.columns]


def marginal_effects(fit: BinaryFit, x: Matrix, variables: Iterable[Derivatives]) -> Estimates:
    """Derivatives of the probability, averaged over the rows of `x`; errors by the delta method."""
    design, coefficients = with_intercept(x), fit.estimates.coefficients
    index, scaled = design @ coefficients, design @ fit.root
    weights, bends = fit.link.density(index) / len(x), fit.link.density_slope(index) / len(x)
    names, effects, gradients = [], [], []
    for variable in variables:
        slopes = variable.of_index(coefficients)
        names.append(variable.name)
        effects.append(weights @ slopes)
        gradients.append((bends * slopes) @ scaled + (weights @ variable.values) @ fit.root[1:][variable.columns])
    root = np.reshape(gradients, (len(names), len(coefficients)))
    return Estimates(tuple(names), np.array(effects), root @ root.T, NORMAL)
