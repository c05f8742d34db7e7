"""Feasible generalised least squares: for a variance that the regressors drive, and for AR(1) errors."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.estimates import Estimates
from app.stats.moments import require_rows
from app.stats.noise import ROUNDING
from app.stats.ols import Regression, fit_ols
from app.text import Text

MOST_STEPS = 5000
TOLERANCE = 1e-10
# Towards a unit root the iterations creep for ever. Past the first bound, or still rising past the second, ρ is one.
UNIT_ROOT, CREEPING = 0.9999, 0.99
# Beside a typical residual, one this small is rounding, and its logarithm would be an arbitrary number.
ZERO_RESIDUAL = 1e-10
RIVAL_RHOS = 64


class ZeroResidual(Problem):
    wording = Text(
        "The OLS residual of observation @row is zero, so it has no logarithm and the variance cannot be modelled. "
        "A category with a single row always does this: merge it with another. Or, in “Linear regression”, give "
        "weights of your own or take robust standard errors."
    )


class RhoRunsToOne(Problem):
    wording = Text(
        "The estimate of ρ runs to 1 or beyond: it starts at @first and reaches @last. The errors then behave like a "
        "random walk, the regression in levels may be spurious, and GLS has no answer. Test the series for unit "
        "roots and cointegration, or fit the model in differences: diff(y) on diff(x)."
    )


class RhoRunsToMinusOne(Problem):
    wording = Text(
        "The estimate of ρ runs to −1 or beyond: it starts at @first and reaches @last. Swings that never die down "
        "are not AR(1) errors. Look for a season of two periods or an outlier at the end of the series."
    )


class RhoDoesNotSettle(Problem):
    wording = Text(
        "The estimate of ρ has not settled in @steps iterations: the last two values are @before and @last. "
        "Try the other of the two AR(1) methods, or OLS with Newey–West errors. If ρ is near 1, take differences."
    )


@dataclass(frozen=True, slots=True)
class Reweighted:
    """`fit` has the `weights` implied by the regression of `log_squares` on the regressors."""

    log_squares: Vector
    weights: Vector
    fit: Regression


def reweight(ols: Regression) -> Reweighted:
    """The weights are the reciprocals of the fitted variances. `ols` has an intercept."""
    ols.require_residuals()
    squares = ols.residuals * ols.residuals
    if squares[row := int(squares.argmin())] <= ZERO_RESIDUAL**2 * ols.rss / ols.n:
        raise ZeroResidual(row=row + 1)
    log_squares = np.log(squares)
    weights = np.exp(ols.factorization.solve(log_squares).residuals - log_squares)
    return Reweighted(log_squares, weights, fit_ols(ols.regressors, ols.y, ols.names[1:], weights=weights))


def quasi_differences(columns: Vector | Matrix, rho: float, keeps_first: bool) -> Matrix:
    """Each row less ρ times the one before. The first is dropped or, as Prais and Winsten have it, scaled."""
    changed = np.empty_like(columns)
    np.multiply(columns[:-1], -rho, out=changed[1:])
    changed[1:] += columns[1:]
    changed[0] = math.sqrt(1 - rho * rho) * columns[0]
    return changed if keeps_first else changed[1:]


@dataclass(frozen=True, slots=True)
class Iterations:
    """`rhos[0]` comes from the OLS residuals, and each later one from the model refitted with the one before."""

    rhos: list[float]
    settled: bool

    @property
    def rho(self) -> float:
        first, last = self.rhos[0], self.rhos[-1]
        creeps = not self.settled and last > CREEPING and last == max(self.rhos[-100:])
        if creeps or abs(last) >= UNIT_ROOT:
            raise (RhoRunsToOne if last > 0 else RhoRunsToMinusOne)(first=first, last=last)
        if not self.settled:
            raise RhoDoesNotSettle(steps=len(self.rhos), before=self.rhos[-2:][0], last=last)
        return last


def _rivals(rho: float, n: int) -> tuple[Vector, Vector]:
    """Values of ρ, crowded about the estimate and towards ±1, with the widths of their cells.

    They stop 1/(10n) short of ±1, where the intercept's variance has no bound.
    """
    centre, step, end = math.atanh(rho), 1 / math.sqrt(n * (1 - rho * rho)), math.atanh(1 - 0.1 / n)
    low, high = math.asinh((-end - centre) / step), math.asinh((end - centre) / step)
    places = low + (high - low) * (np.arange(RIVAL_RHOS) + 0.5) / RIVAL_RHOS
    rhos = np.tanh(centre + step * np.sinh(places))
    return rhos, np.cosh(places) * (1 - rhos**2)


class SerialErrors:
    """A regression, in time order, whose errors are AR(1).

    Every candidate's residuals lie in the span of the design and the OLS residuals. In an orthonormal basis of that
    span a few cross products say all there is to know, so an iteration costs the same for any number of rows.
    """

    def __init__(self, ols: Regression, keeps_first: bool) -> None:
        require_rows(ols.y, ols.k + 3)
        ols.require_residuals()
        self.ols, self.keeps_first = ols, keeps_first
        basis = np.empty((ols.n, ols.k + 1))
        basis[:, :-1], basis[:, -1] = ols.factorization.basis, ols.residuals / math.sqrt(ols.rss)
        changes = basis[1:] - basis[:-1]
        first, last = basis[0, :, None] * basis[0], basis[-1, :, None] * basis[-1]
        # Written in changes, the products keep their digits as ρ nears 1.
        self._parts = np.array([changes.T.dot(changes), last - first, np.eye(ols.k + 1) - last, first])

    def _shares(self, rho: float) -> tuple[float, ...]:
        """Of each of the parts in the cross products of the transformed rows."""
        return rho, 1 - rho, (1 - rho) ** 2, max(1 - rho * rho, 0.0) if self.keeps_first else 0.0

    def iterate(self) -> Iterations:
        """ρ is the slope of the original equation's residuals on their own lag, with no intercept."""
        width = self.ols.k + 1
        parts, mix, rhos = self._parts.reshape(4, -1), np.zeros(width), [math.inf]
        mix[-1] = -1.0
        while len(rhos) <= MOST_STEPS:
            changes, ends, lagged, _ = self._parts.dot(mix).dot(mix).tolist()
            rho = 1 + (ends - changes) / (2 * lagged)
            rhos.append(rho)
            if abs(rho - rhos[-2]) < TOLERANCE:
                return Iterations(rhos[1:], settled=True)
            products = np.dot(self._shares(rho), parts).reshape(width, width)
            _, mix[:-1], failed = lapack.dposv(products[:-1, :-1], products[-1, :-1])
            if failed:
                break
        return Iterations(rhos[1:], settled=False)

    def sums_of_squares(self, rhos: Vector) -> Vector:
        """The transformed regression's RSS at each ρ: what Hildreth and Lu's search minimises."""
        products = np.tensordot([self._shares(rho) for rho in rhos.tolist()], self._parts, 1)
        cross = products[:, :-1, -1:]
        explained = cross.mT @ np.linalg.pinv(products[:, :-1, :-1], hermitian=True) @ cross
        return self.ols.rss * np.maximum(products[:, -1, -1] - explained[:, 0, 0], 0)

    def allowing_for_rho(self, rho: float) -> Estimates:
        """The fit at `rho`, with its mean squared error averaged over every ρ by the restricted likelihood.

        A short series understates ρ, and a lag of y trades off against it. The fit's own errors see neither.
        """
        fit, ols = self.fit(rho), self.ols
        fit.require_residuals()
        rhos, widths = _rivals(rho, ols.n)
        products = np.tensordot(np.transpose([rhos, 1 - rhos, (1 - rhos) ** 2, 1 - rhos**2]), self._parts, 1)
        inverses, cross = np.linalg.inv(products[:, :-1, :-1]), products[:, -1, :-1]
        shifts = np.vecdot(inverses, cross[:, None])
        shares = np.maximum(products[:, -1, -1] - np.vecdot(shifts, cross), ROUNDING)
        logs = (np.log(1 - rhos**2) + np.linalg.slogdet(inverses)[1] - ols.df * np.log(shares)) / 2
        weights = widths * np.exp(logs - logs.max())
        weights /= weights.sum()
        root = ols.factorization.root
        gaps = ols.coefficients - fit.coefficients + math.sqrt(ols.rss) * shifts @ root.T
        within = ols.variance * root @ np.tensordot(weights * shares, inverses, 1) @ root.T
        return Estimates(fit.names, fit.coefficients, within + (gaps.T * weights) @ gaps, fit.null)

    def fit(self, rho: float) -> Regression:
        """The column of ones is transformed like the rest, so the coefficients are the original equation's."""
        design, y = (quasi_differences(each, rho, self.keeps_first) for each in (self.ols.design, self.ols.y))
        return fit_ols(design, y, self.ols.names, intercept=False)
