from itertools import product

import numpy as np
import pytest
from scipy.optimize import differential_evolution
from statsmodels.api import OLS, add_constant
from statsmodels.tsa.holtwinters import ExponentialSmoothing

from app.stats.problems import TooFewRows
from app.stats.series.smoothing import Unstable, smooth


def simulated(rng, length, constants, period=4):
    """The process for which the method is the best forecast."""
    alpha, beta, gamma = (*constants, 0, 0)[:3]
    level, slope = 100.0, 0.5 * (len(constants) > 1)
    seasons, y = list(3 * np.cos(np.arange(period)) * (len(constants) > 2)), []
    for shock in rng.standard_normal(length):
        y.append(level + slope + seasons[-period] + shock)
        level, slope = level + slope + alpha * shock, slope + alpha * beta * shock
        seasons.append(seasons[-period] + (1 - alpha) * gamma * shock)
    return np.array(y)


def by_the_textbook(y, alpha, beta, gamma, period):
    slope = (y[period : 2 * period].mean() - y[:period].mean()) / period
    flat = y[: 2 * period] - slope * np.arange(2 * period)
    figure = (flat[:period] + flat[period:]) / 2 - flat.mean()
    level, seasons, errors = y[0] - figure[0], [*figure[1:], figure[0]], []
    for value in y[1:]:
        errors.append(value - level - slope - seasons[-period])
        before, level = level, alpha * (value - seasons[-period]) + (1 - alpha) * (level + slope)
        slope = beta * (level - before) + (1 - beta) * slope
        seasons.append(gamma * (value - level) + (1 - gamma) * seasons[-period])
    return np.array(errors), [level + h * slope + seasons[-period + (h - 1) % period] for h in range(1, 16)]


@pytest.mark.parametrize(("length", "period"), [(8, 4), (31, 4), (50, 12), (9, 2)])
def test_holt_winters_is_its_recursion(length, period):
    y = simulated(np.random.default_rng(1), length, (0.4, 0.2, 0.3), period)
    errors, forecast = by_the_textbook(y, 0.3, 0.1, 0.6, period)
    model = smooth(y, [0.3, 0.1, 0.6], period)

    assert model.errors == pytest.approx(errors)
    assert model.forecast(15).values == pytest.approx(forecast)


def test_holt_agrees_with_statsmodels():
    y = simulated(np.random.default_rng(2), 40, (0.5, 0.2))
    start = {"initial_level": y[0], "initial_trend": np.polyfit(np.arange(10), y[:10], 1)[0]}
    expected = ExponentialSmoothing(y[1:], trend="add", initialization_method="known", **start).fit()
    model = smooth(y, [None, None])

    assert model.rss == pytest.approx(expected.sse, rel=1e-6)
    assert model.forecast(5).values == pytest.approx(expected.forecast(5), rel=1e-4)


@pytest.mark.parametrize("given", [(None, None, None), (0.5, None, None), (None, 0.1, 0.2), (0.3, None, 0.2)])
def test_the_fitted_constants_are_as_good_as_a_global_search_finds(given):
    y = simulated(np.random.default_rng(3), 36, (0.4, 0.2, 0.4))
    bounds = [(0, 1) if value is None else (value, value) for value in given]
    best = differential_evolution(lambda c: np.square(by_the_textbook(y, *c, 4)[0]).sum(), bounds, rng=0, popsize=6)

    assert smooth(y, given, 4).rss == pytest.approx(best.fun, rel=1e-5)


@pytest.mark.parametrize("constants", [(0.4,), (0.5, 0.2), (0.4, 0.1, 0.4)])
def test_intervals_cover_about_as_they_promise(constants):
    rng, inside = np.random.default_rng(4), []
    for _ in range(200):
        y = simulated(rng, 86, constants)
        low, high = smooth(y[:80], [None] * len(constants), 4).forecast(6).interval(0.1)
        inside.append((low <= y[80:]) & (y[80:] <= high))

    assert np.mean(inside, axis=0) == pytest.approx(0.9, abs=0.07)


@pytest.mark.parametrize("constants", [(0.5, 0.2), (0.8, 0.05)])
def test_holts_interval_holds_far_ahead_of_a_short_series(constants):
    rng, inside = np.random.default_rng(6), []
    for _ in range(300):
        y = simulated(rng, 28, constants)
        low, high = smooth(y[:20], [None, None]).forecast(8).interval(0.05)
        inside.append(low[-1] <= y[-1] <= high[-1])

    assert 0.92 < np.mean(inside) < 0.985


@pytest.mark.parametrize(("alpha", "seed"), [(None, 0), (0.4, 1)])
def test_a_short_series_gets_the_mean_squared_error_over_rival_constants(alpha, seed):
    """On these series the delta method gives less."""
    y, steps, grid = simulated(np.random.default_rng(seed), 15, (0.5, 0.2)), np.arange(8), (np.arange(6) + 0.5) / 6
    model, start = smooth(y, [alpha, None]), np.polyfit(np.arange(10), y[:10], 1)[0]
    weights, squares = [], []
    for a, root in product([alpha] if alpha else grid, grid):
        level, slope, rss = y[0], start, 0
        for value in y[1:]:
            error = value - level - slope
            level, slope, rss = level + slope + a * error, slope + a * root**2 * error, rss + error**2
        shocks = np.cumsum(np.where(steps, a * (1 + root**2 * steps), 1) ** 2)
        weights.append(root * rss**-7)
        squares.append(rss / model.df * shocks + (level + slope * (steps + 1) - model.ahead(8)) ** 2)

    assert model.forecast(8).standard_errors[-1] ** 2 == pytest.approx(np.average(squares, 0, weights)[-1])


def test_a_lucky_starting_slope_gives_nearly_the_interval_of_a_fitted_line():
    time, noise = np.arange(108), np.random.default_rng(7).normal(size=100)
    y = 5 + 0.3 * time[:100] + np.where(time[:100] < 10, 0, noise)
    line = OLS(y, add_constant(time[:100])).fit().get_prediction(add_constant(time[100:]))

    assert smooth(y, [0.0, 0.0]).forecast(8).standard_errors == pytest.approx(line.se_obs, rel=0.15)


def test_an_exact_pattern_is_continued_with_no_error():
    y = 1e6 + 0.1 * np.arange(20) + np.resize([0.3, -0.1, 0.7, 0.2], 20)
    forecast = smooth(y[:16], [None] * 3, 4).forecast(4)

    assert forecast.values == pytest.approx(y[16:], abs=1e-8) and forecast.sigma == 0


def test_constants_that_blow_up_are_refused_though_fitted_ones_do_not():
    y = simulated(np.random.default_rng(5), 3000, (0.3, 0.0, 0.2), 52)
    with pytest.raises(Unstable):
        smooth(y, [0.3, 0.9, 0.9], 52)
    with pytest.raises(TooFewRows):
        smooth(y[:103], [None] * 3, 52)

    assert smooth(y, [None] * 3, 52).forecast(1).sigma == pytest.approx(1, abs=0.1)
