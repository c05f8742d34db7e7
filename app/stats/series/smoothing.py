"""Exponential smoothing: simple, with Holt's trend, and with Winters's additive season.

Each state moves by a multiple of the one-step error. So the differenced series is a moving average of those errors,
and one banded solve finds them all, with no loop over time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.linalg import blas

from app.problems import Problem
from app.stats.arrays import Matrix, Vector
from app.stats.hypothesis import student
from app.stats.moments import require_rows
from app.stats.noise import without_noise
from app.stats.series.forecasting import Forecast
from app.text import Text

LEVELS_FOR_SLOPE = 10
# The sum of squares may have several minima, so the search starts from the best points of a grid.
# With a season, only a slope that is never updated is sure to be stable: hence its 0.
GRIDS = ((0.03, 0.2, 0.5, 0.9), (0.0, 0.05, 0.25, 0.9), (0.0, 0.3, 0.8))
LINE = (0.0, 0.04, 0.12, 0.3, 0.55, 0.8, 1.0)
EXPLODED = 1e3
# Of a number known only to lie between 0 and 1.
FLAT_VARIANCE = 1 / 12
# Up to this many levels, Holt's interval also tries rival constants: so many values of each that is fitted.
SHORT, RIVALS = 120, 6


class Unstable(Problem):
    wording = Text(
        "With these smoothing constants the errors grow without bound. Lower the trend's or the season's, "
        "or leave them empty to have them fitted."
    )


@dataclass(frozen=True, slots=True)
class Smoothed:
    """`constants` are α, β and γ, as many as the method has. A state has an entry for each period.

    `season` begins a cycle early: its first `period` entries are the starting figure, up to that of the first level.
    `fitted` has the places of the constants that were estimated.
    """

    y: Vector
    constants: Vector
    level: Vector
    slope: Vector
    season: Vector
    errors: Vector
    period: int
    df: int
    fitted: tuple[int, ...]

    @property
    def predicted(self) -> Vector:
        """One step ahead, from the second period on."""
        return self.y[1:] - self.errors

    @property
    def rss(self) -> float:
        return float(self.errors @ self.errors)

    @property
    def sigma(self) -> float:
        return math.sqrt(self.rss / self.df)

    @property
    def has_estimates(self) -> bool:
        return bool(self.fitted) or len(self.constants) > 1

    def ahead(self, horizon: int) -> Vector:
        steps = np.arange(1, horizon + 1)
        return self.level[-1] + steps * self.slope[-1] + np.resize(self.season[-self.period :], horizon)

    def forecast(self, horizon: int) -> Forecast:
        spreads = self.sigma * np.sqrt(self.from_shocks(horizon) + self.from_estimates(horizon))
        return Forecast(self.ahead(horizon), spreads, self.sigma, self.errors, student(self.df))

    @property
    def gains(self) -> Vector:
        return _gains(self.constants.tolist())

    def from_shocks(self, horizon: int) -> Vector:
        """The variance of each step's error, in units of σ², if the constants and the start were known."""
        return 1 + np.cumsum((self.gains @ _echoes(horizon, self.period)) ** 2)

    def from_estimates(self, horizon: int) -> Vector:
        """What the errors of the fitted constants and of the starting slope add to that."""
        if not self.sigma:
            return np.zeros(horizon)
        # Its errors are what a unit less of starting slope adds to each one-step error.
        ramp = _Errors(np.arange(1.0, len(self.y)), len(self.constants), self.period)
        of_ramp = ramp.at(self.constants.tolist())
        by_delta_method = self._from_starting_slope(of_ramp, horizon) + self._from_gains(ramp, horizon)
        if len(self.constants) != 2 or 1 not in self.fitted or len(self.y) > SHORT:
            return by_delta_method
        return np.maximum(by_delta_method, self._among_rivals(horizon) - self.from_shocks(horizon))

    def _among_rivals(self, horizon: int) -> Vector:
        """This forecast's mean squared error in units of σ², averaged over a grid of constants by their likelihood.

        A short series often fits best with a slope that never moves, and there the delta method sees no doubt.
        """
        grid, length = (np.arange(RIVALS) + 0.5) / RIVALS, len(self.errors)
        rivals = np.array(list(product(grid if 0 in self.fitted else self.constants[:1], grid)))
        # The slope's constant matters most near 0, so its values crowd there, and each stands for a narrower cell.
        cells = rivals[:, 1].copy()
        rivals[:, 1] **= 2
        system = _Errors(_departures(self.y, 2, 1) / self.sigma, 2, 1)
        errors = np.array([system.at(each) for each in rivals.tolist()])
        gains, ratios = np.array([_gains(each) for each in rivals.tolist()]), np.vecdot(errors, errors) / self.df
        echoes = _echoes(length + horizon, self.period)
        carried = echoes[:, np.arange(length, 0, -1)[:, None] + np.arange(horizon)]
        moves = np.einsum("rs,srh->rh", gains, errors @ carried) - self.gains @ (self.errors / self.sigma @ carried)
        squares = ratios[:, None] * (1 + np.cumsum((gains @ echoes[:, :horizon]) ** 2, axis=1)) + moves**2
        return np.average(squares, axis=0, weights=cells * (ratios / ratios.min()) ** (-length / 2))

    def _from_starting_slope(self, of_ramp: Vector, horizon: int) -> Vector:
        if len(self.constants) == 1:
            return np.zeros(horizon)
        unlearnt = len(of_ramp) + np.arange(1, horizon + 1) - self.gains @ _carried(of_ramp, horizon, self.period)
        weights = _slope_weights(len(self.y), len(self.constants), self.period)
        effects = self.gains @ _echoes(len(weights), self.period)
        effects[0] = 1
        by_shock = np.convolve(weights[::-1], effects)[: len(weights)]
        # The one-step errors show how wrong the start was, so a lucky one is not charged for what it might have been.
        variance = 1 / (1 / by_shock.dot(by_shock) + of_ramp.dot(of_ramp))
        shown = variance * of_ramp.dot(self.errors) / self.sigma
        return unlearnt**2 * (variance + shown**2)

    def _from_gains(self, system: "_Errors", horizon: int) -> Vector:
        """A wrong gain moves the forecast itself, and misjudges the effect of each future shock."""
        if not (fitted := list(self.fitted)):
            return np.zeros(horizon)
        shocks = self.errors / self.sigma
        twice = system.undo(shocks)
        # How far a unit more of each gain lowers the one-step errors.
        drops = np.array([np.convolve(twice, system.per_gain[place])[: len(shocks)] for place in fitted])
        covariance = np.linalg.inv(drops @ drops.T + np.eye(len(fitted)) / FLAT_VARIANCE)
        moves = _carried(shocks, horizon, self.period)[fitted]
        moves -= [self.gains @ _carried(drop, horizon, self.period) for drop in drops]
        echoes = _echoes(horizon, self.period)[fitted]
        return np.vecdot(moves.T @ covariance, moves.T) + np.vecdot(echoes.T @ covariance, echoes.T).cumsum()


