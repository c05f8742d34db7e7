"""Regression with seasonal ARIMA errors, by exact Gaussian likelihood of the differenced series.

Applying the AR polynomial to all but the first p values leaves a series whose covariance matrix is banded (Ansley's
transformation). One banded Cholesky factor then gives the likelihood, the residuals and the forecasts.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from scipy.linalg import cholesky_banded

from app.stats.arrays import Indices, Matrix, Vector
from app.stats.lazy import lazy
from app.stats.least_squares import Name, solve
from app.stats.moments import require_rows
from app.stats.ols import INTERCEPT, PerfectFit
from app.stats.problems import NoConvergence
from app.stats.series.autocorrelation import add_lag
from app.stats.series.filters import apply_lags, lag_polynomial, solve_lower_band, undo_lags
from app.stats.series.forecasting import Forecast
from app.stats.series.processes import arma_autocovariances, shock_covariances

# The search runs over artanh of the partial autocorrelations; this bound keeps them within ±0.9999.
EDGE = 5.0
INTERIOR = 0.995
MOST_EVALUATIONS = 1200
CURVATURE_STEP = 1e-4


@dataclass(frozen=True)
class Order:
    p: int = 0
    d: int = 0
    q: int = 0
    seasonal_p: int = 0
    seasonal_d: int = 0
    seasonal_q: int = 0
    period: int = 1

    @property
    def terms(self) -> int:
        return self.p + self.q + self.seasonal_p + self.seasonal_q

    @property
    def differences(self) -> int:
        return self.d + self.seasonal_d

    @property
    def lost(self) -> int:
        return self.d + self.seasonal_d * self.period

    @property
    def memory(self) -> int:
        """The longest lag on either side of the equation."""
        return max(self.p + self.seasonal_p * self.period, self.q + self.seasonal_q * self.period)

    @lazy
    def differencing(self) -> Vector:
        steps = [1] * self.d + [self.period] * self.seasonal_d
        return reduce(np.convolve, [lag_polynomial(np.ones(1), step) for step in steps], np.ones(1))

    def split(self, values: Vector) -> list[Vector]:
        """Into AR, MA, seasonal AR and seasonal MA terms."""
        return np.split(values, np.cumsum([self.p, self.q, self.seasonal_p]))

    def polynomials(self, terms: Vector) -> tuple[Vector, Vector]:
        """The AR and MA sides. MA terms enter with a plus sign, as in R."""
        phi, theta, seasonal_phi, seasonal_theta = self.split(terms)
        return (
            np.convolve(lag_polynomial(phi), lag_polynomial(seasonal_phi, self.period)),
            np.convolve(lag_polynomial(-theta), lag_polynomial(-seasonal_theta, self.period)),
        )

    def admissible(self, free: Vector) -> Vector:
        """Maps any numbers to the terms of a stationary and invertible model."""
        parts = [reduce(add_lag, partials, np.empty(0)) for partials in self.split(np.tanh(free))]
        return np.concatenate([parts[0], -parts[1], parts[2], -parts[3]])


@dataclass(frozen=True, slots=True)
class Arima:
    """`slopes` open with the mean (no differences) or the drift per step (one); `errors` are y less the regression."""

    order: Order
    terms: Vector
    slopes: Vector
    errors: Vector
    residuals: Vector
    log_likelihood: float
    standard_errors: Vector
    """Of the terms and then the slopes; asymptotic, and NaN for terms at the edge of the admissible region."""

    @property
    def variance(self) -> float:
        return float(np.mean(self.residuals**2))

    @property
    def parameters(self) -> int:
        """The shocks' variance counts as one."""
        return len(self.terms) + len(self.slopes) + 1

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return self.parameters * math.log(len(self.residuals)) - 2 * self.log_likelihood

    def forecast(self, horizon: int, future_x: Matrix | None = None) -> Forecast:
        """The intervals take the estimates, and the regressors' future values, as known."""
        ar, ma = self.order.polynomials(self.terms)
        known = len(self.residuals)
        band = _cholesky_band(ar, ma, known + horizon)
        recent = min(len(band), known)
        factor = _dense(band[:, known - recent :])[recent:]
        whole = np.convolve(ar, self.order.differencing)
        history = apply_lags(whole, self.errors[len(self.errors) - len(whole) + 1 :])
        path = undo_lags(whole, np.concatenate([history, factor[:, :recent] @ self.residuals[-recent:]]))[-horizon:]
        spread = np.linalg.norm(undo_lags(whole, factor[:, recent:]), axis=1)
        regression = _regressors(self.order, len(self.errors) + np.arange(horizon), future_x) @ self.slopes
        sigma = math.sqrt(self.variance)
        return Forecast(regression + path, sigma * spread, sigma, self.residuals)


