"""Where an ARMA likelihood may peak. Whittle's approximation is cheap enough to climb from many points at once."""

from collections.abc import Sequence

import numpy as np

from app.stats.arrays import Matrix, Vector

CLIMBERS_PER_TERM, ROUNDS_PER_TERM, MOST_TERMS_PAID_FOR = 24, 12, 5
MOST_FREQUENCIES = 256
REACH = 3.0


def scouted_peaks(series: Vector, counts: Sequence[int], period: int) -> Matrix:
    """A row for each climber: artanh of the partial autocorrelations of the AR, MA and both seasonal polynomials.

    `counts` are the four polynomials' orders.
    """
    frequencies, power = _periodogram(series)
    lags = np.exp(-1j * np.outer([1, 1, period, period], frequencies))

    def loss(free: Matrix) -> Vector:
        parts = np.split(np.tanh(free), np.cumsum(counts)[:-1])
        ar, ma, seasonal_ar, seasonal_ma = map(_squared_gain, parts, lags)
        whitening = ar * seasonal_ar / (ma * seasonal_ma)
        return np.log((power * whitening).mean(axis=-1)) - np.log(whitening).mean(axis=-1)

    effort = min(sum(counts), MOST_TERMS_PAID_FOR)
    rng = np.random.default_rng(0)  # the same series must always get the same fit
    points = rng.normal(0, 1.3, (sum(counts), effort * CLIMBERS_PER_TERM)).clip(-REACH, REACH)
    losses = loss(points)
    for stride in np.geomspace(0.6, 0.08, effort * ROUNDS_PER_TERM):
        tried = (points + rng.normal(0, stride, points.shape)).clip(-REACH, REACH)
        found = loss(tried)
        points, losses = np.where(found < losses, tried, points), np.minimum(found, losses)
    return points.T


def _periodogram(series: Vector) -> tuple[Vector, Vector]:
    """On a grid twice as fine as Fourier's; for a long series, averaged over bands."""
    power = np.abs(np.fft.rfft(series / np.abs(series).max(), 2 * len(series))[1:]) ** 2
    frequencies = np.pi * np.arange(1, len(series) + 1) / len(series)
    bands = np.arange(len(series)) * min(MOST_FREQUENCIES, len(series)) // len(series)
    sizes = np.bincount(bands)
    return np.bincount(bands, frequencies) / sizes, np.bincount(bands, power) / sizes


def _squared_gain(partials: Matrix, lag: Vector) -> Matrix:
    """|polynomial(lag)|² for each climber, built up one partial autocorrelation at a time."""
    forward = backward = np.ones(1)
    for partial in partials[:, :, None]:
        forward, backward = forward - partial * lag * backward, lag * backward - partial * forward
    return forward.real**2 + forward.imag**2
