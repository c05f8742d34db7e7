"""Nonlinear least squares: a damped search with exact derivatives, finished and verified by Gauss-Newton steps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.hypothesis import HypothesisTest, fisher
from app.stats.least_squares import EPSILON, RESPONSE, Name, OutOfRange, factorize
from app.stats.moments import moments, require_rows
from app.stats.ols import PerfectFit
from app.stats.problems import ConstantColumn, ExactDependence, NoConvergence, TooFewRows
from app.text import Text

Model = Callable[[Any], Any]
"""From parameters to a fitted value per row. It must accept complex parameters."""

COMPLEX_STEP = 1e-100
# At a minimum the residuals are orthogonal to the derivatives; this is the largest cosine that counts as such.
ORTHOGONAL = 1e-6
FAR_OFF = 1e100
POLISHING_STEPS = 8


class UndefinedAtStart(Problem):
    wording = Text("At the starting values the model is undefined or overflows for observation @row. Start elsewhere.")


class NotIdentified(Problem):
    wording = Text("Where the search stopped, the data do not determine @names. Simplify the model or start elsewhere.")


@dataclass(frozen=True, slots=True)
class NonlinearFit:
    """`path` has a row of parameters for each step of the search. Inference treats the model as locally linear."""

    y: Vector
    coefficients: Vector
    residuals: Vector
    inverse_gram: Matrix
    path: Matrix
    rss_path: Vector

    @property
    def fitted(self) -> Vector:
        return self.y - self.residuals

    @property
    def df(self) -> int:
        return len(self.y) - len(self.coefficients)

    @property
    def rss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def tss(self) -> float:
        return moments(self.y).sum_of_squares

    @property
    def ess(self) -> float:
        """Need not equal TSS - RSS: the residuals may not sum to zero or be orthogonal to the fit."""
        return float(np.sum((self.fitted - self.y.mean()) ** 2))

    @property
    def variance(self) -> float:
        if self.df < 1:
            raise TooFewRows(needed=len(self.coefficients) + 1, found=len(self.y))
        return self.rss / self.df

    @property
    def standard_errors(self) -> Vector:
        return np.sqrt(self.variance * self.inverse_gram.diagonal())

    def test_against_constant(self) -> HypothesisTest:
        """Approximate, and meaningful only when a constant is a special case of the model."""
        extra = len(self.coefficients) - 1
        if self.variance == 0:
            raise PerfectFit
        return HypothesisTest.against(fisher(extra, self.df), (self.tss - self.rss) / extra / self.variance)


def r_squared(y: Vector, residuals: Vector) -> float:
    """1 - RSS/TSS, which suits any curve and is negative for one that fits worse than the mean."""
    if (tss := moments(y).sum_of_squares) == 0:
        raise ConstantColumn(column=RESPONSE)
    return float(1 - residuals @ residuals / tss)


def jacobian(model: Model, at: Vector) -> Matrix:
    """A step along the imaginary axis subtracts nothing, so these derivatives are exact to rounding."""
    columns = []
    for unit in np.eye(len(at)):
        column = np.imag(model(at + 1j * COMPLEX_STEP * unit)) / COMPLEX_STEP
        if not np.isfinite(column).all():
            # Complex arithmetic turns a harmless overflow, as in 1/(1 + exp(800)), into NaN.
            step = 1e-7 * (abs(at @ unit) or 1)
            column = np.where(np.isfinite(column), column, (model(at + step * unit) - model(at)) / step)
        columns.append(column)
    return np.clip(np.nan_to_num(np.column_stack(columns)), -FAR_OFF, FAR_OFF)


def fit_nonlinear(
    model: Model, y: Vector, start: Vector, names: Sequence[Name], most_steps: int = 2000
) -> NonlinearFit:
    """Levenberg-Marquardt, then a trust-region search if that ends anywhere but a minimum; `most_steps` each."""
    require_rows(y, len(start))
    if y.any() and not 1 / FAR_OFF < np.abs(y).max() < FAR_OFF:
        raise OutOfRange(column=RESPONSE)
    with np.errstate(all="ignore"):
        if (undefined := np.flatnonzero(~(np.abs(y - model(start)) < FAR_OFF))).size:
            raise UndefinedAtStart(row=int(undefined[0]) + 1)
        try:
            return _finish(model, y, _search(model, y, start, "lm", most_steps), names)
        except (NoConvergence, NotIdentified):
            return _finish(model, y, _search(model, y, start, "trf", most_steps), names)


def _search(model: Model, y: Vector, start: Vector, method: str, most_steps: int) -> list[Vector]:
    from scipy.optimize import least_squares

    path = [start]

    def misfit(at: Vector) -> Vector:
        errors = model(at) - y
        return np.where(np.abs(errors) < FAR_OFF, errors, FAR_OFF)

    def derivatives(at: Vector) -> Matrix:
        # Derivatives are asked for only at the points that the search accepts.
        if not np.array_equal(at, path[-1]):
            path.append(at.copy())
        return jacobian(model, at)

    tolerances = {"ftol": 1e-14, "xtol": 1e-14, "gtol": 1e-14}
    try:
        found = least_squares(misfit, start, derivatives, method=method, max_nfev=most_steps, **tolerances).x
    except (ValueError, np.linalg.LinAlgError):
        raise NoConvergence(steps=len(path) - 1) from None
    return path if np.array_equal(found, path[-1]) else [*path, found]


def _finish(model: Model, y: Vector, path: list[Vector], names: Sequence[Name]) -> NonlinearFit:
    """RSS is too flat near its minimum to guide the last digits, so steps go on while the gradient shrinks."""

    def linearised(at: Vector) -> tuple[float, Vector, Matrix]:
        residuals = y - model(at)
        if not np.abs(residuals).max() < FAR_OFF:
            return np.inf, at, np.empty((0, 0))
        try:
            factors = factorize(jacobian(model, at), names)
        except (ExactDependence, ConstantColumn, OutOfRange) as problem:
            raise NotIdentified(names=problem.parameters.get("columns") or problem.parameters["column"]) from None
        explained = factors.basis.T @ residuals
        return float(np.linalg.norm(explained)), at + factors.root @ explained, factors.inverse_gram

    at = path[-1]
    offset, following, inverse_gram = linearised(at)
    rounding = 16 * EPSILON * np.linalg.norm(y)
    size = np.linalg.norm(y - model(at))
    for _ in range(POLISHING_STEPS if offset < 1e-3 * size else 0):
        if (better := linearised(following))[0] >= offset:
            break
        at, (offset, following, inverse_gram) = following, better
    if not offset <= ORTHOGONAL * size + rounding:
        raise NoConvergence(steps=len(path) - 1)
    residuals = y - model(at) if size > rounding else np.zeros(len(y))
    steps = np.array([*path[: max(len(path) - 1, 1)], at])
    rss_by_step = np.array([np.sum((y - model(b)) ** 2) for b in steps])
    return NonlinearFit(y, at, residuals, inverse_gram, steps, rss_by_step)