def fit_arima(y: Vector, order: Order, x: Matrix | None = None, names: Sequence[Name] | None = None) -> Arima:
    design = _regressors(order, np.arange(len(y)), x)
    require_rows(y, order.lost + max(order.memory, order.terms + design.shape[1]) + 2)
    differenced = apply_lags(order.differencing, np.column_stack([y, design]))[order.lost :]
    labels = None if names is None else [*[INTERCEPT] * (order.differences < 2), *names]
    # The search sees OLS residuals and an orthonormal basis: a large level would bury its gradients in rounding.
    ols = solve(differenced[:, 1:], differenced[:, 0], labels) if design.shape[1] else None
    if ols:
        differenced = np.column_stack([ols.residuals, ols.factorization.basis])

    def fit_at(terms: Vector) -> Arima:
        ar, ma = order.polynomials(terms)
        band = _cholesky_band(ar, ma, len(differenced))
        filtered = apply_lags(ar, differenced)
        filtered[: len(ar) - 1] = differenced[: len(ar) - 1]
        white = solve_lower_band(band, filtered)
        slopes, spreads, residuals = np.empty(0), np.empty(0), white[:, 0]
        if ols:
            gls = solve(white[:, 1:], white[:, 0])
            slopes, residuals = ols.coefficients + ols.factorization.root @ gls.coefficients, gls.residuals
            spreads = np.sum((ols.factorization.root @ gls.factorization.root) ** 2, axis=1)
        if (variance := np.mean(residuals**2)) <= np.spacing(np.abs(y).max()) ** 2:
            raise PerfectFit
        log_likelihood = -len(white) * (math.log(2 * math.pi * variance) + 1) / 2 - np.log(band[0]).sum()
        errors = np.append(np.full(len(terms), np.nan), np.sqrt(variance * spreads))
        return Arima(order, terms, slopes, y - design @ slopes, residuals, float(log_likelihood), errors)

    if not order.terms:
        return fit_at(np.empty(0))

    def log_likelihood(terms: Vector) -> float:
        return fit_at(terms).log_likelihood

    free = _maximise(log_likelihood, order, len(differenced))
    best = fit_at(order.admissible(free))
    if np.abs(np.tanh(free)).max() > INTERIOR:
        return best
    of_terms = _curvature_errors(log_likelihood, best.terms)
    return replace(best, standard_errors=np.append(of_terms, best.standard_errors[order.terms :]))


def _maximise(log_likelihood: Callable[[Vector], float], order: Order, length: int) -> Vector:
    """The best of the searches that finish, as the free numbers of `Order.admissible`."""
    from scipy.optimize import minimize

    of_noise = log_likelihood(np.zeros(order.terms))

    def loss(free: Vector) -> float:
        try:
            return (of_noise - log_likelihood(order.admissible(free))) / length
        except np.linalg.LinAlgError:
            # So close to a unit root that the covariance matrix is singular in doubles: far worse than any fit.
            return 1e3

    # With both AR and MA terms the likelihood often has several peaks, found from nearly cancelling roots.
    starts = np.zeros((3 if order.p and order.q else 1, order.terms))
    if len(starts) > 1:
        starts[1:, [0, order.p]] = [[1.5], [-1.5]]
    options = {"maxfun": MOST_EVALUATIONS, "ftol": 1e-11, "gtol": 1e-6}
    bounds = [(-EDGE, EDGE)] * order.terms
    searches = [minimize(loss, start, method="L-BFGS-B", bounds=bounds, options=options) for start in starts]
    finished = [search for search in searches if search.success or np.abs(search.jac).max() < 1e-3]
    if not finished:
        raise NoConvergence(steps=sum(search.nit for search in searches))
    return min(finished, key=lambda search: search.fun).x


def _curvature_errors(log_likelihood: Callable[[Vector], float], peak: Vector) -> Vector:
    """From the Hessian by central differences; NaN unless it shows a proper maximum."""
    steps, information = CURVATURE_STEP * np.eye(len(peak)), np.zeros((len(peak), len(peak)))
    try:
        for i, j in zip(*np.tril_indices(len(peak)), strict=True):
            corners = [a * b * log_likelihood(peak + a * steps[i] + b * steps[j]) for a in (1, -1) for b in (1, -1)]
            information[i, j] = -sum(corners) / (2 * CURVATURE_STEP) ** 2
        return np.linalg.norm(np.linalg.inv(np.linalg.cholesky(information)), axis=0)
    except np.linalg.LinAlgError:
        return np.full(len(peak), np.nan)


def _regressors(order: Order, steps: Indices, x: Matrix | None) -> Matrix:
    """A constant in the differenced series is a mean or a drift; after two differences there is none."""
    powers = [order.differences] if order.differences < 2 else []
    deterministic = (steps[:, None] + 1.0) ** np.array(powers)
    return deterministic if x is None else np.hstack([deterministic, x])


def _cholesky_band(ar: Vector, ma: Vector, length: int) -> Matrix:
    p, q = len(ar) - 1, len(ma) - 1
    width = max(p, q + 1)
    band, mixed = np.zeros((width, length)), np.zeros(width)
    band[: q + 1] = np.correlate(ma, ma, "full")[q:, None]
    if p:
        mixed[: q + 1] = shock_covariances(ar, ma)
        both_early = np.arange(width)[:, None] + np.arange(p) < p
        band[:, :p] = np.where(both_early, arma_autocovariances(ar, ma, width - 1)[:, None], mixed[:, None])
    return cholesky_banded(band, lower=True, check_finite=False)


def _dense(band: Matrix) -> Matrix:
    size = band.shape[1]
    return sum((np.diag(band[k, : size - k], -k) for k in range(min(len(band), size))), np.zeros((size, size)))