def _gains(constants: Sequence[float]) -> Vector:
    """The shares of an error that go to the level, the slope and the season."""
    alpha, beta, gamma = (*constants, 0.0, 0.0)[:3]
    return np.array([alpha, alpha * beta, (1 - alpha) * gamma])


def _echoes(count: int, period: int) -> Matrix:
    """What a unit added to the level, the slope or the season adds to the forecast 0, 1, 2... steps on."""
    steps = np.arange(count)
    return np.array([steps > 0, steps, (steps > 0) & (steps % period == 0)], float)


def _carried(errors: Vector, horizon: int, period: int) -> Matrix:
    """What these errors add to the forecasts 1, 2, 3... steps past their end, for a unit of each gain."""
    ages, steps = np.arange(len(errors))[::-1], np.arange(1, horizon + 1)
    total, by_season = errors.sum(), np.bincount(ages % period, errors, period)
    return np.array([np.full(horizon, total), errors.dot(ages) + total * steps, by_season[-steps % period]])


def _slope_weights(length: int, states: int, period: int) -> Vector:
    """The starting slope is this weighted sum of the first levels."""
    if states == 3:
        return np.repeat([-1.0, 1.0], period) / period**2
    count = min(length, LEVELS_FOR_SLOPE)
    time = np.arange(count) - (count - 1) / 2
    return time / time.dot(time)


def _start(y: Vector, states: int, period: int) -> tuple[float, Vector]:
    """The first slope, and the seasonal figure counted from the first level."""
    if states == 1:
        return 0.0, np.zeros(1)
    weights = _slope_weights(len(y), states, period)
    first = y[: len(weights)] - y[0]
    slope = float(weights.dot(first))
    if states == 2:
        return slope, np.zeros(1)
    figure = first.reshape(2, period).mean(axis=0) - slope * np.arange(period)
    return slope, figure - figure.mean()


def _departures(y: Vector, states: int, period: int) -> Vector:
    """From the path that the start foretells, after the first level."""
    (slope, figure), steps = _start(y, states, period), np.arange(1, len(y))
    return without_noise(y[1:] - y[0] - slope * steps - (figure - figure[0])[steps % period], np.abs(y).max())


