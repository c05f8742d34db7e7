"""Simulated processes and their theoretical moments. Shocks have variance 1."""

import math

import numpy as np

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.series.filters import lag_polynomial, undo_lags
from app.text import Text


class NotStationary(Problem):
    wording = Text(
        "With these coefficients the process is not stationary, so it has no constant mean or autocovariances."
    )


def is_stationary(phi: Vector) -> bool:
    # A double unit root is computed with only half the digits, hence the margin.
    return bool((np.abs(np.roots(lag_polynomial(phi))) < 1 - 1e-7).all())


def shock_covariances(ar: Vector, ma: Vector) -> Vector:
    """For ar(B)·y = ma(B)·ε: the covariance of the right side with y, 0, 1, ..., q steps earlier."""
    return np.correlate(ma, undo_lags(ar, ma), "full")[len(ma) - 1 :]


def arma_autocovariances(ar: Vector, ma: Vector, lags: int) -> Vector:
    """γ(0), ..., γ(lags) of a stationary ar(B)·y = ma(B)·ε, from the Yule-Walker equations."""
    size = max(len(ar), len(ma), lags + 1)
    right = np.zeros(size)
    right[: len(ma)] = shock_covariances(ar, ma)
    order = np.arange(len(ar))
    equations = np.zeros((len(ar), len(ar)))
    np.add.at(equations, (order[:, None], np.abs(order[:, None] - order)), ar)
    first = np.linalg.solve(equations, right[: len(ar)])
    right[: len(ar)] = np.convolve(ar, first)[: len(ar)]
    return undo_lags(ar, right)[: lags + 1]


def ar_autocovariances(phi: Vector, lags: int) -> Vector:
    if not is_stationary(phi):
        raise NotStationary
    return arma_autocovariances(lag_polynomial(phi), np.ones(1), lags)


def autoregression(phi: Vector, shocks: Vector | Matrix) -> Vector | Matrix:
    """A stationary process starts in its stationary distribution, and any other from zero."""
    polynomial = lag_polynomial(phi)
    if not is_stationary(phi):
        return undo_lags(polynomial, shocks)
    order = np.arange(min(len(phi), len(shocks)))
    apart = order[:, None] - order
    start = np.linalg.cholesky(ar_autocovariances(phi, len(phi))[np.abs(apart)]) @ shocks[order]
    return undo_lags(polynomial, np.concatenate([np.tril(polynomial[apart]) @ start, shocks[len(order) :]]))


def persistent_noise(rho: float, shocks: Vector | Matrix) -> Vector | Matrix:
    """AR(1) noise with the variance of its shocks, so that ρ changes the persistence and not the spread."""
    return math.sqrt(1 - rho**2) * autoregression(np.array([rho]), shocks)


def cycle_length(phi1: float, phi2: float) -> float | None:
    """The period of an AR(2)'s autocorrelations; None when its roots are real."""
    if phi1**2 + 4 * phi2 >= 0:
        return None
    return 2 * math.pi / math.acos(phi1 / (2 * math.sqrt(-phi2)))


def variance_of_mean(autocovariances: Vector) -> float:
    """Of the mean of T levels, given γ(0), ..., γ(T - 1)."""
    length = len(autocovariances)
    return float(2 * (1 - np.arange(length) / length) @ autocovariances - autocovariances[0]) / length
