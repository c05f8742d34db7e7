"""Regression with seasonal ARIMA errors, by exact Gaussian likelihood of the differenced series.

Applying the AR polynomial to all but the first p values leaves a series whose covariance matrix is banded (Ansley's
transformation). One banded Cholesky factor then gives the likelihood, the residuals and the forecasts.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, pairwise

import numpy as np
from scipy.linalg import cholesky_banded, lapack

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
from app.stats.series.whittle import scouted_peaks

# The search runs over artanh of the partial autocorrelations; this bound keeps them within ±0.9999.
EDGE = 5.0
INTERIOR = 0.995
MOST_EVALUATIONS = 1200
# A larger model gets fewer, so that their rows times the cost of a row stay within this work.
SCOUTED_STARTS, SCOUTED_WORK = 5, 200_000
# Every search stops roughly at its peak, and only the highest goes on to the top.
ROUGH, FINE = {"ftol": 1e-7, "gtol": 1e-4}, {"ftol": 1e-11, "gtol": 1e-6}
# Partial autocorrelations this close are taken to lead to the same peak.
SAME_PEAK = 0.3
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
    def counts(self) -> tuple[int, int, int, int]:
        return self.p, self.q, self.seasonal_p, self.seasonal_q

    @property
    def terms(self) -> int:
        return sum(self.counts)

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
        ends = accumulate(self.counts, initial=0)
        return [values[start:end] for start, end in pairwise(ends)]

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

    rounding = np.spacing(np.abs(y).max()) ** 2

    def whitened(terms: Vector) -> tuple[Matrix, float]:
        """The columns as independent shocks, and half the log-determinant of their covariance before that."""
        ar, ma = order.polynomials(terms)
        band = _cholesky_band(ar, ma, len(differenced))
        filtered = apply_lags(ar, differenced)
        filtered[: len(ar) - 1] = differenced[: len(ar) - 1]
        return solve_lower_band(band, filtered), float(np.log(band[0]).sum())

    def log_likelihood(terms: Vector) -> float:
        white, half_log_determinant = whitened(terms)
        # With the series as the last column, the triangle's corner is the length of its residuals.
        last = white.shape[1] - 1
        if (variance := lapack.dgeqrf(white[:, ::-1])[0][last, last] ** 2 / len(white)) <= rounding:
            raise PerfectFit
        return -len(white) * (math.log(2 * math.pi * variance) + 1) / 2 - half_log_determinant

    def fit_at(terms: Vector) -> Arima:
        height, white = log_likelihood(terms), whitened(terms)[0]
        slopes, spreads, residuals = np.empty(0), np.empty(0), white[:, 0]
        if ols:
            gls = solve(white[:, 1:], white[:, 0])
            slopes, residuals = ols.coefficients + ols.factorization.root @ gls.coefficients, gls.residuals
            spreads = np.sum((ols.factorization.root @ gls.factorization.root) ** 2, axis=1)
        errors = np.append(np.full(len(terms), np.nan), np.sqrt(np.mean(residuals**2) * spreads))
        return Arima(order, terms, slopes, y - design @ slopes, residuals, height, errors)

    if not order.terms:
        return fit_at(np.empty(0))
    free = _maximise(log_likelihood, order, differenced[:, 0])
    best = fit_at(order.admissible(free))
    if np.abs(np.tanh(free)).max() > INTERIOR:
        return best
    of_terms = _curvature_errors(log_likelihood, best.terms)
    return replace(best, standard_errors=np.append(of_terms, best.standard_errors[order.terms :]))


def _maximise(log_likelihood: Callable[[Vector], float], order: Order, series: Vector) -> Vector:
    """The highest peak that the searches find, as the free numbers of `Order.admissible`."""
    from scipy.optimize import OptimizeResult, minimize

    of_noise = log_likelihood(np.zeros(order.terms))

    def loss(free: Vector) -> float:
        try:
            return (of_noise - log_likelihood(order.admissible(free))) / len(series)
        except np.linalg.LinAlgError:
            # So close to a unit root that the covariance matrix is singular in doubles: far worse than any fit.
            return 1e3

    def search(start: Vector, tolerances: dict[str, float]) -> OptimizeResult:
        options = {"maxfun": MOST_EVALUATIONS, **tolerances}
        return minimize(loss, start, method="L-BFGS-B", bounds=[(-EDGE, EDGE)] * order.terms, options=options)

    rough = sorted((search(start, ROUGH) for start in _starts(loss, order, series)), key=lambda found: found.fun)
    for found in rough:
        top = search(found.x, FINE)
        if top.success or np.abs(top.jac).max() < 1e-3:
            return top.x
    raise NoConvergence(steps=sum(found.nit for found in rough))


def _starts(loss: Callable[[Vector], float], order: Order, series: Vector) -> list[Vector]:
    # With both AR and MA terms the likelihood often has several peaks, found from nearly cancelling roots.
    fixed = np.zeros((3 if order.p and order.q else 1, order.terms))
    if len(fixed) > 1:
        fixed[1:, [0, order.p]] = [[1.5], [-1.5]]
    # MA terms also give it narrow peaks, where a root meets a dip in the spectrum.
    scouted: list[Vector] = []
    affordable = min(SCOUTED_STARTS, SCOUTED_WORK // (len(series) * order.terms * (order.memory + 10)))
    if affordable and (order.q or order.seasonal_q):
        for point in sorted(scouted_peaks(series, order.counts, order.period), key=loss):
            if all(np.abs(np.tanh(point) - np.tanh(other)).max() > SAME_PEAK for other in scouted):
                scouted.append(point)
    return [*fixed, *scouted[:affordable]]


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