class _Errors:
    """The one-step errors as a function of the constants."""

    def __init__(self, departures: Vector, states: int, period: int) -> None:
        self.differencing = np.array([1.0, -1.0])
        if states > 1:
            self.differencing = np.convolve(self.differencing, [1.0, *[0.0] * (period - 1), -1.0])
        width = len(self.differencing)
        self.per_gain = np.array([np.convolve(self.differencing, echo)[:width] for echo in _echoes(width, period)])
        self.differences = np.convolve(departures, self.differencing)[: len(departures)]

    def at(self, constants: Sequence[float]) -> Vector:
        moving_average = self.differencing + _gains(constants).dot(self.per_gain)
        self.band = np.repeat(moving_average[None], len(self.differences), axis=0).T
        return self.undo(self.differences)

    def undo(self, averages: Vector) -> Vector:
        """The diagonal is all ones, and saying so spares a division for each period."""
        return blas.dtbsv(len(self.band) - 1, self.band, averages, lower=1, diag=1)

    def loss(self, constants: Sequence[float]) -> float:
        errors = self.at(constants)
        return _log_or_worst(float(errors.dot(errors)))

    def loss_and_gradient(self, constants: Sequence[float]) -> tuple[float, Vector]:
        errors = self.at(constants)
        rss, twice = float(errors.dot(errors)), self.undo(errors)
        if not 0 < rss < 1e200:
            return _log_or_worst(rss), np.zeros(3)
        by_lag = np.correlate(np.concatenate([errors, np.zeros(len(self.band) - 1)]), twice)
        level, slope, season = (self.per_gain.dot(by_lag) * (-2 / rss)).tolist()
        alpha, beta, gamma = (*constants, 0.0, 0.0)[:3]
        return math.log(rss), np.array([level + beta * slope - gamma * season, alpha * slope, (1 - alpha) * season])


def _log_or_worst(rss: float) -> float:
    return math.log(max(rss, 1e-300)) if rss < 1e200 else 500.0


def _best_constants(errors: _Errors, given: Sequence[float | None]) -> list[float]:
    from scipy.optimize import brentq, fmin_l_bfgs_b

    free = [place for place, value in enumerate(given) if value is None]

    def filled(values: Sequence[float]) -> list[float]:
        rest = iter(values)
        return [next(rest) if value is None else value for value in given]

    def objective(values: Vector) -> tuple[float, Vector]:
        loss, gradient = errors.loss_and_gradient(filled(values.tolist()))
        return loss, gradient[free]

    if not free:
        return filled([])
    if len(free) == 1:

        @cache
        def rise(value: float) -> float:
            return float(errors.loss_and_gradient(filled([value]))[1][free[0]])

        best = int(np.argmin([errors.loss(filled([value])) for value in LINE]))
        start, neighbour = LINE[best], best + (1 if rise(LINE[best]) < 0 else -1)
        if not 0 <= neighbour < len(LINE):
            return filled([start])
        if rise(start) * rise(LINE[neighbour]) < 0:
            return filled([brentq(rise, start, LINE[neighbour], xtol=1e-7)])
        starts: list[tuple[float, ...]] = [(start,)]
    else:
        starts = sorted(product(*(GRIDS[place] for place in free)), key=lambda start: errors.loss(filled(start)))
    found = [fmin_l_bfgs_b(objective, start, bounds=[(0, 1)] * len(free), maxfun=60) for start in starts[: len(free)]]
    return filled(min(found, key=lambda search: search[1])[0].tolist())


def smooth(y: Vector, constants: Sequence[float | None], period: int = 1) -> Smoothed:
    """One constant smooths the level, a second the slope and a third the season. Any that is None is fitted."""
    states = len(constants)
    period = period if states == 3 else 1
    fitted = tuple(place for place, value in enumerate(constants) if value is None)
    estimated = len(fitted) + (period if states > 1 else 0)
    require_rows(y, max(estimated + 2, 2 * period))
    slope, figure = _start(y, states, period)
    departures = _departures(y, states, period)
    scale = float(np.abs(departures).max()) or 1.0
    of_constants = _Errors(departures / scale, states, period)
    with np.errstate(over="ignore", invalid="ignore"):
        best = _best_constants(of_constants, constants)
    errors = scale * of_constants.at(best)
    if not np.abs(errors).max() <= EXPLODED * scale:
        raise Unstable(field="trend_smoothing")

    to_level, to_slope, to_season = _gains(best)[:, None] * np.concatenate([[0.0], errors])
    slopes = slope + to_slope.cumsum()
    levels = y[0] - figure[0] + (to_level + np.concatenate([[0.0], slopes[:-1]])).cumsum()
    by_cycle = np.concatenate([to_season, np.zeros(-len(y) % period)]).reshape(-1, period)
    seasons = np.concatenate([figure[1:], (figure + by_cycle.cumsum(axis=0)).ravel()[: len(y)]])
    return Smoothed(y, np.array(best), levels, slopes, seasons, errors, period, len(errors) - estimated, fitted)
